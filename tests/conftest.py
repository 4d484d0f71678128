"""Fixtures for tests against real Lean and Lake. Lean is installed if the machine has none."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil
import pytest

from leanbridge.lean.toolchain.discovery import require_toolchain
from leanbridge.lean.toolchain.installation import Toolchain
from leanbridge.lean.toolchain.sources import package_files

lazy from .browser import Page, firefox

REPOSITORY = Path(__file__).parent.parent

# A shell starts a background job with Ctrl-C ignored, and our children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

LAKEFILES = {
    "toml": 'name = "demo"\ndefaultTargets = ["Demo"]\n\n[[lean_lib]]\nname = "Demo"\n',
    "lean": "import Lake\nopen Lake DSL\n\npackage demo\n\n@[default_target]\nlean_lib Demo\n",
}


SLOW_FOLDERS = ("discovery", "project", "editor", "repair", "differential")


def pytest_collection_modifyitems(items):
    """The slowest tests start first, so that no core is left waiting for them at the end."""
    items.sort(key=lambda item: item.path.parent.name not in SLOW_FOLDERS)


@dataclass(frozen=True)
class Folder:
    root: Path

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
        return path


@dataclass(frozen=True)
class LakeProject(Folder):
    """The package `demo`, with the library `Demo` and an empty `Demo.lean`."""

    toolchain: Toolchain
    wheel: Path | None = None
    """Where the tool is installed, if it is not to be taken from the checkout."""

    @classmethod
    def new(cls, root: Path, toolchain: Toolchain, kind="toml", extra="", wheel=None):
        """`extra` is added to its lakefile, after the library."""
        project = cls(root, toolchain, wheel)
        project.write(f"lakefile.{kind}", LAKEFILES[kind] + extra)
        project.write("lean-toolchain", f"leanprover/lean4:v{toolchain.version}\n")
        project.write("Demo.lean", "")
        return project

    def environment(self) -> dict[str, str]:
        """With Lean and the `leanbridge` program on PATH."""
        found = self.toolchain.environment()
        folders = [Path(sys.executable).parent, found["PATH"]]
        if self.wheel:
            folders.insert(0, self.wheel / "bin")
            found["PYTHONPATH"] = str(self.wheel)
        return found | {"PATH": os.pathsep.join(map(str, folders))}

    def lake(self, *arguments: str) -> str:
        """Run Lake, which has to succeed, and return all that it printed."""
        result = subprocess.run(
            [self.toolchain.program("lake"), *arguments],
            cwd=self.root,
            env=self.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        assert result.returncode == 0, result.stdout
        return result.stdout


@pytest.fixture(scope="session")
def toolchain() -> Toolchain:
    return require_toolchain(REPOSITORY)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory) -> Path:
    """A folder outside the checkout, into which a wheel has been installed."""
    site = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site]
    subprocess.run([*pip, REPOSITORY], check=True, timeout=300)
    return site


@pytest.fixture(scope="session")
def lend_build(tmp_path_factory, toolchain) -> Callable[[Path], None]:
    """Gives a copy of our Lake package the runtime ready built, which takes Lake over a minute."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    package = LakeProject(shared / "built-package", toolchain)
    with (shared / "built-package.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not package.root.exists():
            for name, text in package_files().items():
                package.write(name, text)
        package.lake("build", "LeanBridge", "LeanBridge:shared")
    return lambda copy: shutil.copytree(
        package.root / ".lake/build", copy / ".lake/build", dirs_exist_ok=True
    )


@pytest.fixture
def folder(tmp_path: Path) -> Folder:
    """A place for loose files."""
    return Folder(tmp_path)


@pytest.fixture
def make_lake_project(tmp_path: Path, toolchain: Toolchain) -> Callable[..., LakeProject]:
    return partial(LakeProject.new, tmp_path / "demo", toolchain)


@pytest.fixture
def lake_project(make_lake_project: Callable[..., LakeProject]) -> LakeProject:
    return make_lake_project()


@pytest.fixture
def survivors() -> Callable[[list[psutil.Process]], list[psutil.Process]]:
    """Which of some processes are still running after a short while."""

    def is_running(process: psutil.Process) -> bool:
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    def wait(processes: list[psutil.Process]) -> list[psutil.Process]:
        end = time.monotonic() + 5
        while (left := list(filter(is_running, processes))) and time.monotonic() < end:
            time.sleep(0.02)
        return left

    return wait


@pytest.fixture(scope="module")
def browser():
    with firefox() as driver:
        yield driver


@pytest.fixture
def view(browser):
    """Opens an HTML file, which must ask for nothing else and raise no error."""
    pages = []
    yield lambda path: pages.append(Page(browser, path)) or pages[-1]
    assert [page.faults() for page in pages] == [[]]
