"""A Lean process that is kept after its file is done, for the next file with the same imports."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from leanbridge.lean.bridge.inputs import files_key
from leanbridge.lean.bridge.process import LeanProcess

MOST_LOADS = 200
"""Lean never gives some memory back."""


@dataclass(frozen=True)
class Imports:
    """What a process has read, and so what must be unchanged for it to serve again."""

    surroundings: object
    files: Sequence[str]
    key: str


_kept: list[tuple[LeanProcess, Imports]] = []
_keepers = 0


@contextmanager
def keeping() -> Iterator[None]:
    """Outside this, a process ends with its worker."""
    global _keepers
    _keepers += 1
    try:
        yield
    finally:
        _keepers -= 1
        if not _keepers:
            _drop()


def _drop() -> None:
    while _kept:
        _kept.pop()[0].close()


def release(process: LeanProcess, imports: Imports | None) -> None:
    if _keepers and imports and process.is_idle and process.loads < MOST_LOADS:
        _drop()
        _kept.append((process, imports))
    else:
        process.close()


def take(surroundings: object) -> LeanProcess | None:
    """Whether the next file has the same imports is for the process to say."""
    for process, imports in _kept:
        with suppress(OSError):
            is_current = files_key(imports.files) == imports.key
            if is_current and imports.surroundings == surroundings and process.is_idle:
                return _kept.pop()[0]
    _drop()
    return None
