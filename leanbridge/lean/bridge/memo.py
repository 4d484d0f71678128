"""Results that are kept in the cache, so that unchanged work starts no Lean at all."""

import functools
import os
from pathlib import Path
from typing import Any

from leanbridge.lean.bridge.flaws import note_recalled_errors
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.toolchain import cache
from leanbridge.lean.toolchain.cache import digest


@functools.cache
def own_code() -> str:
    """Changes when leanbridge does."""
    stamps = []
    for folder, _, names in sorted(os.walk(Path(__file__).parents[2])):
        for name in sorted(names):
            if name.endswith(".py"):
                status = os.stat(os.path.join(folder, name))
                stamps.append(f"{folder}/{name} {status.st_size} {status.st_mtime_ns}")
    return digest(*stamps)


def key(source: Source, *request: object) -> str | None:
    """None while it is not known what the file depends on.

    With a key Lean may never be started, so this is where its earlier errors are told again.
    """
    if (fingerprint := source.fingerprint()) is None:
        return None
    note_recalled_errors(source, fingerprint)
    return digest(fingerprint, own_code(), str(source.path), repr(request))


def recall(key: str | None) -> Any:
    return cache.recall("results", key)


def remember(key: str | None, value: object) -> None:
    cache.remember("results", key, value)
