"""One process of the worker."""

import os
from contextlib import ExitStack
from pathlib import Path

from leanbridge.errors import LeanBridgeError
from leanbridge.lean.bridge.channel import Channel
from leanbridge.lean.bridge.pipes import Pipes
from leanbridge.lean.bridge.tuning import tuning
from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.processes import ProcessGroup


class LeanProcess(Channel):
    def __init__(self, artifacts: Artifacts, directory: Path | None) -> None:
        with ExitStack() as owned, ExitStack() as childs_ends:
            requests, replies, errors = os.pipe(), os.pipe(), os.pipe()
            for descriptor in (requests[0], replies[1], errors[1]):
                childs_ends.callback(os.close, descriptor)
            pipes = Pipes(replies[0], errors[0], requests[1])
            owned.callback(pipes.close)
            environment = artifacts.toolchain.environment() | tuning()
            self._group = owned.enter_context(ProcessGroup(environment))
            self._process = self._group.spawn(
                [artifacts.worker, f"/dev/fd/{requests[0]}", f"/dev/fd/{replies[1]}"],
                cwd=directory,
                stdout=errors[1],
                pass_fds=(requests[0], replies[1]),
            )
            self._owned = owned.pop_all()
        super().__init__(pipes, self._process.pid)
        self.loads = 0

    @property
    def is_idle(self) -> bool:
        """Whether it is alive, and owes no reply."""
        return not (self._closed or self._asked) and self._process.poll() is None

    def _ended(self, activity: str) -> LeanBridgeError:
        self._group.close()
        return self._pipes.crash(self._process, activity)

    def close(self) -> None:
        self._closed = True
        self._owned.close()
