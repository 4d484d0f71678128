"""A job of unknown length starts in the interpreter, and native code takes over if it has to."""

import os

import pytest

from leanbridge.errors import NativeUnavailable
from leanbridge.runtime.compiling import ENTRY
from leanbridge.runtime.runner import Runner

FILE = """\
def depth : Nat → Nat
  | 0 => 0
  | n + 1 => depth n + 1
@[extern "no_such_function"] opaque foreign : Nat → Nat
"""


@pytest.fixture
def runner(runner_for, folder):
    return runner_for(folder.write("Jobs.lean", FILE))


def test_a_long_job_goes_native_without_repeating_a_line(runner):
    key = os.urandom(8).hex()
    body = f"""
  say "{key}"
  while (← IO.appPath).toString.contains "worker" do IO.sleep 10
  say "second"
"""
    assert runner.said(body) == [key, "second"]
    later = Runner(runner.session)
    assert later.recall(key) is None
    runner.remember(key, "facts")
    assert later.recall(key) == "facts"
    assert later.compiler.program == runner.session.worker.compile(ENTRY)


def test_a_job_too_deep_for_the_interpreter_goes_native(runner):
    key = os.urandom(8).hex()
    body = f'  say s!"{{depth (5000000 * arguments.length)}} {key}"'
    assert runner.said(body) == [f"5000000 {key}"]


def test_a_job_that_cannot_be_linked_stays_interpreted(runner):
    body = """
  IO.sleep 2500
  say (toString (if arguments.isEmpty then foreign arguments.length else 7))
"""
    assert runner.said(body) == ["7"]
    with pytest.raises(NativeUnavailable, match="no_such_function"):
        runner.session.worker.compile(ENTRY)
