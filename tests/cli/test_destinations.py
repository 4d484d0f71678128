"""Where reports go, and what they never replace."""

import json
import os
import stat
import subprocess
import time
from xml.etree import ElementTree

import pytest

from leanbridge.cli.destinations import Destination
from leanbridge.errors import InputError

from ..support import COMMAND, run

TRUE = "theorem easy (n : Nat) : n + 0 = n := sorry\n"
FOL = "sort S. func f : S -> S. axiom forall x : S . f(x) = x."


def outcomes(path):
    return [case[0].tag for case in ElementTree.parse(path).findall(".//testcase")]


@pytest.mark.parametrize(
    "name",
    [
        *("lakefile.toml", "lean-toolchain", "leanbridge.yaml", "lake-manifest.json", "A.LEAN"),
        *(".vscode/tasks.json", ".git/config", ".leanbridge/counterexamples/A/t.json"),
    ],
)
def test_a_projects_file_is_refused_by_its_name_and_behind_links(folder, name):
    path = folder.write(name, "theirs")
    (folder.root / "middle").symlink_to(name)
    (folder.root / "report.txt").symlink_to("middle")
    for each in (path, folder.root / "report.txt", folder.root / "new" / name):
        with pytest.raises(InputError, match="must not take the place"):
            Destination(each)


def test_the_file_behind_a_linked_setting_is_refused(folder):
    version = folder.write("version.txt", "theirs")
    (folder.root / "lean-toolchain").symlink_to(version)
    with pytest.raises(InputError, match="lean-toolchain"):
        Destination(version, [folder.root / "Demo/A.lean"])


def test_a_lean_file_with_a_second_name_keeps_its_text(folder):
    source, report = folder.write("A.lean", TRUE), folder.root / "report.txt"
    report.hardlink_to(source)
    Destination(report).write(b"report")
    assert (source.read_text(), report.read_text()) == (TRUE, "report")


def test_one_refusal_leaves_every_file_as_it_was(folder):
    source, old, locked = (folder.write(name, TRUE) for name in ("A.lean", "a.txt", "b.xml"))
    locked.chmod(0o444)
    result = run("test", source, "-o", old, "--junit", locked)
    assert (result.returncode, "it is read-only" in result.stderr) == (2, True)
    assert run("test", source, "-o", old, "--junit", old).returncode == 2
    assert (old.read_text(), locked.read_text()) == (TRUE, TRUE)


def test_a_read_only_source_is_refused_before_the_work(folder):
    source = folder.write("A.lean", "def f (n : Nat) := n\n#eval IO.sleep 600000")
    source.chmod(0o444)
    result = run("discover", source, "--target", "f", "--write")
    assert (result.returncode, "it is read-only" in result.stderr) == (2, True)


def test_streams_are_written_to_and_stay_what_they_are(folder):
    source, log, fifo = folder.write("A.fol", FOL), folder.write("log", "old\n"), folder.root / "p"
    report = run("tightness", source, "-o", "/dev/stdout").stdout
    assert "tightness 1" in report
    with log.open("a") as appended:
        subprocess.run([*COMMAND, "tightness", source, "-o", "/dev/stdout"], stdout=appended)
    assert log.read_text("utf-8") == "old\n" + report
    os.mkfifo(fifo)
    with subprocess.Popen([*COMMAND, "tightness", source, "-o", fifo]):
        assert fifo.read_text("utf-8") == report
    assert stat.S_ISFIFO(fifo.stat().st_mode)


def test_no_earlier_report_outlives_a_run_that_fails_or_is_killed(folder):
    source, first, second = (
        folder.write("A.lean", TRUE),
        folder.root / "a.xml",
        folder.root / "b.xml",
    )
    assert run("test", source, "--count", 50, "--junit", first, "-o", second).returncode == 0
    assert outcomes(first) == outcomes(second) == ["system-out"]

    passed, notes = first.read_bytes(), folder.write("notes.xml", "theirs")
    for flags in (["--no-such-flag", "-o", notes], ["--count", 0], ["-o", source]):
        assert run("test", source, *flags, "--junit", first).returncode == 2
        assert (outcomes(first), notes.read_text()) == (["error"], "theirs")
        first.write_bytes(passed)

    document = folder.write("b.json", '{"theorems": [{"verdict": "passed"}]}')
    (folder.root / "empty").mkdir()
    assert run("test", folder.root / "empty", "--junit", first, "-o", document).returncode == 2
    assert outcomes(first) == ["error"]
    assert "holds no Lean file" in json.loads(document.read_text())["errors"]["leanbridge"]

    started = folder.root / "started"
    source.write_text(f'#eval do IO.FS.writeFile "{started}" ""; IO.sleep 60000')
    with subprocess.Popen([*COMMAND, "test", source, "--junit", second]) as tool:
        while not started.exists() and tool.poll() is None:
            time.sleep(0.02)
        tool.kill()
    assert outcomes(second) == ["error"]
