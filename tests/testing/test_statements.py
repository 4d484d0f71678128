"""Theorems of many shapes, in `Shapes.lean`."""

import pytest

SUBJECT = "Shapes"

SMALLEST = {
    "own_instance": {"a": "Turn.left", "b": "Turn.right"},
    "reverse_append": {"xs": "[0]", "ys": "[1]"},
    "max_left": {"a": "0", "b": "1"},
    "fold_flip": {"f": "fun x y => if x = 0 ∧ y = 0 then 1 else 0", "z": "0", "xs": "[0, 1]"},
    "filter_all": {"p": "fun _ => False", "xs": "[0]"},
    "converse": {"p": "False", "q": "True"},
    "symmetric": {"r": "fun x y => if x = 0 ∧ y = 1 then True else False", "a": "0", "b": "1"},
    "index_small": {"xs": "[3]", "i": "0"},
    "fin_small": {"n": "3", "i": "2"},
    "vector_head": {"n": "1", "v": "#v[0, 1]"},
    "closed_false": {},
    "to_false": {"n": "7"},
    "no_root": {"x": "12"},
    "injective": {"a₁": "0", "a₂": "1"},
    "functions_equal": {"a": "1"},
    "inner_forall": {"n": "2", "m": "0"},
    "literal": {"n": "86400"},
    "string_literal": {"s": '"root"'},
    "byte_grows": {"b": "255"},
    "abs_sub": {"a": "0", "b": "1"},
    "half": {"n": "1"},
    "square": {"n": "2"},
    "panics_false": {"xs": "[]"},
    "subtype": {
        "p": "{ n := 1, positive := (by decide) }",
        "q": "{ val := 5, property := (by decide) }",
    },
    "rose_small": {"r": "Rose.node 0 [Rose.node 0 [], Rose.node 0 [], Rose.node 0 []]"},
    "vec_sum": {"n": "1", "v": "Vec.cons 2 Vec.nil"},
    "private_one": {"c": "'a'"},
    "nodup_sorted": {"xs": "[1, 0]"},
    "perm_eq": {"xs": "[0, 1]", "ys": "[1, 0]"},
    "state": {"σ": "fun _ => 0", "σ'": "<function>", "x": '""', "y": '""'},
    "arrays": {"a": "#[0, 0]", "o": "some (Sum.inl 0)"},
}
REASONS = {
    "impossible": ("vacuous", "no input exists that meets `5 < n` together with"),
    "empty_type": ("vacuous", "there is no value"),
    "rare": ("unknown", "no input was found that meets `n * n % 4 = 2`"),
    "monotone": ("untestable", "all values of an infinite type"),
    "reaches_sorry": ("untestable", "`todo`, which has a `sorry`"),
    "through_rule": ("untestable", "`todo`, which has a `sorry`"),
    "reaches_axiom": ("untestable", "the axiom `secret`"),
    "reaches_opaque": ("untestable", "`opaque` with no body"),
    "classical": ("untestable", "`pick` is noncomputable"),
    "references": ("untestable", "`IO.Ref Nat` has no"),
    "undescribed_rule": ("unknown", "Anything.typed"),
    "no_witness": ("unknown", "could not be decided"),
}


@pytest.fixture(scope="module")
def results(file):
    return {result.name: result for result in file.test(seed=1, count=2000).theorems}


def test_exactly_the_false_theorems_are_falsified_by_their_smallest_inputs(results):
    assert {
        name: r.counterexample for name, r in results.items() if r.verdict == "falsified"
    } == SMALLEST


def test_the_true_ones_pass(results):
    assert {
        name for name, r in results.items() if r.verdict == "passed"
    } == results.keys() - SMALLEST.keys() - REASONS.keys()


@pytest.mark.parametrize("name", REASONS)
def test_the_others_say_why_not(results, name):
    verdict, reason = REASONS[name]
    assert (results[name].verdict, reason in results[name].reason) == (verdict, True), results[name]


def test_confirmation_is_by_the_kernel_wherever_it_can_compute(results):
    others = {
        name: results[name].confirmed_by
        for name in SMALLEST
        if results[name].confirmed_by != "kernel"
    }
    assert others == {"square": "evaluation", "rose_small": "evaluation", "state": None}


def test_types_are_chosen_to_suit_instances_and_hypotheses(results):
    chosen = {
        name: results[name].types for name in ("max_left", "own_instance", "sort_sorted", "monadic")
    }
    assert chosen == {
        "max_left": {"α": "Nat"},
        "own_instance": {"α": "Turn"},
        "sort_sorted": {"α": "Fin 3"},
        "monadic": {"m": "Option"},
    }


def test_both_sides_are_shown(results):
    sides = [(side.term, side.value) for side in results["fold_flip"].sides]
    assert sides == [("List.foldl f z xs", "0"), ("List.foldr f z xs", "1")]


def test_a_small_domain_is_gone_through_once(results):
    assert [
        (results[n].tests, results[n].exhaustive) for n in ("closed_true", "de_morgan", "bigger")
    ] == [(1, True), (4, True), (2000, False)]


def test_a_panic_is_reported_with_its_input(results):
    (incident,) = results["panics_true"].incidents
    assert (incident.kind, incident.input) == ("panic", {"xs": "[]"})
