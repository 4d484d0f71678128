"""Lean values as plain trees, in the wire format of `lean/LeanBridge/Testing/Wire.lean`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_SEPARATOR = "\x1f"
_NODE = re.compile(r"(\d+)(.)(.*)", re.DOTALL)

NUMBER, LITERAL, CHARACTER, STRING, CONSTRUCTOR, SEQUENCE, FUNCTION = "nlhtcsf"

Families = Sequence[Sequence[tuple[str, int]]]
"""For each data type, the label of each constructor and its number of fields."""


class Value(NamedTuple):
    kind: str
    label: str = ""
    parts: tuple[Value, ...] = ()

    @property
    def is_list(self) -> bool:
        """Whether it can have any number of parts."""
        return self.kind == STRING or (self.kind == SEQUENCE and self.label.endswith("["))

    def nodes(self) -> Iterator[Value]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.parts)

    @property
    def wire(self) -> str:
        return _SEPARATOR.join(f"{len(n.parts)}{n.kind}{n.label}" for n in self.nodes())

    @property
    def text(self) -> str:
        """The characters of a value that is a string."""
        return "".join(chr(int(part.label)) for part in self.parts)


def from_wire(wire: str) -> Value:
    stack: list[Value] = []
    for node in reversed(wire.split(_SEPARATOR)):
        match = _NODE.fullmatch(node)
        if not match or int(match[1]) > len(stack):
            raise ValueError(f"not a value: {wire!r}")
        stack.append(Value(match[2], match[3], tuple(stack.pop() for _ in range(int(match[1])))))
    return stack[-1]


def number(value: int) -> Value:
    return Value(NUMBER, str(value))


def string(text: str) -> Value:
    return Value(STRING, "", tuple(Value(CHARACTER, str(ord(character))) for character in text))


def listed(items: Iterable[Value]) -> Value:
    return Value(SEQUENCE, "[", tuple(items))


Row = tuple[int, ...]
"""The arguments of an operation, each as a number: a `Nat` or an `Int` is itself, a `Bool` is 0 or
1, and any other value has the serial number that an `Evaluation` gave it."""


@dataclass(frozen=True)
class Wanted:
    """An operation called an unknown function, and needs the result to go on."""

    symbol: int
    args: Row


class Input(NamedTuple):
    """The values of a theorem's variables."""

    value: Value
    texts: tuple[str, ...]
    observed: tuple[str, ...] = ()
