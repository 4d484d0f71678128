"""The long-lived Lean process that holds one file."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from leanbridge.errors import Diagnostic, InternalError
from leanbridge.lean.bridge import spare
from leanbridge.lean.bridge.client import Client
from leanbridge.lean.bridge.loading import Loaded, LoadedFile, Loading
from leanbridge.lean.bridge.process import LeanProcess
from leanbridge.lean.bridge.project import escape
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.cache import scratch_directory
from leanbridge.lean.toolchain.discovery import find_toolchain, require_toolchain
from leanbridge.lean.toolchain.formats import module_files
from leanbridge.lean.toolchain.processes import Deadline
from leanbridge.lean.toolchain.sources import RUNTIME
lazy from leanbridge.lean.bridge import protocol
lazy from leanbridge.lean.toolchain.build import build


class Worker(Client):
    """Starts loading `source` at once, without waiting. Use it as a context manager.

    `time_limit` bounds each call that waits for Lean or Lake, but not the installing and building
    that happen once. A process that was killed is started again, in the same state, when needed.
    """

    def __init__(self, source: Source, time_limit: float | None = None) -> None:
        super().__init__(source, time_limit)
        self._process: LeanProcess | None = None
        self._loading: Loading | None = None
        self._file: LoadedFile | None = None
        toolchain = find_toolchain(source.real_path.parent)
        if toolchain and (artifacts := Artifacts.of(toolchain)).are_built():
            self._start_loading(artifacts)

    def load(self) -> Loaded:
        """Wait for the file to be elaborated; again if it, or what it depends on, has changed."""
        file = self._file
        if file and file.fingerprint and file.fingerprint == self.source.fingerprint():
            return file.summary
        if self._loading is None or self._loading.text != self.source.read():
            self._start_loading(_built_artifacts(self.source))
        assert self._loading is not None
        loading, self._loading = self._loading, None
        with closing(loading):
            self._file, self._process = loading.finish(self._load_deadline())
        self.source.loaded_fingerprint = self._file.fingerprint or ""
        return self._file.summary

    def check_module(self, text: str, *, lint: bool = True) -> list[Diagnostic]:
        """Elaborate `text` as the file's derived module, which has to import the file."""
        file = self._loaded_file()
        deadline = self._deadline("checking the derived module")
        process = self._ready()
        with ExitStack() as owned:
            checker = process
            # A `module` sees less than the file does, and initializers change a process for good.
            if file.summary.is_module or file.has_initializers:
                checker = owned.enter_context(closing(self._new_process()))
            olean = owned.enter_context(scratch_directory()) / "file.olean"
            process.call(protocol.Save(str(olean)), deadline)
            request = protocol.Check(self._derived(file, text, olean), lint)
            return checker.call(request, deadline).diagnostics(self.source.derived_path)

    def artifacts(self) -> Artifacts:
        self._loaded_file()
        return self._artifacts

    def close(self) -> None:
        if self._loading:
            self._loading.close()
        if self._process:
            spare.release(self._process, self._file.imports if self._file else None)
        self._loading = self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _load_deadline(self) -> Deadline:
        return self._deadline(f"loading {self.source.path}")

    def _new_process(self) -> LeanProcess:
        return LeanProcess(self._artifacts, self.source.project_root)

    def _start_loading(self, artifacts: Artifacts) -> None:
        self.close()
        self._file = None
        self._history.clear()
        self._artifacts = artifacts
        self._loading = Loading(self.source, artifacts)
        try:
            self._loading.start(self._load_deadline())
        except BaseException:
            self.close()
            raise

    def _loaded_file(self) -> LoadedFile:
        if self._file is None:
            self.load()
        assert self._file is not None
        return self._file

    def _ready(self) -> LeanProcess:
        file, deadline = self._loaded_file(), self._load_deadline()
        if self._process and self._process.is_idle:
            return self._process
        self.close()
        self._process = self._new_process()
        if not isinstance(self._process.call(file.request, deadline), protocol.Held):
            self.close()
            raise InternalError(f"{self.source.path} no longer loads. Run the command again.")
        for request in self._history:
            self._process.call(request, deadline)
        return self._process

    def _derived(self, file: LoadedFile, text: str, olean: Path) -> protocol.Module:
        module = file.request.source
        ours = module.extra_modules
        return protocol.Module(
            str(self.source.derived_path),
            text,
            module.setup | {"name": escape([*file.module, "Derived"]), "isModule": False},
            module.search_path,
            ours
            | {
                # A copy holds what our modules hold, so they can stand in for an unwritten one.
                escape(file.runtime): ours[RUNTIME],
                escape(file.module): module_files(olean, is_module=file.summary.is_module),
            },
        )


def _built_artifacts(source: Source) -> Artifacts:
    artifacts = Artifacts.of(require_toolchain(source.real_path.parent))
    if not artifacts.are_built():
        build(artifacts)
    return artifacts
