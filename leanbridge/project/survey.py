"""What a project has so far, as Lake itself reads it."""

import json
import os
import tomllib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leanbridge.api.folders import lean_files
from leanbridge.bridge.lake import Lake
from leanbridge.bridge.project import LAKEFILES, escape, find_project_root
from leanbridge.bridge.source import read_text
from leanbridge.errors import InputError
from leanbridge.project.lakefile import PACKAGE, Hook
from leanbridge.relations.generated import is_generated
from leanbridge.toolchain.cache import scratch_directory
from leanbridge.toolchain.discovery import require_toolchain


@dataclass(frozen=True)
class Survey:
    root: Path
    lakefile: Path
    declared: dict[str, Any]
    """The lakefile in the terms of `lakefile.toml`."""

    @staticmethod
    def of(folder: Path) -> Survey:
        if (root := find_project_root(folder.resolve() / "_")) is None:
            raise InputError(f"{folder} is not in a Lake project. Make one with `lake init`.")
        lakefile = next(root / name for name in LAKEFILES if (root / name).is_file())
        text = read_text(lakefile)
        if lakefile.suffix == ".lean":
            with scratch_directory() as scratch:
                run_lake(root, "translate-config", "toml", str(scratch / "lakefile.toml"))
                text = read_text(scratch / "lakefile.toml")
        try:
            declared = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{lakefile}: error: {error}") from None
        return Survey(root, lakefile, declared)

    @property
    def has_test_driver(self) -> bool:
        return "testDriver" in self.declared

    @property
    def requirement(self) -> dict[str, Any] | None:
        required = self.declared.get("require", ())
        return next((each for each in required if each.get("name") == PACKAGE), None)

    @property
    def is_in_manifest(self) -> bool:
        try:
            packages = json.loads(read_text(self.root / "lake-manifest.json"))["packages"]
        except InputError, ValueError:
            return False
        return any(package["name"] == PACKAGE for package in packages)

    def derived_from(self) -> list[Path]:
        """The files that have a derived module."""
        files = lean_files([self.root])
        return [file for file in files if is_generated(file.with_suffix("") / "Derived.lean")]

    def unhooked(self) -> list[Hook]:
        """For those files, unless their derived module has a library of its own."""
        names = {library["name"] for library in self.declared.get("lean_lib", ())}
        hooks = filter(None, map(self._hook, self.derived_from()))
        return [hook for hook in hooks if f"{hook.module}.Derived" not in names]

    def _hook(self, file: Path) -> Hook | None:
        """None for a file that no library builds. As in Lake, the last library that fits wins."""
        for library in reversed(self.declared.get("lean_lib", [])):
            own = library.get("srcDir")
            base = Path(os.path.normpath(self.root / self.declared.get("srcDir", "") / (own or "")))
            if file.is_relative_to(base):
                module = escape(file.relative_to(base).with_suffix("").parts)
                globs = library.get("globs", [])
                roots = [
                    *library.get("roots", [library["name"]]),
                    *(
                        glob.rstrip(".*+")
                        for glob in ([globs] if isinstance(globs, str) else globs)
                    ),
                ]
                if any(f"{module}.".startswith(f"{root}.") for root in roots):
                    return Hook(module, own)
        return None


def run_lake(root: Path, *arguments: str) -> None:
    with closing(Lake(require_toolchain(root), root, root)) as lake:
        lake.run(*arguments)
