"""One load of a file: started at once, finished when its result is wanted."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from leanbridge.bridge.inputs import Inputs
from leanbridge.bridge.lake import Lake, SearchPaths, Setup
from leanbridge.bridge.process import LeanProcess, Message
from leanbridge.bridge.project import (
    LAKEFILES,
    ModuleName,
    RuntimePlace,
    escape,
    find_module,
    find_project_root,
    place_runtime,
)
from leanbridge.bridge.source import Source
from leanbridge.errors import Diagnostic, JobCrashed, LeanError
from leanbridge.toolchain.artifacts import Artifacts
from leanbridge.toolchain.processes import Deadline
from leanbridge.toolchain.sources import RUNTIME

# A loose file cannot take the name of a library that it, or its derived module, may import.
_TAKEN_NAMES = {"Init", "Std", "Lean", "Lake", RUNTIME}
_OUTSIDE_ANY_LIBRARY = {"_unknown", "lakefile"}


@dataclass(frozen=True)
class Loaded:
    module: str
    """The module's name, as an `import` spells it."""
    is_module: bool
    runtime_module: str
    """What a derived module imports to get the runtime."""
    runtime_copy: Path | None
    """Where the project's copy of the runtime is or has to be written, if it needs one."""
    warnings: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class LoadedFile:
    """What the bridge itself needs to know of a load."""

    summary: Loaded
    request: Message
    """Sending this again repeats the load."""
    module: ModuleName
    runtime: ModuleName
    has_initializers: bool
    fingerprint: str | None


def diagnostics_in(reply: Message, path: Path) -> list[Diagnostic]:
    return [Diagnostic(path=path, **item) for item in reply["diagnostics"]]


class Loading:
    def __init__(self, source: Source, artifacts: Artifacts, process: LeanProcess) -> None:
        self._source = source
        self._artifacts = artifacts
        self._process = process
        self._started_ns = time.time_ns()
        self.text = source.read()
        self._inputs = self._present_inputs()
        self._lake: Lake | None = None
        self._in_library = False
        if source.project_root:
            self._had_manifest = (source.project_root / "lake-manifest.json").exists()
            self._lake = Lake(artifacts.toolchain, source.project_root, source.real_path)
        else:
            inherited = filter(None, os.environ.get("LEAN_PATH", "").split(os.pathsep))
            empty = {
                "isModule": False,
                "importArts": {},
                "dynlibs": [],
                "plugins": [],
                "options": {},
            }
            self._send(empty, SearchPaths([Path(part).absolute() for part in inherited], []))

    def finish(self, deadline: Deadline) -> LoadedFile:
        if self._lake:
            setup = self._lake.setup(deadline)
            self._in_library = setup["name"] not in _OUTSIDE_ANY_LIBRARY
            self._send(setup, self._lake.search_paths(deadline))
            if not self._had_manifest:
                self._inputs = self._present_inputs()  # Lake has just written the manifest.
        try:
            reply = self._process.receive(deadline)
        except JobCrashed as crash:
            raise JobCrashed(f"{self._source.path}: while reading this file, {crash}") from None
        diagnostics = diagnostics_in(reply, self._source.path)
        if errors := [item for item in diagnostics if item.severity == "error"]:
            raise LeanError(errors)
        runtime = self._place_runtime(reply)
        files = self._files_read(reply["dependencies"])
        fingerprint = self._inputs.record(files, loaded_since_ns=self._started_ns)
        summary = Loaded(
            self._spell(reply["module"], deadline),
            reply["isModule"],
            self._spell(runtime.module, deadline),
            runtime.copy,
            tuple(diagnostics),
        )
        return LoadedFile(
            summary,
            self._request,
            reply["module"],
            runtime.module,
            reply["hasInitializers"],
            fingerprint,
        )

    def close(self) -> None:
        if self._lake:
            self._lake.close()

    def _present_inputs(self) -> Inputs:
        source = self._source
        return Inputs(source.real_path, self.text, source.project_root, self._artifacts.toolchain)

    def _send(self, setup: Setup, paths: SearchPaths) -> None:
        if not self._in_library:
            stem = self._source.real_path.stem
            setup = setup | {"name": escape(["Loose", stem] if stem in _TAKEN_NAMES else [stem])}
        self._paths = paths
        library = self._artifacts.toolchain.prefix / "lib" / "lean"
        self._request = {
            "op": "load",
            "runtimeLibrary": str(self._artifacts.runtime_library),
            "module": {
                "path": str(self._source.real_path),
                "text": self.text,
                "setup": setup,
                "searchPath": [*map(str, paths.oleans), str(library)],
                "extraModules": self._artifacts.runtime_files(),
            },
        }
        self._process.send(self._request)

    def _spell(self, module: ModuleName, deadline: Deadline) -> str:
        """Only Lean knows which names need `«»` in an `import`."""
        return str(self._process.call({"op": "spell", "name": escape(module)}, deadline)["name"])

    def _place_runtime(self, reply: Message) -> RuntimePlace:
        root, imported = self._source.project_root, reply["provider"]
        if root is None or not self._in_library:
            return RuntimePlace(imported or [RUNTIME], None)
        path = self._source.real_path
        return place_runtime(path, reply["module"], root, self._paths.sources, imported)

    def _files_read(self, dependencies: list[ModuleName]) -> Iterator[Path]:
        """The sources of the imports, or their `.olean` where there is none, and lakefiles."""
        for module in dependencies:
            source = find_module(self._paths.sources, module, ".lean")
            if file := source or find_module(self._paths.oleans, module, ".olean"):
                yield file
        roots = {find_project_root(folder / "_") for folder in self._paths.sources}
        for root in filter(None, roots):
            yield from filter(os.path.isfile, (root / name for name in LAKEFILES))
