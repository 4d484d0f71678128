"""Kills, a full disk and a damaged cache: no false result, no damage, and the next run works."""

import json
import random
import resource
import shutil
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.build import build
from leanbridge.lean.toolchain.sources import RUNTIME, WORKER, modules_under

from ..support import COMMAND, example, run

TEST = ("test", "Sorting.lean", "--seed", "1", "--count", "100000", "-f", "json")
VERDICTS = {"sort_sorted": "passed", "sort_length": "passed", "insert_last": "falsified"}


@pytest.fixture
def home(folder, toolchain, monkeypatch):
    """A cache of its own, with the helpers built, beside two examples."""
    build(shared := Artifacts.of(toolchain))
    monkeypatch.setenv("LEANBRIDGE_CACHE", str(folder.root / "cache"))
    monkeypatch.setenv("PATH", toolchain.environment()["PATH"])
    own = Artifacts.of(toolchain)
    needed = [shared.worker, shared.runtime_library]
    for module in (*modules_under(RUNTIME), *modules_under(WORKER)):
        needed += [shared.object_file(module), *shared.olean(module).parent.iterdir()]
    for path in needed:
        copy = own.directory / path.relative_to(shared.directory)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)
    assert own.are_built()
    for name in ("Sorting", "SearchTree"):
        folder.write(f"{name}.lean", example(name))
    return folder.root


def verdicts(output):
    theorems = json.loads(output)["theorems"]
    assert not any(each["incidents"] for each in theorems)
    return {each["name"]: each["verdict"] for each in theorems}


def start(home, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*COMMAND, *arguments], cwd=home, **pipes | options)


def is_ours(process, role):
    with suppress(psutil.Error):
        return role in process.exe() + " ".join(process.cmdline()[:1])
    return False


@pytest.mark.parametrize("role", ["/worker-", "leanc", "/programs/"])
def test_a_kill_is_never_blamed_on_the_users_code(home, survivors, role):
    moment, seen = random.Random(role).uniform(0, 0.3), set()
    with start(home, *TEST) as tool:
        victims = []
        while not victims and tool.poll() is None:
            seen.update(psutil.Process(tool.pid).children(recursive=True))
            victims = [each for each in seen if is_ours(each, role)]
            time.sleep(0.005)
        time.sleep(moment * (role == "/worker-"))
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.kill()
        output, errors = tool.communicate()
    assert victims and survivors(list(seen)) == []
    if tool.returncode == 3:
        assert "killed from outside" in errors
    else:
        assert verdicts(output) == VERDICTS
    assert verdicts(run(*TEST, cwd=home).stdout) == VERDICTS


def test_killing_the_tool_at_random_moments_damages_nothing(home, survivors):
    moments, derived = random.Random(0), home / "SearchTree/Derived.lean"
    for round in range(6):
        (home / "SearchTree.lean").write_text(f"{example('SearchTree')}-- {round}\n", "utf-8")
        with start(home, "derive", "SearchTree.lean") as tool:
            time.sleep(moments.uniform(0.1, 1.3))
            descendants = psutil.Process(tool.pid).children(recursive=True)
            tool.kill()
        assert survivors(descendants) == []
        assert not derived.exists() or derived.read_text("utf-8").rstrip().endswith("SearchTree")
    assert run("derive", "SearchTree.lean", cwd=home).returncode == 0


def test_commands_at_once(home):
    tools = [start(home, *TEST) for _ in range(2)]
    deriving = [start(home, "derive", "SearchTree.lean") for _ in range(2)]
    assert [verdicts(tool.communicate()[0]) for tool in tools] == [VERDICTS] * 2
    assert [tool.communicate()[1] for tool in deriving] == ["", ""]
    assert run("derive", "--check", "SearchTree.lean", cwd=home).returncode == 0


def test_a_full_disk(home):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    run("derive", "SearchTree.lean", cwd=home)
    before = {path: path.read_bytes() for path in (home / "SearchTree").iterdir()}
    spec = "fun hi t => ∃ lo, Bst lo hi t"
    _, errors = start(
        home, "derive", "SearchTree.lean", "--spec", spec, preexec_fn=fill
    ).communicate()
    assert "cannot write" in errors
    assert {path: path.read_bytes() for path in (home / "SearchTree").iterdir()} == before
    output, errors = start(home, *TEST[:4], "-f", "json", preexec_fn=fill).communicate()
    assert (verdicts(output), "could not be saved" in errors) == (VERDICTS, True)
    with open("/dev/full", "w") as full:
        _, errors = start(home, "derive", "SearchTree.lean", stdout=full).communicate()
    assert errors.startswith("error: cannot write: No space left")


def test_a_cache_that_cannot_be_written_to(home):
    # Permissions would not hold back root, so each folder has a file in its place.
    for name in ("scratch", "results", "imports", "programs", "program-keys", "locks"):
        (home / "cache" / name).touch()
    assert verdicts(run(*TEST[:4], "-f", "json", cwd=home).stdout) == VERDICTS
    assert run("derive", "SearchTree.lean", cwd=home).returncode == 0


def test_a_corrupt_cache(home, toolchain):
    run(*TEST, cwd=home), run("derive", "SearchTree.lean", cwd=home)
    entries = [path for path in home.glob("cache/*/*") if path.is_file()]
    assert {"programs", "results", "imports"} <= {path.parent.name for path in entries}
    for path in [*entries, Artifacts.of(toolchain).runtime_library]:
        data = bytearray(path.read_bytes())
        data[len(data) // 2 :] = bytes(len(data) - len(data) // 2)
        path.write_bytes(data)
    assert verdicts(run(*TEST, cwd=home).stdout) == VERDICTS
    assert "unchanged" in run("derive", "SearchTree.lean", cwd=home).stdout


def test_another_toolchain_under_a_warm_cache(home):
    run("derive", "SearchTree.lean", cwd=home)
    (home / "lean-toolchain").write_text("leanprover/lean4:v4.1.0\n")
    result = run("derive", "SearchTree.lean", cwd=home)
    assert (result.returncode, "asks for leanprover/lean4:v4.1.0" in result.stderr) == (3, True)
