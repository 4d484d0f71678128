"""`lake build` and `lake test` in a project that `init` has set up."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from leanbridge.project.copying import COPY

from ..support import run

RELATION = "inductive Small : Nat → Prop where\n  | mk : n < 3 → Small n\n"
USE = """\
import Demo.Small.Derived
open LeanBridge
#eval runSizedEnum (EnumSizedSuchThat.enumSizedST (fun n => Small n)) 20
"""


def is_deriving(process):
    with suppress(psutil.Error):
        return "derive" in process.cmdline()


@pytest.mark.parametrize("kind", ["toml", "lean"])
def test_the_life_of_a_project(make_lake_project, kind, wheel, lend_build):
    project = make_lake_project(kind, wheel=wheel)
    project.write("Demo.lean", USE)
    project.write("Demo/Small.lean", RELATION)
    derived = project.root / "Demo/Small/Derived.lean"

    def tool(*arguments):
        return run(*arguments, cwd=project.root, env=project.environment())

    assert tool("init").returncode == 0
    lend_build(project.root / COPY)
    assert tool("derive", "Demo/Small.lean").returncode == 0
    assert "no hook for Demo.Small" in tool("doctor").stdout
    assert "+Demo.Small:derived" in tool("init").stdout
    assert tool("init").stdout == "Nothing was changed.\n"

    # A teammate's clone, with no tool.
    path = project.toolchain.environment()["PATH"].replace(
        str(Path(sys.executable).parent), "/nowhere"
    )
    lake = project.toolchain.program("lake")
    bare = subprocess.check_output(
        [lake, "build"], cwd=project.root, env={"PATH": path}, encoding="utf-8"
    )
    assert "[0, 1, 2]" in bare
    assert "leanbridge is not installed" in bare

    project.lake("build")
    project.lake("build", "--no-build")
    written = derived.stat().st_mtime_ns
    project.write("Demo/Small.lean", RELATION + "theorem none (_ : Small n) : n < 2 := sorry\n")
    project.lake("build")
    assert derived.stat().st_mtime_ns == written
    tested = subprocess.run(
        [lake, "test"],
        cwd=project.root,
        env=project.environment(),
        capture_output=True,
        encoding="utf-8",
    )
    assert (tested.returncode, "n := 2" in tested.stdout) == (1, True)

    project.write("Demo/Small.lean", RELATION.replace("3", "4"))
    assert "out of date" in tool("doctor").stdout
    assert "[0, 1, 2, 3]" in project.lake("build")
    assert tool("doctor").returncode == 0

    def build():
        return subprocess.Popen(
            [lake, "build"], cwd=project.root, env=project.environment(), start_new_session=True
        )

    # Two builds at once, of which one is killed while the tool runs.
    project.write("Demo/Small.lean", RELATION.replace("3", "5"))
    with build() as doomed, build():
        while doomed.poll() is None and not any(map(is_deriving, psutil.Process().children(True))):
            time.sleep(0.02)
        with suppress(ProcessLookupError):
            os.killpg(doomed.pid, signal.SIGKILL)
    assert "[0, 1, 2, 3, 4]" in project.lake("build")
    assert tool("derive", "--check", "Demo/Small.lean").returncode == 0

    project.write("Demo/Small.lean", "")
    project.write("Demo.lean", "import Demo.Small.Derived\n")
    project.lake("build")
    assert "instance" not in derived.read_text("utf-8")


@pytest.mark.parametrize(
    "kind, library",
    [
        ("toml", '[[lean_lib]]\nname = "Extra"\nsrcDir = "more src"\n'),
        ("lean", 'lean_lib Extra where\n  srcDir := "more src"\n'),
    ],
)
def test_a_library_with_a_source_folder_of_its_own_gets_its_hook(make_lake_project, kind, library):
    project = make_lake_project(kind, library)
    project.write("more src/Extra.lean", "")
    path = project.write("more src/Extra/Small.lean", RELATION)
    loose = project.write("notes/Loose.lean", RELATION)
    for arguments in (["init"], ["derive", path, loose], ["init"]):
        assert run(*arguments, cwd=project.root, env=project.environment()).returncode == 0
    assert "Loose" not in (project.root / f"lakefile.{kind}").read_text("utf-8")
    derived = path.with_suffix("") / "Derived.lean"
    assert str(derived) in project.lake("query", "+Extra.Small.Derived:lean")
    assert "+Extra.Small:derived" in (project.root / f"lakefile.{kind}").read_text("utf-8")
