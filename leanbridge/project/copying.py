"""The project's own copy of leanbridge: the Lean package, and the tool if a workflow needs it."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import tomlkit

from leanbridge.lean.toolchain.cache import digest
from leanbridge.lean.toolchain.sources import lean_directory, package_files, shipped
from leanbridge.project.changes import Change, editing, plain, text_of

COPY = ".lean-packages/leanbridge"
"""Hidden, so that `leanbridge test` does not take it for the user's code."""

EDITED = ".edited"
_CHECKSUMS = "checksums.json"


def is_ours(root: Path) -> bool:
    """A link or a clone in that place is the user's way of requiring the package."""
    return not ((root / COPY).is_symlink() or (root / COPY / ".git").exists())


def _tool_files() -> dict[str, str]:
    """With the Lean package's files, these make a folder that pip can install."""
    package = Path(__file__).parent.parent
    paths = (
        path
        for path in sorted(package.rglob("*"))
        if path.suffix in (".py", ".h", ".html") and not path.is_relative_to(lean_directory())
    )
    settings = tomlkit.parse(shipped("pyproject.toml").read_text(encoding="utf-8"))
    settings["project"].pop("readme", None)
    return {
        "pyproject.toml": tomlkit.dumps(settings),
        "LICENSE": shipped("LICENSE").read_text(encoding="utf-8"),
        **{f"leanbridge/{p.relative_to(package)}": p.read_text(encoding="utf-8") for p in paths},
    }


def copy_changes(root: Path, *, with_tool: bool) -> Iterator[Change]:
    """A file that was edited since it was copied is kept beside the new one."""
    folder = root / COPY
    files = package_files() | {".gitignore": "/.lake\n/build\n__pycache__\n"}
    if with_tool or (folder / "pyproject.toml").exists():
        files |= _tool_files()
    copied = _checksums(folder)
    for name, text in files.items():
        change = editing(folder / name, text)
        old = change.before
        if old and old != change.after and copied and digest(plain(old)) != copied.get(name):
            names = (folder / f"{name}{EDITED}{number or ''}" for number in count())
            yield Change(next(path for path in names if not path.exists()), None, old)
        yield change
    checksums = {name: digest(text) for name, text in files.items()}
    yield editing(folder / _CHECKSUMS, json.dumps(checksums, indent=2) + "\n")


def _checksums(folder: Path) -> dict[str, str]:
    """A copy from version 0.1 has none."""
    if (text := text_of(folder / _CHECKSUMS)) is None:
        return {}
    try:
        return dict(json.loads(plain(text)))
    except ValueError, TypeError:
        return {_CHECKSUMS: "damaged, so that no file is known to be unedited"}
