"""What a discovery returns."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Law:
    """A conjecture: it has passed its tests, and is not proved."""

    name: str
    text: str
    """The whole theorem, with `sorry`."""
    tests: int
    """On inputs that played no part in finding it."""
    gain: float
    """At least this is what it adds, by itself, to the score of one of the targets."""
    catches: tuple[str, ...]
    """The variants that it fails for, and none of the file's theorems does."""
    is_in_short_set: bool = False


@dataclass(frozen=True)
class Unknown:
    """A conjecture that passed its random tests, and could not be tried at some constant."""

    text: str
    reason: str


@dataclass(frozen=True)
class Score:
    """Of a target, without the short set and with it. None where the `reason` is given."""

    target: str
    before: float | None = None
    after: float | None = None
    is_lower_bound: bool = False
    is_before_lower_bound: bool = False
    """Some of the file's theorems were not taken in, and the laws' gains are counted without them.
    """
    bound: int | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Variants:
    """How many were tried, and how many fail the file's theorems, and those or the laws."""

    tried: int
    caught_before: int
    caught_after: int


@dataclass(frozen=True)
class Discovery:
    path: Path
    seed: int
    size: int
    """Of the largest terms that were gone through."""
    namespace: str | None
    """In which the laws are stated."""
    precondition: str | None
    observations: tuple[str, ...]
    laws: tuple[Law, ...]
    """The short set first, and in each part the most useful first."""
    scores: tuple[Score, ...]
    variants: Variants
    stated_already: int
    """Laws that are left out, since they are instances of the file's theorems."""
    notes: tuple[str, ...] = ()
    is_written: bool = False
    unknown: tuple[Unknown, ...] = ()
    """They are neither scored nor written."""
