"""A long job that cannot go native says so, and a short one does not."""

import os
import shutil

import pytest

from leanbridge import LeanFile
from leanbridge.errors import notify
from leanbridge.lean.bridge import compilation
from leanbridge.lean.toolchain import sources
from leanbridge.runtime import selftest

from ..support import run


def test_a_broken_compiler_is_noted_with_its_words(folder):
    compiler = folder.write("cc", "#!/bin/sh\necho 'cc: no headers' >&2; exit 1")
    compiler.chmod(0o755)
    assert run("check", folder.write("Warm.lean", ""), "True").returncode == 0
    text = f"theorem t (n : Nat) : n < n + {int.from_bytes(os.urandom(3)) + 1} := sorry"
    environment = os.environ | {"LEAN_CC": str(compiler)}
    result = run("test", folder.write("A.lean", text), "--time", 2, env=environment)
    assert (result.returncode, result.stderr.count("five times slower")) == (0, 1)
    assert "cc: no headers" in result.stderr


def test_only_a_long_job_notes_that_it_has_no_native_code(lake_project, runner_for, caplog):
    lake_project.write("Demo/Base.lean", "initialize answer : Nat ← pure 42")
    runner = runner_for(lake_project.write("Demo.lean", "import Demo.Base"))
    for milliseconds, is_noted in ((0, False), (1300, True)):
        assert runner.said(f"  IO.sleep {milliseconds}; say (toString answer)") == ["42"]
        assert ("`answer` gets its value from `initialize`" in caplog.text) == is_noted


def assert_only_speed_is_lost(folder, caplog, cause):
    """`hunt` always asks for native code."""
    notify.cache_clear()
    text = "def double (n : Nat) := n + n\ntheorem even (n : Nat) : double n % 2 = 0 := sorry"
    with LeanFile(folder.write("Double.lean", text)) as file:
        hunt = file.hunt(["double"], runs=2, count=50, seed=1)
    assert {"caught", "survived"} <= {bug.status for bug in hunt.bugs}
    assert "five times slower" in caplog.text
    assert cause in caplog.text


def test_a_back_end_that_makes_wrong_code_is_not_used(folder, monkeypatch, caplog):
    wrong = compilation.header() + "#define lean_nat_add lean_nat_mul\n"
    for module in (compilation, selftest):
        monkeypatch.setattr(module, "header", lambda: wrong)
    assert_only_speed_is_lost(folder, caplog, "fails its self-test")


@pytest.fixture
def unbuildable_back_end(folder, monkeypatch):
    """The helpers are built from a copy. Its other modules are found in the cache."""
    copy = shutil.copytree(sources.lean_directory(), folder.root / "lean")
    folder.write("lean/LeanBridgeWorker/Native/Syntax.lean", "module\ndef x := noSuchThing")
    monkeypatch.setattr(sources, "lean_directory", lambda: copy)
    sources.modules_under.cache_clear()
    yield
    sources.modules_under.cache_clear()


def test_a_back_end_that_does_not_build_is_left_out(unbuildable_back_end, folder, caplog):
    assert_only_speed_is_lost(folder, caplog, "noSuchThing")
