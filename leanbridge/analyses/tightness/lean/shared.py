"""Hypotheses about the target's inputs alone, which are or may be meant as a precondition."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass

from leanbridge.analyses.tightness.formulas import Call, Formula, Variable, hypotheses, terms_of


def shared_hypothesis(formulas: Sequence[Formula]) -> tuple[Formula, dict[str, int]] | None:
    """With the position among the target's arguments of each of its variables."""
    each = [dict(_about_inputs(formula)) for formula in formulas]
    return (
        next((found for key, found in each[0].items() if all(key in other for other in each)), None)
        if each
        else None
    )


def input_hypotheses(formulas: Sequence[Formula]) -> list[tuple[Formula, dict[str, int]]]:
    return [found for formula in formulas for _, found in _about_inputs(formula)]


def _about_inputs(formula: Formula) -> Iterator[tuple[object, tuple[Formula, dict[str, int]]]]:
    calls = [term for term in terms_of(formula) if isinstance(term, Call) and term.symbol == 0]
    for call in calls:
        positions = {arg.name: i for i, arg in enumerate(call.args) if isinstance(arg, Variable)}
        for hypothesis, _, _ in hypotheses(formula):
            terms = list(terms_of(hypothesis))
            names = {term.name for term in terms if isinstance(term, Variable)}
            if (
                names
                and names <= positions.keys()
                and not any(isinstance(term, Call) for term in terms)
            ):
                yield _nameless(hypothesis, positions), (hypothesis, positions)


def _nameless(part: object, positions: dict[str, int]) -> object:
    if isinstance(part, Variable):
        return Variable, positions.get(part.name)
    if isinstance(part, tuple):
        return tuple(_nameless(item, positions) for item in part)
    if is_dataclass(part):
        return type(part), *(
            _nameless(getattr(part, f.name), positions) for f in fields(part) if f.name != "label"
        )
    return part
