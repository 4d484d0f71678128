"""Making a counterexample smaller, for as long as it stays one.

Candidates are made here with no regard to types or hypotheses. Lean reads each one back, refuses
what is ill typed or breaks a hypothesis, and mends the variables that follow from the others.

A value is smaller if it has fewer nodes, then if its numbers and constructors add up to less, then
if they come in a lower order. Each pass yields candidates, the boldest first. The first pass to
succeed sends the search back to the first pass, so costly ones run only when the rest are stuck.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, islice, pairwise

from leanbridge.runtime.values import (
    CHARACTER,
    CONSTRUCTOR,
    LITERAL,
    NUMBER,
    Families,
    Input,
    Value,
    number,
)

MAX_CANDIDATES = 60_000
"""Counted rather than timed, so that the result is the same on any machine."""
MAX_NODES_FOR_PAIRS = 60
_FIRST_BATCH, _LARGEST_BATCH = 16, 512

Path = tuple[int, ...]
Judge = Callable[[Sequence[Value]], tuple[int, Input] | None]
"""The position of the first candidate that gives a counterexample, and that counterexample."""

_LIBRARY: Families = ([("none", 0), ("some", 1)], [("Sum.inl", 1), ("Sum.inr", 1)])


def _places(value: Value, path: Path = ()) -> Iterator[tuple[Path, Value]]:
    for index, part in enumerate(value.parts):
        yield (*path, index), part
        yield from _places(part, (*path, index))


def _with(value: Value, path: Path, new: Value) -> Value:
    if not path:
        return new
    parts, index = value.parts, path[0]
    return value._replace(
        parts=(*parts[:index], _with(parts[index], path[1:], new), *parts[index + 1 :])
    )


def _everywhere(value: Value, change: Callable[[Value], Value | None]) -> Value:
    return change(value) or value._replace(
        parts=tuple(_everywhere(part, change) for part in value.parts)
    )


def _renumbered(value: Value, change: Callable[[int], int]) -> Value:
    return _everywhere(value, lambda n: number(change(int(n.label))) if n.kind == NUMBER else None)


def _numbers(value: Value) -> list[int]:
    return [int(node.label) for node in value.nodes() if node.kind == NUMBER]


def _towards_zero(n: int) -> Iterator[int]:
    sign = 1 if n > 0 else -1
    nearer = (n - sign * (abs(n) >> shift) for shift in range(abs(n).bit_length()))
    yield from dict.fromkeys(
        chain([0, 1, 2][: abs(n)], [-n] * (n < 0), nearer, [n - 2 * sign] * (abs(n) > 2))
    )


class Shrinker:
    def __init__(self, families: Families, small: Iterable[Value], judge: Judge) -> None:
        """The parts of the `small` inputs are what is tried in place of larger parts."""
        self._judge = judge
        self._family = {label: family for family in (*_LIBRARY, *families) for label, _ in family}
        self._rank = {
            label: i for family in (*_LIBRARY, *families) for i, (label, _) in enumerate(family)
        }
        bare = [
            Value(CONSTRUCTOR, label)
            for f in (*_LIBRARY, *families)
            for label, count in f
            if not count
        ]
        self._spares: dict[object, list[Value]] = {}
        for spare in sorted(
            {*bare, *(part for value in small for _, part in _places(value))}, key=self.order
        ):
            self._spares.setdefault(self._sort(spare), []).append(spare)
        self._left = MAX_CANDIDATES
        self._tried: set[Value] = set()

    def order(self, value: Value) -> tuple[int, int, list[int], str]:
        weights = list(map(self._weight, value.nodes()))
        return len(weights), sum(weights), weights, value.wire

    def shrink(self, *starts: Input) -> Input:
        """Only the most promising start gets the costly pass."""
        rough = [self._descend(start, is_thorough=False) for start in dict.fromkeys(starts)]
        return self._descend(
            min(rough, key=lambda input: self.order(input.value)), is_thorough=True
        )

    def _descend(self, best: Input, *, is_thorough: bool) -> Input:
        passes = (
            self._cuts,
            self._all_numbers,
            self._each_number,
            self._repeats,
            self._rearrangements,
            *[self._pairs] * is_thorough,
        )
        self._tried.clear()
        while smaller := next(
            filter(None, (self._improve(best, each(best.value)) for each in passes)), None
        ):
            best = smaller
        return best

    def _untried(self, candidates: Iterator[Value], best: Value) -> Iterator[Value]:
        for candidate in candidates:
            if candidate != best and candidate not in self._tried:
                self._tried.add(candidate)
                yield candidate

    def _improve(self, best: Input, candidates: Iterator[Value]) -> Input | None:
        fresh = self._untried(candidates, best.value)
        size, bound = _FIRST_BATCH, self.order(best.value)
        while batch := list(islice(fresh, max(0, min(size, self._left)))):
            self._left -= len(batch)
            while batch and (found := self._judge(batch)):
                batch = batch[found[0] + 1 :]
                if self.order(found[1].value) < bound:
                    self._tried.difference_update(batch)
                    return found[1]
            size = min(4 * size, _LARGEST_BATCH)
        return None

    def _weight(self, node: Value) -> int:
        if node.kind == NUMBER:
            return 2 * abs(int(node.label)) - (int(node.label) > 0)
        if node.kind == CHARACTER:
            return (int(node.label) - ord("a")) % 0x110000
        return (
            self._rank.get(node.label, 0) if node.kind == CONSTRUCTOR else int(node.label == "true")
        )

    def _sort(self, node: Value) -> object:
        """Values of one type have the same sort."""
        if node.kind == CONSTRUCTOR:
            return id(self._family.get(node.label))
        return (
            node.kind,
            "" if node.kind in (NUMBER, CHARACTER, LITERAL) else node.label,
            node.is_list or len(node.parts),
        )

    def _smaller(self, node: Value) -> Iterator[Value]:
        """Values with fewer nodes or earlier constructors that may stand in the node's place."""
        if node.is_list:
            length = len(node.parts)
            for width in (length >> shift for shift in range(length.bit_length())):
                for start in range(0, length - width + 1, width if width > 2 else 1):
                    yield node._replace(parts=node.parts[:start] + node.parts[start + width :])
            for index, (first, second) in enumerate(pairwise(node.parts)):
                if first.is_list:
                    joined = first._replace(parts=first.parts + second.parts)
                    yield node._replace(
                        parts=(*node.parts[:index], joined, *node.parts[index + 2 :])
                    )
        elif node.kind == LITERAL:
            yield from [Value(LITERAL, "false")] * (node.label == "true")
        elif node.kind == CHARACTER:
            yield from (Value(CHARACTER, str(ord(c))) for c in "abc"[: self._weight(node)])
        elif node.kind != NUMBER:
            sort, bound = self._sort(node), self.order(node)
            yield from (
                spare for spare in self._spares.get(sort, [])[:6] if self.order(spare) < bound
            )
            yield from (part for _, part in _places(node) if self._sort(part) == sort)
            for label, count in self._family.get(node.label, ()):
                if count < len(node.parts) or (
                    count == len(node.parts) and self._rank[label] < self._rank[node.label]
                ):
                    yield from (
                        Value(CONSTRUCTOR, label, kept)
                        for kept in islice(combinations(node.parts, count), 6)
                    )

    def _cuts(self, value: Value) -> Iterator[Value]:
        for path, node in _places(value):
            yield from (_with(value, path, smaller) for smaller in self._smaller(node))

    def _all_numbers(self, value: Value) -> Iterator[Value]:
        """Changes that keep equal numbers equal, and most of them the order too."""
        numbers = sorted(set(_numbers(value)))
        for least in (0, 1, -1):
            ranks: Mapping[int, int] = {n: least + i for i, n in enumerate(numbers)}
            yield _renumbered(value, ranks.__getitem__)
        for n in numbers:
            for lower in _towards_zero(n):
                yield _renumbered(
                    value, {m: m + (lower - n) * (m * n >= n * n) for m in numbers}.__getitem__
                )
                yield _renumbered(value, {m: lower if m == n else m for m in numbers}.__getitem__)

    def _each_number(
        self, value: Value, nearer: Callable[[int], Iterable[int]] = _towards_zero
    ) -> Iterator[Value]:
        for path, node in _places(value):
            if node.kind == NUMBER and node.label != "0":
                yield from (_with(value, path, number(n)) for n in nearer(int(node.label)))

    def _repeats(self, value: Value) -> Iterator[Value]:
        """A part that stands in several places, as a type does in a typed term, changes in all."""
        for node, count in Counter(part for _, part in _places(value)).items():
            for smaller in self._smaller(node) if count > 1 else ():
                yield _everywhere(value, {node: smaller}.get)

    def _rearrangements(self, value: Value) -> Iterator[Value]:
        """Swaps of neighbours and of numbers, so that equally small counterexamples come to the
        same one.
        """
        bound = self.order(value)
        for path, node in chain([((), value)], _places(value)):
            for i, j in islice(combinations(range(len(node.parts)), 2), 30):
                if self._sort(node.parts[i]) == self._sort(node.parts[j]):
                    swapped = _with(
                        _with(value, (*path, i), node.parts[j]), (*path, j), node.parts[i]
                    )
                    yield from [swapped] * (self.order(swapped) < bound)
        for a, b in islice(combinations(sorted(set(_numbers(value))), 2), 30):
            swapped = _everywhere(value, {number(a): number(b), number(b): number(a)}.get)
            yield from [swapped] * (self.order(swapped) < bound)

    def _pairs(self, value: Value) -> Iterator[Value]:
        """Two changes at once, for parts that must agree, as a list and its cached length do."""
        if sum(1 for _ in value.nodes()) > MAX_NODES_FOR_PAIRS:
            return

        def by_one(of: Value) -> Iterator[Value]:
            return self._each_number(of, lambda n: [n - 1 if n > 0 else n + 1])

        firsts = list(dict.fromkeys(chain(self._cuts(value), by_one(value))))
        for first in firsts:
            yield from by_one(first)
            yield _renumbered(first, lambda n: n - (n > 0))
        for first in firsts:
            yield from (third for second in by_one(first) for third in islice(by_one(second), 8))
        for first in firsts:
            yield from islice(self._cuts(first), 40)
