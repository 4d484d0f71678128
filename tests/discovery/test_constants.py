"""No law is offered that fails at a constant of its definitions."""

import pytest

from leanbridge.analyses.discovery.additions import read_theorems
from leanbridge.analyses.discovery.probing import Prober
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.subjects import Conditions

from ..support import run

CAPS = """\
def cap (n : Nat) : Nat := if n > 60 * 60 * 24 then 0 else n
def firstPage (xs : List Nat) : List Nat := xs.take 50
"""
DEFINITIONS = f"""{CAPS}
def gap (xs : List Nat) := if xs.length = 76 then [] else xs
def rest (xs : List Nat) := xs.drop (xs.length - 30)
def rows (m : List (List Bool)) := m.map (·.take 40)
def days (n : Nat) := n / 60 / 60 / 24
def floor (n : Int) : Int := max n (-5000)
def wrap (n : Nat) := (UInt32.ofNat n).toNat
def both (a b : Nat) := if a = 1234 ∧ b = 98765 then 0 else a
def small (xs : List (Option Nat)) := xs.filter (·.all (· < 4000000000))
def title (s : String) := if s.length > 80 then "" else s
def hide (s : String) := if s.endsWith "password" then "" else s
def hashOf (xs : List Nat) := xs.foldl (fun h x => (h * 31 + x) % 1000000007) 0
def most (xs : List Nat) := xs.take 1000000000
def fib : Nat → Nat | 0 => 0 | 1 => 1 | n + 2 => (fib n + fib (n + 1)) % 1000
inductive Tree | leaf | node (left : Tree) (key : Nat) (right : Tree)
def Tree.keys : Tree → List Nat | .leaf => [] | .node l k r => l.keys ++ k :: r.keys
inductive Rose | node (children : List Rose)
mutual
def Rose.depth : Rose → Nat | .node children => depths children + 1
def depths : List Rose → Nat | [] => 0 | r :: rest => max r.depth (depths rest)
end
"""
FATES = {
    "(xs : List Nat) : (firstPage xs).Nodup ↔ xs.Nodup": "false",
    "(xs : List Nat) (h : xs.Pairwise (· ≤ ·)) : (firstPage xs).Nodup ↔ xs.Nodup": "false",
    "(xs : List Nat) (h : xs.Nodup) : (rest xs).Pairwise (· < ·) ↔ xs.Pairwise (· < ·)": "false",
    "(xs : List Nat) (x : Nat) : x ∈ firstPage xs ↔ x ∈ xs": "false",
    "(xs : List Nat) : gap (xs ++ xs) = xs ++ xs": "false",
    "(m : List (List Bool)) (xs : List Bool) : xs ∈ rows m ↔ xs ∈ m": "false",
    "(m : List (List Bool)) : (rows m).Nodup ↔ m.Nodup": "false",
    "(xs ys : List Nat) : firstPage xs = firstPage ys ↔ xs = ys": "false",
    "(n : Nat) : days (n + 1) = days n": "false",
    "(n : Nat) : days (days n) = 0": "false",
    "(a b : Nat) (h : b ≠ 0) : days (a / b) = days a": "false",
    "(n : Int) : floor n = n": "false",
    "(n : Nat) : wrap n = n": "false",
    "(a b : Nat) : both a b = a": "false",
    "(xs : List (Option Nat)) : small xs = xs": "false",
    "(s : String) : title s = s": "false",
    "(s : String) : hide s = s": "false",
    "(t : Tree) (h : t.keys.Pairwise (· < ·)) : firstPage t.keys = t.keys": "false",
    "(r : Rose) : r.depth < 70": "false",
    "(xs : List Nat) : most xs = xs": "unknown",
    "(n : Nat) : fib n < 1000": "unknown",
    "(xs : List Nat) : hashOf (0 :: xs) = hashOf xs": "stands",
    "(xs : List Nat) (h : xs.length ≤ 50) : firstPage xs = xs": "stands",
    "(n : Nat) : cap (cap n) = cap n": "stands",
}


@pytest.fixture(scope="module")
def fates(tmp_path_factory):
    path = tmp_path_factory.mktemp("lean") / "Constants.lean"
    path.write_text(DEFINITIONS, encoding="utf-8")
    session = Session(Source.locate(path), 120, None)
    try:
        readings = read_theorems(session, [f"theorem law {each} := sorry" for each in FATES])
        assert [each.error for each in readings if not each.name] == []
        findings = Prober(session, PlanOptions()).findings(readings, Conditions(0, 20, 20_000))
    finally:
        session.close()
    found = (findings.get(each.name) for each in readings)
    return dict(zip(FATES, found, strict=True))


@pytest.mark.parametrize("statement", FATES)
def test_a_statement_at_its_constants(fates, statement):
    found = fates[statement]
    fate = "stands" if found is None else "unknown" if found.doubt else "false"
    assert fate == FATES[statement], found


def test_only_what_holds_at_the_constants_is_written(folder):
    path = folder.write("Caps.lean", CAPS + "def most (xs : List Nat) := xs.take 1000000000\n")
    targets = (f"--target={name}" for name in ("cap", "firstPage", "most"))
    printed = run("discover", path, *targets, "--size", 2, "-n", 1, "--write").stdout
    assert "-- it could not be tried at size 1,000,000,000" in printed
    assert "\n-- theorem most_2 (xs : List Nat) : most xs = xs := sorry" in printed
    written = path.read_text("utf-8")
    assert "cap 0 = 0" in written and "firstPage [] = []" in written and "most [] = []" in written
    assert not any(each in written for each in ("cap n = n", "Page xs = xs", "most xs = xs"))
