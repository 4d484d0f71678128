import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from leanbridge.errors import Killed, ToolchainError
from leanbridge.lean.toolchain import sources
from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.build import build
from leanbridge.lean.toolchain.processes import ProcessGroup

from ..support import COMMAND

MAIN = "import LeanBridge\ndef main : IO Unit := IO.print (a + b)\n"


@pytest.fixture
def edit(folder, monkeypatch, toolchain):
    """Puts small sources in the place of ours, with a cache of their own."""
    monkeypatch.setenv("LEANBRIDGE_CACHE", str(folder.root / "cache"))
    monkeypatch.setattr(sources, "lean_directory", lambda: folder.root / "lean")

    def edit(name, text):
        folder.write(f"lean/{name}.lean", text)
        sources.modules_under.cache_clear()

    edit("LeanBridge", "module\npublic import LeanBridge.A\npublic import LeanBridge.B\n")
    edit("LeanBridge/A", "module\n\npublic def a := 1\n")
    edit("LeanBridge/B", "module\npublic import LeanBridge.A\npublic def b := a + 1\n")
    edit("LeanBridgeWorker", MAIN)
    yield edit
    sources.modules_under.cache_clear()


def test_concurrent_builds_agree_and_an_edit_rebuilds_only_its_importers(edit, toolchain, capsys):
    artifacts = Artifacts.of(toolchain)
    with ThreadPoolExecutor() as pool:
        list(pool.map(build, [artifacts, artifacts]))
    assert capsys.readouterr().err.count("Building") == 1
    assert subprocess.check_output(artifacts.worker) == b"3"

    edit("LeanBridge/B", "module\npublic def b := 10\n")
    assert not artifacts.are_built()
    build(artifacts)
    assert subprocess.check_output(artifacts.worker) == b"11"
    assert len(list((artifacts.directory / "modules").iterdir())) == 4 + 3


def test_a_failed_build_shows_leans_message_and_leaves_nothing_half_made(edit, toolchain, folder):
    edit("LeanBridge/B", "module\npublic def b := oops\n")
    with pytest.raises(ToolchainError, match=r"LeanBridge/B\.lean:2:16: error.*oops"):
        build(Artifacts.of(toolchain))
    assert not Artifacts.of(toolchain).are_built()
    assert list((folder.root / "cache/scratch").iterdir()) == []


def test_an_unusable_cache_is_named_with_the_remedy(edit, toolchain, folder):
    folder.write("cache", "a file in the way")
    with pytest.raises(ToolchainError, match="set LEANBRIDGE_CACHE"):
        build(Artifacts.of(toolchain))


def test_the_runtime_is_joined_in_import_order(edit):
    assert sources.runtime_text() == "module\n\npublic def a := 1\n\npublic def b := a + 1\n"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_first_build_at_once(folder, toolchain, survivors, number):
    environment = toolchain.environment() | {"LEANBRIDGE_CACHE": str(folder.root / "cache")}
    command = [*COMMAND, "check", folder.write("A.lean", ""), "True"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as tool:
        while not any(folder.root.glob("cache/builds/*/modules/*")):
            assert tool.poll() is None
            time.sleep(0.02)
        seen = set(psutil.Process(tool.pid).children(recursive=True))
        tool.send_signal(number)
        assert tool.wait(timeout=5) == 130
    assert survivors(list(seen)) == []


def test_a_group_starts_nothing_once_it_is_closing():
    def keep_starting():
        for _ in range(200):
            started.append(group.spawn(["sleep", "60"], stdout=subprocess.DEVNULL))

    started = []
    with ThreadPoolExecutor() as pool, ProcessGroup(os.environ) as group:
        starting = pool.submit(keep_starting)
        while len(started) < 3:
            time.sleep(0.001)
    assert isinstance(starting.exception(), Killed)
    assert {process.returncode for process in started} == {-signal.SIGKILL}
