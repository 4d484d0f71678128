"""Lean's description of a specification, as formulas, symbols, operations and types."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec import Struct
from msgspec.structs import astuple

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
    Truth,
    Variable,
)
from leanbridge.analyses.tightness.lean import messages
from leanbridge.compiler.emit.data import builders
from leanbridge.compiler.ir.specification import Operation, Sort
from leanbridge.compiler.ir.terms import Type
from leanbridge.compiler.planning.datatypes import OF_VALUE, TO_VALUE, DataTypes


class Unevaluable(Exception):
    """Why a statement has no formula."""


@dataclass(frozen=True)
class Unknown:
    name: str
    variables: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    inputs: tuple[int, ...] = ()
    output: int = 0
    conditions: tuple[messages.Formula, ...] = ()
    precondition: str = ""
    problem: str | None = None


class Reading:
    """Numbers the types in the order in which they turn up, so two readings of one reply agree."""

    def __init__(self, reply: messages.Specified) -> None:
        self.described = described = reply.specification
        self.extract = reply.extract.copy()
        self._types = DataTypes(self.extract)
        self.sorts: list[Sort] = []
        self._numbers: dict[object, int] = {}
        self.operations = list(map(self._operation, described.operations))
        self.unknowns = list(map(self._unknown, described.symbols))
        self._find_sorts((described.statements, described.symbols))
        for number, sort in enumerate(self.sorts):
            if sort.kind == "data" and not (sort.problem or sort.is_listed):
                constructors = self._constructors(number, sort.type)
                self.sorts[number] = replace(self.sorts[number], constructors=constructors)

    def _find_sorts(self, part: object) -> None:
        """Numbers every type in the formulas now, so that the job has code for each."""
        if isinstance(part, Type):
            self.sort(part)
        elif isinstance(part, Struct | tuple):
            for inner in astuple(part) if isinstance(part, Struct) else part:
                self._find_sorts(inner)

    def sort(self, type: Type) -> int:
        kind = self.extract.kind_of(type)
        name = self._types[type].shape.name if type.id is not None else None
        kind = {"Bool": "bool", "Char": "char", "String": "string"}.get(name or "", kind)
        key = (type.id, *(arg.code.text for arg in type.args))
        if key not in self._numbers:
            self._numbers[key] = len(self.sorts)
            is_data = kind == "data" and type.id is not None
            is_usable = all(self._types.supports(cls, type) for cls in (TO_VALUE, OF_VALUE))
            problem = (
                None
                if is_usable
                else f"the values of `{type.code.render()}` cannot be listed and told apart"
            )
            is_recursive = is_data and self._types.is_recursive(type.id or 0)
            is_listed = is_usable and (
                kind in ("char", "ordinal", "made") or (is_data and self._types.has_own_enum(type))
            )
            is_sized = is_data and self._types.is_sized(type)
            self.sorts.append(Sort(type, kind, (), is_recursive, is_sized, problem, is_listed))
        return self._numbers[key]

    def _constructors(self, sort: int, type: Type) -> tuple[int, ...]:
        first = len(self.operations)
        for fields, conditions, value in builders(self._types[type], type):
            if any(field.type.code.uses for field in fields):
                self.sorts[sort] = replace(
                    self.sorts[sort],
                    problem=f"a field of `{type.code.render()}` has a type that depends on another",
                )
                return ()
            sorts = tuple(self.sort(field.type) for field in fields)
            self.operations.append(Operation(tuple(fields), sorts, sort, value, conditions))
        return tuple(range(first, len(self.operations)))

    def _operation(self, sent: messages.Operation) -> Operation:
        meaning = sent.premise or sent.code
        assert meaning
        sorts = tuple(map(self.sort, sent.sorts))
        return Operation(sent.variables, sorts, self.sort(sent.sort), meaning, (), sent.consults)

    def _unknown(self, sent: messages.Symbol | messages.Undescribed) -> Unknown:
        if isinstance(sent, messages.Undescribed):
            return Unknown(sent.name, problem=sent.problem)
        return Unknown(
            sent.name,
            sent.variables,
            sent.names,
            tuple(map(self.sort, sent.inputs)),
            self.sort(sent.output),
            sent.conditions,
            " ∧ ".join(dict.fromkeys(sent.condition_labels)),
        )

    def listing_problem(self, sort: int, seen: frozenset[int] = frozenset()) -> str | None:
        fields = (
            {s for c in self.sorts[sort].constructors for s in self.operations[c].sorts}
            - seen
            - {sort}
        )
        return self.sorts[sort].problem or next(
            filter(None, (self.listing_problem(s, seen | {sort}) for s in fields)), None
        )

    def symbol_problem(self, number: int) -> str | None:
        unknown = self.unknowns[number]
        problems = (self.listing_problem(sort) for sort in (*unknown.inputs, unknown.output))
        problem = unknown.problem or next(filter(None, problems), None)
        return problem and f"`{unknown.name}` cannot be made a table: {problem}"


class Translator:
    """`problem` tells why an operation cannot be evaluated, and `may_stay_open` whether its search
    may never end.
    """

    def __init__(
        self,
        reading: Reading,
        problem: Callable[[int], str | None],
        may_stay_open: Callable[[int], bool],
    ) -> None:
        self._reading, self._problem, self._may_stay_open = reading, problem, may_stay_open

    def term(self, sent: messages.Term) -> Term:
        sort = self._reading.sort(sent.sort)
        match sent:
            case messages.Variable():
                return Variable(sent.name, sort, sent.label)
            case messages.Number():
                return Number(sent.value, sort)
            case messages.Call():
                args = tuple(map(self.term, sent.args))
                _refuse(self._reading.symbol_problem(sent.symbol))
                return Call(sent.symbol, args, sort, sent.label)
            case messages.Apply():
                args = tuple(map(self.term, sent.args))
                _refuse(self._problem(sent.operation))
                return Apply(sent.operation, args, sort, sent.label)

    def formula(self, sent: messages.Formula) -> Formula:
        inner = self._unnamed(sent)
        return inner if sent.label is None else Named(sent.label, inner)

    def _unnamed(self, sent: messages.Formula) -> Formula:
        match sent:
            case messages.Truth():
                return Truth(sent.value)
            case messages.Holds():
                return Holds(self.term(sent.term))
            case messages.Not():
                return Not(self.formula(sent.inner))
            case messages.Compare():
                left, right = self.term(sent.left), self.term(sent.right)
                _refuse(self._reading.listing_problem(left.sort))
                is_numeric = self._reading.sorts[left.sort].kind in ("nat", "int")
                return Compare(sent.relation, left, right, is_numeric)
            case messages.Join():
                return Join(sent.kind, self.formula(sent.left), self.formula(sent.right))
            case messages.Quantifier():
                return self._quantifier(sent)

    def _quantifier(self, sent: messages.Quantifier) -> Formula:
        exact, whole = None, sent.exact.term if sent.exact else None
        if isinstance(whole, messages.Apply) and not self._problem(operation := whole.operation):
            exact = Holds(self.term(whole))
        try:
            variable = Variable(sent.var, self._reading.sort(sent.sort), sent.name)
            _refuse(self._reading.listing_problem(variable.sort))
            body = self.formula(sent.body)
        except Unevaluable:
            if exact is None:
                raise
            return exact
        if exact and self._may_stay_open(operation):
            exact = None
        return Quantifier(sent.kind, variable, sent.type, body, exact)


def _refuse(problem: str | None) -> None:
    if problem:
        raise Unevaluable(problem)
