import json
from itertools import combinations, permutations

import pytest

from ..support import BST, example, opened

SOURCE = (
    example("SearchTree")
    + example("Brackets")
    + example("Graph")
    + example("Typing")
    + """
inductive Sum23 : Nat → Prop where
  | zero : Sum23 0
  | two : Sum23 n → Sum23 (n + 2)
  | three : Sum23 n → Sum23 (n + 3)

inductive Clock : Nat → Prop where
  | start : Clock 0
  | tick : Clock n → Clock ((n + 4) % 12)
"""
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, SOURCE) as file:
        yield file


def test_trees_come_from_small_to_large_and_each_once(file):
    found = file.enumerate(BST, ["0", "5"], count=1000)
    nodes = [tree.count("node") for tree in found.values]
    assert nodes == [0] + [1] * 4 + [2] * 12 + [3] * 20 + [4] * 14
    assert len(set(found.values)) == 51
    assert (found.exhausted, found.proved, found.note) == (True, True, None)


@pytest.mark.parametrize(("count", "exhausted"), [(0, False), (4, False), (5, True), (6, True)])
def test_exhausted_means_that_no_value_is_left(file, count, exhausted):
    found = file.enumerate(BST, ["0", "3"], count=count)
    assert (len(found.values), found.exhausted) == (min(count, 5), exhausted)


def test_a_size_gives_a_prefix_and_is_not_exhaustion(file):
    found = file.enumerate(BST, ["0", "5"], size=3)
    assert found.values == file.enumerate(BST, ["0", "5"], count=5).values
    assert not found.exhausted


def test_a_value_with_many_derivations_comes_once(file):
    found = file.enumerate("∃ n, Sum23 n", count=12)
    assert len(set(found.values)) == 12
    assert {"0", "2", "3", "4", "5", "6"} <= set(found.values)
    assert "1" not in found.values
    assert not found.exhausted


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("∃ x : Int, -2 ≤ x ∧ x < 2 ∧ x ≠ 0", [-2, -1, 1]),
        ("∃ x, x ∈ [7, 3, 7]", [3, 7]),
        ("∃ x : Nat, 3 * x + 1 = 22", [7]),
        ("∃ x : Nat, x < 3 ∧ 5 < x", []),
        ("∃ x : Nat, x - 3 = 0", [0, 1, 2, 3]),
        ("∃ x : Int, x / 3 = -1", [-3, -2, -1]),
        ("∃ x : UInt8, x + 10 < 3", [246, 247, 248]),
        ("∃ n, Clock n", [0, 4, 8]),
        ('∃ p, DependsOn packages "log" p', ["config", "http", "log", "time"]),
        ('∃ p, DependsOn packages p "app"', []),
        ("∃ xs, xs ++ [3] = [1, 2, 3]", [[1, 2]]),
        ("∃ xs, List.Perm [1, 2, 3] xs", [list(p) for p in permutations([1, 2, 3])]),
        (
            "∃ xs, List.Sublist xs [1, 2, 3]",
            [list(c) for n in range(4) for c in combinations([1, 2, 3], n)],
        ),
    ],
)
def test_all_the_solutions(file, spec, expected):
    found = file.enumerate(spec, count=50)
    assert sorted(map(json.loads, found.values)) == sorted(expected)
    assert found.exhausted


def test_a_function_runs_backwards(file):
    found = file.enumerate("∃ bs, closes 0 bs", count=9)
    assert [value.count("opening") for value in found.values] == [0, 1, 2, 2, 3, 3, 3, 3, 3]


def test_several_outputs_are_a_tuple(file):
    found = file.enumerate("∃ a b, a ++ b = [1, 2]")
    assert sorted(found.values) == ["([1, 2], [])", "([1], [2])", "([], [1, 2])"]
    assert found.exhausted


def test_a_type_is_inferred(file):
    found = file.enumerate("∃ τ, Typed [] (.lam (.cond (.var 0) (.var 0) (.var 0))) τ")
    assert (found.values, found.exhausted) == (("Ty.fn Ty.bool Ty.bool",), True)


def test_running_out_of_fuel_is_said(file):
    found = file.enumerate("∃ n : Nat, n * n % 4 = 2", fuel=1000)
    assert (found.values, found.exhausted) == ((), False)
    assert "--fuel" in found.note
