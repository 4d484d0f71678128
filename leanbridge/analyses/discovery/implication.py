"""Whether a law follows from others, as far as Z3 finds by instantiating them.

Values that look the same are taken as equal. A mistake here could lose a law, but never make one.
"""

from collections.abc import Iterable
from typing import Any

import z3

from leanbridge.analyses.discovery.terms import TRUE, Conjecture, Kind, Symbol, Term
from leanbridge.analyses.discovery.vocabulary import BOOL, NAT, PROP
from leanbridge.solver import check, using_z3

MOST_INSTANCES = 1000
_SETTINGS = {
    "auto_config": False,
    "mbqi": False,
    "qi.eager_threshold": 3.0,
    "qi.lazy_threshold": 3.0,
    "qi.max_instances": MOST_INSTANCES,
    "rlimit": 300_000,
}
"""A few steps of reasoning. The limits count steps, so answers are the same on every machine."""


def _outermost_calls(term: Term) -> list[Term]:
    """The parts that Z3 can match against others: it sees through logic and arithmetic."""
    is_transparent = term.symbol.meaning or any(
        part.args and part.symbol.meaning and not part.kind.type.is_number for part in term.parts()
    )
    if is_transparent or not term.args:
        return [call for arg in term.args for call in _outermost_calls(arg)]
    return [term] * bool(term.variables)


class Logic:
    """Translates terms, each once."""

    def __init__(self) -> None:
        self._context = z3.Context()
        self._functions: dict[Symbol, Any] = {}
        self._terms: dict[Term, Any] = {}
        self._axioms: dict[Conjecture, Any] = {}

    def _sort(self, kind: Kind) -> Any:
        if kind.type in (BOOL, PROP):
            return z3.BoolSort(self._context)
        if kind.type.is_number:
            return z3.IntSort(self._context)
        return z3.DeclareSort(f"type {kind.type.text}", self._context)

    def _term(self, term: Term) -> Any:
        if term not in self._terms:
            symbol, args = term.symbol, list(map(self._term, term.args))
            if symbol not in self._functions:
                sorts = map(self._sort, (*symbol.inputs, symbol.output))
                self._functions[symbol] = z3.Function(f"f{len(self._functions)}", *sorts)
            value = (symbol.meaning or self._functions[symbol])(*args)
            self._terms[term] = self._sort(term.kind).cast(value)
        return self._terms[term]

    def _body(self, law: Conjecture) -> Any:
        claim = self._term(law.left) == self._term(law.right)
        return claim if law.condition == TRUE else z3.Implies(self._term(law.condition), claim)

    def _triggers(self, law: Conjecture) -> list[Any]:
        """The terms whose presence makes Z3 take an instance of the law.

        As far as can be, an instance makes no larger term, since that could go on without end.
        """
        sides = [side for side in (law.left, law.right) if side.size == law.size]
        calls = list(dict.fromkeys(c for term in law[:3] for c in _outermost_calls(term)))
        for among in ([call for side in sides for call in _outermost_calls(side)], calls):
            if whole := [call for call in among if len(call.variables) == len(law.variables)]:
                return list(map(self._term, whole))
        is_covered = len({v for call in calls for v in call.variables}) == len(law.variables)
        return [z3.MultiPattern(*map(self._term, calls))] if calls and is_covered else []

    def axiom(self, law: Conjecture) -> Any:
        if law not in self._axioms:
            variables = [self._term(each()) for each in law.variables]
            triggers = self._triggers(law)
            body = self._body(law)
            general = z3.ForAll(variables, body, patterns=triggers) if triggers else True
            self._axioms[law] = general if variables else body
        return self._axioms[law]

    def denial(self, law: Conjecture) -> list[Any]:
        parts = {part: None for term in law[:3] for part in term.parts()}
        naturals = (self._term(part) >= 0 for part in parts if part.kind.type == NAT)
        return [z3.Not(self._body(law)), *naturals]

    def solver(self) -> Any:
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set(**_SETTINGS)
        return solver


class Theory:
    def __init__(self, logic: Logic, laws: Iterable[Conjecture] = ()) -> None:
        self._logic, self._laws = logic, list(laws)
        self._restart()

    @using_z3()
    def _restart(self) -> None:
        self._solver = self._logic.solver()
        self._solver.add(*map(self._logic.axiom, self._laws))

    @using_z3()
    def add(self, law: Conjecture) -> None:
        self._laws.append(law)
        self._solver.add(self._logic.axiom(law))

    @using_z3()
    def implies(self, law: Conjecture) -> bool:
        self._solver.push()
        self._solver.add(*self._logic.denial(law))
        is_satisfiable = check(self._solver)
        self._solver.pop()
        # Z3 counts instances over a solver's life, and each question is to have half of them.
        if getattr(self._solver.statistics(), "quant_instantiations", 0) > MOST_INSTANCES // 2:
            self._restart()
        return is_satisfiable is False
