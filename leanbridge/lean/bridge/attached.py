"""The Lean process that started the tool, in the place of a worker. It can never be killed."""

import os
from pathlib import Path

from leanbridge.lean.bridge.channel import Channel
from leanbridge.lean.bridge.client import Client
from leanbridge.lean.bridge.loading import Loaded
from leanbridge.lean.bridge.pipes import Pipes
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.discovery import require_toolchain
from leanbridge.lean.toolchain.processes import Deadline
from leanbridge.lean.toolchain.sources import RUNTIME


class Parent(Channel):
    """Takes over standard input and output.

    Its CPU time is also that of the rest of the file, so it is not watched for loops.
    """

    def __init__(self) -> None:
        silent, self._unused = os.pipe()
        super().__init__(Pipes(os.dup(0), silent, os.dup(1)), pid=0)
        os.dup2(2, 1)

    def first_line(self) -> bytes:
        return self.line(Deadline(None, "the editor")) or b""

    def finish(self, outcome: object) -> None:
        """Lean ends this process once it has read the outcome."""
        self.close()
        self.send({"done": outcome})
        self.close()

    def close(self) -> None:
        """Lets the job that is running come to its end."""
        while self._asked:
            self.line(Deadline(None, "the editor"))

    def _ended(self, activity: str) -> SystemExit:
        return SystemExit(0)


class Buffer(Source):
    """The text may not be on disk, so nothing is cached for it."""

    @staticmethod
    def at(path: Path) -> Buffer:
        return Buffer(path, path.absolute(), None, path)

    def fingerprint(self) -> None:
        return None


class Attached(Client):
    can_stop_jobs = False

    def __init__(self, source: Buffer, parent: Parent) -> None:
        super().__init__(source, None)
        self._parent = parent

    def load(self) -> Loaded:
        return Loaded("", False, RUNTIME, None, ())

    def close(self) -> None:
        self._parent.close()

    def _ready(self) -> Channel:
        self._parent.close()
        return self._parent

    def artifacts(self) -> Artifacts:
        return Artifacts.of(require_toolchain(self.source.real_path.parent))
