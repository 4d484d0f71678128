"""The world of a Lean specification at some bounds, and the larger candidates to try next."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from leanbridge.runtime.values import CHARACTER, Value, string
from leanbridge.tightness.formulas import Formula
from leanbridge.tightness.grounding import Grounder
from leanbridge.tightness.lean.evaluation import Evaluation
from leanbridge.tightness.lean.reading import Reading, Unknown
from leanbridge.tightness.lean.spaces import Limits, Spaces, integers
from leanbridge.tightness.world import Row, Symbol, Wanted, World

MOST_RANGE = 5000
MOST_LITERALS = 12


@dataclass(frozen=True)
class Headroom:
    """The bounds of candidates. Those of inputs are `n`, `n` and `3 n`."""

    size: int
    elements: int
    numbers: int

    @staticmethod
    def over(n: int) -> Headroom:
        return Headroom(n + 1, n + 1, 6 * n)

    def to_recheck(self) -> list[Headroom]:
        return [
            replace(self, elements=self.elements + 1, numbers=2 * self.numbers),
            replace(self, size=self.size + 1),
        ]

    def to_escape(self) -> Iterator[Headroom]:
        """For theorems that nothing meets."""
        for more, times in ((1, 1), (0, 2), (2, 1), (1, 2), (0, 3), (3, 1), (2, 2), (4, 1)):
            yield replace(self, size=self.size + more, elements=self.elements * times)
        yield from (
            replace(self, numbers=self.numbers << doublings)
            for doublings in (1, 2, 3, 4, 6, 8, 10, 12)
        )


class Setting:
    """All that stays the same while the bounds change."""

    def __init__(
        self, reading: Reading, evaluation: Evaluation, conditions: Sequence[Sequence[Formula]]
    ) -> None:
        self.reading, self.evaluation, self.conditions = reading, evaluation, conditions
        self.spaces = Spaces(reading, evaluation)
        self.usable = [
            unknown if not reading.symbol_problem(i) else None
            for i, unknown in enumerate(reading.unknowns)
        ]

    def input_limits(self, unknown: Unknown, sort: int, n: int) -> Limits:
        """A number that may end up inside the result is one of the few elements."""
        return Limits(
            n, n if self.spaces.is_sized(sort) or self.spaces.is_sized(unknown.output) else 3 * n
        )

    def output_limits(self, unknown: Unknown, headroom: Headroom) -> Limits:
        return Limits(
            headroom.size,
            headroom.elements if self.spaces.is_sized(unknown.output) else headroom.numbers,
        )

    def most_inputs(self, n: int) -> int:
        return max(
            prod(self.spaces.count(sort, self.input_limits(u, sort, n)) for sort in u.inputs)
            for u in filter(None, self.usable)
        )

    def most_candidates(self, headroom: Headroom) -> int:
        return max(
            self.spaces.count(u.output, self.output_limits(u, headroom))
            for u in filter(None, self.usable)
        )

    def inputs(self, n: int) -> list[list[Row]]:
        """For each unknown function, those that meet its precondition."""
        judge = Grounder(LeanWorld(self, n, None, [[] for _ in self.usable]))
        found = []
        for unknown, conditions in zip(self.usable, self.conditions, strict=True):
            columns = (
                [
                    list(enumerate(self.spaces.values(s, self.input_limits(unknown, s, n))))
                    for s in unknown.inputs
                ]
                if unknown
                else [[]]
            )
            ranked = sorted(product(*columns), key=lambda row: sum(rank for rank, _ in row))
            rows = [tuple(value for _, value in row) for row in ranked]
            names = unknown.variables if unknown else ()
            found.append(
                [
                    row
                    for row in rows
                    if all(judge.holds(c, dict(zip(names, row, strict=True))) for c in conditions)
                ]
            )
        return found


class LeanWorld(World):
    is_lean = True

    def __init__(
        self, setting: Setting, n: int, headroom: Headroom | None, inputs: Sequence[Sequence[Row]]
    ) -> None:
        """Without `headroom` it has no candidates, and serves only to evaluate preconditions."""
        super().__init__()
        self.setting, self.n, self.headroom, self.inputs = (
            setting,
            n,
            headroom or Headroom.over(n),
            inputs,
        )
        self._ranges: dict[tuple[int, bool], list[int]] = {}
        for described, unknown, rows in zip(
            setting.reading.unknowns, setting.usable, inputs, strict=True
        ):
            self.symbols.append(
                symbol := Symbol(
                    described.name, described.parameters, described.inputs, described.output
                )
            )
            if unknown and headroom:
                symbol.candidates = tuple(
                    setting.spaces.values(unknown.output, setting.output_limits(unknown, headroom))
                )
                self.add_inputs(symbol, rows)
        if headroom and setting.reading.json["oracles"]:
            setting.evaluation.offer_spares([(*symbol.candidates, 0)[0] for symbol in self.symbols])

    def where(self, keeps: Callable[[Row], bool], headroom: Headroom | None = None) -> LeanWorld:
        """The world with only some of the target's inputs."""
        return LeanWorld(
            self.setting,
            self.n,
            headroom or self.headroom,
            [list(filter(keeps, self.inputs[0])), *self.inputs[1:]],
        )

    def range(self, sort: int, *, is_narrow: bool = False) -> Sequence[int]:
        if (sort, is_narrow) not in self._ranges:
            values = self._bounded(sort, is_narrow) + self._literals(sort)
            for symbol in self.symbols:
                values += (
                    row[i]
                    for i, own in enumerate(symbol.input_sorts)
                    if own == sort
                    for row in symbol.cells
                )
                values += symbol.candidates if symbol.output_sort == sort and not is_narrow else ()
            self._ranges[sort, is_narrow] = list(dict.fromkeys(values))
        return self._ranges[sort, is_narrow]

    def _bounded(self, sort: int, is_narrow: bool) -> list[int]:
        spaces, room, n = self.setting.spaces, self.headroom, self.n
        if spaces.is_sized(sort):
            small, large = Limits(n, n), Limits(room.size, room.elements)
        elif all(spaces.is_sized(unknown.output) for unknown in filter(None, self.setting.usable)):
            small, large = Limits(0, n + 1), Limits(0, max(room.size + 2, room.elements))
        else:
            small, large = Limits(0, 3 * n), Limits(0, room.numbers)
        limits = small if is_narrow or spaces.count(sort, large) > MOST_RANGE else large
        while limits.size > 1 and spaces.count(sort, limits) > MOST_RANGE:
            limits = replace(limits, size=limits.size - 1)
        # Lengths are integers too, and as many negative numbers come with them.
        return (
            integers(2 * limits.atoms)
            if self.setting.reading.sorts[sort].kind == "int" and not is_narrow
            else spaces.values(sort, limits)
        )

    def _literals(self, sort: int) -> list[int]:
        json, kind = self.setting.reading.json, self.setting.reading.sorts[sort].kind
        if kind in ("nat", "int"):
            near = [
                n + step
                for n in json["numbers"][:MOST_LITERALS]
                for step in (0, 1, -1)
                if n + step >= 0
            ]
            return near + [-n for n in near] * (kind == "int")
        words = json["words"][:MOST_LITERALS]
        if kind == "char":
            return self.setting.evaluation.read(
                sort, [Value(CHARACTER, str(ord(word))) for word in words if len(word) == 1]
            )
        return (
            self.setting.evaluation.read(sort, list(map(string, words))) if kind == "string" else []
        )

    def text(self, sort: int, value: int) -> str:
        return self.setting.evaluation.text(sort, value)

    def apply(self, operation: int, rows: Sequence[Row]) -> list[int | None]:
        return self.setting.evaluation.apply(operation, rows)

    def consults(self, operation: int) -> bool:
        return self.setting.reading.operations[operation].consults

    def explore(self, operation: int, rows: Sequence[Row]) -> list[int | Wanted | None]:
        return self.setting.evaluation.explore(operation, rows)

    def description(self) -> str:
        target, spaces, room, n = (
            self.setting.reading.unknowns[0],
            self.setting.spaces,
            self.headroom,
            self.n,
        )

        def bounds(sorts: Sequence[int], size: int, elements: int, numbers: int) -> str:
            sized = [spaces.is_sized(sort) for sort in sorts]
            are_few = spaces.is_sized(target.output)
            parts = [f"size up to {size}"] * any(sized) + [f"{elements} distinct elements"] * (
                any(sized) or are_few
            )
            has_numbers = any(
                spaces.count(s, Limits(0, 1)) < spaces.count(s, Limits(0, 2))
                for s in sorts
                if not spaces.is_sized(s)
            )
            return (
                ", ".join(parts + [f"{numbers} numbers"] * (has_numbers and not are_few))
                or "every value"
            )

        return (
            f"inputs: {bounds(target.inputs, n, n, 3 * n)}; candidates: "
            f"{bounds([target.output], room.size, room.elements, room.numbers)}"
        )
