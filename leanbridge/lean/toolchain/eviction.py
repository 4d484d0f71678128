"""Keeping the cache within its size, by removing what was used longest ago.

`LEANBRIDGE_CACHE` may name a folder that has `results` or `scratch` of its own, so nothing is
removed for its place alone.
"""

import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from leanbridge.errors import InputError
from leanbridge.files import DRAFT_PREFIX

DEFAULT_MEGABYTES = 1000
SCRATCH_PREFIX = "leanbridge-scratch-"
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


def _entries(cache: Path, name: str) -> Iterator[Path]:
    """The files in one of the folders that are named after a hash, or lie in a folder that is."""
    for top in (cache / name).glob("*"):
        if re.fullmatch("[0-9a-f]{32}", top.name) and not top.is_symlink():
            yield from top.rglob("*") if name == "builds" else [top]


def trim(cache: Path, is_ours: Callable[[Path], bool]) -> None:
    """`is_ours` may be slow, and is asked only about the files that are next to go."""
    now, limit, files = time.time(), _limit(), []
    for name, grace in _GRACE.items():
        for path in _entries(cache, name):
            with suppress(OSError):
                if stat.S_ISREG((status := path.lstat()).st_mode):
                    files.append((status.st_atime + grace, 512 * status.st_blocks, path))
    excess = sum(size for _, size, _ in files) - limit
    for expiry, size, path in sorted(files):
        if excess <= 0 or expiry > now:
            break
        with suppress(OSError):
            if is_ours(path):
                path.unlink()
            excess -= size
    _remove_leftovers(cache, now)


def _remove_leftovers(cache: Path, now: float) -> None:
    """Killed runs cannot tidy up after themselves."""
    drafts = (path for name in _GRACE for path in (cache / name).glob(f"{DRAFT_PREFIX}*"))
    for path in (*cache.glob(f"scratch/{SCRATCH_PREFIX}*"), *drafts):
        with suppress(OSError):
            if now - path.lstat().st_mtime > _DAY:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def trim_now_and_then(cache: Path, is_ours: Callable[[Path], bool]) -> None:
    """For small entries, each of which is not worth a walk through the cache."""
    stamp = cache / "trimmed"
    if not stamp.exists() or time.time() - stamp.stat().st_mtime > 10 * _MINUTE:
        stamp.touch()
        trim(cache, is_ours)
