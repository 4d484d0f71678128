"""What a trial records besides its counts."""

from dataclasses import dataclass
from typing import Literal

IncidentKind = Literal["panic", "loop", "overflow", "memory", "crash", "undecided"]


@dataclass(frozen=True)
class Incident:
    """The user's code misbehaved on an input."""

    kind: IncidentKind
    message: str
    input: dict[str, str] | None
    """None if it happened while an input was being made."""


@dataclass(frozen=True)
class Spread:
    """The sizes of the first random inputs, in constructors, and how many were distinct."""

    measured: int
    distinct: int
    least: int
    median: int
    mean: float
    most: int
