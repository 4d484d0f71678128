"""A job in the interpreter of the Lean process that holds the file."""

from collections.abc import Generator

from leanbridge.bridge.channel import Channel
from leanbridge.errors import JobCrashed
from leanbridge.toolchain.processes import Deadline
lazy from leanbridge.bridge import protocol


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
