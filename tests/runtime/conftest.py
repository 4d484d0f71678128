from contextlib import ExitStack, closing

import pytest

from leanbridge.analyses.relations.messages import Enumerate
from leanbridge.errors import notify
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.runner import Runner

JOB = """
def say (text : String) : IO Unit := do (LeanBridge.Job.Reply.found text).send; LeanBridge.Job.flush
def LeanBridgeJob.run (arguments : List String) : IO Unit := do
"""


class Scripted(Runner):
    def said(self, body):
        """Runs the lines of a `do` block as the main job, and gives what they `say`."""
        assert self.session.worker.elaborate(JOB + body) == []
        return [reply.text for reply in self.stream(Enumerate(0, 0, 0))]


@pytest.fixture
def runner_for():
    """A runner in a session for a file. Notes that earlier tests have had are given again."""
    notify.cache_clear()
    with ExitStack() as sessions:
        yield lambda path: Scripted(
            sessions.enter_context(closing(Session(Source.locate(path), 120, None)))
        )
