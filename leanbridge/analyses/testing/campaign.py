"""`test` on one file: from its theorems to their verdicts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from leanbridge.analyses.testing.results import Testing, TheoremResult
from leanbridge.analyses.testing.saved import Store
from leanbridge.analyses.testing.verdicts import Verdicts
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import TimeLimitError
from leanbridge.lean.bridge import memo
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.scheduling import LONG_RUN, run_trials
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.trial import Trial
lazy from leanbridge.lean.bridge import questions
lazy from leanbridge.runtime.suite import Suite, chosen

FINITE_SIZES = (3, 5, 8)
"""For a type over which a hypothesis ranges. Each is tried if the one before gave no input."""
LEAST_READING_SECONDS, READING_SECONDS_PER_LINE = 10.0, 0.05


class _SlowReading(Exception):
    """The statements were not read in time."""


@dataclass(frozen=True)
class Settings:
    conditions: Conditions
    count: int
    seconds: float
    jobs: int
    uses_saved: bool
    missing_ok: bool
    options: PlanOptions
    saves: bool = True


class Campaign:
    """A file that is unchanged since it was compiled needs no Lean, until a counterexample turns
    up.
    """

    def __init__(
        self,
        session: Session,
        names: Sequence[str],
        settings: Settings,
        elements: int = FINITE_SIZES[0],
    ) -> None:
        self._session, self._names, self._settings = session, list(names), settings
        self._elements = elements
        self._store = Store(session.source)
        self._runner = Runner(session)
        self._known: list[Subject] | None = self._runner.recall(self._key())

    def _key(self) -> str | None:
        return memo.key(
            self._session.source,
            "test",
            self._session.assumed,
            self._names,
            self._elements,
            self._settings.missing_ok,
            # More tests may be worth a better program.
            self._settings.count > LONG_RUN or str(len(str(self._settings.count))),
            self._settings.options,
        )

    @cached_property
    def _suite(self) -> Suite:
        session = self._session
        session.load()
        lines = session.source.read().count("\n") * (len(self._names) != 1)
        seconds = (
            max(self._settings.seconds, LEAST_READING_SECONDS) + READING_SECONDS_PER_LINE * lines
        )
        question = questions.Theorems(self._names, explains=True, elements=self._elements)
        try:
            extract = session.extract(question, seconds).extract
        except TimeLimitError:
            raise _SlowReading from None
        if not extract.outline:
            session.raise_errors()
        known = [each.name for each in extract.outline]
        Suite.require(known, () if self._settings.missing_ok else self._names)
        return Suite(session, extract, self._names, self._settings.options)

    def run(self, report: Callable[[TheoremResult], None]) -> Testing:
        results = []
        for result in self._results():
            results.append(result)
            report(result)
        results.sort(key=lambda result: (result.line, result.column, result.name))
        notes = tuple(dict.fromkeys(self._store.notes))
        return Testing(self._settings.conditions.seed, tuple(results), notes)

    def _results(self) -> Iterator[TheoremResult]:
        if not self._known:
            self._session.start()
        try:
            subjects = self._known or self._suite.subjects
        except _SlowReading:
            yield from self._one_by_one()
            return
        settings, trials, waiting = self._settings, [], []
        store = self._store if settings.saves else None
        verdicts = Verdicts(self._runner, lambda: self._suite, settings.options, store)
        for subject in subjects:
            trial = Trial(
                self._runner, subject, settings.conditions, settings.count, settings.seconds
            )
            if subject.problem:
                yield replace(verdicts.blank(subject), verdict="untestable", reason=subject.problem)
            elif (
                settings.uses_saved
                and (saved := self._store.load(subject))
                and (result := verdicts.replayed(trial, saved))
            ):
                yield result
            else:
                trials.append(trial)
        for trial in run_trials(self._runner, trials, settings.jobs):
            result = verdicts.of(trial)
            if trial.subject.number in verdicts.without_input:
                waiting.append(result)
            else:
                yield result
        if self._runner.is_native:
            self._runner.remember(self._key(), subjects)
        if waiting:
            yield from self._reconsidered(waiting)

    def _apart(self, results: Sequence[TheoremResult], elements: int) -> Iterator[TheoremResult]:
        """The same theorems in a campaign of their own, which ends this one's program."""
        places = {(result.name, result.line) for result in results}
        other = Campaign(
            self._session, [name for name, _ in sorted(places)], self._settings, elements
        )
        yield from (result for result in other._results() if (result.name, result.line) in places)
        self._store.notes += other._store.notes

    def _one_by_one(self) -> Iterator[TheoremResult]:
        """A statement that takes too long to read costs only its own verdict."""
        # No theorem has the empty name, so this lists them all and reads no statement.
        outline = self._session.extract(questions.Theorems([""])).extract.outline
        known = [each.name for each in outline]
        Suite.require(known, () if self._settings.missing_ok else self._names)
        wanted = chosen(known, self._names)
        for each in (each for each in outline if each.name in wanted):
            assert each.position
            place = (self._session.source.path, each.position.line, each.position.column)
            reason = "its time ran out while its statement was being read; `--time` raises it."
            result = TheoremResult(each.name, *place, "unknown", reason=reason)
            yield from (
                [result]
                if len(self._names) == 1 == len(wanted)
                else self._apart([result], self._elements)
            )

    def _reconsidered(self, results: Sequence[TheoremResult]) -> Iterator[TheoremResult]:
        """Theorems without an input are vacuous if Lean proves so, or may need a larger type."""
        names, proved = [result.name for result in results], []
        with suppress(TimeLimitError):
            seconds = LEAST_READING_SECONDS * len(names)
            proved = self._session.extract(questions.Contradictions(names), seconds).names
        larger, cramped = [size for size in FINITE_SIZES if size > self._elements], []
        for result in results:
            if result.name in proved:
                reason = "no input exists: Lean proves that its hypotheses contradict each other."
                yield replace(result, verdict="vacuous", reason=reason, types={}, exhaustive=True)
            elif larger and f"Fin {self._elements}" in result.types.values():
                cramped.append(result)
            else:
                yield result
        if cramped:
            yield from self._apart(cramped, larger[0])
