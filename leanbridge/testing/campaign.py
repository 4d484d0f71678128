"""`test` on one file: from its theorems to their verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from leanbridge.bridge import cached_program, memo
from leanbridge.bridge.session import Session
from leanbridge.derive.options import PlanOptions
from leanbridge.testing.results import Observed, Testing, TheoremResult, TheoremVerdict
from leanbridge.testing.runner import Conditions, Runner, Subject
from leanbridge.testing.saved import Saved, Store
from leanbridge.testing.scheduling import LONG_RUN, run_trials
from leanbridge.testing.trial import Trial
from leanbridge.testing.values import Input
lazy from leanbridge.testing.evidence import Minimiser, confirm
lazy from leanbridge.testing.suite import Suite
lazy from leanbridge.testing.vacuity import blame, weakened_trial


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

    def __init__(self, session: Session, names: Sequence[str], settings: Settings) -> None:
        self._session, self._names, self._settings = session, list(names), settings
        self._store = Store(session.source)
        key = self._key()
        program = cached_program(key) if key else None
        facts = program and memo.recall(key)
        self._runner = Runner(session, program if facts else None)
        self._subjects: list[Subject] = facts or self._suite.subjects

    def _key(self) -> str | None:
        return memo.key(
            self._session.source,
            "test",
            self._session.assumed,
            self._names,
            self._settings.missing_ok,
            # More tests may be worth a better program.
            self._settings.count > LONG_RUN or str(len(str(self._settings.count))),
            self._settings.options,
        )

    @cached_property
    def _suite(self) -> Suite:
        self._session.start()

        reply = self._session.extract([], ["theorem"], theorems=self._names)
        Suite.require(reply, () if self._settings.missing_ok else self._names)
        return Suite(self._session, reply, self._names, self._settings.options)

    def run(self, report: Callable[[TheoremResult], None]) -> Testing:
        settings, results, trials = self._settings, {}, []

        def settle(subject: Subject, result: TheoremResult) -> None:
            results[subject.number] = result
            report(result)

        for subject in self._subjects:
            saved = (
                self._store.load(subject) if settings.uses_saved and not subject.problem else None
            )
            if subject.problem:
                settle(subject, replace(self._blank(subject), reason=subject.problem))
            elif saved and (found := self._replay(subject, saved)):
                result = replace(self._blank(subject), tests=1, replayed=True)
                settle(
                    subject, self._falsified(result, subject, found, saved.conditions, saved.index)
                )
            else:
                trials.append(
                    Trial(
                        self._runner, subject, settings.conditions, settings.count, settings.seconds
                    )
                )
        for trial in run_trials(self._runner, trials, settings.jobs):
            settle(trial.subject, self._verdict(trial))
        if self._runner.program and (key := self._key()):
            memo.remember(key, self._subjects)
            self._runner.program.remember(key)
        notes = tuple(dict.fromkeys(self._store.notes))
        return Testing(settings.conditions.seed, tuple(results[n] for n in sorted(results)), notes)

    def _blank(self, subject: Subject) -> TheoremResult:
        place = (self._session.source.path, subject.line, subject.column)
        return TheoremResult(subject.name, *place, "untestable", types=dict(subject.types))

    def _replay(self, subject: Subject, saved: Saved) -> Input | None:
        suite = self._suite

        if suite.judge(subject.number):
            found = Minimiser(suite, self._runner, subject, self._settings.conditions).judge(
                [saved.value]
            )
            return found[1] if found else None
        trial = Trial(
            self._runner, subject, saved.conditions, saved.index + 1, self._settings.seconds
        )
        trial.index = saved.index
        trial.advance(saved.index + 1)
        return trial.failure

    def _verdict(self, trial: Trial) -> TheoremResult:
        subject = trial.subject
        result = replace(
            self._blank(subject),
            tests=trial.passed + bool(trial.failure),
            smallest=trial.smallest,
            discarded=trial.index - trial.tests - trial.crashes,
            undecided=trial.undecided,
            spread=trial.spread(),
            incidents=tuple(trial.incidents.values()),
            seconds=round(trial.seconds, 3),
        )
        if trial.failure:
            return self._falsified(result, subject, trial.failure, trial.conditions, trial.index)
        if trial.is_broken or (trial.crashes and not trial.passed):
            return replace(result, reason="its code does not give a result on every input.")
        if trial.small_undecided or (trial.undecided and not trial.passed):
            return replace(
                result,
                reason=f"its conclusion could not be decided for {trial.undecided:,} of "
                f"{trial.tests:,} inputs.",
            )
        if not trial.passed:
            return self._without_inputs(result, trial)
        return replace(
            result,
            verdict="passed",
            exhaustive=trial.is_exhaustive and not trial.undecided,
            reason=_shortfall(trial),
        )

    def _falsified(
        self,
        result: TheoremResult,
        subject: Subject,
        found: Input,
        conditions: Conditions,
        index: int,
    ) -> TheoremResult:
        suite = self._suite

        self._session.progress("Shrinking", 0, None)
        smallest = Minimiser(suite, self._runner, subject, conditions).minimise(found)
        confirmation = confirm(self._session, suite, subject, smallest, self._settings.options)
        if confirmation.is_contradicted:
            values = ", ".join(
                f"{name} := {text}" for name, text in subject.named(smallest).items()
            )
            return replace(
                result,
                reason=f"its compiled code fails on {values or 'its only input'}, but Lean's logic "
                "says otherwise. "
                "Some `implemented_by`, `extern` or `csimp` does not match its definition.",
            )
        if self._settings.saves:
            self._store.save(subject, smallest, conditions, index)
        observed = tuple(map(Observed, subject.observed, smallest.observed, strict=False))
        return replace(
            result,
            verdict="falsified",
            counterexample=subject.named(smallest),
            sides=observed if subject.has_sides else (),
            observed=() if subject.has_sides else observed,
            confirmed_by=confirmation.by,
            refutation=confirmation.refutation,
        )

    def _without_inputs(self, result: TheoremResult, trial: Trial) -> TheoremResult:
        weakened = self._suite.weakened(trial.subject.number)

        found = blame(trial, weakened)
        own = weakened.own_hypotheses
        if found.is_vacuous and found.position >= own and own in weakened.numbers:
            # What nothing meets is inside the conclusion, so the theorem itself still has inputs.
            whole = weakened_trial(trial, weakened, own, trial.count, self._settings.seconds)
            whole.advance()
            if whole.passed and not whole.failure:
                return replace(
                    self._verdict(whole), reason=f"inside its conclusion, {found.reason}"
                )
        verdict: TheoremVerdict = "vacuous" if found.is_vacuous else "untestable"
        return replace(result, verdict=verdict, exhaustive=found.is_certain, reason=found.reason)


def _shortfall(trial: Trial) -> str | None:
    if trial.is_exhaustive or trial.tests >= trial.count:
        return trial.subject.gap and f"some inputs could not be made: {trial.subject.gap}"
    if trial.is_out_of_time:
        return "its time ran out; `--time` raises it." if trial.count < 2**60 else None
    return f"only {trial.tests:,} of {trial.index:,} attempts met its hypotheses."
