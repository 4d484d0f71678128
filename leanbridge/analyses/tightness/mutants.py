"""Small changes to a statement: those that ask for more, for less, or for something else."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from leanbridge.analyses.tightness.formulas import (
    Compare,
    Formula,
    Holds,
    Join,
    Named,
    Not,
    Number,
    Quantifier,
    Truth,
)

Kind = Literal["strengthen", "weaken", "replace"]
_OPPOSITE: dict[Kind, Kind] = {"strengthen": "weaken", "weaken": "strengthen", "replace": "replace"}


def mutants(formula: Formula) -> list[tuple[Kind, Formula]]:
    """The outermost changes first."""
    found = {
        mutant: kind
        for kind, mutant in reversed([("weaken", Truth(True)), *_everywhere(formula, is_top=True)])
    }
    return [(kind, mutant) for mutant, kind in reversed(found.items()) if mutant != formula]


def _everywhere(formula: Formula, *, is_top: bool = False) -> Iterator[tuple[Kind, Formula]]:
    yield from _at_top(formula, is_top)
    match formula:
        case Not(inner):
            yield from (
                (_OPPOSITE[kind], Not(mutant))
                for kind, mutant in _everywhere(inner)
                if not isinstance(mutant, Not)
            )
        case Named(_, inner):
            yield from _everywhere(inner)
        case Quantifier(body=body):
            yield from (
                (kind, replace(formula, body=mutant, exact=None))
                for kind, mutant in _everywhere(body, is_top=is_top)
            )
        case Join(connective, left, right):
            for kind, mutant in _everywhere(left):
                changed = (
                    "replace"
                    if connective == "iff"
                    else _OPPOSITE[kind]
                    if connective == "implies"
                    else kind
                )
                yield changed, Join(connective, mutant, right)
            for kind, mutant in _everywhere(right, is_top=is_top and connective == "implies"):
                yield "replace" if connective == "iff" else kind, Join(connective, left, mutant)


def _at_top(formula: Formula, is_top: bool) -> Iterator[tuple[Kind, Formula]]:
    match formula:
        case Join("and", left, right):
            yield from (("weaken", left), ("weaken", right), ("weaken", Join("or", left, right)))
        case Join("or", left, right):
            yield from (
                ("strengthen", left),
                ("strengthen", right),
                ("strengthen", Join("and", left, right)),
            )
        case Join("implies", left, right):
            yield from (("strengthen", right), ("strengthen", Join("iff", left, right)))
        case Join("iff", left, right):
            yield from (
                ("weaken", Join("implies", left, right)),
                ("weaken", Join("implies", right, left)),
            )
        case Quantifier("any"):
            yield "strengthen", replace(formula, kind="all", exact=None)
        case Quantifier("all") if not is_top:
            yield "weaken", replace(formula, kind="any", exact=None)
        case Not(inner):
            yield "replace", inner
        case Holds():
            yield "replace", Not(formula)
        case Compare():
            yield from _comparisons(formula)


def _comparisons(formula: Compare) -> Iterator[tuple[Kind, Formula]]:
    relation, left, right = formula.relation, formula.left, formula.right
    if relation == "=" and formula.is_numeric:
        yield from (
            ("weaken", replace(formula, relation="≤")),
            ("weaken", Compare("≤", right, left, True)),
        )
    elif relation == "=":
        yield "replace", Not(formula)
    elif relation == "<":
        yield "weaken", replace(formula, relation="≤")
    else:
        yield from (
            ("strengthen", replace(formula, relation="<")),
            ("strengthen", replace(formula, relation="=")),
        )
    for side, term, sign in (("left", left, -1), ("right", right, 1)):
        for step in (1, -1) if isinstance(term, Number) else ():
            assert isinstance(term, Number)
            if term.value + step >= min(0, term.value * 2):
                kind: Kind = (
                    "replace" if relation == "=" else "weaken" if step == sign else "strengthen"
                )
                moved = Number(term.value + step, term.sort)
                yield (
                    kind,
                    replace(formula, left=moved)
                    if side == "left"
                    else replace(formula, right=moved),
                )
