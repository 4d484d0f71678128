"""Telling the user of the errors in a file that is worked on all the same."""

from collections.abc import Sequence
lazy import logging

from leanbridge.errors import Diagnostic
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.toolchain import cache

MOST_NOTED = 10


def note_errors(source: Source, errors: Sequence[Diagnostic]) -> None:
    """Each once. They are kept for the runs that need no Lean."""
    if source.draft is not None or source.noted_errors == tuple(errors):
        return
    source.noted_errors = tuple(errors)
    if fingerprint := source.loaded_fingerprint:
        cache.remember("results", _key(source, fingerprint), source.noted_errors)
    notes = [
        f"{e.path}:{e.line}:{e.column}: note: Lean has an error here: {_gist(e.message)}"
        for e in errors[:MOST_NOTED]
    ]
    if more := len(errors[MOST_NOTED:]):
        notes.append(f"{source.path}: note: Lean has {more:,} more.")
    logging.getLogger("leanbridge").warning("\n".join(notes))


def note_recalled_errors(source: Source, fingerprint: str) -> None:
    if errors := cache.recall("results", _key(source, fingerprint)):
        note_errors(source, errors)


def _key(source: Source, fingerprint: str) -> str:
    return cache.digest(fingerprint, str(source.path), "errors")


def _gist(message: str) -> str:
    return message.strip().partition("\n")[0].rstrip(":")
