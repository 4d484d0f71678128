"""A counterexample that the compiled code reports wrongly must not be believed."""

from contextlib import closing

from leanbridge.analyses.testing.evidence import confirm
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.questions import Theorems
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.suite import Suite
from leanbridge.runtime.values import NUMBER, Input, Value

THEOREM = "theorem small (n : Nat) (h : n < 10) : n < 5 := sorry"


def test_the_kernel_contradicts_values_that_are_no_counterexample(folder):
    with closing(Session(Source.locate(folder.write("A.lean", THEOREM)), None, None)) as session:
        suite = Suite(session, session.extract(Theorems([])).extract, [], PlanOptions())
        right, breaks_hypothesis, meets_conclusion = (
            confirm(session, suite, suite.subjects[0], Input(Value(NUMBER, n), (n,)), PlanOptions())
            for n in ("7", "12", "3")
        )
    assert (right.by, right.is_contradicted) == ("kernel", False)
    for wrong in (breaks_hypothesis, meets_conclusion):
        assert (wrong.by, wrong.is_contradicted) == (None, True)
