"""From a failed test to a counterexample worth reading: the smallest one, confirmed."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Literal

from leanbridge.analyses.relations import check
from leanbridge.analyses.testing.shrinking import Shrinker
from leanbridge.compiler.emit.refutation import DECIDE, Refutation
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError, JobCrashed, TimeLimitError
from leanbridge.lean.bridge.session import Session
from leanbridge.limits import DEFAULT_FUEL
from leanbridge.runtime.building import deep_recursion
from leanbridge.runtime.protocol import Reply
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.suite import Suite
from leanbridge.runtime.tasks import Judge, Small, Sweep, failure_in
from leanbridge.runtime.trial import Trial
from leanbridge.runtime.values import FUNCTION, Input, Value, from_wire

SMALLER_SIZES = (4, 8, 8, 12)
"""Fresh starts, since shrinking cannot always get from one counterexample to a smaller one."""
TESTS_PER_START = 500
TACTIC_SECONDS = 10


class Minimiser:
    def __init__(
        self,
        suite: Suite,
        runner: Runner,
        subject: Subject,
        conditions: Conditions,
        variant: int = 0,
    ) -> None:
        self._suite, self._runner, self._subject = suite, runner, subject
        self._conditions, self._variant = conditions, variant
        self._setting = conditions.of(subject, variant)
        self._has_crashed = False

    def judge(self, candidates: Sequence[Value]) -> tuple[int, Input] | None:
        """After one candidate that loops, no more are tried: each would cost as long."""
        entry = self._suite.judge(self._subject.number)
        if entry is None or self._has_crashed:
            return None
        request = Judge(self._setting, [each.wire for each in candidates])
        try:
            return failure_in(self._runner.ask(request, entry=entry))
        except JobCrashed:
            self._has_crashed = True
            return None

    def minimise(self, found: Input) -> Input:
        """The first failure among the smallest inputs is preferred, since no seed changes it."""
        small: list[Value] = []
        listed = self._first_listed(small)
        with deep_recursion():
            shrinker = Shrinker(self._suite.families(), small, self.judge)
            starts = (
                [listed]
                if listed
                else sorted([found, *self._fresh_starts()], key=lambda s: shrinker.order(s.value))
            )
            return shrinker.shrink(*starts)

    def _first_listed(self, small: list[Value]) -> Input | None:
        def replies() -> Iterator[Reply]:
            for reply in self._runner.ask(Sweep(self._setting)):
                if isinstance(reply, Small):
                    small.append(from_wire(reply.wire))
                yield reply

        with suppress(JobCrashed):
            found = failure_in(replies())
            return found[1] if found else None
        return None

    def _fresh_starts(self) -> Iterator[Input]:
        for index, size in enumerate(SMALLER_SIZES):
            conditions = replace(
                self._conditions, seed=index, size=min(size, self._conditions.size), ranks=0
            )
            trial = Trial(
                self._runner, self._subject, conditions, TESTS_PER_START, 1.0, variant=self._variant
            )
            trial.advance()
            if trial.failure:
                yield trial.failure


@dataclass(frozen=True)
class Confirmation:
    by: Literal["kernel", "evaluation"] | None = None
    refutation: str | None = None
    is_contradicted: bool = False


def confirm(
    session: Session, suite: Suite, subject: Subject, input: Input, options: PlanOptions
) -> Confirmation:
    """Works from the printed values and the theorem as stated, so it shares nothing with the
    generators.
    """
    if any(node.kind == FUNCTION for node in input.value.nodes()):
        return Confirmation()
    refutation = Refutation(suite.theorem(subject.number), input.texts)
    session.progress("Refuting", 0, None)
    with suppress(TimeLimitError, JobCrashed), deep_recursion():
        if found := _by_kernel(session, suite, refutation):
            return found
    # Checking extracts anew, which would end the suite in its own process.
    with (
        suppress(InputError, TimeLimitError),
        closing(Session(session.source, 3 * TACTIC_SECONDS, None)) as other,
    ):
        (answer,) = check(other, [refutation.proposition()], options, fuel=DEFAULT_FUEL)
        return Confirmation(
            "evaluation" if answer.verdict == "holds" else None, None, answer.verdict == "fails"
        )
    return Confirmation()


def _by_kernel(session: Session, suite: Suite, refutation: Refutation) -> Confirmation | None:
    menus = refutation.tactics(suite.emitter)
    chosen = [next(menu) for menu in menus]
    while True:
        text, lines = refutation.text(chosen)
        faults = [d for d in session.worker.verify(text, TACTIC_SECONDS) if d.rejects]
        if not faults:
            return Confirmation("kernel", text)
        failed = sorted({lines.index(d.line) for d in faults if d.line in lines})
        # `decide` fails both on a false fact and on one that it cannot evaluate.
        denials = (refutation.denial(chosen, i) for i in failed if chosen[i].text == DECIDE)
        if any(
            not any(d.rejects for d in session.worker.verify(denial, TACTIC_SECONDS))
            for denial in denials
        ):
            return Confirmation(is_contradicted=True)
        for index in (
            failed or [i for i, tactic in enumerate(chosen) if tactic.units] or [len(chosen) - 1]
        ):
            if (tactic := next(menus[index], None)) is None:
                return None
            chosen[index] = tactic
