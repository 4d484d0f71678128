"""Reading a child's lines as they come, under a deadline."""

import os
import selectors
import signal
import subprocess
from collections import deque
from math import inf

from leanbridge.errors import JobCrashed, Killed, LeanBridgeError, StackOverflow
from leanbridge.lean.toolchain.formats import STACK_OVERFLOW
from leanbridge.lean.toolchain.processes import Deadline

_KEPT_ERROR_BYTES = 2000
_CHUNK_BYTES = 1 << 16
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


class Pipes:
    """A child's output and error pipes, and perhaps its input. Owns the descriptors.

    All are served together, so that the child never blocks on a full pipe while we wait on another.
    """

    def __init__(self, output: int, errors: int, input_: int | None = None) -> None:
        self._output, self._errors, self._input = output, errors, input_
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()
        self._unsent = memoryview(b"")
        self._error_tail = b""
        self._overflowed = False
        self._ended = False
        self._selector = selectors.PollSelector()
        for descriptor in (output, errors):
            os.set_blocking(descriptor, False)
            self._selector.register(descriptor, selectors.EVENT_READ)
        if input_ is not None:
            os.set_blocking(input_, False)

    def send(self, data: bytes) -> None:
        """Write what fits now; the rest follows while we read."""
        assert self._input is not None and not self._unsent
        self._unsent = memoryview(data)
        self._error_tail = b""
        self._selector.register(self._input, selectors.EVENT_WRITE)
        self._write(self._input)

    def line(self, deadline: Deadline) -> bytes | None:
        """The next line; None at the end."""
        while not self._lines and not self._ended:
            for key, _ in self._selector.select(min(deadline.remaining() or inf, 3600)):
                if key.fd == self._output:
                    self._read_output()
                elif key.fd == self._errors:
                    self._read_errors()
                else:
                    self._write(key.fd)
        return self._lines.popleft() if self._lines else None

    def crash(self, process: subprocess.Popen[bytes], activity: str) -> LeanBridgeError:
        """Why a child that has been waited for ended."""
        while self._errors in self._selector.get_map() and self._read_errors():
            pass
        if self._overflowed:
            return StackOverflow(
                f"{activity} ended in a stack overflow: a recursion is too deep, or does not end."
            )
        status = process.returncode
        if -status in _FROM_OUTSIDE:
            return Killed(
                f"Lean was killed from outside ({signal.Signals(-status).name}), perhaps for lack "
                "of memory. Run the command again."
            )
        ending = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
        text = self._error_tail.decode(errors="replace")
        return JobCrashed(f"{activity} ended early ({ending}).\n{text}".strip())

    def close(self) -> None:
        self._selector.close()
        for descriptor in (self._output, self._errors, self._input):
            if descriptor is not None:
                os.close(descriptor)

    def _read_output(self) -> None:
        chunk = os.read(self._output, _CHUNK_BYTES)
        self._partial += chunk
        if b"\n" in chunk:
            *lines, rest = bytes(self._partial).split(b"\n")
            self._lines.extend(lines)
            self._partial = bytearray(rest)
        self._ended = not chunk

    @property
    def unfinished_line(self) -> bytes:
        return bytes(self._partial)

    def _read_errors(self) -> bool:
        try:
            chunk = os.read(self._errors, _CHUNK_BYTES)
        except BlockingIOError:
            return False
        text = self._error_tail + chunk
        # The interpreter follows its complaint with a line for every frame.
        self._overflowed |= any(words in text for words in STACK_OVERFLOW)
        self._error_tail = text[-_KEPT_ERROR_BYTES:]
        if not chunk:
            self._selector.unregister(self._errors)
        return bool(chunk)

    def _write(self, descriptor: int) -> None:
        try:
            self._unsent = self._unsent[os.write(descriptor, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = memoryview(b"")  # The reader will find the output ended.
        if not self._unsent:
            self._selector.unregister(descriptor)
