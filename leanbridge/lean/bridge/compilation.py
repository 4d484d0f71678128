"""From a job's C code to its executable, which is cached by its content."""

import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path

from leanbridge.errors import NativeUnavailable
from leanbridge.lean.bridge.program import Program, existing_program
from leanbridge.lean.toolchain.cache import (
    cache_directory,
    digest,
    keep_within_limit,
    publish,
    scratch_directory,
    writing_to_cache,
)
from leanbridge.lean.toolchain.installation import Toolchain
from leanbridge.lean.toolchain.processes import Command, Deadline, ProcessGroup

# Lean's objects are read through several pointer types, as in all the C that Lean emits.
_FLAGS = ("-DNDEBUG", "-fno-strict-aliasing", "-w", "-pipe")

_LEVELS = {0: (21e-6, 4.5), 1: (115e-6, 22), 2: (230e-6, 26)}
"""For each level of optimisation, the seconds to compile a line, and the gain over interpreting."""


def _seconds(level: int, lines: int, work: float) -> float:
    per_line, gain = _LEVELS[level]
    return per_line * lines + work / gain


def header() -> str:
    """The C code with which every job starts."""
    return Path(__file__).with_name("job.h").read_text(encoding="utf-8")


class Compilation:
    """One run of the C compiler, which goes on in the background until `finish` waits for it."""

    def __init__(
        self,
        toolchain: Toolchain,
        code: str,
        objects: Sequence[Path] = (),
        work: float = inf,
    ) -> None:
        """`work` is about the seconds that the job would take in the interpreter."""
        lines = code.count("\n")
        self._level = min(_LEVELS, key=lambda level: _seconds(level, lines, min(work, 1e9)))
        self._flags = [f"-O{self._level}", *_FLAGS]
        self._objects = objects
        self._toolchain = toolchain
        self._code = header() + code
        self._name = digest(
            toolchain.identity, *self._flags, *(o.name for o in objects), self._code
        )
        self._owned = ExitStack()
        self._compiler: subprocess.Popen[bytes] | None = None
        self.cached = existing_program(self._name, is_optimised=self._level > 0)

    def start(self) -> None:
        if self.cached or self._compiler:
            return
        self._scratch = self._owned.enter_context(scratch_directory())
        environment = self._toolchain.environment() | {"TMPDIR": str(self._scratch)}
        group = self._owned.enter_context(ProcessGroup(environment))
        command: Command = [
            self._toolchain.program("leanc"),
            *self._flags,
            "job.c",
            *self._objects,
            "-o",
            "job",
        ]
        with writing_to_cache():
            (self._scratch / "job.c").write_text(self._code, encoding="utf-8")
            with (self._scratch / "log").open("wb") as log:
                self._compiler = group.spawn(command, cwd=self._scratch, stdout=log)

    @property
    def has_started(self) -> bool:
        return self._compiler is not None

    @property
    def has_ended(self) -> bool:
        return self._compiler is not None and self._compiler.poll() is not None

    def finish(self, deadline: Deadline) -> Program:
        if self.cached:
            return self.cached
        self.start()
        assert self._compiler is not None
        while not self.has_ended:
            with suppress(subprocess.TimeoutExpired):
                self._compiler.wait(deadline.remaining())
        if self._compiler.returncode != 0:
            log = (self._scratch / "log").read_text(encoding="utf-8", errors="replace")
            raise NativeUnavailable(
                f"the job cannot be compiled to native code:\n{log[-2000:].strip()}\n"
                "Mend the C compiler that `leanc` runs; `leanbridge doctor` tries it."
            )
        self.cached = Program(cache_directory() / "programs" / self._name, self._level > 0)
        publish(self._scratch / "job", self.cached.path)
        keep_within_limit()
        return self.cached

    def close(self) -> None:
        self._owned.close()


class Impossible(Compilation):
    """Stands for a job that has no C code. It fails when started, which a short job never is."""

    def __init__(self, reason: str) -> None:
        self._reason = reason
        self._owned, self._compiler, self.cached = ExitStack(), None, None

    def start(self) -> None:
        raise NativeUnavailable(f"the job cannot be compiled to native code: {self._reason}")
