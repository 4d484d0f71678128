"""The job that evaluates operations keeps its values between requests, and refuses nonsense."""

from contextlib import closing

import pytest

from leanbridge import PlanOptions
from leanbridge.analyses.tightness.lean.messages import Terms
from leanbridge.analyses.tightness.lean.program import Program
from leanbridge.errors import InternalError
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.evaluation import Evaluation


@pytest.fixture(scope="module")
def power(tmp_path_factory):
    """An evaluation, and the number of its operation."""
    path = tmp_path_factory.mktemp("evaluation") / "Empty.lean"
    path.write_text("", encoding="utf-8")
    with closing(Session(Source.locate(path), 60, None)) as session:
        reply = session.extract(Terms(["fun (a : Int) (n : Nat) => (a ^ n : Int)"]))
        (operation,) = Program(session, reply, PlanOptions()).reading.described.terms
        with closing(Evaluation(session)) as evaluation:
            yield evaluation, operation


def test_numbers_come_back_whole_unless_python_could_not_read_them(power):
    evaluation, operation = power
    rows = [(-3, 3), (-(10**30), 3), (10, 3999), (10, 5000)]
    assert evaluation.apply(operation, rows) == [-27, -(10**90), 10**3999, None]


def test_a_malformed_request_is_an_error_and_the_job_goes_on(power):
    evaluation, operation = power
    with pytest.raises(InternalError, match="takes 2 arguments"):
        evaluation.apply(operation, [(2,)])
    with pytest.raises(InternalError, match="nothing with the number 99"):
        evaluation.apply(99, [(2, 2)])
    assert evaluation.apply(operation, [(2, 5)]) == [32]
