from contextlib import ExitStack

import pytest

from leanbridge.lean.bridge import Source, Worker

from ..support import job_lines


@pytest.fixture
def start():
    """Starts a worker on a file, and closes it after the test."""
    with ExitStack() as workers:
        yield lambda path, **options: workers.enter_context(Worker(Source.locate(path), **options))


@pytest.fixture
def evaluate():
    """What Lean prints for a term in a worker's file."""

    def evaluate(worker, term, native=False):
        job = f"def evaluateJob (_ : List String) : IO Unit := IO.println ({term})"
        assert worker.elaborate(job) == []
        (line,) = job_lines(worker, "evaluateJob", native=native)
        return line

    return evaluate
