"""A `.model` file: one structure for a theory, taken as an implementation of it."""

from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Any

from lark import Token

from leanbridge.analyses.tightness.fol.syntax import error, parse
from leanbridge.analyses.tightness.fol.theory import TRUTHS, FolWorld, Theory
from leanbridge.analyses.tightness.formulas import Formula
from leanbridge.analyses.tightness.grounding import Grounder
from leanbridge.analyses.tightness.terms import TooLarge
from leanbridge.errors import InputError

MOST_CELLS = 20_000


class Model:
    """A relation is false, and a function gives the first element, unless the file says more."""

    def __init__(self, path: Path, theory: Theory) -> None:
        self.path, self._theory = path, theory
        items: list[Any] = parse(path, "model")
        self._elements: dict[int, list[str]] = {TRUTHS: ["false", "true"]}
        for name, *members in (item.children for item in items if item.data == "elements"):
            if theory.sort(name, path) in self._elements or len(set(members)) < len(members):
                raise error(
                    path, name, f"the elements of `{name}` are listed twice, or one of them is."
                )
            self._elements[theory.sort(name, path)] = members
        if missing := [
            name for number, name in enumerate(theory.sorts) if number not in self._elements
        ]:
            raise InputError(
                f"it lists no elements for `{missing[0]}`. Add `model {missing[0]} = {{a, b}}.`",
                place=f"{path}:1:0",
            )
        if (
            sum(
                prod(len(self._elements[sort]) for sort in symbol.inputs)
                for symbol in theory.symbols
            )
            > MOST_CELLS
        ):
            raise InputError(
                f"its tables have more than {MOST_CELLS:,} entries. Use fewer elements.",
                place=f"{path}:1:0",
            )
        world = FolWorld(theory, [self._elements[number] for number in range(len(theory.sorts))])
        given: dict[int, int] = {}
        for name, arguments, result in (item.children for item in items if item.data == "fact"):
            symbol = world.symbols[theory.symbol(name, len(arguments.children), path)]
            cell = symbol.cells[
                tuple(map(self._element, symbol.input_sorts, arguments.children, strict=False))
            ]
            if given.setdefault(cell, value := self._element(symbol.output_sort, result)) != value:
                raise error(path, name, f"`{world.call_text(cell)}` already has another value.")
        self._domains = [1 << given.get(cell, 0) for cell in range(len(world.cells))]
        self._grounder = Grounder(world)

    def _element(self, sort: int, name: Token) -> int:
        if name not in self._elements[sort]:
            what = (
                "`true` or `false`"
                if sort == TRUTHS
                else f"an element of `{self._theory.sorts[sort]}`"
            )
            raise error(self.path, name, f"`{name}` is not {what}.")
        return self._elements[sort].index(name)

    def meets(self, formulas: Sequence[Formula]) -> bool:
        try:
            return all(self._grounder.holds(formula, {}, self._domains) for formula in formulas)
        except TooLarge:
            raise InputError(
                "it has too many elements for the axioms' quantifiers.", place=f"{self.path}:1:0"
            ) from None
