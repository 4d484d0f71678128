"""An interpreted job that answers each line with a line, and ends at an empty one."""

from threading import Event

from leanbridge.bridge.channel import Channel
from leanbridge.bridge.watch import Watch
from leanbridge.errors import JobCrashed
lazy from leanbridge.bridge import protocol


class Conversation:
    def __init__(self, process: Channel, entry: str) -> None:
        self._process, self._watch = process, Watch(Event())
        self._is_waiting = False
        self._watch.attach(process.pid)
        self._request = protocol.Run(entry, [])
        process.send(self._request)

    def ask(self, line: str) -> str:
        """Raises `JobCrashed` if the job loops or ends."""
        self._is_waiting = True
        self._watch.heard()
        self._process.tell(line)
        answer = self._process.line(self._watch)
        if answer is None:
            thrown = self._process.receive(self._request, self._watch).thrown
            raise JobCrashed(f"the job ended: {thrown}")
        self._is_waiting = False
        return answer.decode(errors="replace")

    def close(self) -> None:
        if self._is_waiting:
            self._process.close()
            return
        self._watch.heard()
        self._process.tell("")
        self._process.receive(self._request, self._watch)
