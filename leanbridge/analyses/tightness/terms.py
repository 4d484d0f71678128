"""The values of terms that depend on cells, for all the cells' candidates at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, product, repeat
from math import prod
from typing import NamedTuple, cast

from leanbridge.analyses.tightness.constraints import (
    Constraint,
    among,
    bits,
    joined,
    mask_of,
    related,
)
from leanbridge.analyses.tightness.world import World
from leanbridge.runtime.values import Row, Wanted

SPARSE_SHARE = 4
"""A cell with under this part of its candidates left gets tables of its own, which are smaller."""


class TooLarge(Exception):
    """The table for a term would be larger than is allowed for now."""


@dataclass(eq=False)
class Grid:
    """A value for each choice of candidates, the last running fastest. It serves any cells."""

    positions: tuple[tuple[int, ...], ...]
    values: Sequence[int | None]
    _groups: dict[int | None, list[tuple[int, ...]]] | None = field(default=None, repr=False)

    @property
    def groups(self) -> dict[int | None, list[tuple[int, ...]]]:
        """For each value, the rows of masks that give it."""
        if self._groups is None:
            *firsts, last = self.positions
            self._groups = {}
            for block, prefix in enumerate(product(*firsts)):
                alike: dict[int | None, list[int]] = {}
                for position, value in zip(
                    last, self.values[block * len(last) : (block + 1) * len(last)], strict=True
                ):
                    alike.setdefault(value, []).append(position)
                head = tuple(1 << position for position in prefix)
                for value, positions in alike.items():
                    self._groups.setdefault(value, []).append((*head, mask_of(positions)))
        return self._groups


class Table(NamedTuple):
    cells: tuple[int, ...]
    grid: Grid


class Cases(NamedTuple):
    """Exactly one of the conditions holds."""

    cases: list[tuple[Constraint, Value]]


Value = int | Table | Cases | None
"""None is unknown: a call outside the inputs, or an operation that was not decided."""

Function = Callable[[Sequence[Row]], Sequence[int | None]]


class Evaluator:
    """Keeps its grids, so that one evaluation of an operation serves all inputs and scores."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.domains: Sequence[int] = ()
        self.most_entries = 0
        self.work = 0
        self.touched: list[int] = []
        self._grids: dict[object, Grid] = {}
        self._sparse: dict[int, int] = {}
        self._joins: dict[tuple[Grid, Grid], list[tuple[int, ...]]] = {}

    def call(self, symbol: int, args: Sequence[Value]) -> Value:
        return self.by_cases(args, lambda row: self._cell(symbol, row))

    def _cell(self, number: int, row: Row) -> Value:
        symbol = self.world.symbols[number]
        cell = symbol.cells.get(row)
        if cell is None:
            return symbol.known.get(row)
        self.touched.append(cell)
        mask, count = self.domains[cell], len(symbol.candidates)
        if mask & (mask - 1) == 0:
            return symbol.candidates[mask.bit_length() - 1]
        # A cell that loses its candidates one at a time must not get a new grid each time.
        wider = self._sparse.get(cell, 0)
        if mask & ~wider or mask.bit_count() * SPARSE_SHARE < wider.bit_count():
            wider = self._sparse[cell] = mask
        is_sparse = wider.bit_count() * SPARSE_SHARE < count
        key = (number, wider if is_sparse else None)
        if key not in self._grids:
            positions = tuple(bits(wider) if is_sparse else range(count))
            self._grids[key] = Grid((positions,), [symbol.candidates[i] for i in positions])
        return Table((cell,), self._grids[key])

    def condition(
        self, cells: tuple[int, ...], rows: Sequence[tuple[int, ...]], positive: bool = True
    ) -> Constraint:
        self.work += len(rows)
        if len(cells) > 1:
            return related(cells, rows, positive, self.domains)
        mask = sum(row[0] for row in rows)
        return among(cells[0], mask if positive else ~mask, self.domains)

    def _alternatives(self, value: Table | Cases) -> Iterator[tuple[Constraint, Value]]:
        if isinstance(value, Cases):
            return iter(value.cases)
        return (
            (self.condition(value.cells, rows), each) for each, rows in value.grid.groups.items()
        )

    def _split(
        self, args: Sequence[Value], index: int, then: Callable[[list[Value]], Value]
    ) -> Value:
        """Goes on apart for each value, or each case, of one argument."""
        value, cases, unknown = args[index], list[tuple[Constraint, Value]](), []
        assert isinstance(value, Table | Cases)
        for condition, each in self._alternatives(value):
            if condition is not False:
                result = then([*args[:index], each, *args[index + 1 :]])
                if result is None:
                    unknown.append(condition)
                else:
                    cases.append((condition, result))
                    self.require(
                        len(cases) * (len(result.cases) if isinstance(result, Cases) else 1)
                    )
        if not cases:
            return None
        return Cases(cases + [(joined(False, unknown, self.domains), None)] * bool(unknown))

    def by_cases(self, args: Sequence[Value], then: Callable[[Row], Value]) -> Value:
        if None in args:
            return None
        for index, arg in enumerate(args):
            if not isinstance(arg, int):
                return self._split(args, index, lambda rest: self.by_cases(rest, then))
        return then(cast(Row, tuple(args)))

    def require(self, entries: int) -> None:
        if entries > self.most_entries:
            raise TooLarge

    def apply(self, operation: int, args: Sequence[Value]) -> Value:
        if self.world.consults(operation):
            return self.by_cases(
                args,
                lambda row: self._explored(
                    operation, row, self.world.explore(operation, [row])[0], [0]
                ),
            )
        return self.mapped(operation, lambda rows: self.world.apply(operation, rows), args)

    def _explored(
        self, operation: int, row: Row, result: int | Wanted | None, paths: list[int]
    ) -> Value:
        """Follows each answer that the cell which the operation wants may give."""
        if not isinstance(result, Wanted):
            return result
        answer = self._cell(result.symbol, result.args)
        if isinstance(answer, int):
            row = (*row, answer)
            return self._explored(operation, row, self.world.explore(operation, [row])[0], paths)
        if not isinstance(answer, Table):
            return None
        (cell,) = answer.cells
        positions = tuple(bits(self.domains[cell]))
        rows = [(*row, self.world.symbols[result.symbol].candidates[i]) for i in positions]
        paths[0] += len(rows) * (paths[0] > 0) + 1
        self.work += len(rows)
        self.require(paths[0])
        results = [
            self._explored(operation, *pair, paths)
            for pair in zip(rows, self.world.explore(operation, rows), strict=True)
        ]
        if all(isinstance(each, int) for each in results):
            return Table((cell,), Grid((positions,), results))  # type: ignore[arg-type]
        return Cases(
            [
                (among(cell, 1 << i, self.domains), each)
                for i, each in zip(positions, results, strict=True)
            ]
        )

    def mapped(self, name: object, function: Function, args: Sequence[Value]) -> Value:
        """A function of known values, lifted to those that depend on cells."""
        if None in args:
            return None
        for index, arg in enumerate(args):
            if isinstance(arg, Cases):
                return self._split(args, index, lambda rest: self.mapped(name, function, rest))
        tables = [arg for arg in args if isinstance(arg, Table)]
        if not tables:
            return function([cast(Row, tuple(args))])[0]
        # Tables over the same candidates of the same cells are read in step, not against each
        # other.
        shapes: list[Table] = []
        for table in tables:
            shapes += [table] * all(not _in_step(table, other) for other in shapes)
        axes = [
            next(i for i, s in enumerate(shapes) if _in_step(s, arg))
            if isinstance(arg, Table)
            else None
            for arg in args
        ]
        key = (
            name,
            *(
                (axis, arg.grid) if isinstance(arg, Table) else arg
                for axis, arg in zip(axes, args, strict=True)
            ),
        )
        sizes = [len(shape.grid.values) for shape in shapes]
        self.require(prod(sizes) if shapes[1:] else 0)
        if key not in self._grids:
            self.work += prod(sizes)
            columns = [
                _column(arg.grid.values, prod(sizes[:axis]), prod(sizes[axis + 1 :]))
                if isinstance(arg, Table) and axis is not None
                else repeat(arg)
                for axis, arg in zip(axes, args, strict=True)
            ]
            positions = tuple(axis for shape in shapes for axis in shape.grid.positions)
            self._grids[key] = Grid(
                positions, _where_known(function, list(zip(*columns, strict=False)))
            )
        return Table(tuple(cell for shape in shapes for cell in shape.cells), self._grids[key])

    def equality(self, left: Table, right: Table, positive: bool) -> Constraint | None:
        """By matching up equal values, where comparing every pair would be wasteful."""
        if _in_step(left, right) or None in left.grid.groups or None in right.grid.groups:
            return None
        key, theirs = (left.grid, right.grid), right.grid.groups
        if key not in self._joins:
            self._joins[key] = [
                (*a, *b)
                for value, rows in left.grid.groups.items()
                for b in theirs.get(value, ())
                for a in rows
            ]
        self.require(len(self._joins[key]))
        return self.condition((*left.cells, *right.cells), self._joins[key], positive)


def _in_step(one: Table, other: Table) -> bool:
    return one.cells == other.cells and one.grid.positions == other.grid.positions


def _column(values: Sequence[int | None], before: int, after: int) -> list[int | None]:
    return list(chain.from_iterable(repeat(value, after) for value in values)) * before


def _where_known(function: Function, rows: list[tuple[object, ...]]) -> list[int | None]:
    distinct = [row for row in dict.fromkeys(rows) if None not in row]
    results = dict(zip(distinct, function(distinct), strict=True))  # type: ignore[arg-type]
    return list(map(results.get, rows))
