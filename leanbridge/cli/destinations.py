"""What `--out` and `--junit` may name: a stream, or a file that is no part of a project."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from leanbridge.errors import InputError, writing
from leanbridge.files import require_writable, write_all, write_atomically

_INPUT_SUFFIXES = {".lean", ".olean", ".fol", ".model", ".faults", ".toml", ".yaml", ".yml"}
_PROJECT_FILES = (
    *("lakefile.lean", "lakefile.toml", "lake-manifest.json", "lean-toolchain", "leanbridge.yaml"),
    *(".gitignore", ".lake/package-overrides.json", ".vscode/tasks.json", ".vscode/settings.json"),
)
_PROJECT_PARTS = (*_PROJECT_FILES, ".git", ".lean-packages", ".leanbridge/counterexamples")
_MOST_LINKS = 40


class Destination:
    """Refuses at once what must not be written. A stream is opened at once, as by a shell."""

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path = path
        with writing(path):
            self._stream = _opened_stream(path)
            if self._stream is None:
                _require_no_input(path, inputs)
                require_writable(path)

    @property
    def is_file(self) -> bool:
        return self._stream is None

    def write(self, data: bytes) -> None:
        with writing(self.path):
            if self._stream is None:
                write_atomically(self.path, data)
            else:
                write_all(self._stream, data)

    def close(self) -> None:
        if self._stream is not None:
            os.close(self._stream)


def _names(path: Path) -> Iterator[Path]:
    """The path, and each that its links lead through."""
    for _ in range(_MOST_LINKS):
        yield (path := Path(os.path.realpath(path.parent), path.name))
        if not path.is_symlink():
            return
        path = path.parent / path.readlink()


def _opened_stream(path: Path) -> int | None:
    """`/dev/stdout` is the descriptor that the shell set up, and not the file behind it."""
    for name in _names(path):
        if found := re.fullmatch(r"(?:/dev|/proc/(\d+)(?:/task/\d+)?)/fd/(\d+)", str(name)):
            if found[1] in (None, str(os.getpid())):
                return os.dup(int(found[2]))
            return os.open(name, os.O_WRONLY | os.O_APPEND)
    with suppress(FileNotFoundError):
        status = path.stat()
        if stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode):
            return os.open(path, os.O_WRONLY)
    return None


def _is_of_a_project(path: Path) -> bool:
    """In any case of letters, since some file systems ignore that."""
    spelled = f"{path}/".lower()
    return path.suffix.lower() in _INPUT_SUFFIXES or any(
        f"/{part}/" in spelled for part in _PROJECT_PARTS
    )


def _read_by_the_run(inputs: Iterable[Path]) -> Iterator[Path]:
    """Any of these may be a link to a file whose name says nothing."""
    for path in inputs:
        yield path
        real = Path(os.path.realpath(path))
        yield from (folder / name for folder in (real, *real.parents) for name in _PROJECT_FILES)


def _require_no_input(path: Path, inputs: Iterable[Path]) -> None:
    target = os.path.realpath(path)
    by_name = filter(_is_of_a_project, (Path(os.path.abspath(path)), *_names(path)))
    by_link = (each for each in _read_by_the_run(inputs) if os.path.realpath(each) == target)
    if found := next(by_name, None) or next(by_link, None):
        is_same = os.path.abspath(path) == os.path.abspath(found)
        raise InputError(
            f"a report must not take the place of {path}"
            + f" ({found})" * (not is_same)
            + ", which is a source or a setting of a project. Give the report another name."
        )
