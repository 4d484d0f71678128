"""What a repair returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Outcome = Literal["kept", "refused", "invalid", "false", "untested", "contradictory", "useless"]


@dataclass(frozen=True)
class Attempt:
    """One proposed theorem, and what became of it."""

    round: int
    text: str
    outcome: Outcome
    reason: str | None = None
    name: str | None = None
    tightness: float | None = None
    """The score once it was kept."""

    @property
    def elaborates(self) -> bool:
        return self.outcome not in ("refused", "invalid")


@dataclass(frozen=True)
class Repair:
    path: Path
    target: str
    model: str
    seed: int
    namespace: str | None
    has_body: bool
    """Without one, what is kept is only consistent with the other theorems."""
    before: float
    after: float
    is_lower_bound: bool
    """Some theorem was not taken in, for one score or for both."""
    rounds: int
    attempts: tuple[Attempt, ...]
    stopped: str | None = None
    """Why it ended early."""
    is_interrupted: bool = False
    is_written: bool = False
    notes: tuple[str, ...] = ()
    """Where the model could not be asked as intended."""

    @property
    def kept(self) -> tuple[Attempt, ...]:
        return tuple(attempt for attempt in self.attempts if attempt.outcome == "kept")
