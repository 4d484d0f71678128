"""Lean's arguments, which `lake setup-file` leaves out, as part of a module's set-up."""

from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired, TypedDict
lazy from argparse import ArgumentParser


class Setup(TypedDict):
    """What we read of Lean's `ModuleSetup`. Its other fields pass from Lake to Lean unread."""

    name: str
    isModule: bool
    importArts: dict[str, list[list[str]]]
    dynlibs: list[str]
    plugins: list[dict[str, str]]
    options: dict[str, str | int | bool]
    leanArgs: NotRequired[list[str]]
    """Added by our build hook."""


def with_arguments(setup: Setup, arguments: Sequence[str], root: Path) -> Setup:
    """Takes those that a file may need in order to load. The others set limits or choose output.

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
