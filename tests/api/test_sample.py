import re
from statistics import mean

import pytest

from leanbridge import InputError, PlanOptions
from leanbridge.analyses.relations.messages import Sample
from leanbridge.runtime.compiling import ENTRY

from ..support import BST, assert_all_hold, example, job_lines, opened

SOURCE = (
    example("SearchTree")
    + example("Typing")
    + example("Brackets")
    + """
def Tree.keys : Tree → List Nat
  | .leaf => []
  | .node l k r => l.keys ++ k :: r.keys

inductive Avl : Nat → Tree → Prop where
  | leaf : Avl 0 .leaf
  | even : Avl h l → Avl h r → Avl (h + 1) (.node l k r)
  | left : Avl (h + 1) l → Avl h r → Avl (h + 2) (.node l k r)
  | right : Avl h l → Avl (h + 1) r → Avl (h + 2) (.node l k r)

def Heap (least : Nat) : Tree → Prop
  | .leaf => True
  | .node l k r => least ≤ k ∧ Heap k l ∧ Heap k r

inductive Coin : Bool → Prop where
  | heads : Coin true
  | tails : Coin false

inductive Window : Nat → Prop where
  | mk : 1000 < x → x < 1020 → Window x
"""
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, SOURCE) as file:
        yield file


def numbers(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def is_ascending(items):
    return items == sorted(set(items))


def test_search_trees_are_ordered_and_varied(file):
    samples = file.sample(BST, ["1000", "2000"], count=300, seed=1, statistics=True)
    assert all(is_ascending([1000, *numbers(tree), 2000]) for tree in samples.values)
    assert samples.proved
    assert samples.statistics.failed_attempts == 0
    assert samples.statistics.distinct == len(set(samples.values)) > 240


def test_every_rule_appears_and_attempts_rarely_fail(file):
    spec = "∃ e, Typed [] e .bool"
    statistics = file.sample(spec, count=500, seed=1, statistics=True).statistics
    typing = {f"Typed.{rule}" for rule in ("lit", "var", "lam", "app", "cond")}
    assert {rule for rule, uses in statistics.rules.items() if uses} == typing | {
        "Bound.newest",
        "Bound.older",
    }
    assert statistics.failed_attempts <= 5


@pytest.mark.parametrize("size", [10, 100, 1000])
def test_sizes_follow_the_budget(file, size):
    samples = file.sample(BST, ["0", "10 ^ 9"], count=100, size=size, seed=1, statistics=True)
    nodes = [tree.count("node") for tree in samples.values]
    assert list(samples.statistics.sizes) == [2 * n + 1 for n in nodes]
    assert size / 2 <= mean(samples.statistics.sizes) <= size
    assert 0.75 * size <= max(samples.statistics.sizes) <= 1.2 * size + 6


def test_a_range_is_covered(file):
    samples = file.sample("∃ x, Window x", count=400, seed=1, statistics=True)
    assert set(map(int, samples.values)) == set(range(1001, 1020))
    assert samples.statistics.failed_attempts == 0


def test_a_seed_repeats_a_run(file):
    first = file.sample(BST, ["0", "99"])
    assert file.sample(BST, ["0", "99"], seed=first.seed) == first
    assert file.sample(BST, ["0", "99"], seed=first.seed, count=5).values == first.values[:5]
    assert file.sample(BST, ["0", "99"], seed=first.seed + 1).values != first.values


def test_native_code_draws_what_the_interpreter_draws(file):
    values = file.sample("∃ e τ, Typed [] e τ", count=50, size=30, seed=7).values
    for native in (False, True):
        request = Sample(seed=7, count=50, size=30, traces=False)
        lines = job_lines(file._session.worker, ENTRY, [request.line()], native=native)
        assert tuple(reply.text for reply in request.replies(lines)) == values


@pytest.mark.parametrize(
    ("spec", "obeys"),
    [
        ("∃ xs, ascending xs", is_ascending),
        ("∃ xs : List Nat, xs.Pairwise (· > ·)", lambda xs: is_ascending(xs[::-1])),
        ("∃ xs : List Nat, xs.Nodup", lambda xs: len(set(xs)) == len(xs)),
        ("∃ xs, List.Perm xs [1, 2, 3, 4, 5, 6, 7, 8]", lambda xs: sorted(xs) == [*range(1, 9)]),
        ("∃ t, Heap 50 t", lambda keys: all(key >= 50 for key in keys)),
    ],
)
def test_predicates_written_as_functions_give_large_values(file, spec, obeys):
    samples = file.sample(spec, count=100, size=40, seed=1, statistics=True)
    values = list(map(numbers, samples.values))
    assert all(map(obeys, values))
    assert mean(map(len, values)) >= 7
    assert samples.statistics.distinct >= 50
    assert samples.statistics.failed_attempts <= 2


def assert_large_and_ordered(samples):
    trees = list(map(numbers, samples.values))
    assert min(map(len, trees)) >= 30
    assert all(map(is_ascending, trees))
    assert samples.statistics.failed_attempts == 0
    assert samples.statistics.distinct == len(trees)


def test_trees_are_balanced_and_ordered_at_once(file):
    spec = "∃ t, Avl 7 t ∧ t.keys.Pairwise (· < ·)"
    samples = file.sample(spec, count=20, size=100, seed=1, statistics=True)
    assert_large_and_ordered(samples)
    assert_all_hold(file, [f"Avl 7 ({tree})" for tree in samples.values[:3]])


def test_two_inductive_relations_are_solved_together(file):
    spec = "∃ t, Avl 7 t ∧ Bst 0 200 t"
    assert_large_and_ordered(file.sample(spec, count=20, size=100, seed=1, statistics=True))


@pytest.mark.parametrize("height", [4, 5])
def test_red_black_trees(tmp_path_factory, height):
    with opened(tmp_path_factory, example("RedBlack")) as file:
        spec = f"∃ t, RedBlack {height} t"
        samples = file.sample(spec, count=20, size=100, seed=1, statistics=True)
        assert_large_and_ordered(samples)
        assert_all_hold(file, [f"RedBlack {height} ({tree})" for tree in samples.values[:3]])


@pytest.mark.parametrize(("weight", "share"), [(1, 0.5), (9, 0.9), (0, 0)])
def test_a_weight_sets_how_often_a_rule_is_taken(file, weight, share):
    options = PlanOptions(weights={"Coin.heads": weight})
    values = file.sample("∃ b, Coin b", count=1000, seed=1, options=options).values
    assert values.count("true") / 1000 == pytest.approx(share, abs=0.05)


def test_a_rule_without_weight_is_still_the_last_resort(file):
    options = PlanOptions(weights={"Bst.leaf": 0})
    assert file.sample(BST, ["0", "1"], count=1, options=options).values == ("Tree.leaf",)


def test_a_misspelt_rule_gets_a_suggestion(file):
    with pytest.raises(InputError, match=r"Did you mean `Coin\.heads`"):
        file.sample("∃ b, Coin b", options=PlanOptions(weights={"Coin.head": 2}))


def test_an_empty_relation_is_reported(file):
    with pytest.raises(InputError, match="no value satisfies"):
        file.sample("∃ x, Window x ∧ x < 5")


@pytest.mark.parametrize("arguments", [[], ["0"], ["0", "1", "2"], ["0", "true"], ["0", "("]])
def test_bad_arguments_are_refused(file, arguments):
    with pytest.raises(InputError, match="Bst lo hi t"):
        file.sample(BST, arguments)


@pytest.mark.parametrize("option", [{"count": -1}, {"size": 10**9}, {"seed": 2**64}])
def test_numbers_out_of_range_are_refused(file, option):
    with pytest.raises(InputError, match="must be between 0 and"):
        file.sample(BST, ["0", "9"], **option)
