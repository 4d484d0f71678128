"""The layout of a Lake project: its root, its configuration and its modules' files."""

import os
from collections.abc import Sequence
from pathlib import Path

from leanbridge.lean.toolchain.cache import digest

ModuleName = Sequence[str]
"""A module's name as its unescaped components."""

LAKEFILES = ("lakefile.lean", "lakefile.toml")
_CONFIGURATION = (*LAKEFILES, "lake-manifest.json", ".lake/package-overrides.json")


def find_project_root(path: Path) -> Path | None:
    for folder in path.parents:
        if any(os.path.isfile(folder / name) for name in LAKEFILES):
            return folder
    return None


def lakefile_in(root: Path) -> Path:
    """Lake prefers `lakefile.lean`."""
    return next(filter(os.path.isfile, (root / name for name in LAKEFILES)), root / LAKEFILES[-1])


def configuration_key(root: Path) -> str:
    def content(name: str) -> bytes:
        try:
            return (root / name).read_bytes()
        except OSError:
            return b""

    return digest(str(root), *map(content, _CONFIGURATION))


def module_file(folder: Path, module: ModuleName, suffix: str) -> Path:
    return folder.joinpath(*module[:-1], module[-1] + suffix)


def find_module(folders: Sequence[Path], module: ModuleName, suffix: str) -> Path | None:
    return next(filter(os.path.isfile, (module_file(f, module, suffix) for f in folders)), None)


def escape(module: ModuleName) -> str:
    """A name as Lean reads it from JSON."""
    return ".".join(p if p.isascii() and p.isidentifier() else f"«{p}»" for p in module)
