"""Jobs as native executables: compiling, caching and running them."""

import os
import subprocess
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from math import inf
from pathlib import Path

from leanbridge.bridge.pipes import Pipes
from leanbridge.bridge.tuning import tuning
from leanbridge.errors import NativeUnavailable, ToolchainError, notify
from leanbridge.toolchain.cache import (
    cache_directory,
    digest,
    is_intact,
    keep_within_limit,
    publish,
    recall,
    remember,
    scratch_directory,
    writing_to_cache,
)
from leanbridge.toolchain.installation import Toolchain
from leanbridge.toolchain.processes import Command, Deadline, ProcessGroup

# Lean's objects are read through several pointer types, as in all the C that Lean emits.
_FLAGS = ("-DNDEBUG", "-fno-strict-aliasing", "-w", "-pipe")


_LEVELS = {0: (21e-6, 4.5), 1: (115e-6, 22), 2: (230e-6, 26)}
"""For each level of optimisation, the seconds to compile a line, and the gain over interpreting."""


def _seconds(level: int, lines: int, work: float) -> float:
    per_line, gain = _LEVELS[level]
    return per_line * lines + work / gain


@dataclass(frozen=True)
class Program:
    path: Path
    is_optimised: bool = True

    def run(self, arguments: list[str], *, time_limit: float | None) -> Generator[str]:
        """The lines that the job prints, as they come. Dropping the iterator stops the job."""
        return self.lines(arguments, Deadline(time_limit, "the job"))

    def lines(
        self, arguments: list[str], deadline: Deadline, stack_kb: int | None = None
    ) -> Generator[str]:
        if not is_intact(self.path):
            raise ToolchainError(f"{self.path} was changed or removed. Run the command again.")
        with ExitStack() as owned:
            output, errors = os.pipe(), os.pipe()
            pipes = Pipes(output[0], errors[0])
            owned.callback(pipes.close)
            try:
                group = owned.enter_context(ProcessGroup(os.environ | tuning(stack_kb)))
                process = group.spawn([self.path, *arguments], stdout=output[1], stderr=errors[1])
                deadline.attach(process.pid)
            finally:
                os.close(output[1])
                os.close(errors[1])
            while (line := pipes.line(deadline)) is not None:
                yield line.decode(errors="replace")
            if process.wait() != 0:
                raise pipes.crash(process, deadline.activity)
            if pipes.unfinished_line:
                yield pipes.unfinished_line.decode(errors="replace")

    def remember(self, key: str) -> None:
        remember("program-keys", digest(key), self.path.name)


def cached_program(key: str) -> Program | None:
    """The executable that a run with this `cache_key` left, found without starting Lean."""
    name = recall("program-keys", digest(key))
    return _existing(name) if name else None


def _existing(name: str, *, is_optimised: bool = True) -> Program | None:
    path = cache_directory() / "programs" / name
    return Program(path, is_optimised) if is_intact(path) and os.access(path, os.X_OK) else None


def note_interpreted(cause: Exception) -> None:
    """For a job that is long enough to be worth compiling."""
    notify(f"note: the run goes on in Lean's interpreter, about five times slower, since {cause}")


class Compilation:
    """The way from a job's C code to its executable. The compiler runs beside us."""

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
        self._code = Path(__file__).with_name("job.h").read_text(encoding="utf-8") + code
        self._name = digest(
            toolchain.identity, *self._flags, *(o.name for o in objects), self._code
        )
        self._owned = ExitStack()
        self._compiler: subprocess.Popen[bytes] | None = None
        self.cached = _existing(self._name, is_optimised=self._level > 0)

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
    """Of a job that has no C code. It fails only when started, which a short job never needs."""

    def __init__(self, reason: str) -> None:
        self._reason = reason
        self._owned, self._compiler, self.cached = ExitStack(), None, None

    def start(self) -> None:
        raise NativeUnavailable(f"the job cannot be compiled to native code: {self._reason}")
