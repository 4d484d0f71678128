"""Asking a program of properties for tests, in the interpreter or natively, and never waiting on a
loop.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b
from threading import Event, Lock
from typing import NamedTuple

from leanbridge.bridge import Program
from leanbridge.bridge.program import note_interpreted
from leanbridge.bridge.session import Session
from leanbridge.bridge.watch import Watch
from leanbridge.errors import JobCrashed, NativeUnavailable, TimeLimitError, ToolchainError
from leanbridge.ir.literals import escaped
from leanbridge.runtime.values import Input, Value, listed, number, string

ENTRY = "LeanBridgeJob.run"
MOST_RANKS = 2500
_MOST_LITERAL_CHARACTERS = 100
_STACK_KB = 128 << 10
"""Small enough that an endless recursion fills it before it would be taken for a loop."""


class Subject(NamedTuple):
    """What must be known of a theorem to run it. It is kept with the program."""

    number: int
    name: str
    line: int
    column: int
    problem: str | None = None
    variables: Sequence[str] = ()
    literals: Sequence[int | str] = ()
    types: Mapping[str, str] = {}
    observed: Sequence[str] = ()
    has_sides: bool = False
    may_loop: bool = False
    reaches: Sequence[str] = ()
    obstacle: str | None = None
    """Why its conclusion may stay undecided."""
    gap: str | None = None
    """Why some inputs that meet its hypotheses may never be made."""
    is_general: bool = True
    """No type or instance had to be chosen."""
    degenerate: Sequence[str] = ()
    """The type variables whose choice has at most one value."""

    def named(self, input: Input) -> dict[str, str]:
        return dict(zip(self.variables, input.texts, strict=True))


@dataclass(frozen=True)
class Conditions:
    """All that decides a theorem's inputs."""

    seed: int
    size: int
    fuel: int
    ranks: int = MOST_RANKS
    """How many of the smallest inputs to take."""
    uses_literals: bool = True

    def request(
        self, subject: Subject, task: str, numbers: Sequence[int] = (), inputs: Sequence[Value] = ()
    ) -> str:
        # By name, so that a theorem's inputs do not change with the theorems around it.
        seed = blake2b(f"{self.seed} {subject.name}".encode(), digest_size=7).digest()
        literals = subject.literals if self.uses_literals else ()
        values = [
            listed(number(n) for n in literals if isinstance(n, int) and n > 1),
            listed(
                string(s)
                for s in literals
                if isinstance(s, str) and len(s) <= _MOST_LITERAL_CHARACTERS
            ),
            listed(map(number, numbers)),
            *inputs,
        ]
        settings = [subject.number, task, int.from_bytes(seed), self.size, self.ranks, self.fuel]
        return "\t".join([*map(str, settings), *(value.wire for value in values)])


class Runner:
    """For use from several threads: native jobs run side by side, interpreted ones in turn."""

    def __init__(self, session: Session, program: Program | None = None) -> None:
        self.session = session
        self.program = program
        self.cancelled = Event()
        self._can_compile = True
        self._lean = Lock()

    def go_native(self, work: float) -> bool:
        """Compiles the main job, if that can be done, for so many seconds of interpreted `work`."""
        with self._lean:
            if self._can_compile and not (self.program and self.program.is_optimised):
                self.session.progress("Compiling", 0, None)
                try:
                    self.program = self.session.worker.compile(ENTRY, links_runtime=True, work=work)
                except (NativeUnavailable, TimeLimitError, ToolchainError) as error:
                    note_interpreted(error)
                    self._can_compile = False
        return self.program is not None

    def lines(self, *requests: str, entry: str = ENTRY, variant: int = 0) -> Iterator[list[str]]:
        """Raises `JobCrashed` if the user's code loops, overflows the stack or ends the process."""
        arguments, watch = [str(variant), *requests], Watch(self.cancelled)
        if self.program and entry == ENTRY:
            yield from _fields(self.program.lines(arguments, watch, _STACK_KB), watch)
        else:
            with self._lean:
                yield from _fields(self.session.worker.interpret(entry, arguments, watch), watch)


def _fields(lines: Generator[str], watch: Watch) -> Iterator[list[str]]:
    with closing(lines):
        for line in lines:
            yield escaped(line).split("\t")
            watch.heard()


def failure_in(lines: Iterator[list[str]]) -> tuple[int, Input] | None:
    """The counterexample that the lines report, with its position."""
    found = None
    try:
        for tag, *fields in lines:
            if tag == "fails":
                found = int(fields[0]), Input.read(fields[1:])
            elif tag == "observed" and found:
                found = found[0], found[1]._replace(observed=tuple(fields))
    except JobCrashed:
        if found is None:
            raise
    return found
