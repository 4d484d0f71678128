"""Trying theorems at the constants that their definitions reach, which random tests rarely meet."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf

from leanbridge.analyses.discovery.additions import Reading
from leanbridge.analyses.discovery.extremes import Constants, Extremes, Stage
from leanbridge.analyses.discovery.growing import weight
from leanbridge.analyses.discovery.trials import suite_of
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import JobCrashed
from leanbridge.lean.bridge.session import Session, abridged
from leanbridge.runtime.building import deep_recursion
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.suite import Suite
from leanbridge.runtime.tasks import Draw, Judge, failure_in
from leanbridge.runtime.values import Input, Value

SEEDS, SEED_SIZE = 120, 8
SECONDS, SECONDS_FOR_A_STAGE = 2.0, 0.5
"""For the stages of one theorem that are not required."""
MOST_CRASHES = 2
LARGE_TESTS, LARGEST_DRAWN_SIZE = 40, 1024
_NODES_IN_A_BATCH = 500


@dataclass(frozen=True)
class Finding:
    """A counterexample, or else a `doubt`."""

    values: Mapping[str, Value] | None = None
    text: str = ""
    doubt: str | None = None


def _batches(inputs: Iterable[Value]) -> Iterator[list[Value]]:
    batch, nodes = [], 0
    for each in inputs:
        batch.append(each)
        if (nodes := nodes + 10 + weight(each)) > _NODES_IN_A_BATCH:
            yield batch
            batch, nodes = [], 0
    yield from [batch] * bool(batch)


@dataclass
class _Range:
    """How far out on one scale some code has been seen to work. Each crash costs seconds."""

    reached: int = -1
    crashes: list[int] = field(default_factory=list)

    def is_hopeless(self, magnitude: int, *, is_required: bool) -> bool:
        """Where one theorem has had an answer, another's crash was its own."""
        crashes = sum(each <= magnitude for each in self.crashes)
        return crashes >= MOST_CRASHES and magnitude > self.reached if is_required else crashes > 0


class Prober:
    def __init__(self, session: Session, options: PlanOptions) -> None:
        self._session, self._options = session, options
        self._ranges: dict[object, _Range] = {}

    def findings(self, readings: Sequence[Reading], conditions: Conditions) -> dict[str, Finding]:
        """By name, for the theorems that fail at some constant or cannot be tried there."""
        wanted = {each.name: each for each in readings if not each.constants.are_trivial}
        if not wanted:
            return {}
        found = {}
        with suite_of(self._session, list(wanted.values()), self._options) as suite:
            for index, subject in enumerate(suite.subjects):
                self._session.progress("Trying constants", index, len(wanted))
                if subject.name not in wanted or not subject.variables:
                    continue
                probe = _Probe(self._session, suite, subject, conditions, self._ranges)
                with deep_recursion():
                    if finding := probe.run(wanted[subject.name].constants):
                        found[subject.name] = finding
        return found


class _Probe:
    """The search for a counterexample to one theorem."""

    def __init__(
        self, session: Session, suite: Suite, subject: Subject, conditions: Conditions,
        ranges: dict[object, _Range],
    ) -> None:  # fmt: skip
        self._suite, self._subject, self._runner = suite, subject, Runner(session)
        self._conditions = replace(conditions, size=SEED_SIZE, uses_literals=False)
        self._ranges = ranges

    def run(self, constants: Constants) -> Finding | None:
        entry, seeds = self._suite.judge(self._subject.number), self._drawn(self._conditions)
        if entry is None or not seeds:
            return Finding(doubt="it could not be tried at its constants: no input can be made.")
        stages = [*Extremes(seeds, self._suite.families(), constants).stages()]
        doubt, left = None, SECONDS
        for stage in (*stages, *self._large_draws(constants)):
            began = time.monotonic()
            seconds = inf if stage.is_required else min(left, SECONDS_FOR_A_STAGE)
            outcome = self._try(entry, stage, began + seconds)
            left -= 0 if stage.is_required else time.monotonic() - began
            if isinstance(outcome, Input):
                return self._refuted(outcome, stage)
            if outcome and stage.is_required:
                doubt = doubt or f"it could not be tried at {stage.name}: {outcome}."
        return Finding(doubt=doubt) if doubt else None

    def _drawn(self, conditions: Conditions, first: int = 0, count: int = SEEDS) -> list[Value]:
        request, found = Draw(conditions.of(self._subject), first, first + count), []
        with suppress(JobCrashed):
            for drawn in self._runner.ask(request):
                found.append(drawn.input.read().value)
        return found

    def _large_draws(self, constants: Constants) -> Iterator[Stage]:
        """Only a generator keeps an invariant such as balance. Its sizes are rough."""
        if (
            not constants.counts
            or not self._suite.theorem(self._subject.number).statement.hypotheses
        ):
            return

        def drawn(size: int) -> Iterator[Value]:
            # A test's size is also bounded by its number.
            yield from self._drawn(replace(self._conditions, size=size, ranks=0), size, LARGE_TESTS)

        for n in (n for n in constants.points if n <= LARGEST_DRAWN_SIZE):
            yield Stage(f"size {n:,}", drawn(4 * n), False, ("drawn", n))

    def _try(self, entry: str, stage: Stage, until: float) -> Input | str | None:
        """A counterexample, or why the stage could not be gone through."""
        scale, magnitude = stage.magnitude
        known = self._ranges.setdefault((scale, *self._subject.reaches), _Range())
        if stage.inputs is None:
            return "so large a value cannot be made"
        if known.is_hopeless(magnitude, is_required=stage.is_required):
            return "other theorems about the same code gave no result there"
        batches, found = _batches(stage.inputs), None
        while not found and time.monotonic() < until and (batch := next(batches, None)):
            # Each request shows that the job is alive, so the limit on silence is for one input.
            requests = (Judge(self._conditions.of(self._subject), [v.wire]) for v in batch)
            try:
                found = failure_in(self._runner.ask(*requests, entry=entry))
            except JobCrashed as crash:
                known.crashes.append(magnitude)
                return str(crash).partition("\n")[0].rstrip(".")
        known.reached = max(known.reached, magnitude)
        return found[1] if found else None

    def _refuted(self, input: Input, stage: Stage) -> Finding:
        named = self._subject.named(input)
        shown = ", ".join(f"{name} := {abridged(text)}" for name, text in named.items())
        values = dict(zip(named, input.value.parts, strict=True))
        return Finding(values, f"it fails when tried at {stage.name}: {shown}")
