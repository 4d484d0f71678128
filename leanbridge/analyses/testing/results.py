"""What testing a file returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from leanbridge.runtime.results import Incident, Spread

TheoremVerdict = Literal["passed", "falsified", "vacuous", "unknown", "untestable"]


@dataclass(frozen=True)
class Observed:
    term: str
    value: str


@dataclass(frozen=True)
class Cause:
    """A part of a conclusion that makes it fail."""

    claim: str
    holds: bool
    """A true part is to blame under a `¬`, or on one side of an `↔`."""
    at: dict[str, str]
    """The values of the variables that the conclusion binds around it."""
    observed: tuple[Observed, ...]


@dataclass(frozen=True)
class TheoremResult:
    name: str
    path: Path
    line: int
    column: int
    verdict: TheoremVerdict
    tests: int = 0
    """The inputs that met the hypotheses and on which the conclusion was decided."""
    reason: str | None = None
    """Why it is vacuous, unknown or untestable, or why it had fewer tests than were asked for."""
    types: dict[str, str] = field(default_factory=dict)
    """What stood for each type variable."""
    counterexample: dict[str, str] | None = None
    sides: tuple[Observed, ...] = ()
    """The two sides of a failed comparison."""
    observed: tuple[Observed, ...] = ()
    """The results of the calls in any other conclusion."""
    causes: tuple[Cause, ...] = ()
    confirmed_by: Literal["kernel", "evaluation"] | None = None
    refutation: str | None = None
    """Lean commands that the kernel has accepted at the end of the file."""
    replayed: bool = False
    """The counterexample was saved by an earlier run."""
    smallest: int = 0
    """How many of the tests took the smallest inputs in order."""
    exhaustive: bool = False
    """Every input that there is was tried."""
    discarded: int = 0
    undecided: int = 0
    spread: Spread | None = None
    incidents: tuple[Incident, ...] = ()
    seconds: float = 0

    @property
    def is_finding(self) -> bool:
        return self.verdict in ("falsified", "vacuous")

    @property
    def is_open(self) -> bool:
        """Nothing was settled."""
        return self.verdict in ("unknown", "untestable")


@dataclass(frozen=True)
class Testing:
    seed: int
    theorems: tuple[TheoremResult, ...]
    notes: tuple[str, ...] = ()
