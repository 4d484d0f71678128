"""First-order terms over the functions of a signature, and the laws that are made of them."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from leanbridge.analyses.discovery.vocabulary import PROP, LeanType

ATOM, APPLICATION, RELATION = 1024, 1000, 50
"""Lean's levels of precedence."""
GRANTED = "(LeanBridgeJob.granted _)"
"""In place of a proof, in a term that is only evaluated."""

type Names = Mapping[Symbol | Term, str]
"""Of variables, and of the proofs of requirements."""


class Kind(NamedTuple):
    type: LeanType
    is_measure: bool = False
    """Lengths and counts are kept apart from other numbers, so that they are never used as keys."""


STATEMENT = Kind(PROP)


@dataclass(frozen=True, eq=False)
class Symbol:
    name: str
    """The word that stands for it in the name of a theorem."""
    template: str
    """With `{0}`, `{1}` and so on for its arguments."""
    inputs: tuple[Kind, ...]
    output: Kind
    role: Literal["variable", "target", "own", "library"] = "library"
    level: int = APPLICATION
    levels: tuple[int, ...] = ()
    """What its arguments need, if not to be atoms."""
    meaning: Callable[..., Any] | None = None
    """For logic and arithmetic: it serves both on numbers and on Z3's terms."""
    parameters: tuple[str | None, ...] = ()
    is_comparison: bool = False
    """That it fails, or when it holds, is not worth a law."""
    is_observer: bool = False
    requirements: tuple[Symbol, ...] = ()
    """Statements about its arguments, whose proofs follow them in the template's numbering."""

    def is_librarys(self, *names: str) -> bool:
        """A function of the file may have the same name, and mean anything."""
        return self.role == "library" and self.name in names

    @cached_property
    def clutter(self) -> int:
        """What it costs a term to use it: nothing to look at a value, and little for arithmetic."""
        if self.role == "target" or self.is_observer or not self.inputs or self.output == STATEMENT:
            return 0
        return 1 if self.meaning or self.is_librarys("sq") else 2

    def __call__(self, *args: Term) -> Term:
        return Term(self, args)


class Term:
    __slots__ = ("_hash", "args", "calls", "clutter", "size", "symbol", "variables")

    def __init__(self, symbol: Symbol, args: tuple[Term, ...]) -> None:
        self.symbol, self.args = symbol, args
        self.size: int = 1 + sum(arg.size for arg in args)
        self.calls: int = (symbol.role == "target") + sum(arg.calls for arg in args)
        self.clutter: int = symbol.clutter + sum(arg.clutter for arg in args)
        self.variables: tuple[Symbol, ...] = (
            (symbol,)
            if symbol.role == "variable"
            else tuple(dict.fromkeys(each for arg in args for each in arg.variables))
        )
        self._hash = hash((symbol, args))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.symbol is other.symbol and self.args == other.args

    @property
    def kind(self) -> Kind:
        return self.symbol.output

    def parts(self) -> Iterator[Term]:
        """Itself first."""
        yield self
        for arg in self.args:
            yield from arg.parts()

    def requirements(self) -> Iterator[Term]:
        """What has to be proved to write it, the innermost first."""
        for arg in self.args:
            yield from arg.requirements()
        yield from (each(*self.args) for each in self.symbol.requirements)

    def filled(self, values: Mapping[Symbol, Term]) -> Term:
        return values.get(self.symbol) or self.symbol(*(arg.filled(values) for arg in self.args))

    def matches(self, term: Term, values: dict[Symbol, Term]) -> bool:
        """Whether `term` is an instance of this one; `values` then says how."""
        if self.symbol.role == "variable":
            return self.kind == term.kind and values.setdefault(self.symbol, term) == term
        return self.symbol is term.symbol and all(
            mine.matches(theirs, values) for mine, theirs in zip(self.args, term.args, strict=True)
        )

    def text(self, names: Names, level: int = 0, *, is_typed: bool = False) -> str:
        """Constants are given their types if it `is_typed`."""
        symbol = self.symbol
        if not self.args:
            plain = names.get(symbol, symbol.template)
            if is_typed and symbol.role != "variable" and self.kind.type.args:
                return f"({plain} : {self.kind.type.text})"
            return f"({plain})" if " " in plain and level > APPLICATION else plain
        if symbol.is_librarys("cons") and self.args[1].symbol.is_librarys("nil"):
            return f"[{self.args[0].text(names, is_typed=is_typed)}]"
        if symbol.is_librarys("not") and (inner := self.args[0]).symbol.is_librarys("mem"):
            outside = replace(inner.symbol, template="{0} ∉ {1}")
            return outside(*inner.args).text(names, level, is_typed=is_typed)
        levels = symbol.levels or [ATOM] * len(self.args)
        fillings = [
            arg.text(names, needed, is_typed=is_typed)
            for arg, needed in zip(self.args, levels, strict=True)
        ]
        fillings += (names.get(each(*self.args), GRANTED) for each in symbol.requirements)
        text = re.sub(r"\{(\d+)\}", lambda hole: fillings[int(hole[1])], symbol.template)
        return f"({text})" if symbol.level < level else text


TRUE = Symbol("true", "True", (), STATEMENT, meaning=lambda: True)()
FALSE = Symbol("false", "False", (), STATEMENT, meaning=lambda: False)()


class Conjecture(NamedTuple):
    """`condition → left = right`. A statement is said to be equal to `TRUE`."""

    left: Term
    right: Term
    condition: Term = TRUE
    observation: Symbol | None = None
    """What the sides are equal up to."""

    @property
    def variables(self) -> tuple[Symbol, ...]:
        terms = (self.left, self.right, self.condition)
        return tuple(dict.fromkeys(each for term in terms for each in term.variables))

    @property
    def size(self) -> int:
        return max(self.left.size, self.right.size)

    @property
    def is_about_a_target(self) -> bool:
        return bool(self.left.calls or self.right.calls or self.condition.calls)
