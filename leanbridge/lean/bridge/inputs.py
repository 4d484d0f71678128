"""What a file's meaning depends on, and the fingerprint of that.

Only Lean can tell which files a text imports. So each load records them under a hash of the text
and its surroundings, and a later fingerprint hashes the recorded files as they are then. A change
of imports anywhere changes one of those files, or the text.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from leanbridge.lean.bridge.project import configuration_key
from leanbridge.lean.toolchain.cache import digest, recall, remember
from leanbridge.lean.toolchain.installation import Toolchain
from leanbridge.lean.toolchain.sources import RUNTIME, WORKER, source_key

# Text with this in it reads files of which we know nothing.
_READS_FILES = "include_str"


class Inputs:
    def __init__(self, path: Path, text: str, root: Path | None, toolchain: Toolchain) -> None:
        self._text = text
        self.surroundings = digest(
            str(path),
            toolchain.identity,
            source_key(RUNTIME),
            source_key(WORKER),
            configuration_key(root) if root else "",
            os.environ.get("LEAN_PATH", ""),
        )
        """A hash of all but the text and its imports."""
        self._key = digest(self.surroundings, text)

    def fingerprint(self) -> str | None:
        with suppress(OSError):
            if (files := recall("imports", self._key)) is not None:
                return digest(self._key, files_key(files))
        return None

    def record(self, files: list[str], *, loaded_since_ns: int) -> str | None:
        """Note the files that a load read, and return the fingerprint of what it loaded."""
        with suppress(OSError):
            fingerprint = digest(self._key, files_key(files))
            if _READS_FILES in self._text or any(_is_unsure(f, loaded_since_ns) for f in files):
                return None
            if self.fingerprint() != fingerprint:
                remember("imports", self._key, files)
            return fingerprint
        return None


def files_key(files: Iterable[str]) -> str:
    """A hash of some files as they are now. Raises `OSError` if one is gone."""
    return digest(*map(_file_key, files))


def _is_edited_by_hand(name: str) -> bool:
    return not name.endswith(".olean") and "/.lake/packages/" not in name


def _file_key(name: str) -> str | bytes:
    """Fetched packages can have thousands of files: for those, the file system's word will do."""
    if _is_edited_by_hand(name):
        return Path(name).read_bytes()
    status = os.stat(name)
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _is_unsure(name: str, loaded_since_ns: int) -> bool:
    """Whether a file's present bytes may fail to describe what was loaded from it."""
    return _is_edited_by_hand(name) and (
        os.stat(name).st_ctime_ns > loaded_since_ns
        or _READS_FILES.encode() in Path(name).read_bytes()
    )
