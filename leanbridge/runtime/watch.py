"""A deadline for code that may loop: it is met for as long as the job keeps printing."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from threading import Event

lazy import psutil

from leanbridge.errors import JobStalled, MemoryExhausted
from leanbridge.lean.toolchain.processes import Deadline

STALL_SECONDS = 2.0
"""Of CPU time, so that a busy machine is not taken for a loop."""
IDLE_SECONDS = 60.0
MOST_BYTES = 2 << 30
_POLL_SECONDS = 0.1


class Watch(Deadline):
    """Setting `cancelled` ends the wait as Ctrl-C would, in whichever thread it is."""

    def __init__(self, cancelled: Event) -> None:
        super().__init__(None, "it")
        self._cancelled = cancelled
        self._process: psutil.Process | None = None
        self._first_bytes: int | None = None
        self.attach(0)

    def attach(self, pid: int) -> None:
        self._pid = pid
        self.heard()

    def heard(self) -> None:
        self._start = time.monotonic()
        self._first_cpu: float | None = None

    def over(self, lines: Generator[str]) -> Iterator[str]:
        """Passes the lines on. The time that the reader takes over one is not the job's silence."""
        with closing(lines):
            for line in lines:
                yield line
                self.heard()

    def remaining(self) -> float:
        if self._cancelled.is_set():
            raise KeyboardInterrupt
        silence = time.monotonic() - self._start
        if silence >= _POLL_SECONDS:
            self._look(silence)
        return _POLL_SECONDS

    def _look(self, silence: float) -> None:
        try:
            self._process = self._process or psutil.Process(self._pid)
            cpu, resident = sum(self._process.cpu_times()[:2]), self._process.memory_info().rss
        except psutil.Error:
            return  # It has ended, and its pipe will say so.
        self._first_cpu = cpu if self._first_cpu is None else self._first_cpu
        self._first_bytes = self._first_bytes or resident
        if resident - self._first_bytes > MOST_BYTES:
            raise MemoryExhausted(f"it took more than {MOST_BYTES >> 30} GiB of memory")
        if cpu - self._first_cpu > STALL_SECONDS or silence > IDLE_SECONDS:
            taken = (resident - self._first_bytes) >> 20
            growth = f", and had taken {taken:,} MB more memory" * (taken > 256)
            raise JobStalled(f"it was still running after {STALL_SECONDS:g} s{growth}")
