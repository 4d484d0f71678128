"""The user's cache: entries named after their content, which appear whole or not at all."""

import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from leanbridge.errors import ToolchainError

_ABANDONED_AFTER_SECONDS = 24 * 60 * 60


def cache_directory() -> Path:
    if override := os.environ.get("LEANBRIDGE_CACHE"):
        return Path(override).absolute()
    import platformdirs

    return platformdirs.user_cache_path("leanbridge")


def digest(*parts: str | bytes) -> str:
    """A short hash of a sequence of strings."""
    state = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()[:32]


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
    path = parent / os.urandom(8).hex()
    with writing_to_cache():
        path.mkdir(parents=True)
    _remove_abandoned(parent)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


def _remove_abandoned(parent: Path) -> None:
    """Killed runs cannot tidy up after themselves."""
    for path in parent.iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(path)


def publish(draft: Path, entry: Path) -> None:
    """Move a finished file or folder into place. Folders need their lock held."""
    with writing_to_cache():
        entry.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(entry, ignore_errors=True)
        draft.replace(entry)


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Exclude other processes. The system drops the lock when its holder is killed."""
    path = cache_directory() / "locks" / name
    with writing_to_cache():
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = path.open("w")
    with stream:
        fcntl.flock(stream, fcntl.LOCK_EX)
        yield
