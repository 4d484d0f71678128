"""The world of a Lean specification at some bounds, and the larger candidates to try next."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

from leanbridge.analyses.tightness.formulas import Formula
from leanbridge.analyses.tightness.grounding import Grounder
from leanbridge.analyses.tightness.lean.landmarks import Landmarks, Overreach
from leanbridge.analyses.tightness.lean.reading import Reading, Unknown
from leanbridge.analyses.tightness.lean.spaces import Limits, Spaces, integers
from leanbridge.analyses.tightness.lean.variations import numbers_in
from leanbridge.analyses.tightness.results import USUAL_BOUND
from leanbridge.analyses.tightness.world import Symbol, World
from leanbridge.errors import JobCrashed
from leanbridge.runtime.evaluation import Evaluation, OperationCrashed
from leanbridge.runtime.values import CHARACTER, Row, Value, Wanted, string

MOST_RANGE = 5000
MOST_LITERALS = 12
MOST_HELD = 64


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
        """Wider bounds to try when no function within these meets the theorems."""
        for more, times in ((1, 1), (0, 2), (2, 1), (1, 2), (0, 3), (3, 1), (2, 2), (4, 1)):
            yield replace(self, size=self.size + more, elements=self.elements * times)
        yield from (
            replace(self, numbers=self.numbers << doublings)
            for doublings in (1, 2, 3, 4, 6, 8, 10, 12)
        )


class Setting:
    """All that stays the same while the bounds change."""

    def __init__(
        self, reading: Reading, evaluation: Evaluation, conditions: Sequence[Sequence[Formula]],
        landmarks: Landmarks, body: int | None,
    ) -> None:  # fmt: skip
        """`body` is the operation that runs the target's own code, if that can be done."""
        self.landmarks, self.body = landmarks, body
        self.reading, self.evaluation, self.conditions = reading, evaluation, conditions
        self.spaces = Spaces(reading, evaluation)
        self.usable = [
            unknown if not reading.symbol_problem(i) else None
            for i, unknown in enumerate(reading.unknowns)
        ]

    @property
    def can_venture(self) -> bool:
        return self.landmarks.reach > 0

    def has_landmarks_beyond(self, n: int) -> bool:
        """A large constant, a word, or a type of numbers whose extremes are never listed."""
        return (
            any(each >= n for each in self.landmarks.constants)
            or bool(self.landmarks.words)
            or any(sort.kind in ("ordinal", "made") for sort in self.reading.sorts)
        )

    @contextmanager
    def venturing(self) -> Iterator[None]:
        """Around work beyond the bounds, where a failure says nothing of the bounded values."""
        undecided = set(self.evaluation.undecided)
        try:
            yield
        except (OperationCrashed, JobCrashed) as crash:
            is_body = isinstance(crash, OperationCrashed) and crash.operation == self.body
            if is_body or not self.can_venture:
                raise
            raise Overreach from None
        self.evaluation.undecided = undecided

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

    def columns(self, unknown: Unknown, n: int) -> list[list[int]]:
        """The values of each argument."""
        return [self.spaces.values(s, self.input_limits(unknown, s, n)) for s in unknown.inputs]

    def _judge(self, n: int) -> Grounder:
        return Grounder(LeanWorld(self, n, None, [[] for _ in self.usable]))

    @cached_property
    def _usual_judge(self) -> Grounder:
        return self._judge(USUAL_BOUND)

    def admits(self, row: Row, symbol: int = 0, judge: Grounder | None = None) -> bool:
        """Whether the input meets the precondition."""
        values = dict(zip(self.reading.unknowns[symbol].variables, row, strict=True))
        judge = judge or self._usual_judge
        return all(judge.holds(condition, values) for condition in self.conditions[symbol])

    def inputs(self, n: int) -> list[list[Row]]:
        """For each unknown function, those that meet its precondition."""
        judge, found = self._judge(n), []
        for symbol, unknown in enumerate(self.usable):
            columns = map(enumerate, self.columns(unknown, n)) if unknown else [iter(())]
            ranked = sorted(product(*columns), key=lambda row: sum(rank for rank, _ in row))
            rows = (tuple(value for _, value in row) for row in ranked)
            found.append([row for row in rows if self.admits(row, symbol, judge)])
        return found


class LeanWorld(World):
    is_lean = True

    def __init__(
        self, setting: Setting, n: int, headroom: Headroom | None, inputs: Sequence[Sequence[Row]],
        further_inputs: Sequence[Row] = (), further_outputs: Sequence[int] = (),
    ) -> None:  # fmt: skip
        """Without `headroom` it has no candidates, and serves only to evaluate preconditions.

        The further inputs and outputs lie beyond the bounds. Those inputs are also in `inputs`.
        """
        super().__init__()
        self.further_inputs = further_inputs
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
        listed = set(self.symbols[0].candidates)
        self.further_outputs = [o for o in dict.fromkeys(further_outputs) if o not in listed]
        self.symbols[0].candidates += tuple(self.further_outputs)
        if headroom and setting.reading.described.oracles:
            setting.evaluation.offer_spares([(*symbol.candidates, 0)[0] for symbol in self.symbols])

    def where(self, keeps: Callable[[Row], bool], headroom: Headroom | None = None) -> LeanWorld:
        """The world with only some of the target's inputs."""
        return LeanWorld(
            self.setting,
            self.n,
            headroom or self.headroom,
            [list(filter(keeps, self.inputs[0])), *self.inputs[1:]],
            list(filter(keeps, self.further_inputs)),
            self.further_outputs,
        )

    def including(self, rows: Sequence[Row], outputs: Sequence[int]) -> LeanWorld:
        new = [row for row in dict.fromkeys(rows) if row not in self.symbols[0].cells]
        return LeanWorld(
            self.setting,
            self.n,
            self.headroom,
            [[*self.inputs[0], *new], *self.inputs[1:]],
            [*self.further_inputs, *new],
            [*self.further_outputs, *outputs],
        )

    @property
    def has_all_inputs(self) -> bool:
        """Whether the target's types have no others."""
        target = self.setting.reading.unknowns[0]
        columns = self.setting.columns(target, self.n)
        return all(map(self.setting.spaces.is_whole, target.inputs, columns, strict=True))

    def named(self, row: Row) -> dict[str, str]:
        """An input of the target, which need not have a cell."""
        target = self.symbols[0]
        texts = map(self.text, target.input_sorts, row, strict=True)
        return dict(zip(target.parameters, texts, strict=True))

    def assignments(self, row: Row) -> str:
        return ", ".join(f"{name} := {text}" for name, text in self.named(row).items())

    def range(self, sort: int, *, is_narrow: bool = False) -> Sequence[int]:
        if (sort, is_narrow) not in self._ranges:
            values = self._bounded(sort, is_narrow) + self._literals(sort) + self._holders(sort)
            for symbol in self.symbols:
                values += (
                    row[i]
                    for i, own in enumerate(symbol.input_sorts)
                    if own == sort
                    for row in symbol.cells
                )
                values += symbol.candidates if symbol.output_sort == sort and not is_narrow else ()
            self._ranges[sort, is_narrow] = list(
                dict.fromkeys(values + self._outer(sort, is_narrow))
            )
        return self._ranges[sort, is_narrow]

    def _holders(self, sort: int) -> list[int]:
        """For a function on numbers, a list or a tree with each of its inputs as the only item.

        Otherwise a theorem about `xs.map f` would seem to say nothing of the larger inputs.
        """
        spaces, target, limits = self.setting.spaces, self.symbols[0], Limits(1, 3 * self.n)
        is_on_numbers = not any(map(spaces.is_sized, (*target.input_sorts, target.output_sort)))
        is_wanted = is_on_numbers and spaces.is_sized(sort)
        return (
            spaces.values(sort, limits)
            if is_wanted and spaces.count(sort, limits) < MOST_RANGE
            else []
        )

    def _outer(self, sort: int, is_narrow: bool) -> list[int]:
        """The numbers in the further values. And one past each end of the candidates, since the
        last candidate would otherwise pass for an upper bound of all numbers.
        """
        target, kind = self.symbols[0], self.setting.reading.sorts[sort].kind
        if kind not in ("nat", "int") or is_narrow:
            return []
        held = [*((target.output_sort, output) for output in self.further_outputs)]
        for row in self.further_inputs:
            held += zip(target.input_sorts, row, strict=True)
        trees = (self.setting.evaluation.trees(own, [value])[0] for own, value in held)
        numbers = list(dict.fromkeys(n for tree in trees for n in numbers_in(tree)))[-MOST_HELD:]
        if target.output_sort == sort and target.candidates:
            numbers += [max(target.candidates) + 1, min(target.candidates) - 1]
        return [each for each in numbers if each >= 0 or kind == "int"]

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
        described, kind = self.setting.reading.described, self.setting.reading.sorts[sort].kind
        if kind in ("nat", "int"):
            near = [
                n + step
                for n in described.numbers[:MOST_LITERALS]
                for step in (0, 1, -1)
                if n + step >= 0
            ]
            return near + [-n for n in near] * (kind == "int")
        words = described.words[:MOST_LITERALS]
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

        def more(further: Sequence[object]) -> str:
            return f", and {len(further):,} more from beyond" * bool(further)

        return (
            f"inputs: {bounds(target.inputs, n, n, 3 * n)}{more(self.further_inputs)}; candidates: "
            f"{bounds([target.output], room.size, room.elements, room.numbers)}"
            f"{more(self.further_outputs)}"
        )
