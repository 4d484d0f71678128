"""One process of the worker, and the protocol of `lean/LeanBridgeWorker/Server.lean`."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from leanbridge.bridge.pipes import Pipes
from leanbridge.bridge.tuning import tuning
from leanbridge.errors import InputError, InternalError, JobCrashed
from leanbridge.toolchain.artifacts import Artifacts
from leanbridge.toolchain.processes import Deadline, ProcessGroup

Message = dict[str, Any]

_REPLY_MARK = b"\0reply\0"


class LeanProcess:
    def __init__(self, artifacts: Artifacts, directory: Path | None) -> None:
        with ExitStack() as owned, ExitStack() as childs_ends:
            requests, replies, errors = os.pipe(), os.pipe(), os.pipe()
            for descriptor in (requests[0], replies[1], errors[1]):
                childs_ends.callback(os.close, descriptor)
            self._pipes = Pipes(replies[0], errors[0], requests[1])
            owned.callback(self._pipes.close)
            environment = artifacts.toolchain.environment() | tuning()
            self._group = owned.enter_context(ProcessGroup(environment))
            self._process = self._group.spawn(
                [artifacts.worker, f"/dev/fd/{requests[0]}", f"/dev/fd/{replies[1]}"],
                cwd=directory,
                stdout=errors[1],
                pass_fds=(requests[0], replies[1]),
            )
            self._owned = owned.pop_all()
        self._reply: bytes | None = None
        self._asked = False
        self._closed = False

    @property
    def is_idle(self) -> bool:
        """Whether it is alive, and owes no reply."""
        return not (self._closed or self._asked) and self._process.poll() is None

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def has_replied(self) -> bool:
        return self._reply is not None

    def send(self, request: Message) -> None:
        data = json.dumps(request, ensure_ascii=False).encode(errors="replace")
        self._asked, self._reply = True, None
        self._pipes.send(data + b"\n")

    def tell(self, line: str) -> None:
        """A line of input for the job that is running."""
        self._pipes.send(line.encode() + b"\n")

    def line(self, deadline: Deadline, patience: float | None = None) -> bytes | None:
        """The next line of a job's output; None if the reply came, or nothing within `patience`."""
        if self._closed:
            raise InternalError("a job's output was read after the job had been stopped")
        line = self._pipes.line(deadline, patience)
        if line is None:
            if self._pipes.ended:
                raise self._ended(deadline.activity)
            return None
        output, mark, reply = line.partition(_REPLY_MARK)
        if not mark:
            return line
        self._asked, self._reply = False, reply
        return output or None

    def _ended(self, activity: str) -> JobCrashed:
        self._group.close()
        return self._pipes.crash(self._process, activity)

    def receive(self, deadline: Deadline) -> Message:
        try:
            while self._reply is None:
                self.line(deadline)
        except BaseException:
            self.close()
            raise
        reply: Message = json.loads(self._reply)
        if "failure" in reply:
            raise InternalError(f"internal error in the Lean worker: {reply['failure']}")
        if "refusal" in reply:
            raise InputError(reply["refusal"])
        return reply

    def call(self, request: Message, deadline: Deadline) -> Message:
        self.send(request)
        return self.receive(deadline)

    def close(self) -> None:
        self._closed = True
        self._owned.close()
