"""Requests to evaluate operations. `lean/LeanBridge/Tables/Messages.lean` is the other side.

Each is about many items, and its reply has an answer for each of them.
"""

from collections.abc import Sequence

from leanbridge.runtime.protocol import Reply, Request
from leanbridge.runtime.values import Row


class Numbers(Reply, frozen=True):
    answers: list[int | None]
    """None where the number is not known."""


class Explored(Reply, frozen=True):
    answers: list[int | list[int] | None]
    """A list is a call whose result is wanted: the unknown function, and then its arguments."""


class Texts(Reply, frozen=True):
    answers: list[str]


class Apply(Request[Numbers], frozen=True):
    operation: int
    rows: Sequence[Row]


class Explore(Request[Explored], frozen=True):
    """After the operation's arguments, a row has the results of its calls to unknown functions."""

    operation: int
    rows: Sequence[Row]


class Offer(Request[Numbers], frozen=True):
    """Gives each unknown function a spare result. The reply is empty."""

    spares: Sequence[int]


class Read(Request[Numbers], frozen=True):
    """Asks for the numbers of values that are in the wire format."""

    sort: int
    wires: Sequence[str]


class First(Request[Numbers], frozen=True):
    """Asks for the first values that a type's `Enum` lists."""

    sort: int
    count: int


class Extremes(Request[Numbers], frozen=True):
    """Asks for the values of a type at which code tends to break."""

    sort: int


class Print(Request[Texts], frozen=True):
    """Asks for values as Lean terms, or in the wire format."""

    sort: int
    values: Sequence[int]
    as_wire: bool
