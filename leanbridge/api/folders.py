"""The Lean files that a folder stands for."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from leanbridge.errors import InputError
from leanbridge.relations.generated import is_generated


def lean_files(paths: Iterable[Path], suffixes: tuple[str, ...] = (".lean",)) -> list[Path]:
    """Each file once. A folder gives those below it, without hidden folders, lakefiles and derived
    modules.
    """
    found: dict[Path, Path] = {}
    for path in paths:
        files = list(_below(path, suffixes)) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path} holds no Lean file.")
        for file in files:
            found.setdefault(Path(os.path.realpath(file)), file)
    return list(found.values())


def _below(root: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (
            Path(folder, name)
            for name in sorted(names)
            if name.endswith(suffixes) and not name.startswith(".")
        )
        yield from (
            file for file in files if file.name != "lakefile.lean" and not is_generated(file)
        )
