"""A plan: for each rule of a relation, the steps that lead from the inputs to the outputs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Atom, Position, Premise, Relation, Rule
from leanbridge.compiler.ir.terms import Term, Var, pattern_variables
from leanbridge.compiler.planning.linear import Bound


@dataclass(frozen=True)
class Mode:
    """A relation with a choice of which arguments to produce. With none, it is checked."""

    relation: int
    outputs: frozenset[int] = frozenset()

    def inputs_of(self, args: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(arg for i, arg in enumerate(args) if i not in self.outputs)

    def outputs_of(self, args: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(arg for i, arg in enumerate(args) if i in self.outputs)


class Spread(IntEnum):
    """How many values something may take once the inputs are fixed."""

    ONE = 0
    FINITE = 1
    UNBOUNDED = 2


class Density(IntEnum):
    """How a step can go wrong, from best to worst."""

    TOTAL = 0
    PARTIAL = 1
    """It may fail, but only because of the inputs."""
    BACKTRACKING = 2
    """It may fail because an earlier choice had the wrong form."""
    CHECKING = 3
    """It tests earlier choices that were made with no regard to it."""


@dataclass(frozen=True)
class Match:
    """Takes values apart by one constructor. A pattern of None is fixed by the others' types."""

    subjects: tuple[Var, ...]
    patterns: tuple[Term | None, ...]
    forced: frozenset[str] = frozenset()
    """Variables in the patterns that the types fix, and that are therefore written `_`."""


@dataclass(frozen=True)
class Require:
    premise: Premise


@dataclass(frozen=True)
class Compute:
    """Names a value; `proof` proves `value = target`."""

    value: Term
    target: Var
    proof: str


@dataclass(frozen=True)
class Solve:
    """Takes the only number that could satisfy a linear equation, which is checked afterwards."""

    target: Var
    value: Bound


@dataclass(frozen=True)
class Guard:
    """Goes on only if a number is positive. It needs no proof: a later step supplies that."""

    value: Bound


@dataclass(frozen=True)
class Draw:
    """Takes any value of a type, or a number within bounds."""

    target: Var
    lows: tuple[Bound, ...] = ()
    highs: tuple[Bound, ...] = ()
    excluded: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Member:
    target: Var
    items: Term
    proof: str


@dataclass(frozen=True)
class Invoke:
    """Runs another mode. `atom` holds the inputs, and a variable for each output."""

    mode: Mode
    atom: Atom
    proof: str


@dataclass(frozen=True)
class Borrow:
    """Takes values from an instance that the user wrote; the premise is checked afterwards."""

    mode: Mode
    atom: Atom


@dataclass(frozen=True)
class Refute:
    """Goes on when a search for a proof of `atom` is exhausted."""

    mode: Mode
    atom: Atom


@dataclass(frozen=True)
class Refill:
    """Keeps the shape of `source` and solves `relation`, on `args`, for the numbers in it."""

    source: Var
    target: Var
    atom: Atom


@dataclass(frozen=True)
class GiveUp:
    """A rule that cannot be handled, in a checker that may then never answer "fails"."""

    reason: Underivable


Step = (
    Match
    | Require
    | Compute
    | Solve
    | Guard
    | Draw
    | Member
    | Invoke
    | Borrow
    | Refute
    | Refill
    | GiveUp
)


@dataclass(frozen=True)
class RulePlan:
    rule: Rule
    steps: tuple[Step, ...]
    densities: tuple[Density, ...]
    aliases: dict[str, Code]
    """Variables and proofs of the rule that stand for others."""
    casts: tuple[str, ...]
    """Proofs of `term = variable` that must be substituted before the rule's proof fits."""
    cost: float = 0
    spread: Spread = Spread.ONE
    guesses: bool = False
    """It draws from an infinite type a value that a premise then has to accept."""

    def parts_of(self, whole: Var) -> set[str]:
        """The variables that matching finds inside `whole`."""
        parts: set[str] = set()
        for step in self.steps:
            if isinstance(step, Match) and (
                step.subjects[-1] == whole or step.subjects[-1].name in parts
            ):
                parts |= pattern_variables(filter(None, step.patterns))
        return parts

    @cached_property
    def calls(self) -> tuple[Invoke | Refute, ...]:
        return tuple(step for step in self.steps if isinstance(step, Invoke | Refute))


@dataclass(frozen=True, eq=False)
class Plan:
    mode: Mode
    relation: Relation
    rules: tuple[RulePlan, ...]
    impossible: tuple[Rule, ...]
    """Rules that are left out because their premises contradict each other."""
    cost: float
    spread: Spread
    is_total: bool
    """It has an answer for any inputs, as far as its form shows."""

    @property
    def inputs(self) -> tuple[Var, ...]:
        return tuple(v for i, v in enumerate(self.relation.variables) if i not in self.mode.outputs)

    @property
    def outputs(self) -> tuple[Var, ...]:
        return tuple(v for i, v in enumerate(self.relation.variables) if i in self.mode.outputs)

    def steps(self) -> Iterator[Step]:
        for rule in self.rules:
            yield from rule.steps

    def callees(self) -> list[Mode]:
        return list(dict.fromkeys(call.mode for rule in self.rules for call in rule.calls))


@dataclass(eq=False)
class Underivable(Exception):
    """Why a mode has no plan, and what the user might do about it."""

    reason: str
    remedy: str = ""
    where: str = ""
    position: Position | None = field(default=None)

    def about(self, subject: str) -> str:
        """The text for a reader who has just been told that it is about `subject`."""
        return str(replace(self, where="") if self.where == f"`{subject}`" else self)

    def __str__(self) -> str:
        return " ".join(
            filter(None, [self.where and f"{self.where}:", f"{self.reason}.", self.remedy])
        )
