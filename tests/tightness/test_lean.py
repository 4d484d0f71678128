"""What is scored in a Lean file, and what is said about it."""

import pytest

from leanbridge import score_tightness
from leanbridge.analyses.tightness import solving
from leanbridge.errors import InputError

from ..support import example


@pytest.fixture
def targets(tmp_path):
    def score(text, *names, **options):
        (tmp_path / "Subject.lean").write_text(text, "utf-8")
        return score_tightness(tmp_path / "Subject.lean", names, **options).targets

    return score


def test_the_full_view(targets):
    (target,) = targets(example("Maximum"), full=True)
    assert target.name == "maximum"
    assert (target.witness.input, target.witness.outputs) == ({"xs": "[1, 1]"}, ("1", "2"))
    assert [view.is_implied for view in target.theorems] == [True, False, False]
    assert [view.lost_without > 0 for view in target.theorems] == [False, True, True]
    assert ("maximum_nil", "True") in {
        (m.theorem, m.statement) for m in target.mutants if m.survives
    }
    (wrong,) = target.wrong_programs
    assert "x + maximum xs" in wrong.change


def test_a_mutant_of_a_helper_must_pass_the_theorems_about_the_helper(targets):
    text = """
def twice (n : Nat) : Nat := step (step n)
where step (n : Nat) : Nat := n + 1
theorem twice_ge (n : Nat) : n ≤ twice n + 1 := sorry
"""
    exact = "theorem step_eq (n : Nat) : twice.step n = n + 1 := sorry"

    def changed_helpers(text):
        wrong = targets(text, "twice", full=True)[0].wrong_programs
        return [bug for bug in wrong if "step" not in bug.diff]

    assert changed_helpers(text)
    assert not changed_helpers(text + exact)


def test_a_relation_between_input_and_output(targets):
    (target,) = targets(example("Maximum"), "post", pre="pre")
    assert (target.name, target.is_complete, target.precondition) == ("post", True, "pre xs")
    (target,) = targets(example("Maximum"), "post")
    assert (target.status, target.conflict.inputs) == ("contradictory", ({"xs": "[]"},))
    (target,) = targets("def ok (n r : Nat) : Bool := n ≤ r && r ≤ n + 1", "ok")
    assert {count for _, count in target.allowed} == {2}


def test_the_body_is_never_used_even_through_other_definitions(targets):
    (target,) = targets(
        """
def step (n : Nat) : Nat := n + 1
def iterate : Nat → Nat | 0 => 0 | k + 1 => step (iterate k)
inductive Reaches : Nat → Nat → Prop | one : Reaches n (step n)
theorem start (k : Nat) (h : k < 3) : iterate k = k := sorry
theorem far : Reaches 5 7 := sorry
""",
        "step",
    )
    assert [input for input, count in target.allowed if count == 1] == ["0", "1", "5"]


def test_a_proof_inside_a_statement_is_only_a_side_condition(targets):
    text = """
opaque pad : List Nat → List Nat
theorem length (xs : List Nat) : (pad xs).length = xs.length + 1 := sorry
theorem head (xs : List Nat) : (pad xs)[0]'(by rw [length]; omega) = 0 := sorry
theorem rest (xs : List Nat) (i : Nat) (h : i < xs.length) :
    (pad xs)[i + 1]'(by rw [length]; omega) = xs[i] := sorry
"""
    (target,) = targets(text, full=True)
    assert (target.is_complete, target.unevaluated) == (True, ())
    assert not any(view.is_implied for view in target.theorems)


def test_unknowns_are_solved_together_and_an_unusable_theorem_is_named(targets):
    (target,) = targets(
        """
opaque low : Nat → Nat
axiom high : Nat → Nat
theorem below (n : Nat) : low n < high n := sorry
theorem small (n : Nat) : high n ≤ 2 := sorry
theorem unlisted (x : IO.Ref Nat) (f : IO.Ref Nat → Nat) : low (f x) < 9 := sorry
""",
        "low",
    )
    assert {count for _, count in target.allowed} == {2}
    assert target.is_lower_bound
    assert [remark.theorem for remark in target.unevaluated] == ["unlisted"]


def test_a_score_of_1_that_comes_from_too_few_candidates_is_not_kept(targets):
    (target,) = targets("opaque f : Nat → Nat\ntheorem t (n : Nat) : 17 ≤ f n := sorry")
    assert target.tightness < 1
    assert target.witness.outputs == ("17", "18")


def test_hypotheses(targets):
    text = """
opaque f : Nat → Nat
def small (n : Nat) : Prop := n < 5
theorem exact (n : Nat) (h : small n) : f n = n := sorry
theorem needless (n : Nat) (h : small n) (odd : n % 2 = 1) : f n ≤ n := sorry
theorem idle (n : Nat) (h : small n) (never : n < f n) : f n = 0 := sorry
"""
    (loose,) = targets(text)
    assert loose.unconstrained == ("5", "6", "7", "8")
    assert (loose.suggestion.precondition, loose.suggestion.tightness) == ("small n", 1)
    (target,) = targets(text, pre="small", full=True)
    assert [(v.impossible_hypotheses, v.needless_hypotheses) for v in target.theorems] == [
        ((), ()),
        ((), ("n % 2 = 1",)),
        (("n < f n",), ()),
    ]


def test_targets_are_found_among_polymorphic_and_dependent_functions(targets):
    found = targets("""
def dedup [DecidableEq α] : List α → List α
  | [] => []
  | x :: xs => if x ∈ xs then dedup xs else x :: dedup xs
def total (xs : List Nat) : Nat := xs.sum
def first (a : Array Int) (h : 0 < a.size) : Int := a[0]
theorem dedup_nodup [DecidableEq α] (xs : List α) : (dedup xs).Nodup := sorry
theorem mem_dedup [DecidableEq α] (xs : List α) : x ∈ dedup xs ↔ x ∈ xs := sorry
theorem smaller (xs : List Nat) : total (dedup xs) ≤ xs.sum := sorry
theorem first_mem (a : Array Int) (h : 0 < a.size) : first a h ∈ a := sorry
""")
    assert {t.name: t.witness.outputs for t in found} == {
        "dedup": ("[0, 1]", "[1, 0]"),
        "first": ("0", "1"),
    }
    assert found[1].precondition == "0 < a.size"


def test_on_hughess_map_validity_is_loose_and_the_model_is_much_tighter(targets):
    validity, model = (
        targets(example("Hughes"), "insert", pre="Valid", theorems=[name])[0].tightness
        for name in ("InsertValid", "InsertModel")
    )
    assert validity < 0.4
    assert 0.9 < model < 1


def test_a_solver_that_gives_up_gives_no_number(targets, monkeypatch):
    monkeypatch.setattr(solving, "SOLVER_STEPS", 1)
    (target,) = targets("opaque f : Nat → Nat\ntheorem t (n : Nat) : f (f n) = n := sorry")
    assert (target.status, target.tightness) == ("unknown", None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bound": 9}, "would have 435,848,050 inputs"),
        ({"pre": "never"}, "no input of `maximum`"),
        ({"pre": "pree"}, "`pre`"),
        ({"theorems": ["le_maximun"]}, "`le_maximum`"),
    ],
)
def test_refusals(targets, options, message):
    with pytest.raises(InputError, match=message):
        targets(example("Maximum") + "def never (xs : List Nat) := xs ≠ xs", **options)
