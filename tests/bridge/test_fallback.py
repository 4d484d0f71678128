"""A long job that cannot go native says so, and a short one does not."""

import os

from leanbridge.errors import notify

from ..support import run

SLOW = "def job (_ : List String) : IO Unit := do IO.sleep {}; IO.println answer"


def test_a_broken_compiler_is_noted_with_its_words(folder):
    compiler = folder.write("cc", "#!/bin/sh\necho 'cc: no headers' >&2; exit 1")
    compiler.chmod(0o755)
    assert run("check", folder.write("Warm.lean", ""), "True").returncode == 0
    text = f"theorem t (n : Nat) : n < n + {int.from_bytes(os.urandom(3)) + 1} := sorry"
    environment = os.environ | {"LEAN_CC": str(compiler)}
    result = run("test", folder.write("A.lean", text), "--time", 2, env=environment)
    assert (result.returncode, result.stderr.count("five times slower")) == (0, 1)
    assert "cc: no headers" in result.stderr


def test_only_a_long_job_notes_that_it_has_no_native_code(lake_project, start, caplog):
    notify.cache_clear()
    lake_project.write("Demo/Base.lean", "initialize answer : Nat ← pure 42")
    worker = start(lake_project.write("Demo.lean", "import Demo.Base"))
    for milliseconds, is_noted in ((0, False), (1300, True)):
        assert worker.elaborate(SLOW.format(milliseconds)) == []
        assert list(worker.run("job", [], time_limit=60)) == ["42"]
        assert ("`answer` gets its value from `initialize`" in caplog.text) == is_noted
