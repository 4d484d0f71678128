"""A user's Lean file, and what can be known about it without starting Lean."""

import os
import stat
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from leanbridge.errors import Diagnostic, InputError, UnusableFile
from leanbridge.lean.bridge.inputs import Inputs
from leanbridge.lean.bridge.project import find_project_root
from leanbridge.lean.toolchain.discovery import find_toolchain

MOST_LEAN_MEBIBYTES, MOST_OTHER_MEBIBYTES = 16, 1


@dataclass
class Source:
    path: Path
    """As the user wrote it, for messages."""
    real_path: Path
    project_root: Path | None
    derived_path: Path
    loaded_fingerprint: str | None = field(default=None, compare=False)
    """Set by a worker at each load; empty if what it loaded has no fingerprint."""
    draft: str | None = None
    """A text that is read in the place of the file's."""
    noted_errors: tuple[Diagnostic, ...] = field(default=(), compare=False)
    """The errors that the user has been told of."""

    @classmethod
    def locate(cls, path: Path) -> Self:
        read_text(path)
        real_path = path.resolve()
        # Lake knows a module by its real place, so that is where its derived module belongs.
        named = real_path if path.is_symlink() else path
        if real_path.suffix != ".lean":
            raise UnusableFile(f"{path} is not a Lean file: its name does not end in `.lean`.")
        if "»" in real_path.stem or not real_path.stem.isprintable():
            raise UnusableFile(f"{path}: Lean cannot make a module name of this name. Rename it.")
        derived_path = named.with_suffix("") / "Derived.lean"
        return cls(path, real_path, find_project_root(real_path), derived_path)

    def read(self) -> str:
        """The file's present text, without a byte-order mark."""
        return read_text(self.path) if self.draft is None else self.draft

    def holding(self, text: str) -> Self:
        """The file as it would be with this text."""
        return replace(self, loaded_fingerprint=None, draft=text)

    def fingerprint(self) -> str | None:
        """A hash of everything that decides the file's meaning, or None if that is not known.

        It is not known before the first load of this text, nor while the files on
        disk differ from what a worker last loaded from this `Source`.
        """
        toolchain = find_toolchain(self.real_path.parent)
        if toolchain is None:
            return None
        current = Inputs(self.real_path, self.read(), self.project_root, toolchain).fingerprint()
        return current if self.loaded_fingerprint in (None, current) else None


def read_text(path: Path) -> str:
    is_lean = ".lean" in (path.suffix, os.path.splitext(os.path.realpath(path))[1])
    most = MOST_LEAN_MEBIBYTES if is_lean else MOST_OTHER_MEBIBYTES
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise UnusableFile(f"{path} is a folder. Name a file inside it.")
        if not stat.S_ISREG(status.st_mode):
            raise UnusableFile(f"{path} is not an ordinary file.")
        if status.st_size > most << 20:
            raise UnusableFile(f"{path} is larger than the limit of {most} MiB. Split it.")
        data = path.read_bytes()
    except FileNotFoundError:
        raise UnusableFile(f"{path} does not exist.") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnusableFile(
            f"{path}:{line}: this is not UTF-8 text. Save the file as UTF-8."
        ) from None
