import pytest

from ..support import opened

SOURCE = """
partial def spin (n : Nat) : Nat := if n = 7 then spin n else n
partial def dive (n : Nat) : Nat := if n = 5 then dive n + 1 else n
def fib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => fib n + fib (n + 1)

theorem loops (n : Nat) : spin n = n := sorry
theorem overflows (n : Nat) : dive n = n := sorry
theorem slow (n : Nat) : fib (n + n) ≤ fib (n + n + 1) := sorry
theorem fine (n : Nat) : n + 0 = n := sorry
theorem wrong (n : Nat) : n < 3 := sorry
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with opened(tmp_path_factory, SOURCE) as file:
        return {result.name: result for result in file.test(seed=1, count=500).theorems}


@pytest.mark.parametrize(
    ("name", "kind", "value"), [("loops", "loop", "7"), ("overflows", "overflow", "5")]
)
def test_partial_code_that_gives_no_result_is_reported_with_its_input(results, name, kind, value):
    assert results[name].verdict == "unknown"
    assert [(i.kind, i.input) for i in results[name].incidents] == [(kind, {"n": value})]


def test_total_code_that_is_too_slow_goes_on_with_smaller_inputs(results):
    assert (results["slow"].verdict, results["slow"].tests) == ("passed", 500)
    assert [incident.kind for incident in results["slow"].incidents] == ["loop"]


def test_the_other_theorems_still_run(results):
    assert (results["fine"].tests, results["wrong"].counterexample) == (500, {"n": "3"})
