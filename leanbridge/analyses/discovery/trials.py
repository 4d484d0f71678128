"""Testing theorems that are not in the file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from leanbridge.analyses.discovery.additions import Reading, read_theorems
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.lean.bridge.questions import Theorems
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.suite import Suite
from leanbridge.runtime.trial import Trial

QUICK_TESTS, QUICK_SECONDS = 200, 20


@contextmanager
def suite_of(
    session: Session, readings: Sequence[Reading], options: PlanOptions
) -> Iterator[Suite]:
    """A suite of the theorems that Lean has accepted."""
    names = [each.name for each in readings if each.name] or [""]
    with session.assuming(each.text for each in readings if each.name):
        extract = session.extract(Theorems(names)).extract
        yield Suite(session, extract, names, options, observes=False)


@contextmanager
def subjects_of(
    session: Session, texts: Sequence[str], options: PlanOptions
) -> Iterator[list[Subject | None]]:
    """A subject for each text, or None where Lean rejects the text."""
    readings = read_theorems(session, texts)
    with suite_of(session, readings, options) as suite:
        subjects = {subject.name: subject for subject in suite.subjects}
        yield [subjects.get(each.name or "") for each in readings]


def seem_true(
    session: Session, texts: Sequence[str], conditions: Conditions, options: PlanOptions
) -> list[bool | None]:
    """After a few tests of each. None if it cannot be tested."""

    def verdict(subject: Subject | None) -> bool | None:
        if subject is None or subject.problem:
            return None
        trial = Trial(Runner(session), subject, conditions, QUICK_TESTS, QUICK_SECONDS)
        trial.advance()
        return False if trial.failure else bool(trial.passed) or None

    if not texts:
        return []
    with subjects_of(session, texts, options) as subjects:
        return list(map(verdict, subjects))
