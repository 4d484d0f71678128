"""When a job becomes native code. A job that cannot is only slower, and a note says why."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from math import inf
from threading import Lock

from leanbridge.errors import (
    NativeUnavailable,
    StackOverflow,
    TimeLimitError,
    ToolchainError,
    notify,
)
from leanbridge.lean.bridge.compilation import Compilation
from leanbridge.lean.bridge.program import Program
from leanbridge.lean.bridge.session import Session
from leanbridge.lean.toolchain.processes import Deadline
lazy from leanbridge.runtime.selftest import require_working_back_end

ENTRY = "LeanBridgeJob.run"
"""The main job of a session. Any other job is short, and stays interpreted."""

_COMPILING_SECONDS = 0.7
"""About what the C compiler takes for a small file."""
_PATIENCE_SECONDS = 1.0
"""How long a job of unknown length runs before its compilation starts."""
_POLL_SECONDS = 0.05


class _Compiled(Exception):
    """Ends the wait for an interpreted job, whose native code is ready."""


class _Polling(Deadline):
    """A time limit that also calls `look` now and then, once the job has run for a while."""

    def __init__(self, limit: Deadline, look: Callable[[], None]) -> None:
        super().__init__(None, limit.activity)
        self._limit, self._look = limit, look
        self._next_look = time.monotonic() + _PATIENCE_SECONDS

    def remaining(self) -> float:
        if time.monotonic() >= self._next_look:
            self._look()
            self._next_look = time.monotonic() + _POLL_SECONDS
        return min(self._limit.remaining() or inf, _POLL_SECONDS)


class Compiler:
    """Holds the native `program` of a session's main job, once there is one.

    Amounts of `work` are seconds in the interpreter. They choose the level of optimisation.
    """

    def __init__(self, session: Session, lean: Lock) -> None:
        """`lean` is held by whichever thread is using the session's Lean process."""
        self._session, self._lean = session, lean
        self._has_failed = False
        self.program: Program | None = None

    def compile(self, work: float) -> None:
        """Waits for a program, unless there is an optimised one already."""
        with self._lean:
            if self._has_failed or (self.program and self.program.is_optimised):
                return
            self._session.progress("Compiling", 0, None)
            try:
                require_working_back_end(self._session.worker)
                self.program = self._session.worker.compile(ENTRY, links_runtime=True, work=work)
            except (NativeUnavailable, TimeLimitError, ToolchainError) as error:
                self._give_up(error)

    def compile_if_it_pays(self, seconds: float, work: float) -> None:
        """`seconds` is how long the interpreter would go on, which a time limit may cut short."""
        if not self.program and seconds > _COMPILING_SECONDS:
            self.compile(work)

    def optimise_after_crash(self) -> bool:
        """Whether a new try may fare better: optimised code is quicker, and needs less stack."""
        if self.program and self.program.is_optimised:
            return False
        self.compile(inf)
        return self.program is not None

    def interpret_meanwhile(self, arguments: list[str], deadline: Deadline) -> Generator[str]:
        """The lines of a job of unknown length, until it ends or there is a `program` for it."""
        worker = self._session.worker
        if self._has_failed or not worker.can_stop_jobs:
            yield from worker.interpret(ENTRY, arguments, deadline)
            return
        # The C code has to be fetched now, since Lean answers nothing while it runs the job.
        with closing(worker.compilation(ENTRY)) as compilation:
            self.program = compilation.cached
            if self.program:
                return
            wait = _Polling(deadline, lambda: self._look(compilation, deadline))
            try:
                yield from worker.interpret(ENTRY, arguments, wait)
            except _Compiled:
                return
            except StackOverflow as overflow:
                # Native frames are many times smaller than the interpreter's.
                try:
                    self._start(compilation)
                    self.program = compilation.finish(deadline)
                except NativeUnavailable, ToolchainError:
                    raise overflow from None

    def _start(self, compilation: Compilation) -> None:
        if not compilation.has_started:
            require_working_back_end(self._session.worker)
            compilation.start()

    def _look(self, compilation: Compilation, deadline: Deadline) -> None:
        if self._has_failed:
            return
        try:
            self._start(compilation)
            if compilation.has_ended:
                self.program = compilation.finish(deadline)
                raise _Compiled
        except (NativeUnavailable, ToolchainError) as error:
            self._give_up(error)

    def _give_up(self, cause: Exception) -> None:
        self._has_failed = True
        notify(
            f"note: the run goes on in Lean's interpreter, about five times slower, since {cause}"
        )
