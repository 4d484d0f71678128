"""What planning knows about a job and running it does not tell. It is cached with the program."""

from typing import NamedTuple


class Producer(NamedTuple):
    """The job of `sample` or `enumerate`."""

    is_proved: bool
    rules: list[str]


class Question(NamedTuple):
    """One proposition of `check`."""

    is_asked: bool
    """The job has code for it."""
    reason: str | None
    """Why its answer may be unknown."""
    is_proved: bool = False
