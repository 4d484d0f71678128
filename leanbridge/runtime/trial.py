"""The tests of one theorem. Test number `i` has the same input however the work is divided."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from statistics import mean, median_low

from leanbridge.errors import JobCrashed, JobStalled, MemoryExhausted, StackOverflow
from leanbridge.runtime.results import Incident, IncidentKind, Spread
from leanbridge.runtime.runner import ENTRY, Conditions, Runner, Subject, failure_in
from leanbridge.runtime.values import Input, from_wire

FIRST_ROUND = 128
"""These tests take in the 32 smallest inputs."""
MEASURED = 1000
ATTEMPTS_PER_TEST = 10
ATTEMPTS_FOR_A_FIRST_INPUT = 1000
MOST_CRASHES = 4
FEWEST_DISTINCT = 2
_SHARED_FROM = 10_000
"""Until here a range would have to list the smallest inputs again, so the work is not divided."""
_SECONDS_PER_RANGE = 1.0
_SECONDS_BETWEEN_NOTES = 0.002

_KINDS: dict[type, IncidentKind] = {
    JobStalled: "loop",
    StackOverflow: "overflow",
    MemoryExhausted: "memory",
}


@dataclass
class _Stretch:
    """What one run of the program came to. `index` is the first test that it did not finish."""

    index: int
    tally: tuple[int, int, int] = (0, 0, 0)
    """Passed, undecided, and taken from among the smallest."""
    inputs: list[tuple[int, int, str]] = field(default_factory=list)
    incidents: list[tuple[int, Incident]] = field(default_factory=list)
    undecided: list[int] = field(default_factory=list)
    """The indices of the first few."""
    small_undecided: bool = False
    failure: Input | None = None
    crash: JobCrashed | None = None
    is_finished: bool = False


class Trial:
    def __init__(
        self, runner: Runner, subject: Subject, conditions: Conditions, count: int, seconds: float,
        *, entry: str = ENTRY, variant: int = 0,
    ) -> None:  # fmt: skip
        self.runner, self.subject, self.conditions = runner, subject, conditions
        self.count, self.budget = count, seconds
        self._entry, self._variant = entry, variant
        self.index = self.passed = self.undecided = self.smallest = 0
        self.seconds, self._first = 0.0, 0
        self.failure: Input | None = None
        self.incidents: dict[str, Incident] = {}
        self.crashes = 0
        self.small_undecided = self.is_exhaustive = self.is_broken = False
        self.passed_at_last_crash = 0
        self.doubts: dict[int, Conditions] = {}
        """Some of the undecided tests, by their index."""
        self._inputs: list[tuple[int, int, str]] = []
        self._digests: set[str] = set()

    @property
    def is_varied(self) -> bool:
        """Whether it had more than one input. The smallest ones all differ."""
        return max(self.smallest, len(self._digests)) >= FEWEST_DISTINCT

    @property
    def tests(self) -> int:
        return self.passed + self.undecided

    @property
    def is_out_of_time(self) -> bool:
        return self.seconds >= self.budget

    @property
    def is_over(self) -> bool:
        is_undecidable = self.small_undecided and self.index >= (
            ATTEMPTS_FOR_A_FIRST_INPUT if self.passed else FIRST_ROUND
        )
        return (
            bool(self.failure) or self.is_exhaustive or self.is_broken or self.is_out_of_time
            or is_undecidable or self.tests >= self.count or self.index >= self._most_attempts
        )  # fmt: skip

    @property
    def _most_attempts(self) -> int:
        return self._first + max(
            ATTEMPTS_PER_TEST * self.count * bool(self.tests), ATTEMPTS_FOR_A_FIRST_INPUT
        )

    @property
    def work_left(self) -> float:
        """The seconds that the remaining tests would take, at the speed so far."""
        attempts = (
            self.index * self.count / self.tests if self.tests else ATTEMPTS_FOR_A_FIRST_INPUT
        )
        return self._pace * (min(attempts, self._most_attempts) - self.index)

    @property
    def seconds_left(self) -> float:
        return min(self.budget - self.seconds, self.work_left)

    def again(self, index: int, conditions: Conditions) -> Trial:
        """One of its tests alone."""
        trial = Trial(
            self.runner, self.subject, conditions, 1, self.budget,
            entry=self._entry, variant=self._variant,
        )  # fmt: skip
        trial.index = trial._first = index
        trial.advance(index + 1)
        return trial

    def spread(self) -> Spread | None:
        sizes = [size for _, size, _ in self._inputs]
        distinct = len({digest for _, _, digest in self._inputs})
        return (
            Spread(
                len(sizes),
                distinct,
                min(sizes),
                median_low(sizes),
                round(mean(sizes), 1),
                max(sizes),
            )
            if sizes
            else None
        )

    _pace = 1.0
    """The seconds that an attempt took in the latest run."""

    def advance(
        self, until: int | None = None, seconds: float | None = None, jobs: int = 1
    ) -> None:
        """Runs tests until the trial is over, `until` is the next index, or `seconds` have gone."""
        pause = self.seconds + seconds if seconds else self.budget
        while not self.is_over and self.seconds < pause and (until is None or self.index < until):
            start, began = self.index, time.monotonic()
            stop = min(until or self._most_attempts, self._most_attempts)
            if self.small_undecided:
                stop = min(stop, ATTEMPTS_FOR_A_FIRST_INPUT)
            for first, stretch in self._stretches(
                stop, min(pause, self.budget) - self.seconds, jobs
            ):
                if first != self.index or self.is_over or not self._absorb(stretch):
                    break
            spent = time.monotonic() - began
            self.seconds += spent
            self._pace = spent / max(1, self.index - start)

    def _stretches(self, stop: int, seconds: float, jobs: int) -> list[tuple[int, _Stretch]]:
        start, wanted = self.index, self.count - self.tests
        stride = (
            1
            if self.runner.program is None
            else max(1, min(256, int(_SECONDS_BETWEEN_NOTES / self._pace)))
        )
        if start < _SHARED_FROM or self.runner.program is None:
            return [
                (
                    start,
                    self._run(
                        start,
                        min(stop, _SHARED_FROM) if start < _SHARED_FROM else stop,
                        wanted,
                        seconds,
                        stride,
                    ),
                )
            ]
        length = max(
            _SHARED_FROM, min(int(jobs * _SECONDS_PER_RANGE / self._pace), -(-wanted // jobs))
        )
        end = min(stop, start + wanted, start + jobs * length)
        starts = range(start, end, length)
        if len(starts) < 2:
            return [(start, self._run(start, min(stop, start + length), wanted, seconds, stride))]
        with ThreadPoolExecutor(jobs) as pool:
            return list(
                pool.map(
                    lambda first: (
                        first,
                        self._run(first, min(end, first + length), wanted, seconds, stride),
                    ),
                    starts,
                )
            )

    def _run(self, start: int, stop: int, most: int, seconds: float, stride: int) -> _Stretch:
        """A crash is pinned to its test by going over the last stride again, one note at a time."""
        stretch = _Stretch(start)
        self._read(stretch, stop, most, seconds, stride)
        program = self.runner.program
        is_slow = self._entry == ENTRY and not (program and program.is_optimised)
        if stretch.crash and is_slow and self.runner.go_native(inf):
            stride = 0  # Optimised code is quicker, and needs less stack.
        if stretch.crash and stride != 1:
            stretch.crash = None
            self._read(stretch, stop, most - sum(stretch.tally[:2]), seconds, 1)
        return stretch

    def _read(self, stretch: _Stretch, stop: int, most: int, seconds: float, stride: int) -> None:
        measured = MEASURED if self.is_varied or not self.index else stop
        numbers = [stretch.index, stop, most, int(1000 * seconds) + 1, stride, measured]
        request, before = self.conditions.request(self.subject, "run", numbers), stretch.tally
        stretch.inputs = [entry for entry in stretch.inputs if entry[0] < stretch.index]

        def noted(fields: list[str]) -> None:
            stretch.index, passed, undecided, smallest = map(int, fields)
            stretch.tally = (before[0] + passed, before[1] + undecided, before[2] + smallest)

        def lines() -> Iterator[list[str]]:
            for line in self.runner.lines(request, entry=self._entry, variant=self._variant):
                tag, *fields = line
                if tag in ("#", "end"):
                    noted(fields[-4:])
                    stretch.is_finished = fields[0] == "finished"
                elif tag == "input":
                    stretch.inputs.append((int(fields[0]), int(fields[1]), fields[2]))
                elif tag == "panic":
                    message = from_wire(fields[1]).text.strip().partition("\n")[0]
                    stretch.incidents.append(
                        (int(fields[0]), self._incident("panic", message, Input.read(fields[2:])))
                    )
                elif tag == "undecided":
                    stretch.undecided.append(int(fields[0]))
                    stretch.small_undecided |= fields[1] == "true" and int(fields[0]) < FIRST_ROUND
                    message = (
                        self.subject.obstacle
                        or "the search for a proof of the conclusion used up its fuel; `--fuel` "
                        "raises it"
                    )
                    stretch.incidents.append(
                        (
                            int(fields[0]) - FIRST_ROUND * (fields[1] == "true"),
                            self._incident("undecided", message, Input.read(fields[2:])),
                        )
                    )
                yield line

        try:
            found = failure_in(lines())
            stretch.failure = found[1] if found else None
        except JobCrashed as crash:
            stretch.crash = crash

    def _incident(
        self,
        kind: IncidentKind,
        message: str,
        input: Input | None,
    ) -> Incident:
        return Incident(kind, message, self.subject.named(input) if input else None)

    def _absorb(self, stretch: _Stretch) -> bool:
        """Whether the stretch after it, if there is one, still counts."""
        self.index, self.failure, self.is_exhaustive = (
            stretch.index,
            stretch.failure,
            stretch.is_finished,
        )
        self.passed += stretch.tally[0]
        self.undecided += stretch.tally[1]
        self.smallest += stretch.tally[2]
        self.small_undecided |= stretch.small_undecided
        self._inputs += [entry for entry in stretch.inputs if entry[0] < MEASURED]
        self._digests.update(digest for _, _, digest in stretch.inputs)
        self.doubts |= dict.fromkeys(stretch.undecided, self.conditions)
        for _, incident in sorted(stretch.incidents, key=lambda entry: entry[0]):
            self.incidents.setdefault(incident.kind, incident)
        if stretch.crash:
            self._back_off(stretch.crash)
        return not stretch.crash

    def _back_off(self, crash: JobCrashed) -> None:
        """Code that is proved to terminate was only given too large an input, so smaller ones
        follow.
        """
        input = None
        with suppress(JobCrashed):
            request = self.conditions.request(self.subject, "show", [self.index, self.index + 1])
            for _, *fields in self.runner.lines(request, entry=self._entry, variant=self._variant):
                input = Input.read(fields)
        kind = _KINDS.get(type(crash), "crash")
        message = "it overflowed the stack" if kind == "overflow" else str(crash)
        self.incidents[kind] = self._incident(kind, message, input)
        self.crashes += 1
        self.passed_at_last_crash = self.passed
        self.is_broken = self.subject.may_loop or self.crashes >= MOST_CRASHES
        old = self.conditions
        self.conditions = replace(
            old, size=old.size // 3, ranks=min(old.ranks, old.size // 2), uses_literals=False
        )
        self.index += 1
