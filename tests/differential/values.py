"""The types that random relations range over, and their values in Python and in Lean.

Lists, pairs and points are tuples. `none` and `leaf` are `None`, `some n` is `(n,)`, and a node is
`(left, key, right)`.
"""

import re
from itertools import product

NAT, INT, BOOL, FIN, COLOR = "Nat", "Int", "Bool", "Fin 3", "Color"
OPTION, PAIR, POINT, LIST, TREE = "Option Nat", "Nat × Bool", "Point", "List Nat", "Tree"

COLORS = ("red", "green", "blue")
FINITE = {BOOL: (False, True), FIN: (0, 1, 2), COLOR: COLORS}


def lists(length, below):
    return [xs for n in range(length + 1) for xs in product(range(below), repeat=n)]


def trees(depth, below):
    smaller = trees(depth - 1, below) if depth else []
    return [None, *product(smaller, range(below), smaller)]


def keys(tree):
    return () if tree is None else (*keys(tree[0]), tree[1], *keys(tree[2]))


SMALL = {
    **FINITE,
    NAT: range(5),
    INT: range(-3, 4),
    OPTION: [None, (0,), (1,), (2,)],
    PAIR: list(product(range(3), FINITE[BOOL])),
    POINT: list(product(range(3), range(3))),
    LIST: [(), (), *lists(2, 3)],
    TREE: [None, None, *trees(1, 3), *trees(2, 1)],
}
"""Where literals come from."""


def show(kind, value):
    if kind == BOOL:
        return str(value).lower()
    if kind == COLOR:
        return f"Color.{value}"
    if kind == OPTION:
        return "none" if value is None else f"some {value[0]}"
    if kind == PAIR:
        return f"({value[0]}, {show(BOOL, value[1])})"
    if kind == POINT:
        return f"{{ x := {value[0]}, y := {value[1]} }}"
    if kind == LIST:
        return str(list(value))
    if kind == TREE:
        if value is None:
            return "Tree.leaf"
        return f"(Tree.node {show(TREE, value[0])} {value[1]} {show(TREE, value[2])})"
    return str(value)


def literal(kind, value):
    """Text that has the type `kind` wherever it stands."""
    text = show(kind, value)
    return text if kind in (NAT, BOOL, COLOR, TREE) else f"({text} : {kind})"


def normal(text):
    """A value's text without its parentheses and commas, which known types make redundant."""
    return " ".join(re.findall(r"-?[\w.]+|[][]", text))


def parts(kind, value):
    """All `(type, value)` that a variable of a pattern could be, if the pattern equals `value`."""
    found = {(kind, value)}
    numbers = ()
    if kind == NAT:
        numbers = (value,)
    elif kind == INT:
        # Patterns are two operations deep, and each moves an integer by 2 at most.
        most = abs(value) + 4
        found |= {(INT, n) for n in range(-most, most + 1)}
        numbers = (most,)
    elif kind in (OPTION, POINT):
        numbers = value or ()
    elif kind == PAIR:
        found.add((BOOL, value[1]))
        numbers = value[:1]
    elif kind == LIST:
        ends = range(len(value) + 1)
        found |= {(LIST, xs) for i in ends for j in ends for xs in (value[i:j], value[i:j][::-1])}
        numbers = value
    elif kind == TREE and value is not None:
        found |= parts(TREE, value[0]) | parts(TREE, value[2])
        numbers = value[1:2]
    return found | {(NAT, n) for n in range(max(numbers, default=-1) + 1)}


def weight(value):
    """Roughly, the number of constructors."""
    if isinstance(value, tuple):
        return 1 + sum(map(weight, value))
    return abs(value) if isinstance(value, int) else 1
