"""The command line: it parses arguments, calls `LeanFile` and prints the result."""

import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

import click

from leanbridge.cli import editor, projects, relations, scores, theorems, tightening
from leanbridge.cli.group import INTERRUPTED, leanbridge
from leanbridge.errors import ToolchainError, require_supported_system
lazy from leanbridge.cli.awaited import retract
lazy from leanbridge.cli.output import report_error

__all__ = ["editor", "main", "projects", "relations", "scores", "theorems", "tightening"]


def main() -> NoReturn:
    try:
        require_supported_system()
    except ToolchainError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(error.exit_status)
    if sys.getfilesystemencoding() != "utf-8":
        # Lean takes paths and terms as UTF-8 in any locale, and Python decides that at its start.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Planning makes many small objects and no garbage worth the collector's passes.
    gc.set_threshold(200_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(_status())


def _status() -> int:
    try:
        return int(leanbridge.main(prog_name="leanbridge", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        if sys.argv[1:2] == ["test"]:
            retract(_reports_named(sys.argv[2:]), f"error: {error.format_message()}")
        return 2
    except KeyboardInterrupt, click.Abort:
        return INTERRUPTED
    except Exception as error:
        return report_error(error)


def _reports_named(arguments: list[str]) -> list[Path]:
    """On a command line for `test` that has been rejected."""
    given = theorems.test.make_context(
        "test", arguments, resilient_parsing=True, ignore_unknown_options=True
    ).params
    return [path for name in ("junit", "out") if isinstance(path := given.get(name), Path)]
