"""Keeping the cache within its size, by removing what was used longest ago."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from leanbridge.errors import InputError

DEFAULT_MEGABYTES = 1000
_MINUTE, _DAY = 60, 24 * 60 * 60

_GRACE = {"builds": 7 * _DAY} | dict.fromkeys(
    ["programs", "program-keys", "results", "imports", "setups", "projects"], _MINUTE
)
"""The folders that count, and for how long after its last use a file there may still be in use."""


def _limit() -> int:
    text = os.environ.get("LEANBRIDGE_CACHE_MB") or str(DEFAULT_MEGABYTES)
    if not text.isdecimal():
        raise InputError(f"LEANBRIDGE_CACHE_MB must be a number of megabytes, and is `{text}`.")
    return int(text) * 10**6


def trim(cache: Path) -> None:
    now, limit, files = time.time(), _limit(), []
    for name, grace in _GRACE.items():
        for folder, _, names in os.walk(cache / name):
            for path in (os.path.join(folder, each) for each in names):
                with suppress(OSError):
                    status = os.stat(path)
                    files.append((status.st_atime + grace, 512 * status.st_blocks, path))
    excess = sum(size for _, size, _ in files) - limit
    for expiry, size, path in sorted(files):
        if excess <= 0 or expiry > now:
            break
        with suppress(OSError):
            os.unlink(path)
            excess -= size
    # Killed runs cannot tidy up after themselves.
    for scratch in cache.glob("scratch/*"):
        with suppress(OSError):
            if now - scratch.stat().st_mtime > _DAY:
                shutil.rmtree(scratch)


def trim_now_and_then(cache: Path) -> None:
    """For small entries, each of which is not worth a walk through the cache."""
    stamp = cache / "trimmed"
    if not stamp.exists() or time.time() - stamp.stat().st_mtime > 10 * _MINUTE:
        stamp.touch()
        trim(cache)
