"""The Lean process that started the tool, in the place of a worker. It can never be killed."""

import json
import os
from collections.abc import Generator
from pathlib import Path

from leanbridge.bridge.loading import Loaded
from leanbridge.bridge.pipes import Pipes
from leanbridge.bridge.process import LeanProcess, Message
from leanbridge.bridge.program import Compilation
from leanbridge.bridge.source import Source
from leanbridge.bridge.worker import Worker
from leanbridge.errors import JobCrashed
from leanbridge.toolchain.artifacts import Artifacts
from leanbridge.toolchain.discovery import require_toolchain
from leanbridge.toolchain.processes import Deadline
from leanbridge.toolchain.sources import RUNTIME


class Parent(LeanProcess):
    """Takes over standard input and output."""

    def __init__(self) -> None:
        silent, self._unused = os.pipe()
        self._pipes = Pipes(os.dup(0), silent, os.dup(1))
        os.dup2(2, 1)
        self._reply, self._asked, self._closed = None, False, False

    @property
    def pid(self) -> int:
        """No process: its CPU time is also that of the rest of the file, so it is not watched."""
        return 0

    def task(self) -> Message:
        task: Message = json.loads(self.line(Deadline(None, "the editor")) or "")
        return task

    def finish(self, outcome: Message) -> None:
        """Lean ends this process once it has read the outcome."""
        self.close()
        self.send({"done": outcome})
        self.close()

    def close(self) -> None:
        """Lets the job that is running come to its end."""
        while self._asked:
            self.line(Deadline(None, "the editor"))

    def _ended(self, activity: str) -> JobCrashed:
        raise SystemExit(0)


class Buffer(Source):
    """The text may not be on disk, so nothing is cached for it."""

    @staticmethod
    def at(path: Path) -> "Buffer":
        return Buffer(path, path.absolute(), None, path)

    def fingerprint(self) -> None:
        return None


class AttachedWorker(Worker):
    def __init__(self, source: Buffer, parent: Parent) -> None:
        self.source, self._parent = source, parent
        self._time_limit, self._history = None, []

    def load(self) -> Loaded:
        return Loaded("", False, RUNTIME, None, ())

    def run(
        self,
        entry: str,
        arguments: list[str],
        *,
        time_limit: float | None,
        native: bool | None = None,
        cache_key: str | None = None,
    ) -> Generator[str, None, None]:
        """Native code cannot take over from a job that cannot be stopped."""
        return self.interpret(entry, arguments, self._deadline("the job"))

    def _ready_process(self, deadline: Deadline) -> LeanProcess:
        self._parent.close()
        return self._parent

    def _call(self, request: Message) -> Message:
        deadline = self._deadline("Lean's work")
        return self._ready_process(deadline).call(request, deadline)

    def _compilation(
        self, entry: str, links_runtime: bool = False, is_brief: bool = False
    ) -> Compilation:
        self._artifacts = Artifacts.of(require_toolchain(self.source.real_path.parent))
        return super()._compilation(entry, False, is_brief)
