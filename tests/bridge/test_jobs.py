import psutil
import pytest

from leanbridge.errors import (
    InputError,
    InternalError,
    JobCrashed,
    TimeLimitError,
)
from leanbridge.lean.bridge import Source, Worker

from ..support import job_lines

FILE = """\
inductive Tree | leaf | node (left : Tree) (key : Nat) (right : Tree) deriving Repr, Inhabited
def Tree.insert (k : Nat) : Tree → Tree
  | leaf => node leaf k leaf
  | node l x r => if k < x then node (l.insert k) x r else node l x (r.insert k)
def Tree.sum : Tree → Nat
  | leaf => 0
  | node l x r => l.sum + x + r.sum
structure Mixed where
  (flag : Bool) (byte : UInt8) (word : UInt64) (size : USize) (real : Float) (name : String)
  deriving Repr
@[noinline] def Mixed.next (m : Mixed) : Mixed :=
  { m with flag := !m.flag, byte := m.byte + 200, word := m.word * 3
           size := m.size + 1, real := m.real / 2 }
@[noinline] def wide (a b c d e f g h i j k l m n o p q r : Nat) :=
  a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + 1000 * r
@[noinline] def swap : Nat → Nat → Nat → Nat × Nat
  | 0, a, b => (a, b)
  | n + 1, a, b => swap n b a
def depth : Nat → Nat
  | 0 => 0
  | n + 1 => depth n + 1
def chain (n : Nat) : Tree := n.fold (fun i _ t => .node t i (.node .leaf i .leaf)) .leaf
partial def bottomless (n : Nat) : Nat := bottomless (n + 1) * bottomless n
def todo : Nat := sorry
"""

# One job for all tests, so that it is compiled once.
JOBS = """\
@[noinline] def opaquely (a : α) : α := a
def job : List String → IO Unit
  | ["features", n] => do
    let n := n.toNat!
    let tree := (List.range 1000).foldl (fun t k => t.insert (k * 7919 % 1000)) Tree.leaf
    IO.println ((tree.insert n).sum, tree.sum)
    IO.println ((repr (Mixed.next ⟨true, 100, 2 ^ 63, n.toUSize, 5, "é\\"?\\t1"⟩)).pretty 200)
    IO.println ((opaquely wide) 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 n, swap n 1 2)
    IO.println (18446744073709551616 * n, -(n : Int), (Task.spawn fun _ => tree.sum + n).get)
    IO.println (depth (n * 100000), (chain (n * 100000)).sum)
  | "echo" :: words => do IO.println words; IO.println ""; IO.print "no newline"
  | ["noisy", n] => do
    for i in [0:5000] do IO.eprintln s!"a line that fills the error pipe: {i}"
    IO.println (dbgTrace "trace" fun _ => (#[] : Array Nat)[n.toNat!]!)
  | ["throw"] => do IO.println "before"; throw (.userError "on purpose")
  | ["exit"] => IO.Process.exit 5
  | ["overflow", n] => IO.println (bottomless n.toNat!)
  | _ => do
    IO.println "started"; (← IO.getStdout).flush
    repeat IO.sleep 10
"""

both_ways = pytest.mark.parametrize("native", [False, True], ids=["interpreted", "native"])


@pytest.fixture(scope="module")
def shared_worker(tmp_path_factory):
    path = tmp_path_factory.mktemp("jobs") / "Jobs.lean"
    path.write_text(FILE, encoding="utf-8")
    with Worker(Source.locate(path)) as worker:
        yield worker


@pytest.fixture
def worker(shared_worker):
    assert shared_worker.elaborate(JOBS) == []
    return shared_worker


def run(worker, native, *arguments, time_limit=60):
    return job_lines(worker, "job", arguments, native=native, time_limit=time_limit)


def busy_children():
    return [p for p in psutil.Process().children(recursive=True) if p.name() != "sh"]


@both_ways
def test_both_ways_compute_the_same(worker, native):
    assert list(run(worker, native, "features", "3")) == [
        "(499503, 499500)",
        "{ flag := false, byte := 44, word := 9223372036854775808, size := 4, real := 2.500000, "
        'name := "é\\"?\\t1" }',
        "(3017, (2, 1))",
        "(55340232221128654848, (-3, 499503))",
        "(300000, 89999700000)",
    ]


@both_ways
def test_arguments_and_lines_arrive_unchanged(worker, native):
    assert list(run(worker, native, "echo", "é 𝔸", "--x")) == ["[é 𝔸, --x]", "", "no newline"]


@both_ways
def test_standard_error_stays_out_of_the_results(worker, native):
    assert list(run(worker, native, "noisy", "1")) == ["0"]


@both_ways
@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["throw"], "on purpose"), (["exit"], "exit status 5"), (["overflow", "0"], "stack overflow")],
)
def test_a_crash_is_explained_and_the_worker_goes_on(worker, native, arguments, message):
    with pytest.raises(JobCrashed, match=message):
        list(run(worker, native, *arguments))
    assert next(run(worker, False, "echo")) == "[]"


@both_ways
def test_the_time_limit_keeps_the_lines_so_far(worker, native):
    lines = run(worker, native, "forever", time_limit=0.5)
    assert next(lines) == "started"
    with pytest.raises(TimeLimitError):
        next(lines)


@both_ways
def test_dropping_the_iterator_stops_the_job(worker, native, survivors):
    # An earlier test may have left a spare worker behind.
    idle = [p for p in busy_children() if native or p.pid != worker._ready().pid]
    lines = run(worker, native, "forever")
    assert next(lines) == "started"
    (running,) = set(busy_children()) - set(idle)
    del lines
    assert survivors([running]) == []


@both_ways
def test_code_that_reaches_sorry_is_not_run(worker, native):
    assert worker.elaborate("def job (_ : List String) : IO Unit := IO.println todo") == []
    with pytest.raises(InputError, match="depends on `todo`, which uses `sorry`"):
        list(run(worker, native))


@pytest.mark.parametrize("entry", ["absent", "depth"])
def test_only_a_job_can_be_run(worker, entry):
    with pytest.raises(InternalError, match=entry):
        list(job_lines(worker, entry, native=False))
