"""What `init` keeps of the user's files, and its tasks' problem matcher."""

import json
import re
from pathlib import Path

import pytest

from leanbridge import __version__
from leanbridge.project import lakefile, tasks
from leanbridge.project.copying import COPY
from leanbridge.project.lakefile import Additions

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
    assert not (lake_project.root / COPY / "pyproject.toml").exists()
    assert path.read_bytes().startswith(text.encode())
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")


def snapshot(root):
    paths = (path for path in root.rglob("*") if ".lake" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def test_a_fault_leaves_every_file_as_it_was(make_lake_project):
    # Lake accepts this lakefile, but not once it has a second script of this name.
    project = make_lake_project("lean", "def leanbridgeTest := 0\n")
    project.lake("update")

    def assert_fails(message, *flags):
        before = snapshot(project.root)
        result = run("init", *flags, cwd=project.root)
        assert (result.returncode, message in result.stderr) == (2, True), result.stderr
        assert snapshot(project.root) == before

    assert_fails("has already been declared")
    assert_fails("`lake update` failed", "--git", (project.root / "absent").as_uri())
    project.write(".vscode/tasks.json", "{\n  oops")
    assert_fails("tasks.json:2:0: error")


def test_no_dependency_is_updated_and_the_manifest_is_lakes_own(make_lake_project):
    project = make_lake_project("toml", '[[require]]\nname = "other"\npath = "other"\n')
    hook = 'post_update do IO.FS.writeFile "hooked" ""'
    project.write("other/lakefile.lean", f"import Lake\nopen Lake DSL\npackage other\n{hook}\n")
    hooked, manifest = project.root / "hooked", project.root / "lake-manifest.json"
    project.lake("update")
    hooked.unlink()
    assert run("init", cwd=project.root).returncode == 0
    assert not hooked.exists()
    ours = manifest.read_text()
    project.lake("update")
    assert ours == manifest.read_text()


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
    assert '"0.0.1"' in runtime.with_suffix(".lean.edited").read_text("utf-8")
    assert run("derive", "Demo.lean", cwd=lake_project.root).returncode == 0


def test_the_test_driver_of_version_0_1_is_brought_up_to_date():
    def extended(text, driver):
        return lakefile.extended(Path("lakefile.lean"), text, Additions(None, False, driver, []))

    old = """package demo

@[test_driver]
script leanbridgeTest (arguments) do
  (← IO.Process.spawn { cmd := "leanbridge", args := ("test" :: arguments).toArray }).wait
"""
    assert extended(old, False) == extended("package demo\n", True) != old
