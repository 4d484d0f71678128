"""One command on one file, as plain data that any process can carry out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from leanbridge.api.file import LeanFile
from leanbridge.api.scoring import is_fol, score_tightness
from leanbridge.errors import LeanBridgeError, NoTarget, for_the_user
from leanbridge.lean.bridge import Source, memo
from leanbridge.lean.bridge.session import Progress
from leanbridge.lean.bridge.source import read_text
from leanbridge.lean.toolchain.cache import digest
lazy from leanbridge.analyses.testing.saved import Store


@dataclass(frozen=True)
class Job:
    command: Literal["test", "hunt", "tightness"]
    path: Path
    arguments: Mapping[str, Any]
    """For the method of `LeanFile`. They decide the result."""
    incidentals: Mapping[str, Any]
    """Further arguments, which any result would do for: a seed that nobody chose, or the cores."""
    time_limit: float


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: Any = None
    error: LeanBridgeError | None = None
    is_reused: bool = False


def _key(job: Job, source: Source | None) -> str | None:
    """None while it is not known what the file depends on."""
    request = ("job", job.command, sorted(job.arguments.items()))
    if source is None:
        files = [job.path, *job.arguments["implementations"]]
        return digest(memo.own_code(), str(job.path), repr(request), *map(read_text, files))
    if job.command != "test":
        return memo.key(source, *request)

    return memo.key(source, *request, Store(source).key())


def _is_fol(job: Job) -> bool:
    """`score_tightness` is also the one to refuse models for a Lean file."""
    return job.command == "tightness" and bool(is_fol(job.path) or job.arguments["implementations"])


def recalled(job: Job) -> Outcome | None:
    """An earlier run's outcome, if nothing that it depends on has changed."""
    with suppress(LeanBridgeError):
        if found := memo.recall(_key(job, None if _is_fol(job) else Source.locate(job.path))):
            return Outcome(job, found[0], found[1], is_reused=True)
    return None


def perform(
    job: Job, progress: Progress | None = None, report: Callable[[Any], None] | None = None
) -> Outcome:
    """Whatever goes wrong is the outcome of this job alone. `report` is for `test`."""
    arguments = {**job.arguments, **job.incidentals}
    try:
        if _is_fol(job):
            key = _key(job, None)
            result = score_tightness(job.path, **arguments)
            memo.remember(key if key == _key(job, None) else None, (result, None))
            return Outcome(job, result)
        arguments.pop("implementations", None)
        with LeanFile(job.path, time_limit=job.time_limit, progress=progress) as file:
            return _on_lean(job, file, arguments | ({"report": report} if report else {}))
    except BrokenPipeError:
        raise  # Nobody reads the report any more.
    except Exception as error:
        return Outcome(job, error=for_the_user(error))


def _on_lean(job: Job, file: LeanFile, arguments: Mapping[str, Any]) -> Outcome:
    before = file.source.fingerprint()
    try:
        outcome = Outcome(job, getattr(file, job.command)(**arguments))
    except NoTarget as error:
        outcome = Outcome(job, error=error)
    if before in (None, file.source.fingerprint()):
        memo.remember(_key(job, file.source), (outcome.result, outcome.error))
    return outcome
