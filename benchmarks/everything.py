"""Each command through each interface, cold and warm, at three scales."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import psutil

from benchmarks import projects
from benchmarks.measure import Yardstick, cold_cache
from benchmarks.projects import PROP, SPEC, TARGET
from leanbridge.lean.toolchain.discovery import require_toolchain
from tests.conftest import LakeProject
from tests.editor.client import Editor
from tests.repair.conftest import Scripted

LEANBRIDGE = [sys.executable, "-m", "leanbridge"]
SCALES = {"small": (1, 1), "usual": (5, 10), "large": (50, 100)}
"""The relations of a file, and the modules of a project."""
REPLY = f"theorem exact (n : Nat) (xs : List Nat) : {TARGET} n xs = xs.map (min n) := sorry"

FLAGS = {
    "derive": [],
    "sample": ["--spec", SPEC, "--arg", "9"],
    "enumerate": ["--spec", SPEC, "--arg", "9"],
    "check": [PROP],
    "test": [],
    "hunt": ["--target", TARGET],
    "tightness": ["--target", TARGET],
    "discover": ["--target", TARGET],
    "repair": ["--target", TARGET, "--model", "scripted"],
}
CALLS = {
    "derive": "()",
    "sample": f"({SPEC!r}, ['9'])",
    "enumerate": f"({SPEC!r}, ['9'])",
    "check": f"([{PROP!r}])",
    "test": "()",
    "hunt": f"([{TARGET!r}])",
    "tightness": f"([{TARGET!r}])",
    "discover": f"([{TARGET!r}])",
    "repair": f"(Model('scripted'), {TARGET!r})",
}
CALLER = """\
import sys, time
from leanbridge import LeanFile, Model
with LeanFile(sys.argv[1]) as file:
    for _ in range(2):
        start = time.monotonic()
        file.{call}
        print(time.monotonic() - start)
"""
IN_THE_EDITOR = {
    "derive": f"derive_mutual ({SPEC})",
    "sample": "#sample ∃ s, Stable0 9 s",
    "test": "example (h : Stable0 n s) : Stable0 n (turn0 s) := by leanbridge_test",
    "tightness": f"#tightness {TARGET}",
}


class Cell(NamedTuple):
    cold: float
    warm: float
    megabytes: float
    """Of the largest process."""


Row = tuple[str, Callable[[], Cell]]


def timed(command: list[str], **options: object) -> tuple[float, float, str]:
    """Wall seconds, megabytes and the output."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.monotonic()
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.monotonic() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode not in (0, 1):
            raise SystemExit(f"{command} failed:\n{output.read()}")
        return seconds, usage.ru_maxrss / 1024, output.read()


def twice(command: list[str], **options: object) -> Cell:
    (cold, first, _), (warm, second, _) = (timed(command, **options) for _ in range(2))
    return Cell(cold, warm, max(first, second))


class Workshop:
    """For a cold run, the cache holds only Lean and the helpers."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.toolchain = folder, require_toolchain(folder)

    def _file(self, parts: int) -> str:
        (path := Path(tempfile.mkdtemp(dir=self._folder), "File.lean")).write_text(
            projects.text(parts), encoding="utf-8"
        )
        return str(path)

    def command_line(self, parts: int, modules: int) -> Iterator[Row]:
        def call(name: str) -> Cell:
            command = [*LEANBRIDGE, name, self._file(parts), *FLAGS[name]]
            return twice(command, env=cold_cache(self._folder))

        yield "--help", lambda: twice([*LEANBRIDGE, "--help"])
        yield from ((name, lambda name=name: call(name)) for name in FLAGS)

    def python(self, parts: int, modules: int) -> Iterator[Row]:
        def call(name: str) -> Cell:
            script = CALLER.format(call=name + CALLS[name])
            _, megabytes, output = timed(
                [sys.executable, "-c", script, self._file(parts)], env=cold_cache(self._folder)
            )
            return Cell(*map(float, output.split()), megabytes)

        return ((name, lambda name=name: call(name)) for name in CALLS)

    @cached_property
    def _editing(self) -> LakeProject:
        project = LakeProject.new(self._folder / "editing", self.toolchain)
        timed([*LEANBRIDGE, "init"], cwd=project.root)
        project.lake("build", "LeanBridge.Editor")
        return project

    def editor(self, parts: int, modules: int) -> Iterator[Row]:
        """From typing the command below a file that is loaded, and from typing it again."""

        def enter(command: str) -> Cell:
            above, times = f"import LeanBridge.Editor\n{projects.text(parts)}def n := 0\n", []
            with closing(Editor(self._editing, "Demo.lean")) as editor:
                editor.messages(f"{above}def m := 0\n")
                for round in range(1, 3):
                    start = time.monotonic()
                    messages = editor.messages(f"{above}def m := {round}\n{command}")
                    times.append(time.monotonic() - start)
                    if errors := [each for each in messages if each[1] == "error"]:
                        raise SystemExit(errors)
                processes = psutil.Process(editor.pid).children(recursive=True)
                return Cell(*times, max(each.memory_info().rss for each in processes) / 2**20)

        return ((name, lambda c=command: enter(c)) for name, command in IN_THE_EDITOR.items())

    def lake(self, parts: int, modules: int) -> Iterator[Row]:
        """The rows build on each other. One module in ten has a derived module and a hook."""
        project = LakeProject.new(self._folder / f"project{modules}", self.toolchain)
        names = projects.add_modules(project, modules)
        where = {"cwd": project.root, "env": project.environment()}
        lake, hooked = str(self.toolchain.program("lake")), names[::10]
        files = [f"{name.replace('.', '/')}.lean" for name in hooked]

        def build() -> Cell:
            timed([*LEANBRIDGE, "init"], **where)
            project.lake("build", "LeanBridge:shared", *names)
            project.write("Demo.lean", "".join(f"import {name}.Derived\n" for name in hooked))
            return twice([lake, "build"], **where)

        yield "init", lambda: twice([*LEANBRIDGE, "init"], **where)
        yield "derive", lambda: twice([*LEANBRIDGE, "derive", *files], **where)
        yield "lake build", build
        yield "doctor", lambda: twice([*LEANBRIDGE, "doctor"], **where)
        yield "lake test", lambda: twice([lake, "test", "--", "--count", "500"], **where)


def main() -> None:
    interfaces = ["command_line", "python", "editor", "lake"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everything", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=interfaces, default=interfaces)
    parser.add_argument("--commands", nargs="+", help="Of the first three interfaces.")
    parser.add_argument("--scales", nargs="+", choices=list(SCALES), default=list(SCALES))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Scripted() as server:
        Thread(target=server.serve_forever, daemon=True).start()
        server.replies, os.environ["OLLAMA_URL"] = [REPLY], server.url
        workshop = Workshop(Path(folder))
        unit = Yardstick(workshop.toolchain, Path(folder)).elaborated()
        print(f"Wall time in E = {unit:.2f} s, cold / warm. Growth is between the last two scales.")
        print(f"| interface | command | {' | '.join(arguments.scales)} | growth | MB |")
        print("|---" * (4 + len(arguments.scales)) + "|")
        for interface in arguments.only:
            columns = [getattr(workshop, interface)(*SCALES[scale]) for scale in arguments.scales]
            for rows in zip(*columns, strict=True):
                name = rows[0][0]
                if interface != "lake" and name not in (arguments.commands or [name]):
                    continue
                cells = [measure() for _, measure in rows]
                times = " | ".join(f"{c.cold / unit:.1f} / {c.warm / unit:.1f}" for c in cells)
                growth = cells[-1].cold / cells[-2:][0].cold
                most = max(cell.megabytes for cell in cells)
                label = interface.replace("_", " ")
                print(f"| {label} | {name} | {times} | {growth:.1f} | {most:.0f} |", flush=True)


main()
