"""What a file's meaning depends on, and the fingerprint of that.

Only Lean can tell which files a text imports. So each load records them under a hash of the text
and its surroundings, and a later fingerprint hashes the recorded files as they are then. A change
of imports anywhere changes one of those files, or the text.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from leanbridge.bridge.project import configuration_key
from leanbridge.files import write_atomically
from leanbridge.toolchain.cache import cache_directory, digest
from leanbridge.toolchain.installation import Toolchain
from leanbridge.toolchain.sources import RUNTIME, WORKER, source_key


class Inputs:
    def __init__(self, path: Path, text: str, root: Path | None, toolchain: Toolchain) -> None:
        self._text = text
        self._key = digest(
            str(path),
            text,
            toolchain.identity,
            source_key(RUNTIME),
            source_key(WORKER),
            configuration_key(root) if root else "",
            os.environ.get("LEAN_PATH", ""),
        )
        self._record = cache_directory() / "imports" / f"{self._key}.json"

    def fingerprint(self) -> str | None:
        try:
            files = json.loads(self._record.read_bytes())
            return digest(self._key, *map(_file_key, files))
        except (OSError, ValueError, TypeError):
            return None

    def record(self, files: Iterable[Path], *, loaded_since_ns: int) -> str | None:
        """Note the files that a load read, and return the fingerprint of what it loaded."""
        if "include_str" in self._text:
            return None  # The text reads files of which we know nothing.
        names = sorted(map(str, files))
        with suppress(OSError):
            fingerprint = digest(self._key, *map(_file_key, names))
            if any(_edited_since(name, loaded_since_ns) for name in names):
                return None
            if self.fingerprint() != fingerprint:
                write_atomically(self._record, json.dumps(names))
            return fingerprint
        return None


def _is_edited_by_hand(name: str) -> bool:
    return not name.endswith(".olean") and "/.lake/packages/" not in name


def _file_key(name: str) -> str | bytes:
    """Fetched packages can have thousands of files: for those, the file system's word will do."""
    if _is_edited_by_hand(name):
        with open(name, "rb") as stream:
            return stream.read()
    status = os.stat(name)
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _edited_since(name: str, moment_ns: int) -> bool:
    return _is_edited_by_hand(name) and os.stat(name).st_ctime_ns > moment_ns
