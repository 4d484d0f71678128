"""What several folders of tests share."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from leanbridge import LeanFile
from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.terms import Type
from leanbridge.lean.toolchain.processes import Deadline

REPOSITORY = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "leanbridge"]
BST = "fun lo hi => ∃ t, Bst lo hi t"

NAT, INT = Type(Code("Nat"), 0), Type(Code("Int"), 1)


def job_lines(worker, entry, arguments=(), *, native, time_limit=60):
    """What a job prints, in the interpreter or as native code."""
    run = worker.compile(entry).lines if native else partial(worker.interpret, entry)
    return run(list(arguments), Deadline(time_limit, "the job"))


def example(name):
    return (REPOSITORY / "specs" / f"{name}.lean").read_text(encoding="utf-8")


def copy_examples(root):
    return shutil.copytree(
        REPOSITORY / "specs", root / "specs", ignore=shutil.ignore_patterns("Derived.lean")
    )


@contextmanager
def opened(tmp_path_factory, text, name="Subject"):
    """A loose file with this text, in a folder of its own."""
    path = tmp_path_factory.mktemp("lean") / f"{name}.lean"
    path.write_text(text, encoding="utf-8")
    with LeanFile(path, time_limit=30) as file:
        yield file


def verdicts(file, props, **options):
    return {result.prop: result.verdict for result in file.check(list(props), **options)}


def assert_all_hold(file, props):
    found = verdicts(file, dict.fromkeys(props))
    assert found
    assert found == dict.fromkeys(found, "holds")


def run(*arguments, cwd=None, env=None):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=env,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
