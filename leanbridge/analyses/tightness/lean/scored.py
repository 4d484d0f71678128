"""The theorems in one bounded world, and the outputs that they allow there."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from leanbridge.analyses.tightness.constraints import Conflict
from leanbridge.analyses.tightness.formulas import Formula, Theorem
from leanbridge.analyses.tightness.grounding import MOST_INSTANCES, Grounder
from leanbridge.analyses.tightness.lean.bounded import LeanWorld
from leanbridge.analyses.tightness.lean.pointwise import Pointwise
from leanbridge.analyses.tightness.solving import Allowed, allowed
from leanbridge.analyses.tightness.specification import Specification, score
from leanbridge.errors import InputError
from leanbridge.runtime.values import Row

MOST_INPUTS = MOST_CANDIDATES = 100_000
MOST_PAIRS = 2_500_000
"""The limit on inputs times candidate outputs."""


class TooLarge(InputError):
    """The bounds would give more than can be worked through."""


class Scored:
    """The theorems in one world."""

    def __init__(
        self, world: LeanWorld, theorems: Sequence[Theorem], *, is_hasty: bool = False
    ) -> None:
        """If it `is_hasty`, the solver soon gives up on finding a first function."""
        self._is_hasty = is_hasty
        self.world, self.grounder, self.target = world, Grounder(world), world.symbols[0]
        self.theorems = theorems
        self.specification = Specification(
            self.grounder, [t.formula for t in theorems if t.formula]
        )

    def allowed_by(self, specification: Specification, *, is_hasty: bool = False) -> Allowed | None:
        """None if nothing meets it."""
        try:
            return (
                allowed(specification.store, self.target.cells.values(), is_hasty=is_hasty)
                if specification.conflict is None
                else None
            )
        except Conflict as conflict:
            specification.conflict = conflict.cells
            return None

    @cached_property
    def allowed(self) -> Allowed | None:
        return self.allowed_by(self.specification, is_hasty=self._is_hasty)

    @property
    def is_stuck(self) -> bool:
        """The solver found neither a function nor a conflict."""
        return self.allowed is not None and 0 in self.allowed.surely.values()

    def score(self, found: Allowed | None) -> float | None:
        is_known = (
            found is not None and found.surely == found.possibly and len(self.target.candidates) > 1
        )
        return (
            score(found.surely.values(), len(self.target.candidates))
            if found and is_known
            else None
        )

    @property
    def tightness(self) -> float | None:
        return self.score(self.allowed)

    def distance(self, one: Specification, other: Specification) -> float:
        """The mean Jaccard distance between the outputs that two specifications have not plainly
        ruled out.
        """
        pairs = (
            (one.store.domains[cell], other.store.domains[cell])
            for cell in self.target.cells.values()
        )
        return fmean((a ^ b).bit_count() / (a | b).bit_count() for a, b in pairs)

    def meeting(self, hypothesis: Formula, positions: dict[str, int]) -> set[Row]:
        """The inputs that meet a hypothesis, whose variables are the arguments at `positions`."""
        return {
            row
            for row in self.target.cells
            if self.grounder.holds(hypothesis, {name: row[i] for name, i in positions.items()})
        }

    def input_text(self, cell: int) -> str:
        return ", ".join(self.world.input_of(cell).values())

    @cached_property
    def pointwise(self) -> Pointwise:
        """It knows the outputs that the theorems plainly force."""
        found, domains = Pointwise(self.world, self.theorems), self.specification.store.domains
        for row, cell in self.target.cells.items() if self.specification.conflict is None else ():
            if domains[cell].bit_count() == 1:
                found.known[row] = self.target.candidates[domains[cell].bit_length() - 1]
        return found

    @property
    def is_thin(self) -> bool:
        """Whether some theorem has more instances than are ever worked through."""
        formulas = (each.formula for each in self.theorems if each.formula)
        return any(self.grounder.count(each) > MOST_INSTANCES for each in formulas)

    @property
    def conflicting_inputs(self) -> list[Row]:
        cells = (self.world.cells[cell] for cell in self.specification.conflict or ())
        return [row for symbol, row in cells if symbol is self.target]

    def including(self, rows: Sequence[Row], outputs: Sequence[int]) -> Scored:
        return Scored(self.world.including(rows, outputs), self.theorems)
