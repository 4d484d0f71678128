"""The protocol of `lean/LeanBridgeWorker/Server.lean`, over a pair of pipes."""

from abc import ABC, abstractmethod

from leanbridge.errors import InternalError
from leanbridge.lean.bridge.pipes import Pipes
from leanbridge.lean.toolchain.processes import Deadline
lazy from leanbridge.lean.bridge.protocol import Request, encode

_REPLY_MARK = b"\0reply\0"


class Channel(ABC):
    def __init__(self, pipes: Pipes, pid: int) -> None:
        """`pid` is the process whose CPU time shows a loop, or 0 if there is none."""
        self._pipes, self.pid = pipes, pid
        self._reply: bytes | None = None
        self._asked = self._closed = False

    @abstractmethod
    def close(self) -> None:
        """Ends the job that is running."""

    @abstractmethod
    def _ended(self, activity: str) -> BaseException:
        """What to raise now that the other side has gone."""

    @property
    def has_replied(self) -> bool:
        return self._reply is not None

    def send(self, request: object) -> None:
        data = encode(request)
        self._asked, self._reply = True, None
        self._pipes.send(data + b"\n")

    def tell(self, line: str) -> None:
        """A line of input for the job that is running."""
        self._pipes.send(line.encode() + b"\n")

    def line(self, deadline: Deadline) -> bytes | None:
        """The next line of a job's output; None once the reply has come."""
        if self._closed:
            raise InternalError("a job's output was read after the job had been stopped")
        line = self._pipes.line(deadline)
        if line is None:
            raise self._ended(deadline.activity)
        output, mark, reply = line.partition(_REPLY_MARK)
        if not mark:
            return line
        self._asked, self._reply = False, reply
        return output or None

    def receive[R](self, request: Request[R], deadline: Deadline) -> R:
        """The reply to `request`, which was the last to be sent."""
        try:
            while self._reply is None:
                self.line(deadline)
        except BaseException:
            self.close()
            raise
        return request.read_reply(self._reply)

    def call[R](self, request: Request[R], deadline: Deadline) -> R:
        self.send(request)
        return self.receive(request, deadline)
