"""The tests of one theorem. Test number `i` has the same input however the work is divided."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import mean, median_low

from leanbridge.errors import JobCrashed, JobStalled, MemoryExhausted, StackOverflow
from leanbridge.runtime import tasks
from leanbridge.runtime.compiling import ENTRY
from leanbridge.runtime.protocol import Reply
from leanbridge.runtime.results import Incident, IncidentKind, Spread
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.values import Input

FIRST_ROUND = 128
"""These tests take in the 32 smallest inputs."""
MEASURED = 1000
ATTEMPTS_PER_TEST = 10
ATTEMPTS_FOR_A_FIRST_INPUT = 1000
MOST_CRASHES = 4
FEWEST_DISTINCT = 2
_SHARED_FROM = 10_000
"""Tests below this index are not shared among processes: each would list the smallest inputs."""
_SECONDS_PER_RANGE = 1.0
_SECONDS_BETWEEN_TALLIES = 0.002
_OUT_OF_FUEL = "the search for a proof of the conclusion used up its fuel; `--fuel` raises it"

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
    """How many tests passed, were undecided, and took one of the smallest inputs."""
    inputs: list[tasks.Measured] = field(default_factory=list)
    incidents: list[tuple[int, Incident]] = field(default_factory=list)
    undecided: list[int] = field(default_factory=list)
    """The indices of the first few undecided tests."""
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
        self._inputs: list[tasks.Measured] = []
        self._digests: set[int] = set()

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
        """A trial that repeats only the test `index`."""
        trial = Trial(
            self.runner, self.subject, conditions, 1, self.budget,
            entry=self._entry, variant=self._variant,
        )  # fmt: skip
        trial.index = trial._first = index
        trial.advance(index + 1)
        return trial

    def spread(self) -> Spread | None:
        sizes = [each.size for each in self._inputs]
        distinct = len({each.digest for each in self._inputs})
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
        is_native = self.runner.is_native
        stride = max(1, min(256, int(_SECONDS_BETWEEN_TALLIES / self._pace))) if is_native else 1
        run = partial(self._run, most=wanted, seconds=seconds, stride=stride)
        if start < _SHARED_FROM:
            return [(start, run(start, min(stop, _SHARED_FROM)))]
        if not is_native:
            return [(start, run(start, stop))]
        length = max(
            _SHARED_FROM, min(int(jobs * _SECONDS_PER_RANGE / self._pace), -(-wanted // jobs))
        )
        end = min(stop, start + wanted, start + jobs * length)
        starts = range(start, end, length)
        if len(starts) < 2:
            return [(start, run(start, min(stop, start + length)))]
        with ThreadPoolExecutor(jobs) as pool:
            stops = (min(end, first + length) for first in starts)
            return list(zip(starts, pool.map(run, starts, stops), strict=True))

    def _run(self, start: int, stop: int, most: int, seconds: float, stride: int) -> _Stretch:
        """A crash is pinned to its test by going over the last stride again, one test at a time."""
        stretch = _Stretch(start)
        self._read(stretch, stop, most, seconds, stride)
        if stretch.crash and self._entry == ENTRY and self.runner.compiler.optimise_after_crash():
            stride = 0
        if stretch.crash and stride != 1:
            stretch.crash = None
            self._read(stretch, stop, most - sum(stretch.tally[:2]), seconds, 1)
        return stretch

    def _read(self, stretch: _Stretch, stop: int, most: int, seconds: float, stride: int) -> None:
        request = tasks.Run(
            self.conditions.of(self.subject, self._variant),
            start=stretch.index,
            stop=stop,
            most=most,
            milliseconds=int(1000 * seconds) + 1,
            stride=stride,
            measured=MEASURED if self.is_varied or not self.index else stop,
        )
        stretch.inputs = [entry for entry in stretch.inputs if entry.index < stretch.index]
        try:
            replies = self.runner.ask(request, entry=self._entry)
            found = tasks.failure_in(self._recorded(stretch, replies))
            stretch.failure = found[1] if found else None
        except JobCrashed as crash:
            stretch.crash = crash

    def _recorded(self, stretch: _Stretch, replies: Iterable[Reply]) -> Iterator[Reply]:
        """Enters the replies in `stretch`, and passes on those that tell of a failure."""
        passed, undecided, smallest = stretch.tally
        for reply in replies:
            match reply:
                case tasks.Tally():
                    stretch.index, stretch.is_finished = reply.index, reply.is_exhaustive
                    stretch.tally = (
                        passed + reply.passed,
                        undecided + reply.undecided,
                        smallest + reply.smallest,
                    )
                case tasks.Measured():
                    stretch.inputs.append(reply)
                case tasks.Panicked(index, message, input):
                    first_line = message.strip().partition("\n")[0]
                    incident = self._incident("panic", first_line, input.read())
                    stretch.incidents.append((index, incident))
                case tasks.Undecided(index, is_smallest, input):
                    stretch.undecided.append(index)
                    stretch.small_undecided |= is_smallest and index < FIRST_ROUND
                    cause = self.subject.obstacle or _OUT_OF_FUEL
                    incident = self._incident("undecided", cause, input.read())
                    # One of the smallest inputs makes a better example than a random one.
                    stretch.incidents.append((index - FIRST_ROUND * is_smallest, incident))
                case _:
                    yield reply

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
        self._inputs += [entry for entry in stretch.inputs if entry.index < MEASURED]
        self._digests.update(each.digest for each in stretch.inputs)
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
            setting = self.conditions.of(self.subject, self._variant)
            request = tasks.Draw(setting, self.index, self.index + 1)
            for drawn in self.runner.ask(request, entry=self._entry):
                input = drawn.input.read()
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
