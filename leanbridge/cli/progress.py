"""A progress bar on standard error, which appears only on a terminal and only for long work."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from leanbridge.api.session import Progress

DELAY_SECONDS = 1.0
REFRESH_SECONDS = 0.1


@contextmanager
def progress_display() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    latest: tuple[str, int, int | None] = ("", 0, None)
    finished = threading.Event()

    def note(activity: str, done: int, total: int | None) -> None:
        nonlocal latest
        latest = (activity, done, total)

    def show() -> None:
        if finished.wait(DELAY_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        columns = [
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TimeElapsedColumn(),
        ]
        with progress.Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task("", total=None)
            while not finished.is_set():
                activity, done, total = latest
                bar.update(
                    task,
                    description=f"{activity} {done:,}" if done else activity,
                    completed=done,
                    total=total,
                )
                finished.wait(REFRESH_SECONDS)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield note
    finally:
        finished.set()
        thread.join()
