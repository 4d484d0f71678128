"""Where the built worker and runtime are, for one toolchain."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leanbridge.lean.toolchain.cache import cache_directory, digest, is_intact
from leanbridge.lean.toolchain.formats import ModuleFiles, every_file, module_files
from leanbridge.lean.toolchain.installation import Toolchain
from leanbridge.lean.toolchain.sources import RUNTIME, WORKER, Module, modules_under, source_key

# Part of every key: raise it when the build's flags or layout change.
_RECIPE = "2"


@dataclass(frozen=True)
class Artifacts:
    toolchain: Toolchain
    directory: Path

    @classmethod
    def of(cls, toolchain: Toolchain) -> Self:
        return cls(toolchain, cache_directory() / "builds" / digest(toolchain.identity, _RECIPE))

    @property
    def worker(self) -> Path:
        return self.directory / f"worker-{source_key(WORKER)}"

    @property
    def back_end_log(self) -> Path:
        return self.worker.with_suffix(".log")

    def back_end_fault(self) -> str | None:
        """Why the worker was built without its C back end, if it was."""
        log = self.back_end_log
        return log.read_text(encoding="utf-8") if is_intact(log) else None

    @property
    def runtime_library(self) -> Path:
        suffix = "dylib" if sys.platform == "darwin" else "so"
        return self.directory / f"runtime-{source_key(RUNTIME)}.{suffix}"

    def olean(self, module: Module) -> Path:
        return self.directory / "modules" / module.key / "module.olean"

    def object_file(self, module: Module) -> Path:
        return self.directory / "objects" / f"{module.key}.o"

    def files(self, module: Module) -> ModuleFiles:
        is_module = "module" in module.text.split("\n")
        return module_files(self.olean(module), is_module=is_module)

    def runtime_files(self) -> dict[str, ModuleFiles]:
        return {module.name: self.files(module) for module in modules_under(RUNTIME)}

    def runtime_objects(self) -> list[Path]:
        return list(map(self.object_file, modules_under(RUNTIME)))

    def is_elaborated(self, module: Module) -> bool:
        files = every_file(self.files(module))
        return all(map(is_intact, files)) and is_intact(self.olean(module).with_suffix(".c"))

    def are_built(self) -> bool:
        return all(map(self.is_elaborated, modules_under(RUNTIME))) and all(
            map(is_intact, (self.worker, self.runtime_library, *self.runtime_objects()))
        )
