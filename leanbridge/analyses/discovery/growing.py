"""Making a part of a small input as long or as deep as is wanted, from the pieces that it has."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from leanbridge.runtime.values import (
    CHARACTER,
    CONSTRUCTOR,
    LITERAL,
    NUMBER,
    STRING,
    Families,
    Value,
    number,
)

MOST_PER_VARIABLE = 8
_TRUTHS = ("false", "true")

type Maker = Callable[[Sequence[int]], Value]
type _Way = tuple[object, Value, Maker]


def rebuilt(value: Value, change: Callable[[Value], Value | None]) -> Value:
    """With the outermost nodes that `change` has a replacement for replaced."""
    changed = change(value)
    if changed is not None or not value.parts:
        return changed or value
    return Value(value.kind, value.label, tuple([rebuilt(part, change) for part in value.parts]))


def put(value: Value, old: Value, new: Value) -> Value:
    """`old` is that very node, and not any that is equal to it."""
    return rebuilt(value, lambda node: new if node is old else None)


def weight(value: Value) -> int:
    return sum(1 for _ in value.nodes())


def _keyed(node: Value, key: int) -> Value | None:
    if node.kind == CHARACTER:
        return Value(CHARACTER, str(ord("a") + key % 26))
    if node.kind == LITERAL and node.label in _TRUTHS:
        return Value(LITERAL, _TRUTHS[key % 2])
    return number(key) if node.kind == NUMBER else None


@dataclass(frozen=True)
class Growth:
    """A part of the input `seed` that can have any size."""

    seed: Value
    part: Value
    make: Maker
    """A part with an item or a level for each key, which stands for all the numbers in it."""

    @property
    def has_plain_numbers(self) -> bool:
        return any(each.kind == NUMBER for each in self.seed.parts)

    def grown(self, keys: Sequence[int], others: int | None = None) -> Value:
        """`others` is for the variables that are plain numbers, such as an index or a key."""
        whole = put(self.seed, self.part, self.make(keys))
        if others is None:
            return whole
        parts = (number(others) if each.kind == NUMBER else each for each in whole.parts)
        return whole._replace(parts=tuple(parts))

    def paired(self, keys: Sequence[int], others: Sequence[int]) -> Iterator[Value]:
        """With a second large value for code to compare it with: a variable, or the next item."""
        part, one, other = self.part, self.make(keys), self.make(others)
        whole = put(self.seed, part, one)
        for variable in whole.parts:
            if variable.kind == one.kind and variable is not one:
                yield put(whole, variable, other)
        for around in (node for node in self.seed.nodes() if node.is_list):
            for item in (each for each in around.parts if any(n is part for n in each.nodes())):
                twins = (put(item, part, one), put(item, part, other))
                yield put(self.seed, around, around._replace(parts=twins))


def _lengthened(sequence: Value, keys: Sequence[int]) -> Value:
    items, made = sequence.parts, dict[tuple[int, int], Value]()
    places = [(index % len(items), key) for index, key in enumerate(keys)]
    for index, key in set(places):
        made[index, key] = rebuilt(items[index], partial(_keyed, key=key))
    return sequence._replace(parts=tuple(made[place] for place in places))


def _repeated(text: Value, keys: Sequence[int]) -> Value:
    return text._replace(parts=tuple(Value(CHARACTER, str(ord("a") + key % 26)) for key in keys))


def _nested(outer: Value, inner: Value, keys: Sequence[int]) -> Value:
    """Repeats what lies between the two. Rising keys make the right spine of a search tree."""

    def level(below: Value, key: int) -> Value:
        return rebuilt(outer, lambda node: below if node is inner else _keyed(node, key))

    value = inner
    for key in reversed(keys):
        value = level(value, key)
    return value


def _ways(value: Value, families: Families) -> Iterator[_Way]:
    """Each with what tells it from the other ways of growing values of this type."""
    family = {label: index for index, members in enumerate(families) for label, _ in members}

    def walk(node: Value, route: tuple[object, ...], above: dict[int, Value]) -> Iterator[_Way]:
        if node.kind == STRING:
            yield route, node, partial(_repeated, node)
        elif node.is_list and node.parts:
            yield route, node, partial(_lengthened, node)
        elif node.kind == CONSTRUCTOR and node.label in family:
            if family[node.label] in above:
                outer = above[family[node.label]]
                yield route, outer, partial(_nested, outer, node)
                return
            above = above | {family[node.label]: node}
        for index, part in enumerate(node.parts[:1] if node.is_list else node.parts):
            yield from walk(part, (*route, node.label, index), above)

    return walk(value, (), {})


def growths(seeds: Sequence[Value], families: Families) -> list[Growth]:
    """For each variable, each of its lists, strings and recursive fields once, at its smallest."""
    found = []
    for index in range(len(seeds[0].parts)):
        own: dict[object, Growth] = {}
        for seed in sorted(seeds, key=lambda each: weight(each.parts[index])):
            for route, part, make in _ways(seed.parts[index], families):
                own.setdefault(route, Growth(seed, part, make))
        found += [*own.values()][:MOST_PER_VARIABLE]
    return found
