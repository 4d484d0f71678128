"""The share of a task's faulty implementations that some theorems catch."""

from collections.abc import Sequence
from contextlib import closing

from leanbridge.analyses.experiment.plan import Task
from leanbridge.analyses.hunting import Hunter, Quarry
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.session import Session
from leanbridge.limits import DEFAULT_TEST_FUEL
from leanbridge.runtime.subjects import Conditions

TESTS = 1000
_CONDITIONS = Conditions(0, 20, DEFAULT_TEST_FUEL)


def share_caught(task: Task, added: Sequence[str], seconds: float) -> float:
    """By the file's theorems and the `added` ones, in a Lean of its own."""
    source = Source.locate(task.path)
    with closing(
        Session(source.holding(f"{source.read()}\n{task.faults}"), seconds, None)
    ) as session:
        session.beside = task.target
        with session.assuming(added):
            quarry = Quarry([task.target], [], mutants=0, always_mutates=False, pre=task.pre)
            hunter = Hunter(
                session, quarry, (), _CONDITIONS, PlanOptions(), runs=1, count=TESTS, jobs=1
            )
        passing = [each for each in hunter.on_the_original(TESTS) if not each.failure]
        table = hunter.table(passing)
    return sum(map(bool, table.values())) / len(table)
