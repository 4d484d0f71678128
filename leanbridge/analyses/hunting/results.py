"""What a hunt returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Cell:
    """A theorem that fails for a variant."""

    theorem: str
    variant: str
    mean: float
    """The tests up to and including the first failure."""
    low: float
    high: float
    """`low` and `high` are a 95% interval for the mean."""
    failures: int
    """The runs that failed before their limit."""


@dataclass(frozen=True)
class Difference:
    input: dict[str, str]
    original: str | None
    variant: str | None


@dataclass(frozen=True)
class Bug:
    name: str
    target: str
    status: Literal["caught", "survived", "indistinguishable", "unchecked", "diverges"]
    """Of those that no theorem caught, one that `survived` is known to differ from its target.

    For an `indistinguishable` one no test found a difference. An `unchecked` one may be right or
    wrong, since its results could not be compared, or some theorem could not be decided for it.
    One that `diverges` loops or crashes, and is left out of the table.
    """
    change: str | None = None
    diff: str | None = None
    difference: Difference | None = None
    reason: str | None = None
    """Why it is `unchecked`."""


@dataclass(frozen=True)
class Excluded:
    name: str
    reason: str


@dataclass(frozen=True)
class Hunt:
    path: Path
    seed: int
    runs: int
    count: int
    """The tests after which a theorem is taken not to catch a variant."""
    theorems: tuple[str, ...]
    excluded: tuple[Excluded, ...]
    """The theorems that do not pass for the targets as they are."""
    bugs: tuple[Bug, ...]
    cells: tuple[Cell, ...]
    idle: tuple[str, ...]
    """The theorems that catch nothing."""
    cover: tuple[str, ...]
    """A smallest set of theorems that catches every bug that is caught; of those, the quickest to
    do so.
    """
    is_cover_smallest: bool = True
    """False if the solver reached its limit before it could tell."""

    @property
    def uncaught(self) -> tuple[Bug, ...]:
        return tuple(bug for bug in self.bugs if bug.status in ("survived", "indistinguishable"))

    @property
    def caught(self) -> tuple[Bug, ...]:
        return tuple(bug for bug in self.bugs if bug.status == "caught")

    @property
    def unchecked(self) -> tuple[Bug, ...]:
        return tuple(bug for bug in self.bugs if bug.status == "unchecked")
