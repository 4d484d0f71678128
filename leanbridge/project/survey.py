"""What a project has so far, as Lake itself reads it."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from leanbridge.analyses.relations.generated import is_generated
from leanbridge.api.folders import lean_files
from leanbridge.errors import InputError
from leanbridge.lean.bridge.declared import Declared, Table
from leanbridge.lean.bridge.lake import Lake
from leanbridge.lean.bridge.project import escape, find_project_root, lakefile_in
from leanbridge.lean.toolchain.discovery import require_toolchain
from leanbridge.project.lakefile import PACKAGE, Hook


@dataclass(frozen=True)
class Survey:
    root: Path
    lakefile: Path
    declared: Declared

    @staticmethod
    def of(folder: Path) -> Survey:
        if (root := find_project_root(folder.resolve() / "_")) is None:
            raise InputError(f"{folder} is not in a Lake project. Make one with `lake init`.")
        with closing(lake_in(root)) as lake:
            return Survey(root, lakefile_in(root), lake.declared())

    @property
    def test_driver(self) -> str | None:
        """`testRunner` is its older name."""
        package = self.declared.package
        return package.get("testDriver") or package.get("testRunner") or None

    @property
    def requirement(self) -> Table | None:
        required = self.declared.package.get("require", ())
        return next((each for each in required if each.get("name") == PACKAGE), None)

    def derived_from(self) -> list[Path]:
        """The files that have a derived module."""
        files = []
        with suppress(InputError):  # A project may have no Lean file yet.
            files = lean_files([self.root])
        return [file for file in files if is_generated(file.with_suffix("") / "Derived.lean")]

    def unhooked(self) -> list[Hook]:
        """For those that a library builds, unless their derived module has a library of its own."""
        names = {library["name"] for library in self.declared.package.get("lean_lib", ())}
        owners = filter(None, map(self.declared.library_of, self.derived_from()))
        hooks = (Hook(escape(module), library.get("srcDir")) for library, module in owners)
        return [hook for hook in hooks if f"{hook.module}.Derived" not in names]


def lake_in(root: Path) -> Lake:
    return Lake(require_toolchain(root), root, root)
