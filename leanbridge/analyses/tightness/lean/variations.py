"""Changing values as plain trees. Lean refuses a tree that is no value of the type."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, islice

from leanbridge.runtime.values import (
    CHARACTER,
    CONSTRUCTOR,
    LITERAL,
    NUMBER,
    STRING,
    Value,
    number,
    string,
)

Path = tuple[int, ...]
Change = Callable[[Value], list[Value]]
"""What can take the place of one node. Nothing, if the change is not for its kind."""

_FIRST_ITEMS = 3


def places(tree: Value, path: Path = (), slot: Path = ()) -> Iterator[tuple[Path, Path, Value]]:
    """Each node with its path and its slot, which all items of a list share.

    Of a long list, only the first items and the last are taken.
    """
    yield path, slot, tree
    for index, part in enumerate(tree.parts):
        if not tree.is_list or index < _FIRST_ITEMS or index == len(tree.parts) - 1:
            yield from places(part, (*path, index), (*slot, 0 if tree.is_list else index))


def put(tree: Value, path: Path, new: Value) -> Value:
    if not path:
        return new
    parts = list(tree.parts)
    parts[path[0]] = put(parts[path[0]], path[1:], new)
    return tree._replace(parts=tuple(parts))


def anywhere(tree: Value, change: Change) -> Iterator[Value]:
    return (put(tree, path, new) for path, _, node in places(tree) for new in change(node))


def everywhere(tree: Value, change: Change) -> Value:
    """With the first result of the change at each outermost node that it is for."""
    if changed := change(tree):
        return changed[0]
    return tree._replace(parts=tuple(everywhere(part, change) for part in tree.parts))


def numbered(tree: Value, first: int) -> Value:
    """With rising numbers from left to right, as sorted lists and search trees have them."""
    numbers = count(first)
    return everywhere(tree, lambda node: [number(next(numbers))] if node.kind == NUMBER else [])


def numbers_in(tree: Value) -> list[int]:
    """Its numbers, and the lengths of its lists."""
    return [
        len(node.parts) if node.is_list else int(node.label)
        for node in tree.nodes()
        if node.is_list or node.kind == NUMBER
    ]


def pieces(tree: Value) -> Iterator[Value]:
    """Its nodes, and the ways in which its lists begin and end."""
    for node in tree.nodes():
        yield node
        for cut in range(len(node.parts) + 1) if node.is_list else ():
            yield from (node._replace(parts=each) for each in (node.parts[:cut], node.parts[cut:]))


def to_number(value: int) -> Change:
    return lambda node: [number(value)] * (node.kind == NUMBER)


def to_alike(tree: Value) -> Change:
    """For nodes of the same form, which may be of the same type."""
    form = [node.kind for node in tree.nodes()]
    return lambda node: (
        [tree] * (node.kind == tree.kind and [part.kind for part in node.nodes()] == form)
    )


def by_adding(value: int) -> Change:
    return lambda node: [number(int(node.label) + value)] if node.kind == NUMBER else []


def to_length(length: int) -> Change:
    def change(node: Value) -> list[Value]:
        if not (node.is_list and node.parts):
            return []
        repeated = node._replace(parts=tuple(islice(cycle(node.parts), length)))
        rising = numbered(repeated, 0)
        return [repeated, rising, rising._replace(parts=rising.parts[::-1])]

    return change


def to_word(word: str) -> Change:
    """A word of one letter also stands for that character, and for its neighbours."""

    def change(node: Value) -> list[Value]:
        if node.kind == STRING:
            texts = (word * len(node.parts), word, word + node.text, node.text + word)
            return list(map(string, texts[len(word) != 1 :]))
        if node.kind == CHARACTER and len(word) == 1:
            return [Value(CHARACTER, str(ord(word) + step)) for step in (0, 1, -1)]
        return []

    return change


def to_one_of(others: Sequence[Value]) -> Change:
    """Grafts a part of another value, which is how trees grow."""
    return lambda node: [
        other for other in others if other.kind == node.kind == CONSTRUCTOR and other != node
    ]


def slightly(node: Value) -> list[Value]:
    """The mistakes that a program would make in its result."""
    if node.kind in (NUMBER, CHARACTER):
        value = int(node.label)
        others = (value + 1, value - 1, *((-value, 0) if node.kind == NUMBER else [value ^ 32]))
        return [node._replace(label=str(other)) for other in others]
    if node.kind == LITERAL:
        return [node._replace(label="false" if node.label == "true" else "true")]
    if not node.is_list:
        return [part for part in node.parts if part.kind == node.kind == CONSTRUCTOR]
    items = node.parts
    rising = tuple(sorted(items, key=lambda item: (numbers_in(item), item.wire)))
    orders = (rising, rising[::-1], items[::-1], items[1::-1] + items[2:])
    lengths = (items[1:], items[:-1], items[:1], items[:1] + items, items + items[-1:])
    return [node._replace(parts=each) for each in (*orders, *lengths, tuple(dict.fromkeys(items)))]
