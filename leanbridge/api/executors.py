"""Where jobs run: in processes of this machine, or on a Dask cluster. Both are an `Executor`."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection

from leanbridge.errors import InputError

CONNECTION_SECONDS = 10


def _end_with(lifeline: Connection) -> None:
    """The system closes the pipe however the parent dies, and Lean then ends with this process."""
    # Ctrl-C is for the parent. An ignored signal would stay ignored in the user's programs.
    signal.signal(signal.SIGINT, lambda *_: None)

    def wait() -> None:
        lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def local(processes: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    # Closing our end first stops the jobs, for which the pool would wait.
    with theirs, ProcessPoolExecutor(processes, context, _end_with, (theirs,)) as pool, ours:
        yield pool


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "`--cluster` needs the `cluster` extra: run `pip install '.[cluster]'` in leanbridge's "
            "folder, here and on each worker."
        ) from None
    try:
        client = Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except OSError, ValueError:
        raise InputError(f"there is no Dask scheduler at {address}.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECTION_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no worker.") from None
        yield client.get_executor(pure=False)
