"""What Lean evaluates for a score: operations, the types they work on, and how values are built."""

from dataclasses import dataclass

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Premise
from leanbridge.compiler.ir.terms import Type, Var


@dataclass(frozen=True)
class Operation:
    """A term or a proposition, as a function of its variables. Types are given by number."""

    variables: tuple[Var, ...]
    sorts: tuple[int, ...]
    sort: int
    meaning: Code | Premise
    conditions: tuple[Premise, ...] = ()
    """What a constructor demands of its fields."""
    consults: bool = False
    """It calls unknown functions."""


@dataclass(frozen=True)
class Sort:
    """A type in a score. The kind is that of its `DataType`, or `bool`, `char` or `string`."""

    type: Type
    kind: str
    constructors: tuple[int, ...] = ()
    """Operations."""
    is_recursive: bool = False
    is_sized: bool = False
    problem: str | None = None
    """Why its values cannot be listed."""
    is_listed: bool = False
    """Its values come from its `Enum`, and not from its constructors."""
