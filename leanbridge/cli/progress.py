"""A progress bar on standard error, which appears only on a terminal and only for long work."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

lazy from rich import progress
lazy from rich.console import Console

from leanbridge.lean.bridge.session import Progress

DELAY_SECONDS = 1.0
REFRESH_SECONDS = 0.1

_terminal = threading.Lock()
_shown: list[progress.Progress] = []


@contextmanager
def paused() -> Iterator[None]:
    """Takes the bar away while something else is printed."""
    with _terminal:
        for bar in _shown:
            bar.stop()
        yield
        for bar in _shown:
            bar.start()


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

        columns = [
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TimeElapsedColumn(),
        ]
        bar = progress.Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        task = bar.add_task(latest[0], total=None)
        with _terminal:
            bar.start()
            _shown.append(bar)
        try:
            while not finished.is_set():
                activity, done, total = latest
                description = f"{activity} {done:,}" if done else activity
                bar.update(task, description=description, completed=done, total=total)
                finished.wait(REFRESH_SECONDS)
        finally:
            with _terminal:
                _shown.remove(bar)
                bar.stop()

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield note
    finally:
        finished.set()
        thread.join()
