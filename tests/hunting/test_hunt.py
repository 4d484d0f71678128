import json
from statistics import geometric_mean

import pytest
from click import unstyle

from leanbridge import InputError, LeanFile
from leanbridge.analyses.hunting import report as hunts

from ..support import example, opened, run

CALLERS = """
def gcd' (a b : Nat) : Nat := if h : b = 0 then a else gcd' b (a % b)
termination_by b
decreasing_by exact Nat.mod_lt _ (Nat.pos_of_ne_zero h)

def total (xs : List Nat) : Nat := go xs 0 where
  go : List Nat → Nat → Nat
    | [], acc => acc
    | x :: rest, acc => go rest (acc + x)

def totalBug (xs : List Nat) : Nat := total xs.tail
def sameTotal (xs : List Nat) : Nat := total xs.reverse
def sample := total [1, 2, 3]
@[inline] def twice (xs : List Nat) := total xs * 2
inductive Sums : List Nat → Nat → Prop | mk : Sums xs (total xs)

theorem divides (a b) : gcd' a b ∣ a := sorry
theorem constant : sample = 6 := sorry
theorem inlined (x) : twice [x] = x * 2 := sorry
theorem in_a_rule (xs n) (h : Sums xs n) : ∀ x ∈ xs, x ≤ n := sorry
theorem wrong (xs) : total xs < 5 := sorry
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, CALLERS) as file:
        yield file


def test_a_variant_reaches_every_caller(file):
    hunt = file.hunt(["total"], seed=1)
    assert [bug.name for bug in hunt.bugs] == ["totalBug"]
    assert {cell.theorem for cell in hunt.cells} == {"constant", "inlined", "in_a_rule"}
    assert all(
        1 <= cell.low <= cell.mean <= cell.high and cell.failures == 100 for cell in hunt.cells
    )
    assert (hunt.idle, hunt.cover, [each.name for each in hunt.excluded]) == (
        ("divides",),
        ("constant",),
        ["wrong"],
    )


def test_an_equivalent_variant_is_not_called_a_bug(file):
    (bug,) = file.hunt(["total"], ["sameTotal"], seed=1, count=500).bugs
    assert (bug.status, bug.difference) == ("indistinguishable", None)


def test_mutants_that_loop_are_left_out_and_survivors_show_where_they_differ(file):
    hunt = file.hunt(["gcd'"], mutants=5, seed=1, count=500)
    assert [(bug.change, bug.status) for bug in hunt.bugs] == [
        ("gcd' b (a % b) → b", "caught"),
        ("gcd' b (a % b) → a % b", "caught"),
        ("a % b → a / b", "diverges"),
        ("a → b", "caught"),
        ("b → a", "survived"),
    ]
    difference = hunt.bugs[-1].difference
    assert (difference.input, difference.original, difference.variant) == (
        {"a": "0", "b": "1"},
        "1",
        "0",
    )


def test_helpers_are_mutated_too(file):
    hunt = file.hunt(["total"], mutate=True, mutants=8, seed=1, count=100, runs=10)
    assert "acc + x → acc - x" in [bug.change for bug in hunt.bugs]


@pytest.mark.parametrize(
    ("target", "variants", "message"),
    [
        ("totl", [], "Did you mean `total`"),
        ("Sums", [], "cannot be a target"),
        ("total", ["gcd'"], "type of a target"),
    ],
)
def test_bad_names(file, target, variants, message):
    with pytest.raises(InputError, match=message):
        file.hunt([target], variants)


def test_a_target_from_an_import(lake_project):
    lake_project.write(
        "Demo/Code.lean",
        "def double (n : Nat) := n + n\ndef quadruple (n : Nat) := double (double n)\n",
    )
    source = lake_project.write(
        "Demo/Spec.lean", "import Demo.Code\ntheorem four (n) : quadruple n = 4 * n := sorry\n"
    )
    with LeanFile(source) as file:
        hunt = file.hunt(["double"], seed=1, count=200)
    assert {bug.status for bug in hunt.bugs} == {"caught"}


def test_the_table_of_hughes(tmp_path_factory):
    with opened(tmp_path_factory, example("Hughes")) as file:
        hunt = file.hunt(["insert", "delete", "union"], seed=1)
    caught = [sum(cell.variant == bug.name for cell in hunt.cells) for bug in hunt.bugs]
    assert (len(hunt.theorems), hunt.excluded, caught) == (77, (), [17, 16, 12, 23, 20, 28, 27, 19])
    assert geometric_mean(cell.mean for cell in hunt.cells) < 5.4


def test_a_variant_that_cannot_be_compared_is_neither_uncaught_nor_harmless(tmp_path):
    source = tmp_path / "Subject.lean"
    source.write_text(
        """
structure Counter where
  count : Nat
  scale : Nat → Nat
def start (n : Nat) : Counter := ⟨n, id⟩
def startBug (n : Nat) : Counter := ⟨n, (· + 1)⟩
theorem start_count (n) : (start n).count = n := sorry
""",
        "utf-8",
    )
    done = run("hunt", source, "--target", "start", "--count", 100, "-f", "json")
    (hunt,) = json.loads(done.stdout)["hunts"]
    assert (done.returncode, hunt["uncaught"]) == (2, [])
    assert [bug["status"] for bug in hunt["bugs"]] == ["unchecked"]
    assert "could not be compared" in hunt["bugs"][0]["reason"]


def test_a_variant_does_not_survive_a_theorem_that_stays_undecided(tmp_path_factory):
    text = """
def square (n : Nat) := n * n
def squareBug (n : Nat) := 4 * n + 2
theorem is_difference (n) : ∃ a b : Int, (square n : Int) = a * a - b * b := sorry
"""
    with opened(tmp_path_factory, text) as file:
        hunt = file.hunt(["square"], seed=1, count=30, size=3)
    assert [(bug.status, bug.reason) for bug in hunt.bugs] == [
        ("unchecked", "`is_difference` could not be decided for it")
    ]
    assert "Unknown: squareBug" in unstyle("\n".join(hunts.lines(hunt)))
    assert "Bugs that nothing catches" not in hunts.page([hunt])
