"""A job's native executable: running it, and finding it again in the cache."""

import os
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from leanbridge.errors import ToolchainError
from leanbridge.lean.bridge.pipes import Pipes
from leanbridge.lean.bridge.tuning import tuning
from leanbridge.lean.toolchain.cache import (
    cache_directory,
    digest,
    is_intact,
    recall,
    remember,
)
from leanbridge.lean.toolchain.processes import Deadline, ProcessGroup


@dataclass(frozen=True)
class Program:
    path: Path
    is_optimised: bool = True

    def lines(
        self, arguments: list[str], deadline: Deadline, stack_kb: int | None = None
    ) -> Generator[str]:
        """The lines that the job prints, as they come. Dropping the iterator stops the job."""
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
    """The executable that was remembered under `key`, found without starting Lean."""
    name = recall("program-keys", digest(key))
    return existing_program(name) if name else None


def existing_program(name: str, *, is_optimised: bool = True) -> Program | None:
    path = cache_directory() / "programs" / name
    return Program(path, is_optimised) if is_intact(path) and os.access(path, os.X_OK) else None
