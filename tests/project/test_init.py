"""What `init` keeps of the user's files, and its tasks' problem matcher."""

import json
import re
from pathlib import Path

import pytest

from leanbridge import __version__
from leanbridge.project import tasks
from leanbridge.project.setup import COPY

from ..support import copy_examples, run

OWN = '{"label": "leanbridge: test", "command": "mine // not a comment"}'


@pytest.mark.parametrize(
    "text",
    ["{}", '{"version": "2.0.0"}', '{"tasks": []}', f'// top\n{{"tasks": [ /* own */ {OWN}, ]}}'],
)
def test_tasks_are_added_once_and_nothing_is_lost(text):
    once = tasks.extended(Path("tasks.json"), text)
    assert tasks.extended(Path("tasks.json"), once) == once
    remaining = iter(once)
    assert all(character in remaining for character in text)
    plain = once.replace("// top", "").replace("/* own */", "").replace(", ]", "]")
    labels = sorted(task["label"] for task in json.loads(plain)["tasks"])
    assert labels == sorted(task["label"] for task in tasks.TASKS)


def test_a_lakefile_keeps_its_comments_line_ends_and_test_driver(lake_project):
    text = '# ours\r\nname = "demo"\r\ntestDriver = "own"\r\n\r\n[[lean_lib]]\r\nname = "Demo"\r\n'
    path = lake_project.write("lakefile.toml", text)
    assert "+[[require]]" in run("init", "--dry-run", cwd=lake_project.root).stdout
    assert path.read_bytes() == text.encode()
    assert run("init", cwd=lake_project.root).returncode == 0
    assert path.read_bytes().startswith(text.encode())
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")


def test_a_fault_leaves_the_lakefile_as_it_was(lake_project):
    before = (lake_project.root / "lakefile.toml").read_bytes()
    result = run("init", "--git", (lake_project.root / "absent").as_uri(), cwd=lake_project.root)
    assert (result.returncode, "`lake update` failed" in result.stderr) == (2, True)
    lake_project.write(".vscode/tasks.json", "{\n  oops")
    result = run("init", cwd=lake_project.root)
    assert (result.returncode, "tasks.json:2:0: error" in result.stderr) == (2, True)
    assert (lake_project.root / "lakefile.toml").read_bytes() == before


def test_the_problem_matcher_on_real_output(tmp_path):
    specs = copy_examples(tmp_path)
    output = (
        run("test", "Sorting.lean", cwd=specs).stdout
        + run("tightness", "Maximum.lean", cwd=specs).stdout
    )
    assert [found[:3] for found in re.findall(tasks.PROBLEM, output, re.MULTILINE)] == [
        ("Sorting.lean", "20", "error"),
        ("Maximum.lean", "7", "warning"),
    ]


def test_a_package_of_another_version_is_named_and_init_mends_it(lake_project):
    run("init", cwd=lake_project.root)
    runtime = lake_project.root / COPY / "lean/LeanBridge.lean"
    runtime.write_text(runtime.read_text("utf-8").replace(__version__, "0.0.1"), "utf-8")
    assert "is not from version" in run("derive", "Demo.lean", cwd=lake_project.root).stderr
    assert "copy of the Lean package" in run("init", cwd=lake_project.root).stdout
    assert run("derive", "Demo.lean", cwd=lake_project.root).returncode == 0
