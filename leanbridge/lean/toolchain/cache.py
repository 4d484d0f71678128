"""The user's cache: entries named after their content, which appear whole or not at all."""

import hashlib
import os
import pickle
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
lazy import fcntl

lazy import platformdirs

from leanbridge.errors import ToolchainError
from leanbridge.files import write_atomically
from leanbridge.lean.toolchain.eviction import SCRATCH_PREFIX, trim, trim_now_and_then
lazy from leanbridge.lean.toolchain.processes import Deadline

_DIGEST_LENGTH = 32
_POLL_SECONDS = 0.05
_SEAL = 1_000_000_000
"""A published file's time of change is this plus its size, which no later write leaves so."""


def cache_directory() -> Path:
    if override := os.environ.get("LEANBRIDGE_CACHE"):
        return Path(override).absolute()

    return platformdirs.user_cache_path("leanbridge")


def digest(*parts: str | bytes) -> str:
    """A short hash of a sequence of strings."""
    state = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()[:_DIGEST_LENGTH]


@contextmanager
def writing_to_cache() -> Iterator[None]:
    """Turn a full disk or a read-only cache into a message with a remedy."""
    try:
        yield
    except OSError as error:
        raise ToolchainError(
            f"cannot write to the cache in {cache_directory()}: {error}\n"
            "Make room there, or set LEANBRIDGE_CACHE to a folder that you can write to."
        ) from error


@contextmanager
def scratch_directory() -> Iterator[Path]:
    """A temporary folder on the cache's file system, from which entries can be renamed."""
    parent = cache_directory() / "scratch"
    path = parent / f"{SCRATCH_PREFIX}{os.urandom(8).hex()}"
    with writing_to_cache():
        path.mkdir(parents=True)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


def publish(draft: Path, entry: Path) -> None:
    """Move a finished file or folder into place. Folders need their lock held."""
    with writing_to_cache():
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            os.utime(file, (time.time(), _SEAL + file.stat().st_size))
        entry.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(entry, ignore_errors=True)
        draft.replace(entry)


def publish_text(text: str, entry: Path) -> None:
    with scratch_directory() as scratch, writing_to_cache():
        (scratch / entry.name).write_text(text, encoding="utf-8")
        publish(scratch / entry.name, entry)


def is_intact(path: str | Path) -> bool:
    """Whether a file is as it was published. Asking counts as a use of it."""
    try:
        status = os.stat(path)
    except OSError:
        return False
    _note_use(path, status)
    return _is_sealed(status)


def _is_sealed(status: os.stat_result) -> bool:
    return status.st_mtime == _SEAL + status.st_size


def _note_use(path: str | Path, status: os.stat_result) -> None:
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(), status.st_mtime_ns))


def remember(folder: str, key: str | None, value: object) -> None:
    """Keeps a small record, unless there is no key or the cache cannot be written."""
    with suppress(OSError):
        if key:
            data = pickle.dumps(value)
            write_atomically(cache_directory() / folder / key, digest(key, data).encode() + data)
            trim_now_and_then(cache_directory(), _is_ours)


def recall(folder: str, key: str | None) -> Any:
    """None if there is no such record, or it is damaged."""
    with suppress(OSError):
        if key:
            path = cache_directory() / folder / key
            if (data := _record(path)) is not None:
                _note_use(path, path.stat())
                return pickle.loads(data)
    return None


def _record(path: Path) -> bytes | None:
    whole = path.read_bytes()
    checksum, data = whole[:_DIGEST_LENGTH], whole[_DIGEST_LENGTH:]
    return data if checksum == digest(path.name, data).encode() else None


def _is_ours(path: Path) -> bool:
    return _is_sealed(path.stat()) or _record(path) is not None


def keep_within_limit() -> None:
    trim(cache_directory(), _is_ours)


@contextmanager
def locked(name: str, deadline: Deadline | None = None) -> Iterator[None]:
    """Exclude other processes. The system drops the lock when its holder is killed."""
    path = cache_directory() / "locks" / name
    with writing_to_cache():
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = path.open("a")
    with stream:
        while True:
            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB * bool(deadline))
                break
            except BlockingIOError:
                time.sleep(min(_POLL_SECONDS, (deadline and deadline.remaining()) or _POLL_SECONDS))
        yield
