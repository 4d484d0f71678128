"""Requests about a theorem. `lean/LeanBridge/Testing/Messages.lean` is the other side."""

from collections.abc import Iterable

from leanbridge.compiler.ir.literals import escaped
from leanbridge.compiler.ir.record import Record
from leanbridge.errors import JobCrashed
from leanbridge.runtime.protocol import Reply, Request
from leanbridge.runtime.values import Input, from_wire


class Setting(Record, frozen=True):
    """What a request is about, and all that decides its inputs. `Conditions.of` makes one."""

    number: int
    """The number of a property in its job, or of a piece of a conclusion."""
    variant: int
    seed: int
    size: int
    ranks: int
    steps: int
    literals: list[int]
    words: list[str]


class Printed(Record, frozen=True, array_like=True):
    """An input, in the wire format and as a term for each variable."""

    wire: str
    texts: list[str]

    def read(self) -> Input:
        return Input(from_wire(self.wire), tuple(map(escaped, self.texts)))


class Failed(Reply, frozen=True):
    """A counterexample. `Observed` follows, unless working that out crashes."""

    position: int
    input: Printed


class Observed(Reply, frozen=True):
    """The values of the terms in a conclusion."""

    texts: list[str]

    def read(self) -> tuple[str, ...]:
        return tuple(map(escaped, self.texts))


class Tally(Reply, frozen=True):
    """The counts from the start of a run up to the test `index`, which is not included."""

    index: int
    passed: int
    undecided: int
    smallest: int
    """How many inputs were taken from the list of the smallest ones."""
    is_exhaustive: bool


class Measured(Reply, frozen=True):
    """The size and the hash of a random input."""

    index: int
    size: int
    digest: int


class Panicked(Reply, frozen=True):
    index: int
    message: str
    input: Printed


class Undecided(Reply, frozen=True):
    index: int
    is_smallest: bool
    input: Printed


class Run(Request[Tally | Measured | Panicked | Undecided | Failed | Observed], frozen=True):
    """Runs the tests from `start` to before `stop`, or to the first that fails."""

    setting: Setting
    start: int
    stop: int
    most: int
    """The greatest number of inputs to test; a discarded attempt is not one."""
    milliseconds: int
    stride: int
    """The attempts between two tallies."""
    measured: int
    """The random inputs below this index are measured."""


class Drawn(Reply, frozen=True):
    input: Printed


class Draw(Request[Drawn], frozen=True):
    """Asks for the inputs of some tests, without running them."""

    setting: Setting
    start: int
    stop: int


class Small(Reply, frozen=True):
    wire: str


class Sweep(Request[Small | Failed | Observed], frozen=True):
    """Asks for the very smallest inputs, and for the first of all the small ones that fails."""

    setting: Setting


class Counted(Reply, frozen=True):
    total: int
    tests_to_failure: list[int]
    """One number for each run that found a failure."""


class Measure(Request[Counted], frozen=True):
    """Counts the tests up to a failure, under one seed after another if the first run finds one."""

    setting: Setting
    runs: int
    first_limit: int
    later_limit: int


class Judge(Request[Failed | Observed], frozen=True):
    """Asks for the first of the candidates, in the wire format, that is a counterexample."""

    setting: Setting
    candidates: list[str]


class Concluded(Reply, frozen=True):
    holds: bool | None


class Probe(Request[Concluded | Observed], frozen=True):
    """Asks whether a piece of a conclusion holds at the values that its job was built for."""

    setting: Setting


def failure_in(replies: Iterable[Reply]) -> tuple[int, Input] | None:
    """The counterexample that the replies report, with its position."""
    found = None
    try:
        for reply in replies:
            if isinstance(reply, Failed):
                found = reply.position, reply.input.read()
            elif isinstance(reply, Observed) and found:
                found = found[0], found[1]._replace(observed=reply.read())
    except JobCrashed:
        if found is None:
            raise
    return found
