"""Inputs at and around the constants that a theorem's definitions reach.

They are made from small inputs that meet the hypotheses, with no regard to types. Lean reads each
one back, and passes over what is ill typed or no longer meets them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, islice, product
from math import isqrt, prod
from random import Random

from leanbridge.analyses.discovery.growing import Growth, growths, put, rebuilt, weight
from leanbridge.compiler.ir.record import Record
from leanbridge.runtime.values import CHARACTER, NUMBER, STRING, Families, Value, number, string

LEAST_CONSTANT = 4
"""The smallest inputs, which every test run takes, cover the numbers and sizes below it."""
LARGEST_SIZE, LARGEST_VARIED_SIZE = 2**17, 2048
"""Of a value that is made at all, and of one that is made in many ways."""
MOST_PLACES, MOST_SEEDS, MOST_COMBINED, MIXTURES = 8, 8, 5, 300
_AROUND = (1, 0, -1)


class Constants(Record, frozen=True):
    """The numbers and strings in the definitions that a statement reaches."""

    numbers: tuple[int, ...]
    words: tuple[str, ...]
    limits: tuple[int, ...]
    """Where its types of numbers wrap around."""
    counts: bool
    """Whether the code may compare a number with the size of a value."""

    @property
    def points(self) -> list[int]:
        return sorted({n for n in (*self.numbers, *self.limits) if n >= LEAST_CONSTANT})

    @property
    def combinations(self) -> list[int]:
        """Where constants meet each other, or the operations of a law.

        `n / 60 / 60` changes at 3600, and `f (n + n)` gets 100 from 50.
        """
        own = sorted({n for n in self.numbers if n > 1})[-MOST_COMBINED:]
        found = {n for a, b in combinations(own, 2) for n in (a + b, b - a, b // a)}
        found |= {n for each in own for n in (2 * each, each // 2, each // 3, isqrt(each))}
        for count in (2, 3, 4):
            found |= set(map(prod, combinations_with_replacement(own, count)))
        found.add(max(found, default=0) ** 3)
        return sorted(n for n in found if n >= LEAST_CONSTANT and n not in self.points)

    @property
    def are_trivial(self) -> bool:
        return not (self.points or self.words)


@dataclass(frozen=True)
class Stage:
    name: str
    """Completes "tried at"."""
    inputs: Iterable[Value] | None
    """None if they would be too large to make."""
    is_required: bool = False
    """Without it, the theorem is not settled."""
    magnitude: tuple[str, int] = ("", 0)
    """Code that gives no result here would give none further out on the same scale."""


def _numbers(value: Value) -> list[Value]:
    return [node for node in value.nodes() if node.kind == NUMBER]


def _generality(seed: Value) -> int:
    """How many different values its variables have, other than 0, 1 and empty ones."""
    return len({v for v in seed.parts if (abs(int(v.label)) > 1 if v.kind == NUMBER else v.parts)})


def _shifted(seed: Value, pivot: Value, to: int) -> Iterator[Value]:
    """Changes that keep equal numbers equal. The last two also keep their order."""
    old = int(pivot.label)

    def moved(lowest: float, highest: float) -> Value:
        def change(node: Value) -> Value | None:
            is_moved = node.kind == NUMBER and lowest <= int(node.label) <= highest
            return number(int(node.label) - old + to) if is_moved else None

        return rebuilt(seed, change)

    return (
        moved(*span) for span in ((old, old), (old, float("inf")), (-float("inf"), float("inf")))
    )


class Extremes:
    def __init__(self, seeds: Sequence[Value], families: Families, constants: Constants) -> None:
        self._constants, self._random = constants, Random(0)
        ordered = sorted(seeds, key=weight)
        self._seeds = ordered[:: -(-len(ordered) // MOST_SEEDS)]
        self._growths = growths(seeds, families)
        # Beside the 0 or 1 of a smallest input, many a false law holds.
        general = sorted(ordered, key=_generality, reverse=True)
        self._places = {
            kind: self._places_of(ordered, kind) + self._places_of(general, kind)
            for kind in (NUMBER, CHARACTER, STRING)
        }

    @staticmethod
    def _places_of(seeds: Sequence[Value], kind: str) -> list[tuple[Value, Value]]:
        """For each variable, nodes of this kind with their seeds, no two in the same place."""

        def walk(node: Value, route: tuple[object, ...]) -> Iterator[tuple[object, Value]]:
            yield from [(route, node)] * (node.kind == kind)
            for index, part in enumerate(node.parts[:2] if node.is_list else node.parts):
                yield from walk(part, (*route, node.label, index))

        found: list[tuple[Value, Value]] = []
        for index in range(len(seeds[0].parts)):
            own: dict[object, tuple[Value, Value]] = {}
            for seed in seeds:
                for route, node in walk(seed.parts[index], ()):
                    own.setdefault(route, (seed, node))
            found += islice(own.values(), MOST_PLACES)
        return found

    def stages(self) -> Iterator[Stage]:
        """The cheap and the required ones first."""
        constants = self._constants
        sizes = [n for n in constants.points if n in constants.numbers and self._growths]
        yield Stage("its strings and characters", self._texts(), True)
        for n in constants.points:
            yield Stage(f"{n:,}", self._at_number(n), True, ("number", n))
        for n in sizes if constants.counts else ():
            inputs = self._at_size(n) if n <= LARGEST_SIZE else None
            yield Stage(f"size {n:,}", inputs, True, ("size", n))
        for n in constants.points:
            yield Stage(f"{n:,}", self._around_number(n), False, ("more numbers", n))
        for n in (n for n in sizes if n <= (LARGEST_SIZE if constants.counts else 256)):
            yield Stage(f"size {n:,}", self._around_size(n), False, ("more sizes", n))
        largest = max(constants.points, default=0)
        yield Stage("several constants", self._mixtures(), False, ("mixtures", largest))
        for n in constants.combinations:
            yield Stage(f"{n:,}", self._at_number(n), False, ("combined number", n))
        for n in (n for n in constants.combinations if constants.counts and n <= 10_000):
            # Trying all orders at so many sizes would take most of a discovery's time.
            inputs = self._at_size(n) if n < largest else self._rising(n)
            yield Stage(f"size {n:,}", inputs, False, ("combined size", n))

    def _texts(self) -> Iterator[Value]:
        words = self._constants.words
        codes = [ord(word) for word in words if len(word) == 1]
        codes += (n for n in self._constants.points if n < 0x110000)
        for (seed, node), word in product(self._places[STRING], words):
            parts = (word[:-1], word[1:], word[: len(word) // 2])
            for text in (word, node.text + word, word + node.text, f"a{word}a", *parts):
                yield put(seed, node, string(text))
        for (seed, node), code, step in product(self._places[CHARACTER], codes, _AROUND):
            yield put(seed, node, Value(CHARACTER, str(max(0, code + step))))

    def _at_number(self, n: int) -> Iterator[Value]:
        values = [number(sign * (n + step)) for sign in (1, -1) for step in _AROUND]
        for value, (seed, node) in product(values, self._places[NUMBER]):
            yield put(seed, node, value)

    def _around_number(self, n: int) -> Iterator[Value]:
        for seed in self._seeds:
            numbers = _numbers(seed)
            for node, step in product(numbers[:2] + numbers[2:][-2:], _AROUND):
                yield put(seed, node, number(n + step))
                yield from _shifted(seed, node, n + step)
            for step in _AROUND if numbers else ():
                yield rebuilt(seed, dict.fromkeys(numbers, number(n + step)).get)

    def _at_size(self, n: int) -> Iterator[Value]:
        """The item beyond the limit is in order, or else the only one out of order or repeated."""
        rising, odd_ones = range(1, n + 1), (n + 1, 0, n, 1)
        orders = [[*rising, last] for last in odd_ones]
        orders += ([first, *rising] for first in odd_ones if first)
        if n <= LARGEST_VARIED_SIZE:
            orders += ([*range(size)] for size in (n, n - 1))
            orders += [keys[::-1] for keys in orders]
        for keys, growth in product(orders, self._growths):
            yield growth.grown(keys)
            if growth.has_plain_numbers and keys[-1] == n + 1:
                yield growth.grown(keys, n + 1)
        for last, growth in product((n + 1, n), self._growths):
            yield from growth.paired([*rising, n + 1], [*rising, last])

    def _rising(self, n: int) -> Iterator[Value]:
        return (each.grown(range(n + step)) for step in _AROUND for each in self._growths)

    def _around_size(self, n: int) -> Iterator[Value]:
        for size, growth in product((n + 1, n + 2, n, n - 1, n - 2), self._growths):
            yield from self._varied(growth, size)

    def _varied(self, growth: Growth, size: int) -> Iterator[Value]:
        """The last item is often what a limit cuts off, so other variables take its key."""
        rising = range(size)
        yield growth.grown(rising, size - 1)
        yield growth.grown(rising[::-1], 0)
        yield growth.grown([1] * size, 1)
        yield growth.grown([0] * size, size)
        yield growth.grown([*[0] * (size - 1), 1], 1)
        yield growth.grown([size - 1, *rising[1:]], size - 1)
        yield growth.grown([self._random.randrange(size + 1) for _ in rising])

    def _mixtures(self) -> Iterator[Value]:
        """For conditions on several things at once."""
        constants, random = self._constants, self._random
        near = [n + step for n in constants.points for step in _AROUND]
        sizes = [n for n in near if n <= 256 and constants.counts and self._growths]
        texts = list(map(string, constants.words))

        def change(node: Value) -> Value | None:
            if node.kind == NUMBER and near and random.random() < 0.7:
                return number(random.choice(near))
            is_text = node.kind == STRING and texts and random.random() < 0.7
            return random.choice(texts) if is_text else None

        def start() -> Value:
            if sizes and random.random() < 0.3:
                return random.choice(self._growths).grown(range(random.choice(sizes)))
            return random.choice(self._seeds)

        return (rebuilt(start(), change) for _ in range(MIXTURES))
