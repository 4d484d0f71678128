"""What can be asked of a Lean that holds a file, whichever process that is."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from math import inf
from pathlib import Path
from typing import Any

from leanbridge.errors import Diagnostic, JobCrashed
from leanbridge.lean.bridge.channel import Channel
from leanbridge.lean.bridge.compilation import Compilation, Impossible
from leanbridge.lean.bridge.interpreter import Conversation, interpret
from leanbridge.lean.bridge.loading import Loaded
from leanbridge.lean.bridge.program import Program
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.processes import Deadline
lazy from leanbridge.lean.bridge import protocol
lazy from leanbridge.lean.bridge.questions import Question

GENERATED = Path("<generated>")
"""The path in diagnostics about text that was given to `elaborate`."""


class Client(ABC):
    can_stop_jobs = True
    """Otherwise a job has to run to its end, so native code cannot take over from it."""

    def __init__(self, source: Source, time_limit: float | None) -> None:
        self.source = source
        self._time_limit = time_limit
        self._history: list[protocol.Request[Any]] = []
        """The last `extract` and the elaborations that stand on it, to repeat after a restart."""

    @abstractmethod
    def load(self) -> Loaded: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _ready(self) -> Channel:
        """Lean, with the file loaded and no job running."""

    @abstractmethod
    def artifacts(self) -> Artifacts: ...

    def extract[A](
        self, question: Question[A], seconds: float | None = None, *,
        beside: str | None = None, assumed: tuple[str, ...] = (),
    ) -> A:  # fmt: skip
        """Ask `LeanBridge.Extract.respond`, in the state at the end of the file."""
        self._history.clear()
        message = protocol.Extraction(beside, assumed, question)
        reply = self._call(message, seconds)
        self._history.append(message)
        return question.read_answer(reply.answer)

    def elaborate(self, text: str, *, extend: bool = False) -> list[Diagnostic]:
        """Elaborate commands after the last extraction, seeing what an importing module sees.

        They replace those of earlier calls, or `extend` them; an extension with errors is dropped.
        """
        if not extend:
            self._history = [
                each for each in self._history if isinstance(each, protocol.Extraction)
            ]
        message = protocol.Elaborate(text, "extend" if extend else "replace")
        diagnostics = self._call(message).diagnostics(GENERATED)
        if not (extend and any(d.severity == "error" for d in diagnostics)):
            self._history.append(message)
        return diagnostics

    def verify(self, text: str, seconds: float | None = None) -> list[Diagnostic]:
        """Elaborate commands after the last extraction alone, compile nothing and keep nothing."""
        message = protocol.Elaborate(text, "aside")
        channel = self._ready()
        deadline = Deadline(seconds or self._time_limit, f"Lean's work on {self.source.path}")
        return channel.call(message, deadline).diagnostics(GENERATED)

    def interpret(self, entry: str, arguments: list[str], deadline: Deadline) -> Generator[str]:
        """The lines that `entry : List String → IO Unit`, from the last `elaborate`, prints.

        The job stops when the iterator is dropped or the worker is asked for something else.
        """
        channel = self._ready()
        deadline.attach(channel.pid)
        return interpret(channel, protocol.Run(entry, arguments), deadline)

    def converse(self, entry: str, deadline: Deadline) -> Conversation:
        """Close it before anything else is asked of the worker."""
        channel = self._ready()
        deadline.attach(channel.pid)
        return Conversation(channel, entry, deadline)

    def compile(self, entry: str, *, links_runtime: bool = False, work: float = inf) -> Program:
        """The native executable of a job. Raises `NativeUnavailable` if there can be none.

        The build is quicker, and the program slower, if most of the runtime comes ready compiled,
        or if the job has few seconds of interpreted `work`.
        """
        with closing(
            self.compilation(entry, links_runtime=links_runtime, work=work)
        ) as compilation:
            return compilation.finish(self._deadline("compiling the job"))

    def compilation(
        self, entry: str, *, links_runtime: bool = False, work: float = inf
    ) -> Compilation:
        """As `compile`, for a caller that will not wait for the C compiler."""
        try:
            reply = self._call(protocol.Emit(entry, links_runtime))
        except JobCrashed as crash:
            return Impossible(f"leanbridge's C back end crashed: {crash}")
        artifacts = self.artifacts()
        if isinstance(reply, protocol.NotEmitted):
            return Impossible(artifacts.back_end_fault() or reply.reason)
        objects = artifacts.runtime_objects() if reply.links_runtime else []
        return Compilation(artifacts.toolchain, reply.code, objects, work)

    def axioms(self, text: str, name: str, seconds: float) -> list[str] | None:
        """Those on which the theorem `name` in `text` rests. None if Lean rejects the text."""
        reply = self._call(protocol.Prove(text, name), seconds)
        return reply.axioms if isinstance(reply, protocol.Proved) else None

    def _deadline(self, activity: str) -> Deadline:
        return Deadline(self._time_limit, activity)

    def _call[R](self, request: protocol.Request[R], seconds: float | None = None) -> R:
        channel, limit = self._ready(), min(filter(None, (seconds, self._time_limit)), default=None)
        return channel.call(request, Deadline(limit, f"Lean's work on {self.source.path}"))
