"""`passed` only when it was tried, and `vacuous` only when it has been shown."""

import pytest

from leanbridge import LeanFile
from leanbridge.analyses.testing import campaign

SUBJECT = "Doubtful"

SETTLED = {
    "forced": "passed",
    "larger_type_first": "falsified",
    "true_with_a_witness": "passed",
    "impossible": "vacuous",
    "impossible_at_any_type": "vacuous",
    "impossible_by_proof": "vacuous",
    "false_rule": "passed",
    "needs_four": "passed",
    "growing_type": "falsified",
}
UNKNOWN = {
    "rare": "no input was found that meets `String.hash s = 42`",
    "one_input": "every test had the same input",
    "one_element": "only `Unit` was found to stand for `α`",
    "false_beyond_the_small": "could not be decided",
    "impossible_at_nat": "With other types, instances or `opaque` values",
    "on_another_platform": "With other types, instances or `opaque` values",
    "impossible_by_false_rule": "no input was found",
    "rare_guard_inside": "inside its conclusion, no input was found",
    "loops_on_zero": "does not give a result on every input",
}
SLOW_TO_READ = """\
import Lean
def slow (n : Nat) : Nat := n
open Lean PrettyPrinter Delaborator in
@[delab app.slow] def waiting : Delab := do
  if (← getOptions).getBool `pp.proofs then IO.sleep 600000
  failure
theorem stuck (n : Nat) : slow n = n := sorry
theorem plain (n : Nat) : n = 0 := sorry
"""


def test_what_is_settled(by_name):
    assert {name: r.verdict for name, r in by_name.items() if name not in UNKNOWN} == SETTLED


@pytest.mark.parametrize("name", UNKNOWN)
def test_the_rest_is_unknown_and_says_why(by_name, name):
    assert by_name[name].verdict == "unknown"
    assert UNKNOWN[name] in by_name[name].reason


def test_a_finite_type_grows_until_there_are_inputs(by_name):
    assert by_name["needs_four"].types == {"α": "Fin 5"}


def test_a_statement_that_is_not_read_in_time_costs_only_itself(folder, monkeypatch):
    monkeypatch.setattr(campaign, "LEAST_READING_SECONDS", 4.0)
    with LeanFile(folder.write("A.lean", SLOW_TO_READ)) as file:
        stuck, plain = file.test(seed=1, seconds=1).theorems
    assert (stuck.verdict, plain.verdict) == ("unknown", "falsified")
    assert "while its statement was being read" in stuck.reason
