"""First-order formulas over unknown functions, from a Lean file or a `.fol` file alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal


@dataclass(frozen=True)
class Variable:
    name: str
    sort: int
    label: str


@dataclass(frozen=True)
class Number:
    value: int
    sort: int

    @property
    def label(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Call:
    """Of an unknown function. A relation is one whose results are 0 and 1."""

    symbol: int
    args: tuple[Term, ...]
    sort: int
    label: str


@dataclass(frozen=True)
class Apply:
    """Of an operation whose meaning is known."""

    operation: int
    args: tuple[Term, ...]
    sort: int
    label: str


Term = Variable | Number | Call | Apply


@dataclass(frozen=True)
class Truth:
    value: bool


@dataclass(frozen=True)
class Holds:
    term: Term


@dataclass(frozen=True)
class Compare:
    relation: Literal["=", "<", "≤"]
    left: Term
    right: Term
    is_numeric: bool = False


@dataclass(frozen=True)
class Not:
    inner: Formula


@dataclass(frozen=True)
class Join:
    kind: Literal["and", "or", "implies", "iff"]
    left: Formula
    right: Formula


@dataclass(frozen=True)
class Quantifier:
    kind: Literal["all", "any"]
    variable: Variable
    type: str
    body: Formula
    exact: Holds | None = None
    """The whole as one atom, for which no range need be chosen."""


@dataclass(frozen=True)
class Named:
    """A definition that has been written out."""

    label: str
    inner: Formula


Formula = Truth | Holds | Compare | Not | Join | Quantifier | Named


@dataclass(frozen=True)
class Theorem:
    name: str
    line: int
    column: int
    text: str
    formula: Formula | None
    problem: str | None = None
    """Why it has no formula."""


def terms_of(formula: Formula) -> Iterator[Term]:
    """Every term that evaluating it can reach, those inside others too."""
    match formula:
        case Holds(term):
            yield from subterms(term)
        case Compare(_, left, right):
            yield from (*subterms(left), *subterms(right))
        case Not(inner) | Named(_, inner):
            yield from terms_of(inner)
        case Join(_, left, right):
            yield from (*terms_of(left), *terms_of(right))
        case Quantifier(body=body, exact=exact):
            yield from terms_of(exact or body)


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args if isinstance(term, Call | Apply) else ():
        yield from subterms(arg)


def guesses_a_range(formula: Formula, positive: bool = True) -> bool:
    """Whether it asks for a witness that is only looked for among the bounded values."""
    match formula:
        case Not(inner):
            return guesses_a_range(inner, not positive)
        case Named(_, inner):
            return guesses_a_range(inner, positive)
        case Join("iff", left, right):
            return any(
                guesses_a_range(side, sign) for side in (left, right) for sign in (True, False)
            )
        case Join(kind, left, right):
            return guesses_a_range(left, positive != (kind == "implies")) or guesses_a_range(
                right, positive
            )
        case Quantifier(kind, body=body, exact=None):
            return (kind == "any") == positive or guesses_a_range(body, positive)
    return False


def hypotheses(formula: Formula) -> Iterator[tuple[Formula, Formula, Formula]]:
    """Each hypothesis, with the statement that it never holds, and the theorem without it."""
    match formula:
        case Quantifier("all", variable, type, body):
            for hypothesis, never, without in hypotheses(body):
                bound = partial(Quantifier, "all", variable, type)
                yield hypothesis, bound(never), bound(without)
        case Join("implies", left, right):
            yield left, Not(left), right
            for hypothesis, never, without in hypotheses(right):
                yield hypothesis, Join("implies", left, never), Join("implies", left, without)


_SIGNS = {"iff": ("↔", 1), "implies": ("→", 2), "or": ("∨", 3), "and": ("∧", 4)}


def written(formula: Formula, *, is_lean: bool, level: int = 0) -> str:
    """In the notation of a Lean file or a `.fol` file."""

    def part(inner: Formula, level: int) -> str:
        return written(inner, is_lean=is_lean, level=level)

    match formula:
        case Truth(value):
            return str(value) if is_lean else str(value).lower()
        case Holds(term):
            text, own = term.label, 0 if any(sign in term.label for sign in "→↔∨∧∀∃") else 5
        case Named(label, _):
            text, own = label, 5
        case Compare(relation, left, right):
            text, own = f"{left.label} {relation} {right.label}", 5
        case Not(Compare("=", left, right)):
            text, own = f"{left.label} {'≠' if is_lean else '!='} {right.label}", 5
        case Not(inner):
            text, own = f"¬{part(inner, 5)}", 5
        case Join(kind, left, right):
            sign, own = _SIGNS[kind]
            is_open_ended = level == 0 and isinstance(right, Quantifier)
            last = part(right, 0 if is_open_ended else own + (kind == "iff"))
            text = f"{part(left, own + 1)} {sign} {last}"
        case Quantifier(kind, variable, type, body):
            text, own = (
                f"{'∀' if kind == 'all' else '∃'} {variable.label} : "
                f"{type}{',' if is_lean else ' .'} {part(body, 0)}",
                0,
            )
    return f"({text})" if own < level else text
