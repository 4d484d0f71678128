"""What all commands hang on. Each imports what it needs when it runs, to keep `--help` quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from leanbridge import __version__
lazy from leanbridge.api.file import LeanFile
lazy from leanbridge.cli.progress import progress_display

FINDING, CANNOT_BE_DONE, INTERRUPTED = 1, 2, 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__)
def leanbridge() -> None:
    """Tells whether a Lean 4 theorem is true, and whether it says enough, before you prove it."""


@contextmanager
def opened(path: Path, seconds: float) -> Iterator[LeanFile]:
    with (
        progress_display() as progress,
        LeanFile(path, time_limit=seconds, progress=progress) as file,
    ):
        yield file
