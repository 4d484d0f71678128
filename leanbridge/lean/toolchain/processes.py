"""Child processes that cannot outlive us, and deadlines for waiting on them."""

import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import IO, Self

from leanbridge.errors import Killed, TimeLimitError, ToolchainError

Command = Sequence[str | Path]
Stream = int | IO[bytes]


class Deadline:
    """The moment at which `activity` has to stop; never, if `seconds` is None."""

    def __init__(self, seconds: float | None, activity: str) -> None:
        self._seconds = seconds
        self.activity = activity
        self._start = time.monotonic()

    def attach(self, pid: int) -> None:
        """Told which process does the work."""

    def remaining(self) -> float | None:
        """The seconds left. Raises `TimeLimitError` when there are none."""
        if self._seconds is None:
            return None
        left = self._start + self._seconds - time.monotonic()
        if left <= 0:
            raise TimeLimitError(
                f"{self.activity} was stopped at the time limit of {self._seconds:g} s; "
                "`--time` raises it"
            )
        return left


class ProcessGroup:
    """Processes that end together, with all their descendants.

    The group's leader is a shell that reads a pipe of ours and kills the group when the pipe
    closes. The system closes it however we die, so even SIGKILL leaves nothing behind.
    """

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._members: list[subprocess.Popen[bytes]] = []
        self._starting = RLock()
        self._is_closed = False
        self._leader = subprocess.Popen(
            ["/bin/sh", "-c", "read line; kill -s KILL 0"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    def spawn(
        self,
        command: Command,
        *,
        cwd: Path | None = None,
        stdout: Stream = subprocess.PIPE,
        stderr: Stream = subprocess.STDOUT,
        pass_fds: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._is_closed:
                raise Killed(f"{command[0]} was not started, since its work has been stopped.")
            try:
                process = subprocess.Popen(
                    command,
                    cwd=cwd,
                    env=self._environment,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    pass_fds=pass_fds,
                    process_group=self._leader.pid,
                )
            except OSError as error:
                raise ToolchainError(f"cannot run {command[0]}: {error.strerror}") from error
            self._members.append(process)
        return process

    def close(self) -> None:
        """Kill the group. Waiting for its members credits their CPU time to our children's."""
        if self._leader.returncode is not None:
            return
        # A killed group can still be joined, by a process that another thread starts.
        self._is_closed = True
        with self._starting, suppress(ProcessLookupError, PermissionError):
            os.killpg(self._leader.pid, signal.SIGKILL)
        for process in self._members:
            process.wait()
        self._leader.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def finish(process: subprocess.Popen[bytes], deadline: Deadline | None = None) -> tuple[str, str]:
    """Wait for a process, and return what it wrote to its output and error pipes."""
    while True:
        with suppress(subprocess.TimeoutExpired):
            timeout = deadline.remaining() if deadline else None
            return _decoded(*process.communicate(timeout=timeout))


def printed_so_far(process: subprocess.Popen[bytes]) -> tuple[str, str]:
    """As `finish`, for a process that may still be running."""
    try:
        return _decoded(*process.communicate(timeout=0.05))
    except subprocess.TimeoutExpired as unfinished:
        return _decoded(unfinished.output, unfinished.stderr)


def _decoded(output: bytes | None, errors: bytes | None) -> tuple[str, str]:
    return (output or b"").decode(errors="replace"), (errors or b"").decode(errors="replace")
