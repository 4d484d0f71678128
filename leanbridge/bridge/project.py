"""The layout of a Lake project: its root, its sources, and the place of the runtime in it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from leanbridge.toolchain.cache import digest
from leanbridge.toolchain.sources import RUNTIME

ModuleName = Sequence[str]
"""A module's name as its unescaped components."""

LAKEFILES = ("lakefile.lean", "lakefile.toml")
_CONFIGURATION = (*LAKEFILES, "lake-manifest.json", ".lake/package-overrides.json")


def find_project_root(path: Path) -> Path | None:
    for folder in path.parents:
        if any(os.path.isfile(folder / name) for name in LAKEFILES):
            return folder
    return None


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


@dataclass(frozen=True)
class RuntimePlace:
    module: ModuleName
    copy: Path | None


def place_runtime(
    path: Path, module: ModuleName, root: Path, sources: Sequence[Path], imported: ModuleName | None
) -> RuntimePlace:
    """Where the derived module of the library module at `path` is to get the runtime from.

    Two copies cannot be imported together, so one that exists is preferred to a new one.
    """
    own = [f for f in sources if f.is_relative_to(root) and not f.is_relative_to(root / ".lake")]
    if imported and imported[0] != RUNTIME:
        return RuntimePlace(imported, find_module(own, imported, ".lean"))
    if find_module(sources, [RUNTIME], ".lean"):
        return RuntimePlace([RUNTIME], None)
    folder = path.parents[len(module) - 1]
    library = module[:1]
    candidates = [(folder, module_file(folder, [*library, RUNTIME], ".lean"))]
    candidates += [(f, copy) for f in own for copy in sorted(f.glob(f"*/{RUNTIME}.lean"))]
    for base, copy in candidates:
        if _holds_runtime(copy):
            return RuntimePlace(copy.relative_to(base).with_suffix("").parts, copy)
    return RuntimePlace([*library, RUNTIME], candidates[0][1])


def _holds_runtime(path: Path) -> bool:
    try:
        return f"namespace {RUNTIME}".encode() in path.read_bytes()
    except OSError:
        return False
