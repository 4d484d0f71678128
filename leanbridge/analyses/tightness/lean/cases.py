"""The cases that the theorems tell apart, and which of them the inputs have reached.

A condition on the input, such as the hypothesis `n < 100`, lets a theorem off when it turns one
way. Until an input has turned it that way, nothing is known of what the theorems say there.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leanbridge.analyses.tightness.formulas import (
    Apply,
    Compare,
    Formula,
    Holds,
    Not,
    Quantifier,
    Term,
    Variable,
    terms_of,
    written,
)
from leanbridge.analyses.tightness.instances import calls_of, conditions, variables_of
from leanbridge.analyses.tightness.lean.pointwise import Pointwise
from leanbridge.runtime.values import Row


class Case(NamedTuple):
    part: Formula
    condition: Formula
    truth: bool

    @property
    def text(self) -> str:
        return f"`{written(self.condition, is_lean=True)}` is {str(self.truth).lower()}"

    @property
    def denial(self) -> Formula:
        """The formula which says that this case never occurs."""
        formula = Not(self.condition) if self.truth else self.condition
        for variable in variables_of(*terms_of(self.condition)):
            formula = Quantifier("all", variable, "", formula)
        return formula


def _shape(formula: Formula, arguments: Sequence[str]) -> object:
    """Equal for two atoms that say the same of the arguments, whatever those are called."""

    def plain(term: Term) -> object:
        if isinstance(term, Variable):
            return ("argument", arguments.index(term.name)) if term.name in arguments else term
        return ("operation", term.operation) if isinstance(term, Apply) else term

    if not isinstance(formula, Holds | Compare):
        return formula
    relation = formula.relation if isinstance(formula, Compare) else None
    return relation, list(map(plain, terms_of(formula)))


class Cases:
    def __init__(self, pointwise: Pointwise) -> None:
        self._pointwise = pointwise
        self._every = list(dict.fromkeys(self._all()))
        self.missing = self._every

    def _all(self) -> Iterator[Case]:
        setting = self._pointwise.world.setting
        parameters = setting.reading.unknowns[0].variables
        given = [_shape(each, parameters) for each in setting.conditions[0]]
        for part in self._pointwise.parts:
            calls = [call for call in calls_of(part) if call.symbol == 0]
            names = [[a.name if isinstance(a, Variable) else "" for a in c.args] for c in calls]
            for condition, truth in conditions(part):
                variables = set(variables_of(*terms_of(condition)))
                is_given = not truth and any(_shape(condition, each) in given for each in names)
                is_about_input = variables and any(
                    variables <= set(variables_of(call)) for call in calls
                )
                if is_about_input and not is_given and not calls_of(condition):
                    yield Case(part, condition, truth)

    def at(self, row: Row) -> list[Case]:
        """The missing cases that this input is in."""
        return self._among(self.missing, row)

    def combination(self, row: Row) -> tuple[Case, ...]:
        """All the cases that this input is in."""
        return tuple(self._among(self._every, row))

    def _among(self, cases: list[Case], row: Row) -> list[Case]:
        origins = self._pointwise.demands(row).origins if cases else []
        return [
            case
            for case in cases
            if any(
                part is case.part
                and all(each.name in values for each in variables_of(*terms_of(case.condition)))
                and self._pointwise.truth(case.condition, row, values) == case.truth
                for part, values in origins
            )
        ]

    def reach(self, cases: list[Case]) -> None:
        self.missing = [case for case in self.missing if case not in cases]
