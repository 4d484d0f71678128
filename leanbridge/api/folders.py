"""The Lean files that a folder stands for."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from leanbridge.analyses.relations.generated import is_generated
from leanbridge.errors import InputError

type Skipped = Callable[[Path, InputError], None]


def lean_files(
    paths: Iterable[Path],
    suffixes: tuple[str, ...] = (".lean",),
    unreadable: Skipped = lambda *_: None,
    note: Callable[[str], None] = lambda _: None,
) -> list[Path]:
    """Each file once. A folder gives those below it, without hidden folders, lakefiles and derived
    modules. A folder that cannot be listed, and a link that is not followed, are reported.
    """
    found: dict[Path, Path] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            below = sorted(_below(path, unreadable, note), key=lambda f: (f.parent.parts, f.name))
            files = [file for file in below if _is_wanted(file, suffixes, note)]
        if not files:
            raise InputError(f"{path} holds no Lean file.")
        for file in files:
            found.setdefault(_real(file), file)
    return list(found.values())


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_wanted(file: Path, suffixes: tuple[str, ...], note: Callable[[str], None]) -> bool:
    if file.name.endswith(suffixes):
        return file.name != "lakefile.lean" and not is_generated(file)
    if not file.suffix and not file.exists():
        note(f"{file}: warning: this link is skipped, since it leads nowhere.")
    return False


def _below(root: Path, unreadable: Skipped, note: Callable[[str], None]) -> Iterator[Path]:
    """Links are followed last, so that a folder with several names goes by its own."""
    waiting, seen = deque([root]), set[Path]()
    while waiting:
        folder = waiting.popleft()
        if (real := _real(folder)) in seen:
            continue
        seen.add(real)
        if real in _real(root).parents:
            note(f"{folder}: warning: this link is skipped, since it leads above {root}.")
            continue
        try:
            entries = sorted(each for each in folder.iterdir() if not each.name.startswith("."))
        except OSError as error:
            unreadable(folder, InputError(f"cannot read the folder {folder}: {error.strerror}."))
            continue
        for entry in entries:
            if not entry.is_dir():
                yield entry
            elif entry.is_symlink():
                waiting.append(entry)
            else:
                waiting.appendleft(entry)
