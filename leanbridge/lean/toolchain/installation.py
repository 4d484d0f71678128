"""One Lean installation on disk."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leanbridge.lean.toolchain.cache import digest

TESTED_VERSION = "4.33.0"


@dataclass(frozen=True)
class Toolchain:
    prefix: Path
    version: str
    identity: str
    """Changes when the installation is moved or replaced."""

    @classmethod
    def at(cls, prefix: Path) -> Self | None:
        """The installation under `prefix`, if there is one. Starts no process."""
        try:
            header = (prefix / "include/lean/version.h").read_text(encoding="utf-8")
            stats = [(prefix / name).stat() for name in ("bin/lean", "lib/lean/Init.olean")]
        except OSError:
            return None
        version = header.partition('LEAN_VERSION_STRING "')[2].partition('"')[0]
        stamps = (f"{stat.st_size}:{stat.st_mtime_ns}" for stat in stats)
        return cls(prefix, version, digest(str(prefix), header, *stamps))

    def program(self, name: str) -> Path:
        return self.prefix / "bin" / name

    def environment(self) -> dict[str, str]:
        """Our environment, with this toolchain first: `leanc` finds its compiler on PATH."""
        path = os.pathsep.join([str(self.prefix / "bin"), os.environ.get("PATH", os.defpath)])
        return {**os.environ, "PATH": path, "LEAN_SYSROOT": str(self.prefix)}
