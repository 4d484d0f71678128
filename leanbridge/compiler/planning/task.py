"""One rule to be planned, what it may ask about other modes, and what its steps cost.

A cost estimates wasted work: 1 is a call that gives just what is needed, 6 a filter on values
drawn blindly, and 40 a guess in a search that was meant to be exhaustive.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from leanbridge.compiler.ir.model import Extract, Premise, Rule
from leanbridge.compiler.ir.terms import Var
from leanbridge.compiler.planning.combine import Combiner
from leanbridge.compiler.planning.datatypes import DataTypes
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import (
    Mode,
    Spread,
)
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.shapes import Shapes

CALL_COST = 1.0
BLIND_DRAW_COST = 4.0
GUESS_COST = 40.0
FILTER_COST = {Spread.ONE: 0.0, Spread.FINITE: 2.0, Spread.UNBOUNDED: 6.0}
EQUATION_FACTOR = 3
"""An equation, or a test on every part of a value, lets far fewer through than most tests."""


@dataclass(frozen=True)
class Outlook:
    """What a caller needs to know about a mode, which may still be being planned."""

    cost: float
    spread: Spread
    is_recursive_call: bool = False
    is_picky: bool = False


class Callees(Protocol):
    options: PlanOptions
    extract: Extract
    types: DataTypes
    combiner: Combiner
    shapes: Shapes

    def outlook(self, mode: Mode) -> Outlook: ...
    def match_rank(self, mode: Mode, argument: Var) -> int: ...
    def computing_mode(self, caller: Mode, relation: int) -> Mode | None: ...
    def can_exhaust(self, mode: Mode) -> bool: ...
    def prepare(self, mode: Mode) -> None: ...
    def is_planned(self, mode: Mode) -> bool: ...
    def is_active(self, relation: int) -> bool: ...
    def can_decide(self, premise: Premise) -> bool: ...
    def borrows(self, mode: Mode) -> bool: ...
    def refill(
        self, task: Task, progress: Progress, premises: list[Premise]
    ) -> Refilling | None: ...


@dataclass(frozen=True)
class Task:
    """One rule in one mode."""

    planner: Callees
    rule: Rule
    mode: Mode
    exhaustive: bool
    """The inputs should decide the outcome, so guessing is the last resort."""
    refills: bool = False
    """The rule stands for its whole relation, which is to be solved shape first."""


@dataclass(frozen=True)
class Move:
    least_cost: float
    """What it adds at least, beyond the calls that had to be made anyway."""
    make: Callable[[Progress], None]


@dataclass(frozen=True)
class Refilling:
    move: Move
    is_best: bool
    """No other move need be tried: they would all choose numbers before there is room for them."""
