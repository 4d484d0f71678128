"""CPU time of whole processes, and the yardstick's units on this machine."""

import os
import resource
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from leanbridge.lean.toolchain.cache import cache_directory
from leanbridge.lean.toolchain.installation import Toolchain

YARDSTICK = Path(__file__).parent / "Yardstick.lean"
YARDSTICK_TREES, CONSTRUCTORS_PER_TREE = 50_000, 201


class Run(NamedTuple):
    seconds: float
    """User and system time, with that of the processes it waited for."""
    megabytes: float
    output: str


def run(command: Sequence[str | Path | int], environment: Mapping[str, str] | None = None) -> Run:
    process = subprocess.Popen(
        [*map(str, command)], stdout=subprocess.PIPE, encoding="utf-8", env=environment
    )
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} failed with status {process.returncode}:\n{output}")
    return Run(_cpu(usage), usage.ru_maxrss / 1024, output)


def cold_cache(folder: Path) -> dict[str, str]:
    """An environment whose cache holds Lean and the helpers, and no program or result."""
    cache = Path(tempfile.mkdtemp(dir=folder))
    for name in ("builds", "toolchains"):
        (cache / name).symlink_to(cache_directory() / name)
    return os.environ | {"LEANBRIDGE_CACHE": str(cache)}


def verdict(is_met: bool, target: str) -> str:
    return f"target {target} {'met' if is_met else 'MISSED'}"


def _cpu(usage: resource.struct_rusage) -> float:
    return usage.ru_utime + usage.ru_stime


class Yardstick:
    """Sampled again before each section, so that each ratio compares like with like."""

    def __init__(self, toolchain: Toolchain, folder: Path) -> None:
        self._environment = toolchain.environment()
        self._lean = toolchain.program("lean")
        self._program = folder / "yardstick"
        code = folder / "yardstick.c"
        run([self._lean, YARDSTICK, "-c", code], self._environment)
        run(
            [toolchain.program("leanc"), "-O3", "-DNDEBUG", code, "-o", self._program],
            self._environment,
        )

    def compiled(self) -> float:
        seconds = median(run([self._program, YARDSTICK_TREES]).seconds for _ in range(3))
        return seconds / (YARDSTICK_TREES * CONSTRUCTORS_PER_TREE)

    def interpreted(self) -> float:
        idle, busy = (
            median(
                run([self._lean, "--run", YARDSTICK, n], self._environment).seconds
                for _ in range(3)
            )
            for n in (0, YARDSTICK_TREES // 5)
        )
        return (busy - idle) / (YARDSTICK_TREES // 5 * CONSTRUCTORS_PER_TREE)

    def elaborated(self) -> float:
        return median(run([self._lean, YARDSTICK], self._environment).seconds for _ in range(7))
