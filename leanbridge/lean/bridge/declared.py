"""What a lakefile declares, in the terms of `lakefile.toml`, and which target a file belongs to."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leanbridge.lean.bridge.project import ModuleName

type Table = dict[str, Any]


@dataclass(frozen=True)
class Declared:
    root: Path
    package: Table

    def library_of(self, file: Path) -> tuple[Table, ModuleName] | None:
        """With the file's module. As in Lake, the last library that fits wins."""
        for library in reversed(self.package.get("lean_lib", [])):
            if (module := self._module(library, file)) and _builds(library, module):
                return library, module
        return None

    def lean_arguments(self, file: Path) -> list[str]:
        """What `lake build` passes to Lean for the file, in its order."""
        found = self.library_of(file)
        tables = (self.package, found[0] if found else self._executable_of(file))
        keys = ("weakLeanArgs", "moreLeanArgs")
        return [argument for key in keys for table in tables for argument in table.get(key, ())]

    def _executable_of(self, file: Path) -> Table:
        for program in reversed(self.package.get("lean_exe", [])):
            if self._module(program, file) == _components(program.get("root", program["name"])):
                return dict(program)
        return {}

    def _module(self, target: Table, file: Path) -> tuple[str, ...]:
        folders = (table.get("srcDir", "") for table in (self.package, target))
        base = os.path.normpath(self.root.joinpath(*folders))
        return file.with_suffix("").relative_to(base).parts if file.is_relative_to(base) else ()


def _components(name: str) -> tuple[str, ...]:
    return tuple(quoted or plain for quoted, plain in re.findall(r"«([^»]*)»|([^.]+)", name))


def _builds(library: Table, module: tuple[str, ...]) -> bool:
    """Lake's `isBuildableModule`."""
    roots: list[str] = library.get("roots", [library["name"]])
    given: str | list[str] = library.get("globs", roots)
    globs = [given] if isinstance(given, str) else given

    def is_globbed(name: tuple[str, ...]) -> bool:
        return any(_matches(glob, name) for glob in globs)

    return is_globbed(module) or any(
        module[: len(root)] == root and is_globbed(root) for root in map(_components, roots)
    )


def _matches(glob: str, name: tuple[str, ...]) -> bool:
    if not glob.endswith((".*", ".+")):
        return name == _components(glob)
    stem = _components(glob[:-2])
    return name[: len(stem)] == stem and (name != stem or glob.endswith("*"))
