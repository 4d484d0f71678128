"""Lake's last answer about a file, kept because starting Lake can cost more than the load."""

from contextlib import suppress

from leanbridge.lean.bridge.inputs import Inputs, files_key
from leanbridge.lean.toolchain.cache import recall, remember
from leanbridge.lean.toolchain.formats import Setup, is_library_of, libraries_of, oleans_of
from leanbridge.lean.toolchain.sources import RUNTIME


def recall_setup(inputs: Inputs) -> tuple[str, Setup] | None:
    """A header and its setup, if no import's source or `.olean` has changed since."""
    record = recall("setups", inputs.surroundings)
    with suppress(OSError):
        if record and files_key(record["files"]) == record["key"]:
            return record["header"], record["setup"]
    return None


def remember_setup(inputs: Inputs, header: str, setup: Setup, sources: list[str]) -> None:
    libraries = libraries_of(setup)
    if not all(is_library_of(library, "leanbridge", RUNTIME) for library in libraries):
        return  # Only Lake knows what these are built from.
    files = sources + libraries + oleans_of(setup)
    with suppress(OSError):
        record = {"header": header, "setup": setup, "files": files, "key": files_key(files)}
        remember("setups", inputs.surroundings, record)
