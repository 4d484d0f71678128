"""`--watch`: running a command again whenever something that it reads is saved."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click
lazy from watchfiles import watch

lazy from leanbridge.analyses.relations.generated import is_generated
lazy from leanbridge.api.folders import lean_files
lazy from leanbridge.cli import output
lazy from leanbridge.cli.configured import chosen_files, forget
lazy from leanbridge.errors import LeanBridgeError
lazy from leanbridge.lean.bridge import spare
lazy from leanbridge.lean.bridge.project import find_project_root

_SUFFIXES = (".lean", ".fol", ".model", ".yaml")
_QUIET_MILLISECONDS = 20


def watchable(command: Callable[..., int]) -> Callable[..., int]:
    @click.option("--watch", is_flag=True, help="Run again after each edit, until Ctrl-C.")
    @wraps(command)
    def run(watch: bool, **options: Any) -> int:
        with spare.keeping():
            return _repeat(command, options) if watch else command(**options)

    return run


def _folders(paths: Iterable[Path]) -> set[Path]:
    """Not all that lies below, which for `.lake` or a home folder is far too much."""
    real = [path.resolve() for path in paths]
    roots = set(filter(None, (find_project_root(path / "_") for path in real)))
    return roots | {
        file.parent for file in lean_files([*real, *roots], _SUFFIXES) if file.parent.is_dir()
    }


def _repeat(command: Callable[..., int], options: dict[str, Any]) -> int:
    folders = _folders([*chosen_files(options["files"]), *options.get("implementations", ())])
    edits = watch(
        *folders,
        watch_filter=lambda _, path: path.endswith(_SUFFIXES) and not is_generated(Path(path)),
        step=_QUIET_MILLISECONDS,
        rust_timeout=1,
        yield_on_timeout=True,
        recursive=False,
    )
    # The first answer, an empty one, comes once the watch has begun; so no edit is missed.
    for count, changes in enumerate(edits):
        if changes or not count:
            try:
                forget()
                command(**options)
            except LeanBridgeError as error:
                output.report_error(error)
            output.note("Waiting for an edit.")
    return 0
