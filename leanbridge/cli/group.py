"""What all commands hang on. Each imports what it needs when it runs, to keep `--help` quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leanbridge import __version__

if TYPE_CHECKING:
    from leanbridge.api.file import LeanFile

FINDING, CANNOT_BE_DONE, INTERRUPTED = 1, 2, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__)
def leanbridge() -> None:
    """Tells whether a Lean 4 theorem is true, and whether it says enough, before you prove it."""


@contextmanager
def opened(path: Path, seconds: float) -> Iterator["LeanFile"]:
    from leanbridge.api.file import LeanFile
    from leanbridge.cli.progress import progress_display

    with (
        progress_display() as progress,
        LeanFile(path, time_limit=seconds, progress=progress) as file,
    ):
        yield file
