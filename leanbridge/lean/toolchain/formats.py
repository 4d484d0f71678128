"""What we rely on in the files and the messages of Lean and Lake, none of which they keep stable.

A port to another Lean starts here, and in `lean/LeanBridgeWorker/Internals.lean`.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired, TypedDict
lazy from argparse import ArgumentParser

NO_MODULE = "_unknown"
"""The name that Lake gives to a file outside every library."""
NO_SUCH_MODULE = "unknown module"
"""In the log of `lake query`."""
LOGGED_ERROR = (
    r"(?ms)^error: ([^\n]+?\.(?:lean|toml)):(\d+):(\d+): (?:error: )?(.*?)\s*"
    r"(?=^(?:error|warning|info|trace): |^[✖⚠ℹ✔] |^Some required |^Failed to |\Z)"
)
"""An error in Lake's log: path, line, column, and a message that runs to the next entry."""
STACK_OVERFLOW = (b"Stack overflow detected", b"deep recursion was detected")
"""What native code and the interpreter write on standard error when the stack is full."""

ModuleFiles = list[list[str]]
"""A module's `.olean` parts and IR parts, in the form of Lean's `ImportArtifacts`."""


def module_files(olean: Path, *, is_module: bool) -> ModuleFiles:
    if not is_module:
        return [[str(olean)]]
    stem = str(olean).removesuffix(".olean")
    return [
        [f"{stem}.olean", f"{stem}.olean.server", f"{stem}.olean.private"],
        [f"{stem}.ir.sig", f"{stem}.ir"],
    ]


def every_file(files: ModuleFiles) -> list[str]:
    return [file for part in files for file in part]


class Setup(TypedDict):
    """What we read of Lean's `ModuleSetup`. Its other fields pass from Lake to Lean unread."""

    name: str
    isModule: bool
    importArts: dict[str, ModuleFiles]
    dynlibs: list[str]
    plugins: list[dict[str, str]]
    options: dict[str, str | int | bool]
    leanArgs: NotRequired[list[str]]
    """Added by our build hook."""


def plain_setup(name: str = NO_MODULE, imports: dict[str, ModuleFiles] | None = None) -> Setup:
    """The set-up of a file that Lake knows nothing of."""
    return Setup(
        name=name, isModule=False, importArts=imports or {}, dynlibs=[], plugins=[], options={}
    )


def printed_setup(output: str) -> Setup:
    """Reads the output of `lake setup-file`, before which a lakefile may print too."""
    setup: Setup = json.loads(output.strip().rpartition("\n")[2])
    return setup


def oleans_of(setup: Setup) -> list[str]:
    return [files[0][0] for files in setup["importArts"].values()]


def libraries_of(setup: Setup) -> list[str]:
    return [*setup["dynlibs"], *(plugin["path"] for plugin in setup["plugins"])]


def is_library_of(path: str, package: str, library: str) -> bool:
    return Path(path).stem.endswith(f"{package}_{library}")


def with_arguments(setup: Setup, arguments: Sequence[str], root: Path) -> Setup:
    """Adds Lean's arguments, which `lake setup-file` leaves out.

    Only those count that a file may need in order to load; the others set limits or choose output.
    As in Lean, an option of the set-up overrides one from `-D`.
    """
    if not arguments:
        return setup
    parser = ArgumentParser(add_help=False)
    for flags in (["-D"], ["--plugin", "-p"], ["--load-dynlib", "-l"]):
        parser.add_argument(*flags, action="append", default=[])
    given, _ = parser.parse_known_args(arguments)
    options = dict(option.partition("=")[::2] for option in given.D)
    options.pop("warningAsError", None)  # It would refuse every theorem that ends in `sorry`.
    plugins = [
        {"path": str(root / path)} | ({"initFn": function} if function else {})
        for path, _, function in (plugin.partition("=") for plugin in given.plugin)
    ]
    extended: Setup = setup | {
        "options": options | setup["options"],
        "plugins": plugins + setup["plugins"],
        "dynlibs": [str(root / path) for path in given.load_dynlib] + setup["dynlibs"],
    }
    return extended
