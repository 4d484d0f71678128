"""Wall time through the editor, Lake and `--watch`, in units of the yardstick."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.measure import Yardstick, verdict
from leanbridge.files import write_atomically
from leanbridge.lean.toolchain.discovery import require_toolchain
from tests.conftest import LakeProject
from tests.editor.client import Editor

LEANBRIDGE = [sys.executable, "-m", "leanbridge"]
TREES = (Path(__file__).parent.parent / "specs" / "SearchTree.lean").read_text("utf-8")
DERIVE = "derive_mutual (fun lo hi => ∃ t, Bst lo hi t)"
ROUNDS = 5


def timed(action: Callable[[int], object]) -> float:
    """The first round is a warm-up."""
    times = []
    for round in range(ROUNDS + 1):
        start = time.monotonic()
        action(round)
        times.append(time.monotonic() - start)
    return median(times[1:])


def edited(round: int) -> str:
    text = TREES.replace("key < hi", f"key + {round} < hi")
    assert text != TREES
    return text


def in_editor(project: LakeProject) -> dict[str, float]:
    project.lake("build", "LeanBridge.Editor")
    with closing(Editor(project, "Demo.lean")) as editor:

        def enter(text: str) -> None:
            if messages := editor.messages(f"import LeanBridge.Editor\n{text}"):
                raise SystemExit(messages)

        return {
            "derive_mutual, after an edit of the relation": timed(
                lambda n: enter(f"{edited(n)}{DERIVE}")
            ),
            "derive_mutual, after another edit": timed(
                lambda n: enter(f"{TREES}def n := {n}\n{DERIVE}")
            ),
        }


def watching(project: LakeProject) -> float:
    path = project.write("Demo/Watched.lean", TREES)
    command = [*LEANBRIDGE, "derive", path, "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        answer = process.stderr.readline
        answer()
        seconds = timed(lambda n: (write_atomically(path, edited(n)), answer()))
        process.terminate()
        process.wait()
    return seconds


def idle_build(project: LakeProject) -> float:
    """What the package and a hook add."""
    project.write("Demo/Trees.lean", TREES)
    project.write("Demo.lean", "import Demo.Trees")
    before = timed(lambda _: project.lake("build"))
    for command in (["init"], ["derive", "Demo/Trees.lean"], ["init"]):
        subprocess.run([*LEANBRIDGE, *command], cwd=project.root, check=True, capture_output=True)
    project.write("Demo.lean", "import Demo.Trees.Derived")
    return timed(lambda _: project.lake("build")) - before


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        toolchain, times = require_toolchain(Path(name)), {}
        for kind in ("lean", "toml"):
            project = LakeProject.new(Path(name) / kind, toolchain, kind)
            times[f"added to an idle build, with lakefile.{kind}"] = idle_build(project)
        times |= in_editor(project) | {"derive --watch": watching(project)}
        unit = Yardstick(toolchain, Path(name)).elaborated()
    print(f"E = {unit:.2f} s")
    for (label, seconds), target in zip(times.items(), (0.5, 0.5, 2, 1, 2), strict=True):
        print(
            f"{label:<46}{seconds / unit:>5.1f} E  "
            f"{verdict(seconds <= target * unit, f'{target} E')}"
        )


main()
