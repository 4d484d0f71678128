"""The workflow that `lake new` writes still passes after `init`."""

import json
import os
import subprocess
import sys
import sysconfig

import pytest
import yaml

from leanbridge.lean.toolchain.sources import package_files
from leanbridge.project.workflows import Unfit, workflow_changes

from ..support import run

WORKFLOW = ".github/workflows/ci.yml"
ENTRY = {"type": "path", "dir": "tool"}
JOB = """\
# ours
on: push
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
    # builds
    - name: Lean
      uses: leanprover/lean-action@v1
"""


def steps_of(text):
    return yaml.safe_load(text)["jobs"]["build"]["steps"]


def test_a_new_projects_workflow_installs_the_tool_and_passes(tmp_path, toolchain, wheel):
    lake, root, runner = toolchain.program("lake"), tmp_path / "fresh", tmp_path / "runner"
    bare = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    bare["PATH"] = f"{toolchain.prefix}/bin:{os.defpath}"
    subprocess.run([lake, "new", "fresh"], cwd=tmp_path, env=bare, check=True)
    assert run("init", cwd=root, env=bare | {"PYTHONPATH": str(wheel)}).returncode == 0
    assert run("init", cwd=root).stdout == "Nothing was changed.\n"
    failed = subprocess.run([lake, "test"], cwd=root, env=bare, capture_output=True, text=True)
    assert (failed.returncode != 0, "needs `leanbridge` on PATH" in failed.stderr) == (True, True)

    _, python, install, action = steps_of(next(root.glob(".github/workflows/*")).read_text())
    assert (python["with"]["python-version"], action["uses"]) == (
        "3.15",
        "leanprover/lean-action@v1",
    )
    places = {"GITHUB_WORKSPACE": root, "RUNNER_TEMP": runner, "GITHUB_PATH": runner / "path"}
    # The tool's dependencies come from this environment, to spare their download.
    script = install["run"].replace(" install ", " install --no-deps ")
    environment = bare | places | {"PYTHON": sys.executable}
    subprocess.run(["bash", "-e", "-c", script], env=environment, check=True)
    bare["PATH"] = f"{(runner / 'path').read_text().strip()}:{bare['PATH']}"
    bare["PYTHONPATH"] = sysconfig.get_path("purelib")
    output = subprocess.check_output([lake, "test"], cwd=root, env=bare, text=True)
    assert output == "There is no theorem to test.\n"


def test_with_git_the_workflow_installs_the_revision_of_the_manifest(lake_project, folder):
    for name, text in package_files().items():
        folder.write(f"remote/{name}", text)
    git = ["git", "-C", folder.root / "remote", "-c", "user.name=t", "-c", "user.email=t@t.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "first"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    revision = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    workflow, url = lake_project.write(WORKFLOW, JOB), (folder.root / "remote").as_uri()
    assert run("init", "--git", url, cwd=lake_project.root).returncode == 0
    (entry,) = json.loads((lake_project.root / "lake-manifest.json").read_text())["packages"]
    assert (entry["url"], entry["rev"]) == (url, revision)
    assert f'install git+{url}@"$(jq' in workflow.read_text()
    assert lake_project.lake("scripts").splitlines()[-1] == "leanbridge/test"


def test_the_steps_go_above_the_action_and_nothing_else_changes(folder):
    saved = "\ufeff" + JOB.replace("\n", "\r\n") + "      with: {lake-package-directory: ./a b/}"
    (folder.root / ".git").mkdir()
    path = folder.write(WORKFLOW, saved)
    (change,) = workflow_changes(folder.root / "a b", ENTRY)
    head, tail = saved.split("    # builds")
    assert change.after.startswith(head) and change.after.endswith("    # builds" + tail)
    assert """cd "$GITHUB_WORKSPACE"/'a b'""" in steps_of(change.after)[2]["run"]
    path.write_bytes(change.after.encode())
    assert list(workflow_changes(folder.root / "a b", ENTRY)) == []


@pytest.mark.parametrize(
    "inputs", ["test: false", "auto-config: 'false'", "lake-package-directory: other"]
)
def test_a_job_that_runs_no_test_here_is_left_alone(folder, inputs):
    folder.write(WORKFLOW, f"{JOB}      with:\n        {inputs}\n")
    assert list(workflow_changes(folder.root, ENTRY)) == []


@pytest.mark.parametrize(
    "text", ["jobs: {a: {steps: [{uses: leanprover/lean-action@v1}]}}", JOB + "  - ["]
)
def test_a_workflow_that_cannot_be_extended_is_named(folder, text):
    folder.write(WORKFLOW, text)
    with pytest.raises(Unfit, match=r"ci\.yml"):
        list(workflow_changes(folder.root, ENTRY))


def test_a_job_on_windows_gets_no_driver_to_fail_on(lake_project):
    text = JOB.replace("ubuntu", "windows")
    workflow = lake_project.write(WORKFLOW, text)
    result = run("init", cwd=lake_project.root)
    assert (result.returncode, "No test driver is added" in result.stderr) == (0, True)
    assert "testDriver" not in (lake_project.root / "lakefile.toml").read_text()
    assert workflow.read_text() == text
