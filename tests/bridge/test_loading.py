import resource

import pytest

from leanbridge.errors import InternalError, JobCrashed, LeanError, TimeLimitError

UNRULY = """\
import Std.Data.HashMap
namespace Outer
private def secret := 41
class Pick where value : Nat
instance : Pick := ⟨1⟩
scoped instance : Pick := ⟨2⟩
end Outer
open Outer
local instance : Pick := ⟨3⟩
local notation "seven" => 7
def main : IO Unit := IO.println "mine"
def todo : Nat := sorry
#eval IO.println "\\x00reply\\x00{}"
#eval show IO Unit from do IO.eprintln (← (← IO.getStdin).getLine)
#eval do discard (← IO.Process.spawn { cmd := "cat" }).wait
#eval do discard (← IO.Process.spawn { cmd := "seq", args := #["100000"] }).wait
namespace Open
section
#exit
this is not Lean
"""


def test_an_unruly_file_is_seen_as_an_importer_sees_it(folder, start, evaluate):
    worker = start(folder.write("Unruly.lean", UNRULY))
    assert worker.load().errors == ()
    term = "Outer.secret + Outer.Pick.value + (Std.HashMap.ofList [(1, 100)])[1]!"
    assert evaluate(worker, term) == "142"
    assert evaluate(worker, term, native=True) == "142"
    errors = worker.elaborate("#check Nat\n#check seven\n#check Pick\n#check Lean.Expr")
    assert [error.line for error in errors] == [2, 3, 4]


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_errors_are_leans_own_at_the_users_line(folder, start, mark, newline):
    path = folder.write("Bad.lean", f"{mark}def a := 1{newline}def é := missing{newline}")
    (error,) = start(path).load().errors
    assert str(error) == f"{path}:2:9: error: Unknown identifier `missing`"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set_option Elab.async true\ntheorem t : 1 = 2 := by decide", ":2:24: error"),
        ("def a := (", "unexpected end of input"),
    ],
)
def test_errors_from_every_stage_are_reported(folder, start, text, message):
    assert message in str(start(folder.write("Bad.lean", text)).load().errors[0])


def test_a_file_whose_imports_fail_does_not_load(folder, start):
    with pytest.raises(LeanError, match="unknown module prefix 'Nowhere'"):
        start(folder.write("Bad.lean", "import Nowhere")).load()


def test_a_file_may_expect_a_linters_warning(folder, start):
    text = (
        "/-- not explicitly referenced -/\n#guard_msgs (substring := true) in\ndef f (x : Nat) := 1"
    )
    assert start(folder.write("A.lean", text)).load().errors == ()


def test_loading_again_follows_edits_and_recovers_from_errors(folder, start, evaluate):
    path = folder.write("A.lean", "def a := oops")
    worker = start(path)
    assert worker.load().errors
    for value in ("1", "2"):
        path.write_text(f"def a := {value}")
        assert worker.load() is worker.load()
        assert evaluate(worker, "a") == value


@pytest.mark.parametrize(
    ("stem", "module"),
    [
        ("01_bst", "«01_bst»"),
        ("my café.v2", "«my café.v2»"),
        ("Type", "«Type»"),
        ("Init", "Loose.Init"),
        ("LeanBridge", "Loose.LeanBridge"),
    ],
)
def test_any_stem_names_a_module_that_can_be_imported(folder, start, stem, module):
    worker = start(folder.write(f"a é/{stem}.lean", "def a := 1"))
    loaded = worker.load()
    assert (loaded.module, loaded.runtime_module, loaded.runtime_copy) == (
        module,
        "LeanBridge",
        None,
    )
    text = f'import {module}\nimport LeanBridge\n#guard a == 1 && LeanBridge.version != ""'
    assert worker.check_module(text) == []


def test_each_elaboration_starts_afresh(folder, start):
    worker = start(folder.write("A.lean", "import LeanBridge"))
    assert worker.elaborate("def a := 1") == worker.elaborate("def a := 2") == []


def test_without_code_generation_proofs_are_still_checked(folder, start, evaluate):
    worker = start(folder.write("A.lean", ""))
    text = "def a : Nat := Classical.choice ⟨1⟩\ntheorem t : 1 = 2 := by decide"
    assert [error.line for error in worker.verify(text)] == [2]
    assert [error.line for error in worker.elaborate(text)] == [1, 2]


def test_a_failing_extraction_is_our_fault_and_spares_the_worker(folder, start, evaluate):
    worker = start(folder.write("A.lean", "def a := 5"))
    with pytest.raises(InternalError):
        worker.extract(None)
    assert evaluate(worker, "a") == "5"


def test_a_looping_file_meets_the_time_limit(folder, start):
    worker = start(folder.write("A.lean", "#eval do while true do IO.sleep 10"), time_limit=1)
    with pytest.raises(TimeLimitError, match="time limit of 1 s"):
        worker.load()


def test_a_file_that_ends_lean_is_named(folder, start):
    with pytest.raises(JobCrashed, match=r"A\.lean.*exit status 7"):
        start(folder.write("A.lean", "#eval (IO.Process.exit 7 : IO Unit)")).load()


def test_leans_time_counts_as_our_childrens(folder, start):
    worker = start(folder.write("A.lean", ""))
    worker.load()
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    worker.close()
    assert sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) > before + 0.02
