"""Taking a theorem apart: into its conjuncts, and into what they say of particular values."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from leanbridge.analyses.tightness.formulas import (
    Apply,
    Call,
    Compare,
    Formula,
    Holds,
    Join,
    Named,
    Not,
    Number,
    Quantifier,
    Term,
    Variable,
    subterms,
    terms_of,
)

Values = Mapping[str, int]
"""The number of each variable's value, by the variable's name."""


class NotUniversal(Exception):
    """The formula does not hold for each value of the variable, so it has no instances."""


def conjuncts(formula: Formula) -> Iterator[Formula]:
    """Each with its hypotheses, and the quantifiers that it needs."""
    match formula:
        case Named(_, inner):
            yield from conjuncts(inner)
        case Join("and", left, right):
            yield from (*conjuncts(left), *conjuncts(right))
        case Join("implies", left, right):
            yield from (Join("implies", left, part) for part in conjuncts(right))
        case Quantifier("all", variable, body=body, exact=None):
            for part in conjuncts(body):
                yield replace(formula, body=part) if variable in terms_of(part) else part
        case _:
            yield formula


def atoms(formula: Formula, positive: bool = True) -> Iterator[tuple[Holds | Compare, bool]]:
    """Each atom, with a truth value that helps the formula to hold. Under `↔`, both do."""
    match formula:
        case Holds() | Compare():
            yield formula, positive
        case Quantifier(body=body, exact=exact):
            yield from atoms(exact or body, positive)
        case Not(inner):
            yield from atoms(inner, not positive)
        case Named(_, inner):
            yield from atoms(inner, positive)
        case Join("iff", left, right):
            for side in (left, right):
                yield from (*atoms(side, True), *atoms(side, False))
        case Join(kind, left, right):
            yield from (*atoms(left, positive != (kind == "implies")), *atoms(right, positive))


def conditions(formula: Formula, positive: bool = True) -> Iterator[tuple[Formula, bool]]:
    """As `atoms`, and also each conjunction or disjunction as a whole."""
    yield from atoms(formula, positive)
    yield from _joins(formula, positive)


def _joins(formula: Formula, positive: bool) -> Iterator[tuple[Formula, bool]]:
    match formula:
        case Not(inner):
            yield from _joins(inner, not positive)
        case Named(_, inner) | Quantifier(body=inner, exact=None):
            yield from _joins(inner, positive)
        case Join(kind, left, right):
            yield formula, positive
            for sign in (True, False) if kind == "iff" else (positive,):
                yield from (*_joins(left, sign != (kind == "implies")), *_joins(right, sign))


def equations(formula: Formula) -> Iterator[Compare]:
    """All of them, also those under a quantifier that Lean decides as a whole."""
    match formula:
        case Compare("="):
            yield formula
        case Not(inner) | Named(_, inner) | Quantifier(body=inner):
            yield from equations(inner)
        case Join(_, left, right):
            yield from (*equations(left), *equations(right))


def calls_of(formula: Formula) -> list[Call]:
    return list(dict.fromkeys(term for term in terms_of(formula) if isinstance(term, Call)))


def variables_of(*terms: Term) -> list[Variable]:
    parts = (part for term in terms for part in subterms(term))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Variable)))


def instance(formula: Formula, values: Values, positive: bool | None = True) -> Formula:
    """The formula with values in the place of some of its universal variables.

    `positive` is None under `↔`, where a quantifier is neither universal nor existential.
    """
    opposite = None if positive is None else not positive
    match formula:
        case Holds(term):
            return Holds(_filled(term, values))
        case Compare(_, left, right):
            return replace(formula, left=_filled(left, values), right=_filled(right, values))
        case Not(inner):
            return Not(instance(inner, values, opposite))
        case Named(_, inner) | Quantifier(exact=Holds() as inner):
            return instance(inner, values, positive)
        case Join("iff", left, right):
            return Join("iff", instance(left, values, None), instance(right, values, None))
        case Join(kind, left, right):
            sign = opposite if kind == "implies" else positive
            return Join(kind, instance(left, values, sign), instance(right, values, positive))
        case Quantifier(kind, variable, body=body):
            if variable.name not in values:
                return replace(formula, body=instance(body, values, positive))
            if (kind == "all") != positive:
                raise NotUniversal
            return instance(body, values, positive)
    return formula


def _filled(term: Term, values: Values) -> Term:
    if isinstance(term, Variable) and term.name in values:
        return Number(values[term.name], term.sort)
    if isinstance(term, Call | Apply):
        return replace(term, args=tuple(_filled(arg, values) for arg in term.args))
    return term
