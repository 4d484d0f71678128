"""Asking Lake how a file is built."""

import os
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
lazy import tomllib
lazy from tempfile import TemporaryDirectory

from leanbridge.errors import InputError, TimeLimitError, ToolchainError, notify
from leanbridge.lean.bridge.declared import Declared
from leanbridge.lean.bridge.project import ModuleName, configuration_key, escape, lakefile_in
from leanbridge.lean.toolchain.cache import digest, locked, recall, remember
from leanbridge.lean.toolchain.formats import NO_SUCH_MODULE, Setup, printed_setup, with_arguments
from leanbridge.lean.toolchain.installation import Toolchain
from leanbridge.lean.toolchain.processes import Deadline, ProcessGroup, finish, printed_so_far
lazy from leanbridge.lean.bridge.lake_log import failure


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
        output, _ = self._finish(asked, deadline)
        if asked.returncode == 0:
            return output
        with ExitStack() as turn:
            with suppress(ToolchainError):
                turn.enter_context(locked(f"lake-{digest(str(self._root))}", deadline))
            return self._output(self._start("setup-file", str(self._path)), deadline)

    def setup(self, deadline: Deadline) -> Setup:
        self.start_setup()
        if self._setup:
            output = self._built_setup(self._setup, deadline)
        else:
            output = Path(self._given_setup).read_text(encoding="utf-8")
        try:
            setup = printed_setup(output)
        except ValueError:
            raise ToolchainError(
                f"cannot read the answer of `lake setup-file`:\n{output}"
            ) from None
        arguments = setup.pop("leanArgs", []) if self._given_setup else self._arguments(deadline)
        return with_arguments(setup, arguments, self._root)

    def _arguments(self, deadline: Deadline) -> list[str]:
        try:
            return self.declared(deadline).lean_arguments(self._path)
        except InputError as error:
            notify(
                f"warning: the project's arguments for Lean are not known, and left out: {error}"
            )
            return []

    def declared(self, deadline: Deadline | None = None) -> Declared:
        """Only Lake can read a `lakefile.lean`, and is asked once. No dependency is fetched."""
        lakefile = lakefile_in(self._root)
        key = digest("declared", self._toolchain.identity, configuration_key(self._root))
        try:
            if lakefile.suffix == ".toml":
                text = lakefile.read_text(encoding="utf-8-sig")
            elif (text := recall("projects", key)) is None:
                remember("projects", key, text := self.translated(deadline))
            return Declared(self._root, tomllib.loads(text))
        except (OSError, ValueError) as error:
            raise InputError(str(error), place=lakefile) from None

    def translated(self, deadline: Deadline | None = None) -> str:
        """The lakefile in TOML, if Lake accepts it."""
        with TemporaryDirectory() as folder:
            translation = Path(folder, "lakefile.toml")
            self.run("translate-config", "toml", str(translation), deadline=deadline)
            return translation.read_text(encoding="utf-8")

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
        _, log = self._finish(self._start("query", f"+{escape(module)}:lean"), deadline)
        return NO_SUCH_MODULE not in log

    def run(self, *arguments: str, deadline: Deadline | None = None) -> None:
        heading = f"`lake {arguments[0]}` failed in {self._path}:"
        self._output(self._start(*arguments), deadline, heading)

    def close(self) -> None:
        if self._group:
            self._group.close()

    def _start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command = [str(self._toolchain.program("lake")), *arguments]
        self._group = self._group or ProcessGroup(self._toolchain.environment())
        return self._group.spawn(command, cwd=self._root, stderr=subprocess.PIPE)

    def _finish(
        self, process: subprocess.Popen[bytes], deadline: Deadline | None
    ) -> tuple[str, str]:
        try:
            return finish(process, deadline)
        except TimeLimitError as error:
            log = "".join(printed_so_far(process)).strip()
            raise TimeLimitError(
                f"{error}. Lake was still at work in {self._root}; `lake build` there has no limit."
                + f" Its log so far:\n{log}" * bool(log)
            ) from None

    def _output(
        self, process: subprocess.Popen[bytes], deadline: Deadline | None, heading: str = ""
    ) -> str:
        output, log = self._finish(process, deadline)
        if process.returncode != 0:
            heading = heading or f"Lake could not build what {self._path} needs, in {self._root}:"
            raise failure(self._root, heading, output + log)
        return output
