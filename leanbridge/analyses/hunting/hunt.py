"""`hunt` on one file: every theorem against every variant, in one program."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from leanbridge.analyses.hunting import summary
from leanbridge.analyses.hunting.results import Bug, Cell, Difference, Excluded, Hunt
from leanbridge.analyses.testing import Minimiser, doubt, second_looks
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError, JobCrashed
from leanbridge.lean.bridge.questions import Impossible
from leanbridge.lean.bridge.session import Session
from leanbridge.limits import DEFAULT_TEST_SECONDS
from leanbridge.runtime.mutation.variants import (
    Variant,
    Variants,
    describe_targets,
    installed,
    variations,
)
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.scheduling import side_by_side
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.suite import Suite
from leanbridge.runtime.tasks import Measure
from leanbridge.runtime.trial import FIRST_ROUND, Trial
from leanbridge.runtime.values import Value

LATER_RUNS_FACTOR = 20
"""Once a theorem has failed, a run may take this many times the first one's limit."""
SECONDS_FOR_A_TEST = 100e-6
"""Roughly, in the interpreter."""
_INCOMPARABLE = "its results could not be compared with the original's: "


@dataclass(frozen=True)
class Quarry:
    targets: Sequence[str]
    variants: Sequence[str]
    mutants: int
    always_mutates: bool
    pre: str | None = None
    """A predicate that an input must meet for a difference there to count."""
    is_strict: bool = True
    """It is an error if a target has no body to mutate, or there is no variant."""


class Hunter:
    def __init__(
        self, session: Session, quarry: Quarry, theorems: Sequence[str], conditions: Conditions,
        options: PlanOptions, *, runs: int, count: int, jobs: int,
    ) -> None:  # fmt: skip
        self._session, self._conditions = session, conditions
        self._runs, self._count, self._jobs = runs, count, jobs
        targets = describe_targets(session, quarry.targets, is_strict=quarry.is_strict)
        session.progress("Making the variants", 0, None)
        wanted = variations(
            targets, quarry.variants, quarry.mutants, always_mutates=quarry.always_mutates
        )
        compared = [target.id for target in targets]
        answer = session.extract(Variants(wanted, compared, theorems, quarry.pre))
        if isinstance(answer, Impossible):
            raise InputError(f"the variants cannot be put in place: {answer.reason}")
        outline = answer.extract.outline
        Suite.require([each.name for each in outline], theorems)
        self.variants = installed(answer, targets)
        if quarry.is_strict and not self.variants:
            raise InputError(
                "there is no variant to hunt, and no change to "
                "the body is well typed. Name one with `--variant`.",
                place=session.source.path,
            )
        self._suite = Suite(session, answer.extract, theorems, options, observes=False)
        first = len(self._suite.subjects) - len(targets)
        self._theorems = self._suite.subjects[:first]
        self._comparisons = {subject.name: subject for subject in self._suite.subjects[first:]}
        self._unreached = {each.name for each in outline if each.is_unreached}
        self._runner = Runner(session)
        self.differing_inputs: dict[str, Value] = {}
        """For each survivor, the arguments at which it differs from its target."""

    def fates(self) -> tuple[list[Bug], list[Excluded]]:
        """Only whether each variant is caught, which is too little work to compile for."""
        passing, excluded = self._baseline()
        bugs = []
        for index, variant in enumerate(self.variants):
            self._session.progress("Trying wrong programs", index, len(self.variants))
            cells: list[Cell] | None = []
            for trial in passing:
                if (cells := self._measure(variant, [trial])) != []:
                    break
            bugs.append(self._bug(variant, cells, passing))
        return bugs, excluded

    def on_the_original(
        self, count: int, seconds: float = DEFAULT_TEST_SECONDS, *, is_native: bool = False
    ) -> list[Trial]:
        """The tests of each theorem that can be tested."""
        if is_native:
            self._go_native(count)
        trials = [
            Trial(self._runner, subject, self._conditions, count, seconds)
            for subject in self._theorems
            if not subject.problem
        ]
        tick = partial(self._session.progress, "Testing the original", 0, None)
        jobs = self._jobs if self._runner.is_native else 1
        list(side_by_side(self._runner, [trial.advance for trial in trials], jobs, tick))
        return trials

    def _go_native(self, count: int) -> None:
        """Most theorems pass all their tests for most variants that they reach."""
        subjects = [subject for subject in self._theorems if not subject.problem]
        cells = sum(each.part in subject.reaches for subject in subjects for each in self.variants)
        tests = count * len(subjects) + self._count * cells
        self._runner.compiler.compile(SECONDS_FOR_A_TEST * tests)

    def table(self, passing: Sequence[Trial]) -> dict[Variant, list[Cell] | None]:
        """For each variant, the theorems that catch it; None if it loops or crashes."""
        tasks = [partial(self._measure, variant, passing) for variant in self.variants]
        columns: dict[int, list[Cell] | None] = {}
        for index, cells in side_by_side(
            self._runner,
            tasks,
            self._jobs,
            lambda: self._session.progress("Hunting", len(columns), len(tasks)),
        ):
            columns[index] = cells
        return {variant: columns[index] for index, variant in enumerate(self.variants)}

    def run(self) -> Hunt:
        self._go_native(self._count)
        passing, excluded = self._baseline()
        columns = self.table(passing)
        names = [s.name for s in self._theorems if s.name not in {e.name for e in excluded}]
        cells = sorted(
            (c for column in columns.values() for c in column or ()),
            key=lambda c: names.index(c.theorem),
        )
        cover, is_smallest = summary.smallest_cover(cells)
        return Hunt(
            self._session.source.path,
            self._conditions.seed,
            self._runs,
            self._count,
            tuple(names),
            tuple(excluded),
            tuple(self._bug(variant, column, passing) for variant, column in columns.items()),
            tuple(cells),
            tuple(name for name in names if all(c.theorem != name for c in cells)),
            tuple(cover),
            is_smallest,
        )

    def _baseline(self) -> tuple[list[Trial], list[Excluded]]:
        """A theorem that fails anyway would seem to catch everything."""
        trials = self.on_the_original(self._count)
        reasons = {
            s.number: f"it is untestable: {s.problem}"
            for s in self._theorems
            if s.problem and s.name not in self._unreached
        }
        for trial in trials:
            if trial.failure:
                reasons[trial.subject.number] = "it is false of the original"
            elif trial.is_broken or trial.small_undecided or not trial.passed:
                reasons[trial.subject.number] = (
                    "it is vacuous or untestable for the original; `test` says why"
                )
        passing = [trial for trial in trials if trial.subject.number not in reasons]
        return passing, [
            Excluded(s.name, reasons[s.number]) for s in self._theorems if s.number in reasons
        ]

    def _measure(self, variant: Variant, passing: Sequence[Trial]) -> list[Cell] | None:
        """None if the variant loops or crashes. Only theorems that reach it can catch it."""
        trials = [trial for trial in passing if variant.part in trial.subject.reaches]
        settings = (trial.conditions.of(trial.subject, variant.number) for trial in trials)
        limits = (self._runs, self._count, LATER_RUNS_FACTOR * self._count)
        try:
            rows = list(self._runner.ask(*(Measure(each, *limits) for each in settings)))
        except JobCrashed:
            return None
        return [
            summary.cell(trial.subject.name, variant.name, row.total, row.tests_to_failure)
            for trial, row in zip(trials, rows, strict=True)
            if row.tests_to_failure
        ]

    def _tried(
        self, subject: Subject, conditions: Conditions, variant: Variant, count: int
    ) -> Trial:
        trial = Trial(
            self._runner, subject, conditions, count, DEFAULT_TEST_SECONDS, variant=variant.number
        )
        trial.advance()
        return trial

    def _undecided(self, variant: Variant, passing: Sequence[Trial]) -> str | None:
        """A theorem that a search can only confirm, as with `∃`, fails for no variant."""
        for own in (each for each in passing if variant.part in each.subject.reaches):
            trial = self._tried(own.subject, own.conditions, variant, min(self._count, FIRST_ROUND))
            looks = second_looks(trial)
            if trial.undecided and (any(look.failure for look in looks) or doubt(trial, looks)):
                return f"`{own.subject.name}` could not be decided for it"
        return None

    def _bug(self, variant: Variant, cells: list[Cell] | None, passing: Sequence[Trial]) -> Bug:
        bug = Bug(variant.name, variant.target, "caught", variant.change, variant.diff)
        if cells != []:
            return bug if cells else replace(bug, status="diverges")
        subject = self._comparisons[variant.target]
        if subject.problem:
            return replace(bug, status="unchecked", reason=_INCOMPARABLE + subject.problem)
        self._session.progress("Comparing survivors with the original", 0, None)
        trial = self._tried(subject, self._conditions, variant, self._count)
        if not trial.failure:
            if reason := _why_not_compared(trial):
                return replace(bug, status="unchecked", reason=_INCOMPARABLE + reason)
            return replace(bug, status="indistinguishable")
        if reason := self._undecided(variant, passing):
            return replace(bug, status="unchecked", reason=reason)
        found = Minimiser(
            self._suite, self._runner, subject, trial.conditions, variant.number
        ).minimise(trial.failure)
        self.differing_inputs[bug.name] = found.value
        changed, original = found.observed if len(found.observed) == 2 else (None, None)
        return replace(
            bug, status="survived", difference=Difference(subject.named(found), original, changed)
        )


def _why_not_compared(trial: Trial) -> str | None:
    """Of a comparison that found no difference."""
    if trial.crashes:
        return "it loops or crashes on some inputs"
    if trial.undecided:
        return trial.subject.obstacle or "their equality could not be decided"
    if not trial.passed:
        return "no input was found"
    return (reason := doubt(trial, [])) and reason.removesuffix(".")
