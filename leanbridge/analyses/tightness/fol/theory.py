"""A `.fol` file with its names, sorts and arities checked, and the finite worlds that it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from lark import Token, Tree

from leanbridge.analyses.tightness.fol.syntax import error, parse
from leanbridge.analyses.tightness.formulas import (
    Call,
    Compare,
    Formula,
    Holds,
    Join,
    Not,
    Quantifier,
    Term,
    Theorem,
    Truth,
    Variable,
    written,
)
from leanbridge.analyses.tightness.world import Symbol, World
from leanbridge.errors import suggestion

TRUTHS = -1
"""The sort of a relation's results."""


@dataclass(frozen=True)
class Declared:
    name: str
    kind: str
    inputs: tuple[int, ...]
    output: int


class Theory:
    def __init__(self, path: Path) -> None:
        self.path = path
        items: list[Any] = parse(path, "fol")
        declarations = [item for item in items if item.data != "axiom"]
        seen: set[str] = set()
        for name in (item.children[0] for item in declarations):
            if name in seen:
                raise error(path, name, f"`{name}` is declared twice.")
            seen.add(name)
        self.sorts = [str(item.children[0]) for item in declarations if item.data == "sort"]
        self.symbols = [self._declared(item) for item in declarations if item.data != "sort"]
        self._numbers = {symbol.name: number for number, symbol in enumerate(self.symbols)}
        self.axioms = [
            self._axiom(number, *item.children)
            for number, item in enumerate(items[len(declarations) :], 1)
        ]

    def sort(self, name: Token, path: Path | None = None) -> int:
        if name not in self.sorts:
            raise error(
                path or self.path,
                name,
                f"`{name}` is not a declared sort.{suggestion(name, self.sorts)}",
            )
        return self.sorts.index(name)

    def symbol(self, name: Token, arity: int, path: Path | None = None) -> int:
        if name not in self._numbers:
            what = "is not declared" if arity else "is neither a bound variable nor a constant"
            raise error(
                path or self.path, name, f"`{name}` {what}.{suggestion(name, self._numbers)}"
            )
        wanted = len(self.symbols[self._numbers[name]].inputs)
        if wanted != arity:
            raise error(
                path or self.path,
                name,
                f"`{name}` takes {wanted} argument{'s' * (wanted != 1)}, and is given {arity}.",
            )
        return self._numbers[name]

    def _declared(self, item: Any) -> Declared:
        name, *rest = item.children
        inputs = () if item.data == "constant" else tuple(map(self.sort, rest[0].children))
        return Declared(
            str(name),
            str(item.data),
            inputs,
            TRUTHS if item.data == "relation" else self.sort(rest[-1]),
        )

    def _axiom(self, number: int, keyword: Token, tree: Tree[Token]) -> Theorem:
        formula = self._formula(tree, {})
        return Theorem(
            f"axiom {number}",
            keyword.line or 1,
            (keyword.column or 1) - 1,
            written(formula, is_lean=False),
            formula,
        )

    def _formula(self, tree: Any, scope: Mapping[str, Variable]) -> Formula:
        kind, parts = str(tree.data), tree.children
        match kind:
            case "true" | "false":
                return Truth(kind == "true")
            case "not":
                return Not(self._formula(parts[0], scope))
            case "all" | "any":
                variable = Variable(str(parts[0]), self.sort(parts[1]), str(parts[0]))
                return Quantifier(
                    kind,
                    variable,
                    str(parts[1]),
                    self._formula(parts[2], {**scope, variable.name: variable}),
                )
            case "holds":
                return Holds(self._term(parts[0], scope, TRUTHS))
            case "and" | "or" | "implies" | "iff":
                return Join(kind, self._formula(parts[0], scope), self._formula(parts[1], scope))
        left = self._term(parts[0], scope, None)
        equal = Compare("=", left, self._term(parts[1], scope, left.sort))
        return equal if kind == "equal" else Not(equal)

    def _term(self, tree: Any, scope: Mapping[str, Variable], wanted: int | None) -> Term:
        name, *arguments = [tree] if isinstance(tree, Token) else tree.children
        term: Term
        if isinstance(tree, Token) and name in scope:
            term = scope[name]
        else:
            number = self.symbol(name, len(arguments))
            declared = self.symbols[number]
            args = tuple(
                self._term(each, scope, sort)
                for each, sort in zip(arguments, declared.inputs, strict=True)
            )
            label = (
                f"{name}({', '.join(arg.label for arg in args)})"
                if args or name in scope
                else str(name)
            )
            term = Call(number, args, declared.output, label)
        if term.sort != wanted and (wanted is not None or term.sort == TRUTHS):
            raise error(
                self.path,
                name,
                f"`{term.label}` is {self._kind(term.sort)}, where {self._kind(wanted)} is needed.",
            )
        return term

    def _kind(self, sort: int | None) -> str:
        return (
            "a formula"
            if sort == TRUTHS
            else "a term"
            if sort is None
            else f"a term of sort `{self.sorts[sort]}`"
        )


class FolWorld(World):
    is_lean = False

    def __init__(self, theory: Theory, elements: Sequence[Sequence[str]]) -> None:
        super().__init__()
        self._elements = dict(enumerate(elements)) | {TRUTHS: ("false", "true")}
        for declared in theory.symbols:
            names = tuple(f"x{i + 1}" for i in range(len(declared.inputs)))
            self.symbols.append(
                Symbol(
                    declared.name,
                    names,
                    declared.inputs,
                    declared.output,
                    tuple(self.range(declared.output)),
                )
            )
            self.add_inputs(self.symbols[-1], list(product(*map(self.range, declared.inputs))))

    def range(self, sort: int, *, is_narrow: bool = False) -> Sequence[int]:
        return range(len(self._elements[sort]))

    def text(self, sort: int, value: int) -> str:
        return self._elements[sort][value]

    def call_text(self, cell: int) -> str:
        arguments = ", ".join(self.input_of(cell).values())
        return self.cells[cell][0].name + f"({arguments})" * bool(arguments)
