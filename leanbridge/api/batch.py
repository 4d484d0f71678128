"""Many jobs. Each result is cached as soon as it is there, so a run that was stopped goes on."""

import os
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, closing, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any
lazy from concurrent.futures import BrokenExecutor, CancelledError, Executor, as_completed

from leanbridge import __version__
from leanbridge.api.jobs import Job, Outcome, perform, recalled
from leanbridge.errors import InputError, Killed, ToolchainError
from leanbridge.lean.bridge import spare
from leanbridge.lean.bridge.session import Progress
from leanbridge.lean.toolchain.cache import digest
lazy from leanbridge.api import executors

_one_at_a_time = threading.Lock()
"""A Dask worker may have threads, and a job has the process to itself."""


@dataclass(frozen=True)
class Batch:
    cores: int
    reuses: bool
    cluster: str | None = None
    progress: Progress | None = None
    report: Callable[[Any], None] | None = None
    """For the theorems of a job that runs in this process."""


@cache
def _lifetime() -> ExitStack:
    """A process that takes jobs keeps its Lean for as long as it lives."""
    stack = ExitStack()
    stack.enter_context(spare.keeping())
    return stack


def _text(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(1 << 24)
    return b""


def _elsewhere(job: Job, reuses: bool, folder: str, seen: tuple[str, str]) -> Outcome:
    """`seen` is the version and the file's text where the job was made."""
    with _one_at_a_time:
        _lifetime()
        if seen != (__version__, digest(_text(Path(folder, job.path)))) or not os.path.isdir(
            folder
        ):
            problem = "a worker has another text at this path, or another version of leanbridge."
            return Outcome(job, error=InputError(problem, place=job.path))
        with chdir(folder):
            return (recalled(job) if reuses else None) or perform(job)


def _imports(job: Job) -> list[bytes]:
    """Only a guess at which files can share a Lean process; Lean itself decides."""
    return [line for line in _text(job.path)[:4096].splitlines() if b"import " in line[:24]]


def _through(
    executor: Executor, jobs: Mapping[int, Job], reuses: bool
) -> Iterator[tuple[int, Outcome]]:
    futures, folder = {}, os.getcwd()
    for index, job in jobs.items():
        seen = (__version__, digest(_text(job.path)))
        try:
            futures[executor.submit(_elsewhere, job, reuses, folder, seen)] = index
        except BrokenExecutor:
            yield index, Outcome(job, error=_Lost())
    for future in as_completed(futures):
        job = jobs[futures[future]]
        try:
            yield futures[future], future.result()
        except BrokenExecutor:
            yield futures[future], Outcome(job, error=_Lost())
        except (Exception, CancelledError) as error:  # Dask's exceptions share no base class.
            problem = f"the cluster could not do this file: {error!r}"
            yield futures[future], Outcome(job, error=ToolchainError(problem, place=job.path))


class _Lost(Killed):
    """Some process of the pool has died, and taken the others with it."""


def _locally(jobs: Mapping[int, Job], cores: int) -> Iterator[tuple[int, Outcome]]:
    """After a death, the jobs that were running get a process each, to find the one at fault."""
    lost = set()
    with executors.local(min(cores, len(jobs))) as executor:
        for index, outcome in _through(executor, jobs, reuses=False):
            if not isinstance(outcome.error, _Lost):
                yield index, outcome
            elif len(jobs) == 1:
                problem = "the process that worked on it was killed."
                yield index, replace(outcome, error=Killed(problem, place=outcome.job.path))
            else:
                lost.add(index)
    left = [(index, job) for index, job in jobs.items() if index in lost]
    for part in [*([each] for each in left[:cores]), left[cores:]]:
        yield from _locally(dict(part), cores) if part else ()


def _as_they_end(jobs: Mapping[int, Job], batch: Batch) -> Generator[tuple[int, Outcome]]:
    if not batch.cluster and min(batch.cores, len(jobs)) < 2:
        with spare.keeping():
            for index, job in jobs.items():
                yield index, perform(job, batch.progress, batch.report)
        return
    each = max(1, batch.cores // len(jobs)) if jobs and not batch.cluster else 1
    jobs = {
        index: replace(job, incidentals={**job.incidentals, "jobs": each})
        if "jobs" in job.incidentals
        else job
        for index, job in sorted(jobs.items(), key=lambda entry: _imports(entry[1]))
    }
    if not batch.cluster:
        yield from _locally(jobs, batch.cores)
    elif jobs:
        with executors.cluster(batch.cluster) as executor:
            yield from _through(executor, jobs, batch.reuses)


def outcomes(jobs: Sequence[Job], batch: Batch) -> Iterator[Outcome]:
    """In the order of the jobs, each as soon as those before it are there."""
    ended = {i: found for i, job in enumerate(jobs) if batch.reuses and (found := recalled(job))}
    waiting = {index: job for index, job in enumerate(jobs) if index not in ended}
    given = 0
    with closing(_as_they_end(waiting, batch)) as running:
        while given < len(jobs):
            if given in ended:
                yield ended[given]
                given += 1
                continue
            if batch.progress and len(jobs) > 1:
                batch.progress("Files", len(ended), len(jobs))
            index, outcome = next(running)
            ended[index] = outcome
