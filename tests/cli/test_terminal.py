import os
import subprocess
import time

import pexpect
import psutil
import pytest

from ..support import COMMAND, run

SPIN = "partial def spin (n : UInt64) : Bool := spin (n + 1)\n"


def on_terminal(*arguments):
    return pexpect.spawn(
        COMMAND[0],
        [*COMMAND[1:], *map(str, arguments)],
        env=os.environ | {"TERM": "xterm"},
        encoding="utf-8",
        dimensions=(24, 200),
        timeout=90,
    )


@pytest.mark.parametrize(
    ("text", "activity"),
    [(SPIN + "#eval IO.sleep 60000", "Loading"), (SPIN, "Checking")],
    ids=["loading", "running"],
)
def test_ctrl_c_leaves_no_process(folder, survivors, text, activity):
    with on_terminal("check", folder.write("Spin.lean", text), "spin 0") as child:
        child.expect(activity)
        descendants = psutil.Process(child.pid).children(recursive=True)
        child.sendintr()
        child.expect(pexpect.EOF)
    assert child.exitstatus == 130
    assert "Traceback" not in child.before
    assert descendants
    assert survivors(descendants) == []


def test_a_time_limit_costs_one_answer_and_leaves_no_process(folder, survivors):
    command = [*COMMAND, "check", folder.write("Spin.lean", SPIN), "spin 0", "1 < 2", "--time", "4"]
    descendants = set()
    with psutil.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        while process.poll() is None:
            descendants.update(process.children(recursive=True))
            time.sleep(0.1)
        unknown, reason, holds = process.stdout.read().splitlines()
    assert (process.returncode, unknown, holds) == (1, "unknown  spin 0", "holds    1 < 2")
    assert "--time" in reason
    assert descendants
    assert survivors(list(descendants)) == []


def test_progress_and_colour_show_on_a_terminal_only(folder):
    with on_terminal("check", folder.write("A.lean", "#eval IO.sleep 2000"), "1 < 2") as child:
        child.expect("Loading")
        child.expect_exact("\x1b[32m")
        child.expect(pexpect.EOF)
    piped = run("check", folder.write("B.lean", "#eval IO.sleep 2000"), "1 < 2")
    assert (piped.stdout, piped.stderr) == ("holds    1 < 2\n", "")


def test_a_reader_that_stops_early_causes_no_message(source):
    command = [*COMMAND, "sample", source, "--spec", "∃ n, Small n", "--seed", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
