"""A job in the interpreter of the Lean process that holds the file."""

from collections.abc import Generator

from leanbridge.errors import JobCrashed
from leanbridge.lean.bridge.channel import Channel
from leanbridge.lean.toolchain.processes import Deadline
lazy from leanbridge.lean.bridge import protocol


def interpret(process: Channel, request: protocol.Run, deadline: Deadline) -> Generator[str]:
    """The lines that the job prints. Dropping the iterator ends the job, and the process too."""
    process.send(request)
    try:
        while not process.has_replied:
            if (line := process.line(deadline)) is not None:
                yield line.decode(errors="replace")
    finally:
        if not process.has_replied:
            process.close()
    if thrown := process.receive(request, deadline).thrown:
        raise JobCrashed(f"the job threw an exception: {thrown}")


class Conversation:
    """A job that answers each line of its input, and ends at an empty one."""

    def __init__(self, process: Channel, entry: str, deadline: Deadline) -> None:
        self._process, self._deadline = process, deadline
        self._request = protocol.Run(entry, [])
        self._owes_answer = False
        process.send(self._request)

    def answers(self, line: str) -> Generator[str]:
        """The job's output from this line on. The caller stops reading when it has its answer."""
        self._owes_answer = True
        self._process.tell(line)
        while (answer := self._process.line(self._deadline)) is not None:
            self._owes_answer = False
            yield answer.decode(errors="replace")
            self._owes_answer = True
        thrown = self._process.receive(self._request, self._deadline).thrown
        raise JobCrashed(f"the job ended: {thrown}")

    def close(self) -> None:
        if self._owes_answer:
            self._process.close()
        else:
            self._process.tell("")
            self._process.receive(self._request, self._deadline)
