"""Asking Lake how a file is built."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leanbridge.bridge.project import ModuleName, configuration_key, escape
from leanbridge.errors import Diagnostic, InputError, LeanError, ToolchainError
from leanbridge.toolchain.cache import digest, locked, recall, remember
from leanbridge.toolchain.installation import Toolchain
from leanbridge.toolchain.processes import Deadline, ProcessGroup, finish

Setup = dict[str, Any]
"""Lean's `ModuleSetup`: a module's name, options, plugins and the files of its imports."""

# A message runs on until Lake's next entry or its summary.
_LOGGED_ERROR = (
    r"(?ms)^error: ([^\n]+?\.(?:lean|toml)):(\d+):(\d+): (?:error: )?(.*?)\s*"
    r"(?=^(?:error|warning|info|trace): |^[✖⚠ℹ✔] |^Some required |^Failed to |\Z)"
)


@dataclass(frozen=True)
class SearchPaths:
    oleans: list[Path]
    sources: list[Path]


class Lake:
    """Lake, in the project at `root`, on behalf of the file at `path`."""

    def __init__(self, toolchain: Toolchain, root: Path, path: Path) -> None:
        self._toolchain = toolchain
        self._root = root
        self._path = path
        self._group: ProcessGroup | None = None
        self._setup: subprocess.Popen[bytes] | None = None
        # The build hook gives Lake's answers, since a second Lake must not build alongside it.
        self._given_setup = os.environ.get("LEANBRIDGE_SETUP", "")

    def start_setup(self) -> None:
        """Start asking about the file's imports, without waiting."""
        if not (self._setup or self._given_setup):
            self._setup = self._start("setup-file", "--no-build", str(self._path))

    def _built_setup(self, asked: subprocess.Popen[bytes], deadline: Deadline) -> str:
        """Lake does not guard a project against two builds at once, so ours take turns."""
        output, _ = finish(asked, deadline)
        if asked.returncode == 0:
            return output
        with ExitStack() as turn:
            with suppress(ToolchainError):
                turn.enter_context(locked(f"lake-{digest(str(self._root))}"))
            return self._output(self._start("setup-file", str(self._path)), deadline)

    def setup(self, deadline: Deadline) -> Setup:
        self.start_setup()
        if self._setup:
            output = self._built_setup(self._setup, deadline)
        else:
            output = Path(self._given_setup).read_text(encoding="utf-8")
        try:
            # A lakefile may print too.
            setup: Setup = json.loads(output.strip().rpartition("\n")[2])
        except ValueError:
            raise ToolchainError(
                f"cannot read the answer of `lake setup-file`:\n{output}"
            ) from None
        return setup

    def search_paths(self, deadline: Deadline) -> SearchPaths:
        """These change only with the project's configuration, so Lake is asked once."""
        names = ("LEAN_PATH", "LEAN_SRC_PATH")
        inherited = (os.environ.get(name, "") for name in names)
        key = digest(self._toolchain.identity, configuration_key(self._root), *inherited)
        values = os.environ if self._given_setup else recall("projects", key)
        if values is None:
            lines = self._output(self._start("env"), deadline).split("\n")
            pairs = (line.partition("=")[::2] for line in lines)
            values = {name: value for name, value in pairs if name in names}
            remember("projects", key, values)
        oleans, sources = (
            [
                (self._root / part).resolve()
                for part in values.get(name, "").split(os.pathsep)
                if part
            ]
            for name in names
        )
        return SearchPaths(oleans, sources)

    def would_build(self, module: ModuleName, deadline: Deadline) -> bool:
        """Whether a module of this name, which need not exist, belongs to a library."""
        _, log = finish(self._start("query", f"+{escape(module)}:lean"), deadline)
        return "unknown module" not in log

    def run(self, *arguments: str) -> None:
        process = self._start(*arguments)
        _, log = finish(process)
        if process.returncode != 0:
            raise InputError(f"`lake {arguments[0]}` failed in {self._root}:\n{log.strip()}")

    def close(self) -> None:
        if self._group:
            self._group.close()

    def _start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command = [str(self._toolchain.program("lake")), *arguments]
        self._group = self._group or ProcessGroup(self._toolchain.environment())
        return self._group.spawn(command, cwd=self._root, stderr=subprocess.PIPE)

    def _output(self, process: subprocess.Popen[bytes], deadline: Deadline) -> str:
        output, log = finish(process, deadline)
        if process.returncode != 0:
            if errors := list(self._errors_in(log)):
                raise LeanError(errors)
            lines = (line for line in log.strip().split("\n") if not line.startswith("trace: "))
            raise InputError(
                "\n".join(
                    [f"Lake could not build what {self._path} needs, in {self._root}:", *lines]
                )
            )
        return output

    def _errors_in(self, log: str) -> Iterator[Diagnostic]:
        for path, line, column, message in re.findall(_LOGGED_ERROR, log):
            if (self._root / path).exists():  # Paths in other packages are relative to those.
                yield Diagnostic(self._root / path, int(line), int(column), "error", message)
