"""What the tests of one theorem come to."""

from collections.abc import Callable
from dataclasses import replace

from leanbridge.analyses.testing.doubts import doubt, false_open_proof, second_looks, shortfall
from leanbridge.analyses.testing.results import Observed, TheoremResult
from leanbridge.analyses.testing.saved import Saved, Store
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.trial import Trial
from leanbridge.runtime.values import Input
lazy from leanbridge.analyses.testing.causes import causes
lazy from leanbridge.analyses.testing.evidence import Minimiser, confirm
lazy from leanbridge.analyses.testing.vacuity import blame, weakened_trial
lazy from leanbridge.runtime.suite import Suite


class Verdicts:
    """`suite` starts Lean, so it is called only for a theorem that fails or has no input."""

    def __init__(
        self, runner: Runner, suite: Callable[[], Suite], options: PlanOptions, store: Store | None
    ) -> None:
        self._runner, self._session = runner, runner.session
        self._suite, self._options, self._store = suite, options, store
        self.without_input: set[int] = set()
        """The theorems that are unknown for want of any input."""

    def blank(self, subject: Subject) -> TheoremResult:
        place = (self._session.source.path, subject.line, subject.column)
        return TheoremResult(subject.name, *place, "unknown", types=dict(subject.types))

    def replayed(self, trial: Trial, saved: Saved) -> TheoremResult | None:
        """The verdict by a saved counterexample, if it still is one."""
        subject, suite = trial.subject, self._suite()
        if suite.judge(subject.number):
            judged = Minimiser(suite, self._runner, subject, trial.conditions).judge([saved.value])
            found = judged[1] if judged else None
        else:
            found = trial.again(saved.index, saved.conditions).failure
        if found is None:
            return None
        result = replace(self.blank(subject), tests=1, replayed=True)
        return self._falsified(result, subject, found, saved.conditions, saved.index)

    def of(self, trial: Trial) -> TheoremResult:
        subject = trial.subject
        result = replace(
            self.blank(subject),
            tests=trial.passed + bool(trial.failure),
            smallest=trial.smallest,
            discarded=trial.index - trial.tests - trial.crashes,
            undecided=trial.undecided,
            spread=trial.spread(),
            incidents=tuple(trial.incidents.values()),
            seconds=round(trial.seconds, 3),
        )
        looks = second_looks(trial)
        if (last := [trial, *looks][-1]).failure:
            result = self._falsified(result, subject, last.failure, last.conditions, last.index)
            if result.confirmed_by != "kernel" and (reason := false_open_proof(trial)):
                blank = self.blank(subject)
                return replace(blank, tests=result.tests, incidents=result.incidents, reason=reason)
            return result
        if not (trial.tests or trial.crashes):
            return self._without_inputs(result, trial)
        if reason := doubt(trial, looks):
            return replace(result, reason=reason)
        return replace(
            result,
            verdict="passed",
            exhaustive=trial.is_exhaustive and not trial.undecided,
            reason=shortfall(trial),
        )

    def _falsified(
        self,
        result: TheoremResult,
        subject: Subject,
        found: Input,
        conditions: Conditions,
        index: int,
    ) -> TheoremResult:
        suite = self._suite()
        self._session.progress("Shrinking", 0, None)
        smallest = Minimiser(suite, self._runner, subject, conditions).minimise(found)
        confirmation = confirm(self._session, suite, subject, smallest, self._options)
        if confirmation.is_contradicted:
            values = ", ".join(
                f"{name} := {text}" for name, text in subject.named(smallest).items()
            )
            return replace(
                result,
                reason=f"its compiled code fails on {values or 'its only input'}, but Lean's logic "
                "says otherwise. Some code that it reaches does not match its definition.",
            )
        if self._store:
            self._store.save(subject, smallest, conditions, index)
        observed = tuple(map(Observed, subject.observed, smallest.observed, strict=False))
        return replace(
            result,
            verdict="falsified",
            counterexample=subject.named(smallest),
            sides=observed if subject.has_sides else (),
            observed=() if subject.has_sides else observed,
            causes=causes(suite, self._runner, subject, conditions, smallest),
            confirmed_by=confirmation.by,
            refutation=confirmation.refutation,
        )

    def _without_inputs(self, result: TheoremResult, trial: Trial) -> TheoremResult:
        weakened = self._suite().weakened(trial.subject.number)
        found = blame(trial, weakened)
        if not found.is_runnable:
            return replace(result, verdict="untestable", reason=found.reason)
        own = weakened.own_hypotheses
        if found.position >= own and own in weakened.numbers:
            # What nothing meets is inside the conclusion, so the theorem itself may have inputs.
            whole = weakened_trial(trial, weakened, own, trial.count, trial.budget)
            reason = f"inside its conclusion, {found.reason}"
            if found.is_certain:
                whole.advance()
            if whole.passed and not whole.failure:
                settled = self.of(whole)
                return replace(settled, reason=reason) if settled.verdict == "passed" else settled
            if not (found.is_certain and whole.is_exhaustive and not whole.tests):
                found = replace(found, reason=reason, is_certain=False)
        if found.is_certain and trial.subject.is_general:
            return replace(result, verdict="vacuous", exhaustive=True, reason=found.reason)
        self.without_input.add(trial.subject.number)
        other_types = " With other types, instances or `opaque` values, one may." * found.is_certain
        return replace(result, reason=found.reason + other_types)
