"""One load of a file: started at once, finished when its result is wanted."""

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from leanbridge.errors import Diagnostic, LeanError
from leanbridge.lean.bridge import spare
from leanbridge.lean.bridge.inputs import Inputs, files_key
from leanbridge.lean.bridge.lake import Lake, SearchPaths
from leanbridge.lean.bridge.process import LeanProcess
from leanbridge.lean.bridge.project import (
    LAKEFILES,
    ModuleName,
    configuration_key,
    escape,
    find_module,
    find_project_root,
)
from leanbridge.lean.bridge.runtime_place import (
    RuntimePlace,
    existing_runtime,
    is_of_this_version,
    new_runtime,
)
from leanbridge.lean.bridge.setups import recall_setup, remember_setup
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.formats import NO_MODULE, Setup, plain_setup
from leanbridge.lean.toolchain.processes import Deadline
from leanbridge.lean.toolchain.sources import RUNTIME
lazy from leanbridge.lean.bridge import protocol

# An alias is evaluated only when used, so a command that is answered from the cache does not
# pay for importing msgspec.
type _Load = protocol.Load

# A loose file cannot take the name of a library that it, or its derived module, may import.
_TAKEN_NAMES = {"Init", "Std", "Lean", "Lake", RUNTIME}
_OUTSIDE_ANY_LIBRARY = {NO_MODULE, "lakefile"}


@dataclass(frozen=True)
class Loaded:
    module: str
    """The module's name, as an `import` spells it."""
    is_module: bool
    runtime_module: str
    """What a derived module imports to get the runtime."""
    runtime_copy: Path | None
    """Where the project's copy of the runtime is or has to be written, if it needs one."""
    errors: tuple[Diagnostic, ...]
    """They cost only the declarations that they spoil."""
    outdated_runtime: Path | None = None
    """The copy that the file imports, if another version wrote it. No job can use that."""


@dataclass(frozen=True)
class LoadedFile:
    """What the bridge itself needs to know of a load."""

    summary: Loaded
    request: _Load
    """Sending this again repeats the load."""
    module: ModuleName
    runtime: ModuleName
    has_initializers: bool
    fingerprint: str | None
    imports: spare.Imports | None


class Loading:
    """Owns its process until it has finished."""

    def __init__(self, source: Source, artifacts: Artifacts) -> None:
        self._source = source
        self._artifacts = artifacts
        self._started_ns = time.time_ns()
        self.text = source.read()
        self._inputs = self._present_inputs()
        self._lake: Lake | None = None
        self._needs_lake = False
        root = source.project_root
        self._surroundings = (artifacts, root and configuration_key(root))
        self._process = spare.take(self._surroundings) or LeanProcess(artifacts, root)
        self._is_finished = False

    def start(self, deadline: Deadline) -> None:
        source, artifacts = self._source, self._artifacts
        if (root := source.project_root) is None:
            inherited = filter(None, os.environ.get("LEAN_PATH", "").split(os.pathsep))
            self._send(plain_setup(), SearchPaths([Path(p).absolute() for p in inherited], []))
            return
        self._lake = Lake(artifacts.toolchain, root, source.real_path)
        self._had_manifest = (root / "lake-manifest.json").exists()
        if recalled := recall_setup(self._inputs):
            header, setup = recalled
            self._send(setup, self._lake.search_paths(deadline), expected_header=header)
        else:
            self._needs_lake = True
            self._lake.start_setup()

    def finish(self, deadline: Deadline) -> tuple[LoadedFile, LeanProcess]:
        reply = self._reply(deadline)
        diagnostics = reply.diagnostics(self._source.path)
        errors = [item for item in diagnostics if item.severity == "error"]
        if not isinstance(reply, protocol.Held):
            raise LeanError(errors)
        runtime = self._place_runtime(reply, deadline)
        files = sorted(map(str, self._files_read(reply.dependencies)))
        fingerprint = self._inputs.record(files, loaded_since_ns=self._started_ns)
        if fingerprint and self._needs_lake:
            remember_setup(self._inputs, reply.header, self._setup, files)
        summary = Loaded(
            module=self._spell(reply.module, deadline),
            is_module=reply.is_module,
            runtime_module=self._spell(runtime.module, deadline),
            runtime_copy=runtime.copy,
            errors=tuple(errors),
            outdated_runtime=runtime.copy
            if reply.provider and runtime.copy and not is_of_this_version(runtime.copy)
            else None,
        )
        file = LoadedFile(
            summary=summary,
            request=self._request,
            module=reply.module,
            runtime=runtime.module,
            has_initializers=reply.has_initializers,
            fingerprint=fingerprint,
            imports=spare.Imports(self._surroundings, files, files_key(files))
            if fingerprint
            else None,
        )
        self._process.loads += 1
        self._is_finished = True
        return file, self._process

    def close(self) -> None:
        if not self._is_finished:
            self._process.close()
        if self._lake:
            self._lake.close()

    def _reply(self, deadline: Deadline) -> protocol.Diagnosed:
        if self._lake and self._needs_lake:
            self._send(self._lake.setup(deadline), self._lake.search_paths(deadline))
            if not self._had_manifest:
                self._inputs = self._present_inputs()  # Lake has just written one.
        reply = self._process.receive(self._request, deadline)
        while isinstance(reply, protocol.OtherImports):
            self._process.close()
            self._process = LeanProcess(self._artifacts, self._source.project_root)
            reply = self._process.call(self._request, deadline)
        if isinstance(reply, protocol.OtherHeader):
            self._needs_lake = True
            return self._reply(deadline)
        return reply

    def _present_inputs(self) -> Inputs:
        source = self._source
        return Inputs(source.real_path, self.text, source.project_root, self._artifacts.toolchain)

    @property
    def _in_library(self) -> bool:
        return self._setup["name"] not in _OUTSIDE_ANY_LIBRARY

    def _send(self, setup: Setup, paths: SearchPaths, expected_header: str | None = None) -> None:
        self._setup, self._paths = setup, paths
        if not self._in_library:
            stem = self._source.real_path.stem
            setup = setup | {"name": escape(["Loose", stem] if stem in _TAKEN_NAMES else [stem])}
        library = self._artifacts.toolchain.prefix / "lib" / "lean"
        module = protocol.Module(
            str(self._source.real_path),
            self.text,
            setup,
            [*map(str, paths.oleans), str(library)],
            self._artifacts.runtime_files(),
        )
        self._request = protocol.Load(module, str(self._artifacts.runtime_library), expected_header)
        self._process.send(self._request)

    def _spell(self, module: ModuleName, deadline: Deadline) -> str:
        """Only Lean knows which names need `«»` in an `import`."""
        return self._process.call(protocol.Spell(escape(module)), deadline).name

    def _place_runtime(self, reply: protocol.Held, deadline: Deadline) -> RuntimePlace:
        root, lake = self._source.project_root, self._lake
        module, imported = reply.module, reply.provider
        if not (root and lake and self._in_library):
            return RuntimePlace(imported or [RUNTIME], None)
        return existing_runtime(root, self._paths.sources, module, imported) or new_runtime(
            self._source.real_path, module, lambda name: lake.would_build(name, deadline)
        )

    def _files_read(self, dependencies: list[list[str]]) -> Iterator[Path]:
        """The sources of the imports, or their `.olean` where there is none, and lakefiles."""
        for module in dependencies:
            source = find_module(self._paths.sources, module, ".lean")
            if file := source or find_module(self._paths.oleans, module, ".olean"):
                yield file
        roots = {find_project_root(folder / "_") for folder in self._paths.sources}
        for root in filter(None, roots):
            yield from filter(os.path.isfile, (root / name for name in LAKEFILES))
