"""Results that are kept in the cache, so that unchanged work starts no Lean at all."""

import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from leanbridge.bridge import Source
from leanbridge.files import write_atomically
from leanbridge.toolchain.cache import cache_directory, digest


@cache
def _own_code() -> str:
    stamps = []
    for folder, _, names in sorted(os.walk(Path(__file__).parent.parent)):
        for name in sorted(names):
            if name.endswith(".py"):
                status = os.stat(os.path.join(folder, name))
                stamps.append(f"{folder}/{name} {status.st_size} {status.st_mtime_ns}")
    return digest(*stamps)


def key(source: Source, *request: object) -> str | None:
    """None while it is not known what the file depends on."""
    fingerprint = source.fingerprint()
    return fingerprint and digest(fingerprint, _own_code(), str(source.path), repr(request))


def recall(key: str | None) -> Any:
    with suppress(OSError, ValueError):
        if key:
            text, _, checksum = _path(key).read_text(encoding="utf-8").rpartition("\n")
            return json.loads(text) if checksum == digest(text) else None
    return None


def remember(key: str | None, value: object) -> None:
    with suppress(OSError):
        if key:
            text = json.dumps(value)
            write_atomically(_path(key), f"{text}\n{digest(text)}")


def _path(key: str) -> Path:
    return cache_directory() / "results" / key
