"""Putting requests to a job, whether it is interpreted or native code, and within its limits."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from threading import Event, Lock
from typing import Any

from leanbridge.lean.bridge import memo
from leanbridge.lean.bridge.program import cached_program
from leanbridge.lean.bridge.session import Session
from leanbridge.lean.toolchain.processes import Deadline
from leanbridge.runtime.compiling import ENTRY, Compiler
from leanbridge.runtime.protocol import Request
from leanbridge.runtime.watch import Watch

_WATCHED_STACK_KB = 128 << 10
"""Small enough that an endless recursion fills it before it would be taken for a loop."""


class Dialogue:
    """A job that keeps its state between requests, and gives one reply to each."""

    def __init__(self, session: Session) -> None:
        """Close it before anything else is asked of the session."""
        self._watch = Watch(Event())
        self._conversation = session.worker.converse(ENTRY, self._watch)

    def ask[R](self, request: Request[R]) -> R:
        """Raises `JobCrashed` if the user's code loops, overflows the stack or ends the job."""
        self._watch.heard()
        return next(request.replies(self._conversation.answers(request.line())))

    def close(self) -> None:
        self._watch.heard()
        self._conversation.close()


class Runner:
    """Runs the jobs that were last built in a session.

    Several threads may `ask`: native jobs then run side by side, and interpreted ones in turn.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.cancelled = Event()
        self._lean = Lock()
        self.compiler = Compiler(session, self._lean)

    @property
    def is_native(self) -> bool:
        return self.compiler.program is not None

    def recall(self, key: str | None) -> Any:
        """The facts that an earlier run left under `key`, if its program is still there too.

        That program then answers, and Lean need not start.
        """
        program = cached_program(key) if key else None
        if facts := program and memo.recall(key):
            self.compiler.program = program
        return facts or None

    def remember(self, key: str | None, facts: object) -> None:
        """Keeps the native program, if there is one, with the facts that are needed to use it."""
        if key and self.compiler.program:
            memo.remember(key, facts)
            self.compiler.program.remember(key)

    def ask[R](self, *requests: Request[R], entry: str = ENTRY) -> Iterator[R]:
        """For requests of one kind, whose replies are never far apart.

        Raises `JobCrashed` if the user's code loops, overflows the stack or ends the process.
        """
        if not requests:
            return
        with closing(self._watched(entry, [request.line() for request in requests])) as lines:
            yield from requests[0].replies(lines)

    def stream[R](self, request: Request[R]) -> Generator[R]:
        """For a request that may take any time up to the session's limit, silently or not."""
        deadline = Deadline(self.session.time_limit, "the job")
        with closing(self._going_native([request.line()], deadline)) as lines:
            yield from request.replies(lines)

    def _watched(self, entry: str, arguments: list[str]) -> Generator[str]:
        watch, program = Watch(self.cancelled), self.compiler.program
        if program and entry == ENTRY:
            yield from watch.over(program.lines(arguments, watch, _WATCHED_STACK_KB))
        else:
            with self._lean:
                yield from watch.over(self.session.worker.interpret(entry, arguments, watch))

    def _going_native(self, arguments: list[str], deadline: Deadline) -> Generator[str]:
        """Jobs are deterministic, so native code takes over by skipping the lines already given."""
        given = 0
        if not self.is_native:
            with closing(self.compiler.interpret_meanwhile(arguments, deadline)) as lines:
                for line in lines:
                    given += 1
                    yield line
        if program := self.compiler.program:
            with closing(program.lines(arguments, deadline)) as lines:
                yield from islice(lines, given, None)
