"""What the theorems allow at a single input, which may lie far beyond the bounds.

An unknown atom counts for the theorems in `possible` and against them in `verdict`. So an output
that the first leaves out is forbidden, and one that the second accepts is allowed.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice, product
from math import prod
from typing import cast

from leanbridge.analyses.tightness.constraints import bits
from leanbridge.analyses.tightness.formulas import (
    Apply,
    Call,
    Compare,
    Formula,
    Not,
    Number,
    Term,
    Theorem,
    Variable,
    subterms,
    terms_of,
)
from leanbridge.analyses.tightness.grounding import Grounder
from leanbridge.analyses.tightness.instances import (
    NotUniversal,
    Values,
    atoms,
    calls_of,
    conjuncts,
    equations,
    instance,
    variables_of,
)
from leanbridge.analyses.tightness.lean.bounded import LeanWorld
from leanbridge.analyses.tightness.lean.landmarks import MOST_LENGTH
from leanbridge.analyses.tightness.lean.proposals import Proposals
from leanbridge.analyses.tightness.lean.variations import numbers_in, pieces
from leanbridge.analyses.tightness.specification import Specification
from leanbridge.analyses.tightness.terms import TooLarge
from leanbridge.analyses.tightness.world import Symbol, World
from leanbridge.runtime.values import Row, Value

MOST_WORK = 30_000
"""The steps that one question about an input may take."""
MOST_COUNTED = 2100
"""A quantifier over numbers is tried at each one up to well past those at hand, or this."""
MOST_SOLUTIONS, MOST_TRIED, MOST_PIECES = 60, 5000, 64
MOST_HINTS = 6

Range = Callable[[int], Sequence[int | None]]


class _Spot(World):
    """A world of one cell. In a range, None stands for all the values that are not listed."""

    is_lean = True

    def __init__(
        self, around: LeanWorld, row: Row, outputs: Sequence[int], known: Mapping[Row, int],
        ranges: Range,
    ) -> None:  # fmt: skip
        super().__init__()
        self._around, self._ranges = around, cache(ranges)
        self.symbols = [
            Symbol(s.name, s.parameters, s.input_sorts, s.output_sort) for s in around.symbols
        ]
        self.symbols[0].candidates, self.symbols[0].known = tuple(outputs), known
        self.add_inputs(self.symbols[0], [row])

    def range(self, sort: int, *, is_narrow: bool = False) -> Sequence[int]:
        return cast(Sequence[int], self._ranges(sort))

    def text(self, sort: int, value: int) -> str:
        return self._around.text(sort, value)

    def apply(self, operation: int, rows: Sequence[Row]) -> list[int | None]:
        return self._around.apply(operation, rows)


@dataclass
class Demands:
    """The instances of the theorems that call the target at one input."""

    formulas: list[Formula] = field(default_factory=list)
    origins: list[tuple[Formula, Values]] = field(default_factory=list)
    """For each, the conjunct that it is an instance of."""
    are_all: bool = True
    """False if there may be others."""


class Pointwise:
    def __init__(self, world: LeanWorld, theorems: Sequence[Theorem]) -> None:
        self.world, self._setting = world, world.setting
        self.proposals = Proposals(world.setting, world.n, world.inputs[0])
        self.known: dict[Row, int] = {}
        """The inputs that have only one allowed output."""
        self.work = 0
        every = [part for each in theorems if each.formula for part in conjuncts(each.formula)]
        self.parts = [part for part in every if not self._consults(*terms_of(part))]
        self.has_hidden_calls = len(self.parts) < len(every)
        """Some conjunct reaches the target only through compiled code, and is left out here."""
        self._sees_all = not self.has_hidden_calls and all(t.formula for t in theorems)
        self.is_local = not self.has_hidden_calls and all(len(calls_of(part)) < 2 for part in every)
        """No theorem relates two calls, so each input can be judged alone."""
        self.demands = cache(self._demands)

    def _consults(self, *terms: Term) -> bool:
        return any(isinstance(t, Apply) and self.world.consults(t.operation) for t in terms)

    def _values(self, trees: Sequence[Value], sort: int, *, is_wide: bool) -> list[int | None]:
        """What a variable goes through, next to these values."""
        small = self.world.range(sort, is_narrow=True)
        kind = self._setting.reading.sorts[sort].kind
        if self._setting.spaces.is_whole(sort, small):
            return list(small)
        if kind not in ("nat", "int"):
            parts = dict.fromkeys(islice(pieces(trees[0]), 4 * MOST_PIECES))
            parts |= {n: None for tree in trees for n in tree.nodes() if not n.parts}
            own = self._setting.evaluation.read(sort, list(parts))[:MOST_PIECES]
            return [*dict.fromkeys([*own, *small[:MOST_PIECES]]), None]
        held = list(dict.fromkeys(each for tree in trees for each in numbers_in(tree)))
        near = [each + step for each in numbers_in(trees[0])[:4] for step in (-1, 1)]
        top = 2 * max(map(abs, held), default=0) + 6 * self.world.n
        is_counted = is_wide and top <= MOST_COUNTED
        counted = [sign * each for each in range(top + 1 if is_counted else 0) for sign in (1, -1)]
        numbers = dict.fromkeys([*small, *held[:MOST_PIECES], *near, *counted])
        return [*(each for each in numbers if each >= 0 or kind == "int"), *[None][is_counted:]]

    def _column(self, term: Term, bindings: Sequence[Values]) -> list[int | None]:
        """The values of a term that calls no unknown function, in one request for each step."""
        match term:
            case Variable(name):
                return [each[name] for each in bindings]
            case Number(value):
                return [value] * len(bindings)
            case Call(symbol, args) | Apply(symbol, args):
                columns = [self._column(arg, bindings) for arg in args]
        rows = list(zip(*columns, strict=True)) if columns else [()] * len(bindings)
        whole = cast(list[Row], [row for row in dict.fromkeys(rows) if None not in row])
        self.work += len(rows)
        if isinstance(term, Call):
            return [self.known.get(cast(Row, row)) if symbol == 0 else None for row in rows]
        results = dict(zip(whole, self.world.apply(symbol, whole), strict=True))
        return [results.get(cast(Row, row)) for row in rows]

    def _solutions(self, call: Call, row: Row) -> tuple[list[Values], bool]:
        """The values of its variables for which the call is at `row`, and whether those are all."""
        if any(isinstance(part, Call) for arg in call.args for part in subterms(arg)):
            return [], False
        given = {a.name: v for a, v in zip(call.args, row, strict=True) if isinstance(a, Variable)}
        free = [each for each in variables_of(call) if each.name not in given]
        trees = [self.proposals.tree(row)] if free else []
        ranges = [self._values(trees, each.sort, is_wide=len(free) == 1) for each in free]
        listed = [[value for value in each if value is not None] for each in ranges]
        bindings: list[Values] = [
            given | {variable.name: value for variable, value in zip(free, values, strict=True)}
            for values in islice(product(*listed), MOST_TRIED)
        ]
        # The pieces of a list or a tree are what patterns such as `x :: xs` can stand for.
        are_all = prod(map(len, listed)) <= MOST_TRIED and all(
            None not in values or len(free) > 1 or self._setting.spaces.is_sized(variable.sort)
            for variable, values in zip(free, ranges, strict=True)
        )
        for arg, wanted in zip(call.args, row, strict=True):
            column = self._column(arg, bindings)
            are_all &= None not in column
            bindings = [b for b, value in zip(bindings, column, strict=True) if value == wanted]
        return bindings[:MOST_SOLUTIONS], are_all and len(bindings) <= MOST_SOLUTIONS

    def _demands(self, row: Row) -> Demands:
        found, patterns = Demands(are_all=self._sees_all), []
        for part in self.parts:
            for call in (call for call in calls_of(part) if call.symbol == 0):
                solutions, are_all = self._solutions(call, row)
                found.are_all &= are_all
                if any(isinstance(a, Apply) and self._is_sized(a) for a in call.args):
                    patterns.append(bool(solutions))
                try:
                    found.formulas += [instance(part, values) for values in solutions]
                    found.origins += [(part, values) for values in solutions]
                except NotUniversal:
                    found.are_all = False
        # An input that fits no pattern may be made of something other than its pieces.
        found.are_all &= any(patterns) or not patterns
        return found

    def _is_sized(self, term: Term) -> bool:
        return any(self._setting.spaces.is_sized(each.sort) for each in variables_of(term))

    def _grounder(self, row: Row, outputs: Sequence[int], *, is_wide: bool) -> Grounder:
        def ranges(sort: int) -> list[int | None]:
            trees = [self.proposals.tree(row), *self.proposals.output_trees(outputs[:MOST_PIECES])]
            return self._values(trees, sort, is_wide=is_wide)

        grounder = Grounder(_Spot(self.world, row, outputs, self.known, ranges))
        grounder.most_work = MOST_WORK + 8 * len(outputs)
        return grounder

    def possible(
        self, row: Row, outputs: Sequence[int], formulas: Sequence[Formula] | None = None
    ) -> list[int]:
        """Those that are not shown to be forbidden, by the theorems or by some of the demands."""
        if not outputs:
            return []
        grounder = self._grounder(row, outputs, is_wide=False)
        left = Specification(grounder, self.demands(row).formulas if formulas is None else formulas)
        self.work += grounder.work + len(outputs)
        return [outputs[i] for i in bits(left.store.domains[0])] if left.conflict is None else []

    def verdict(self, row: Row, output: int) -> bool | None:
        """Whether a function that meets the theorems can be changed to give this output."""
        demands, grounder = self.demands(row), self._grounder(row, [output], is_wide=True)
        is_sure = demands.are_all
        for formula in demands.formulas:
            try:
                if not grounder.holds(formula, {}, [1]):
                    return False
                is_sure = is_sure and not grounder.holds(Not(formula), {}, [1])
            except TooLarge:
                is_sure = False
        self.work += grounder.work
        return is_sure or None

    def truth(self, atom: Formula, row: Row, values: Values) -> bool | None:
        """Of an atom that calls no unknown function."""
        holds = partial(self._grounder(row, [], is_wide=False).holds, environment=dict(values))
        return None if holds(atom) == holds(Not(atom)) else holds(atom)

    def hints(self, row: Row) -> list[tuple[int, int]]:
        """The types and values of what the theorems compare with something about this output."""

        def sides() -> Iterator[Term]:
            for formula in self.demands(row).formulas:
                for atom, _ in atoms(formula):
                    if isinstance(atom, Compare) and calls_of(atom):
                        yield from (atom.left, atom.right)

        closed = (side for side in dict.fromkeys(sides()) if not variables_of(side))
        found = ((side.sort, self._column(side, [{}])[0]) for side in closed)
        hints = list(dict.fromkeys((s, v) for s, v in found if v is not None))[:MOST_HINTS]
        if not self.proposals.has_list_output:
            return hints
        lengths = [v for s, v in hints if self._is_natural(s) and v <= MOST_LENGTH]
        output = self.world.symbols[0].output_sort
        return [*((output, each) for each in self._itemwise(row, lengths)), *hints]

    def _is_natural(self, sort: int) -> bool:
        return self._setting.reading.sorts[sort].kind == "nat"

    def _itemwise(self, row: Row, lengths: Sequence[int]) -> Iterator[int]:
        """The lists that an equation such as `result[i]! = 3 * xs[i]!` gives, item by item."""
        for part, values in self.demands(row).origins:
            for side in (s for each in equations(part) for s in (each.left, each.right)):
                free = [each for each in variables_of(side) if each.name not in values]
                is_known = not any(isinstance(each, Call) for each in subterms(side))
                if not is_known or free[1:] or not all(self._is_natural(v.sort) for v in free):
                    continue
                for length in lengths:
                    bindings = [{**values, **{v.name: i for v in free}} for i in range(length)]
                    items = self._column(side, bindings)
                    if None not in items:
                        yield from self.proposals.filled_with(side.sort, cast(list[int], items))

    def search(self, row: Row, first: Sequence[int] = ()) -> tuple[list[int], list[int]]:
        """The outputs that were tried, and those of them that are possible."""
        tried = list(dict.fromkeys([*first, *self.proposals.outputs(row, self.hints(row))]))
        found = self.possible(row, tried)
        if len(found) == 1:
            more = [each for each in self.proposals.around(found) if each not in tried]
            tried, found = tried + more, found + self.possible(row, more)
        return tried, found
