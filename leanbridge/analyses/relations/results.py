"""What the commands return."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Derived:
    relation: str
    kind: str
    """`generator`, `enumerator` or `checker`."""
    spec: str
    proved: bool = True
    """False if it rests on a negation that only a search established."""
    decidable: bool = False
    """A checker that is also a `Decidable` instance."""
    existing: bool = False
    """An instance was there already, and no second one was written."""


@dataclass(frozen=True)
class Skipped:
    relation: str
    kind: str
    spec: str
    reason: str
    place: str
    """`path:line:column` of the rule or relation at fault."""
    requested: bool
    """The user named the spec; it is not just one of the natural modes."""
    position: tuple[int, int] | None = None
    """The line and column of that place, if it is in the file itself."""


@dataclass(frozen=True)
class Derivation:
    path: Path
    text: str
    status: Literal["written", "unchanged", "stale"]
    """`stale` comes only from a check, and means that deriving would change a file."""
    derived: tuple[Derived, ...]
    skipped: tuple[Skipped, ...]
    runtime: Path | None = None
    """The project's copy of the runtime, where it needs one."""
    explanation: str | None = None


@dataclass(frozen=True)
class Statistics:
    sizes: tuple[int, ...]
    """The constructors in each value."""
    rules: dict[str, int]
    """For each rule that the generator can use, the number of values that it went into."""
    distinct: int
    failed_attempts: int


@dataclass(frozen=True)
class Samples:
    seed: int
    values: tuple[str, ...]
    proved: bool
    statistics: Statistics | None = None


@dataclass(frozen=True)
class Enumeration:
    values: tuple[str, ...]
    exhausted: bool
    """There is no other value, of any size."""
    proved: bool
    note: str | None = None
    """Why the search ended before it had the values asked for, if it did."""


@dataclass(frozen=True)
class Verdict:
    prop: str
    verdict: Literal["holds", "fails", "unknown"]
    proved: bool
    """The verdict comes from code that the kernel has checked to give only that answer."""
    reason: str | None = None
