"""What passes between `sample`, `enumerate` and `check` and their jobs.

`lean/LeanBridge/Job/Messages.lean` is the other side.
"""

from typing import Literal

from leanbridge.runtime.protocol import Reply, Request

Ending = Literal["exhausted", "satisfied", "sizeLimit", "stepLimit", "incomplete"]
"""Why a search stopped."""


class Found(Reply, frozen=True):
    text: str


class Traced(Found, frozen=True):
    """A value, with the attempts that failed before it, its size, and the rules that made it."""

    failures: int
    size: int
    rules: list[str]


class GaveUp(Reply, frozen=True):
    ending: Ending
    failures: int


class Sample(Request[Found | Traced | GaveUp], frozen=True):
    seed: int
    count: int
    size: int
    traces: bool


class Ended(Reply, frozen=True):
    ending: Ending


class Enumerate(Request[Found | Ended], frozen=True):
    count: int
    size: int
    steps: int


class Decided(Reply, frozen=True):
    """A proposition is proved, or refuted."""

    holds: bool


class Check(Request[Decided | Ended], frozen=True):
    """Has one reply for each question from the `first` on."""

    steps: int
    first: int
