"""What scoring a specification returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from leanbridge.analyses.hunting.results import Bug

Status = Literal["scored", "contradictory", "unknown"]

USUAL_BOUND = 3
MOST_CONFLICTING_INPUTS = 5
NOTHING_TO_SCORE = "its result has only one possible value, so there is nothing to score."


@dataclass(frozen=True)
class Witness:
    """The smallest input at which the theorems leave the output open."""

    input: dict[str, str]
    outputs: tuple[str, ...]
    """Two that are allowed."""
    allowed: int
    interpretation: tuple[str, ...] = ()
    """In a `.fol` file, the other symbols' meaning under which that is so."""
    is_bounded: bool = False
    """It rests on other calls or on a quantifier's range, so it was checked only within bounds."""


class FolWitness(Witness):
    """One from a `.fol` file, where a call is written `f(a, b)`."""


@dataclass(frozen=True)
class Bounds:
    n: int
    inputs: int
    candidates: int
    description: str
    rechecked: int | None = None
    """The most candidates with which a score of 1 was found again."""
    beyond: int = 0
    """The inputs beyond the bounds at which the output is determined too."""


@dataclass(frozen=True)
class Remark:
    theorem: str
    reason: str


@dataclass(frozen=True)
class Conflict:
    theorems: tuple[str, ...]
    inputs: tuple[dict[str, str], ...]


@dataclass(frozen=True)
class Suggestion:
    """A hypothesis that all the theorems share, and the score if it were the precondition."""

    precondition: str
    tightness: float | None


@dataclass(frozen=True)
class Mutant:
    theorem: str
    kind: str
    statement: str
    distance: float
    survives: bool


@dataclass(frozen=True)
class TheoremView:
    """None stands for what could not be worked out."""

    name: str
    line: int
    statement: str
    alone: float | None
    lost_without: float | None = None
    is_implied: bool | None = None
    impossible_hypotheses: tuple[str, ...] = ()
    needless_hypotheses: tuple[str, ...] = ()


@dataclass(frozen=True)
class Target:
    name: str
    status: Status
    bounds: Bounds
    line: int = 1
    """Where the first theorem about the target stands."""
    tightness: float | None = None
    interval: tuple[float, float] | None = None
    """A 95% interval for a sampled score, or the certain limits of an unknown one."""
    reason: str | None = None
    witness: Witness | None = None
    is_complete: bool = False
    is_lower_bound: bool = False
    rules_out_nothing: bool = False
    precondition: str | None = None
    conflict: Conflict | None = None
    allowed: tuple[tuple[str, float], ...] = ()
    """Each input, with the number of outputs that are allowed there."""
    unconstrained: tuple[str, ...] = ()
    """The inputs at which every candidate is allowed."""
    suggestion: Suggestion | None = None
    unevaluated: tuple[Remark, ...] = ()
    unexercised: tuple[str, ...] = ()
    approximate: tuple[str, ...] = ()
    unknown_atoms: int = 0
    theorems: tuple[TheoremView, ...] = ()
    mutants: tuple[Mutant, ...] = ()
    """The changed theorems that are within ε of the original ones."""
    undecided_mutants: int = 0
    tau: float | None = None
    wrong_programs: tuple[Bug, ...] = ()
    programs_tried: int = 0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tightness:
    path: Path
    epsilon: float
    targets: tuple[Target, ...]

    @property
    def status(self) -> Status:
        statuses = {target.status for target in self.targets}
        return (
            "contradictory"
            if "contradictory" in statuses
            else "unknown"
            if "unknown" in statuses
            else "scored"
        )

    @property
    def tau(self) -> float | None:
        return share_killed(
            tuple(dict.fromkeys(m for target in self.targets for m in target.mutants))
        )


def share_killed(mutants: tuple[Mutant, ...]) -> float | None:
    return sum(not mutant.survives for mutant in mutants) / len(mutants) if mutants else None
