"""Lean's description of a specification, as formulas, symbols, operations and types."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from msgspec import convert

from leanbridge.derive.datatypes import OF_VALUE, TO_VALUE, DataTypes
from leanbridge.emit.data import builders
from leanbridge.ir.code import Code
from leanbridge.ir.model import Argument, Premise
from leanbridge.ir.specification import Operation, Sort
from leanbridge.ir.terms import Type
from leanbridge.tightness.formulas import (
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
from leanbridge.tightness.lean.messages import Specified

Json = dict[str, Any]


class Unevaluable(Exception):
    """Why a statement has no formula."""


@dataclass(frozen=True)
class Unknown:
    name: str
    variables: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    inputs: tuple[int, ...] = ()
    output: int = 0
    conditions: tuple[Json, ...] = ()
    precondition: str = ""
    problem: str | None = None


class Reading:
    """Numbers the types in the order in which they turn up, so two readings of one reply agree."""

    def __init__(self, reply: Specified) -> None:
        self.json = reply.specification
        self.extract = reply.extract.copy()
        self._types = DataTypes(self.extract)
        self.sorts: list[Sort] = []
        self._numbers: dict[object, int] = {}
        self.operations = list(map(self._operation, self.json["operations"]))
        self.unknowns = list(map(self._unknown, self.json["symbols"]))
        self._find_sorts([self.json["statements"], self.json["symbols"]])
        for number, sort in enumerate(self.sorts):
            if sort.kind == "data" and not sort.problem:
                constructors = self._constructors(number, sort.type)
                self.sorts[number] = replace(self.sorts[number], constructors=constructors)

    def _find_sorts(self, json: object) -> None:
        if isinstance(json, dict) and "sort" in json:
            self.sort(json["sort"])
        parts = (
            [v for k, v in json.items() if k not in ("sort", "inputs", "output")]
            if isinstance(json, dict)
            else json
        )
        for part in parts if isinstance(parts, list) else ():
            self._find_sorts(part)

    def sort(self, json: Json) -> int:
        return self._number(convert(json, Type))

    def _number(self, type: Type) -> int:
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
            self.sorts.append(
                Sort(type, kind, (), is_recursive, is_data and self._types.is_sized(type), problem)
            )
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
            sorts = tuple(self._number(field.type) for field in fields)
            self.operations.append(Operation(tuple(fields), sorts, sort, value, conditions))
        return tuple(range(first, len(self.operations)))

    def _operation(self, json: Json) -> Operation:
        variables = tuple(convert(each, Argument).variable for each in json["variables"])
        meaning = (
            convert(json["premise"], Premise) if "premise" in json else convert(json["code"], Code)
        )
        return Operation(
            variables,
            tuple(map(self.sort, json["sorts"])),
            self.sort(json["sort"]),
            meaning,
            (),
            json["consults"],
        )

    def _unknown(self, json: Json) -> Unknown:
        if "problem" in json:
            return Unknown(json["name"], problem=json["problem"])
        return Unknown(
            json["name"],
            tuple(json["variables"]),
            tuple(json["names"]),
            tuple(map(self.sort, json["inputs"])),
            self.sort(json["output"]),
            tuple(json["conditions"]),
            " ∧ ".join(dict.fromkeys(json["conditionLabels"])),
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

    def term(self, json: Json) -> Term:
        sort, label = self._reading.sort(json["sort"]), json["label"]
        if "var" in json:
            return Variable(json["var"], sort, label)
        if "number" in json:
            return Number(json["number"], sort)
        args = tuple(map(self.term, json["args"]))
        if (
            problem := self._reading.symbol_problem(json["symbol"])
            if "symbol" in json
            else self._problem(json["operation"])
        ):
            raise Unevaluable(problem)
        return (
            Call(json["symbol"], args, sort, label)
            if "symbol" in json
            else Apply(json["operation"], args, sort, label)
        )

    def formula(self, json: Json) -> Formula:
        inner = self._unnamed(json)
        return Named(json["label"], inner) if "label" in json else inner

    def _unnamed(self, json: Json) -> Formula:
        match json["kind"]:
            case "truth":
                return Truth(json["value"])
            case "holds":
                return Holds(self.term(json["term"]))
            case "not":
                return Not(self.formula(json["inner"]))
            case "compare":
                left, right = self.term(json["left"]), self.term(json["right"])
                if problem := self._reading.listing_problem(left.sort):
                    raise Unevaluable(problem)
                return Compare(
                    json["relation"],
                    left,
                    right,
                    self._reading.sorts[left.sort].kind in ("nat", "int"),
                )
            case "all" | "any":
                return self._quantifier(json)
        return Join(json["kind"], self.formula(json["left"]), self.formula(json["right"]))

    def _quantifier(self, json: Json) -> Formula:
        exact = None
        if json["exact"] and not self._problem(operation := json["exact"]["term"]["operation"]):
            exact = Holds(self.term(json["exact"]["term"]))
        try:
            variable = Variable(json["var"], self._reading.sort(json["sort"]), json["name"])
            if problem := self._reading.listing_problem(variable.sort):
                raise Unevaluable(problem)
            body = self.formula(json["body"])
        except Unevaluable:
            if exact is None:
                raise
            return exact
        return Quantifier(
            json["kind"],
            variable,
            json["type"],
            body,
            None if exact and self._may_stay_open(operation) else exact,
        )
