import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from leanbridge.errors import ToolchainError
from leanbridge.lean.toolchain.discovery import find_toolchain, require_toolchain


@pytest.fixture
def install(folder, monkeypatch):
    """Lays out what discovery looks at in an installation, on a machine with no other Lean."""
    monkeypatch.setenv("PATH", str(folder.root / "path/bin"))
    monkeypatch.setenv("ELAN_HOME", str(folder.root / "elan"))
    monkeypatch.setenv("LEANBRIDGE_CACHE", str(folder.root / "cache"))
    monkeypatch.delenv("ELAN_TOOLCHAIN", raising=False)

    def install(name, version):
        folder.write(f"{name}/include/lean/version.h", f'#define LEAN_VERSION_STRING "{version}"')
        folder.write(f"{name}/lib/lean/Init.olean", "")
        script(folder, f"{name}/bin/lean", f"echo {folder.root / name}")
        return folder.root / name

    return install


def script(folder, name, body):
    folder.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)


@pytest.mark.parametrize("pin", ["leanprover/lean4:v4.30.0\n", "leanprover/lean4:4.30.0", ""])
def test_the_lean_on_path_serves_either_spelling_of_its_version(folder, install, pin):
    prefix = install("path", "4.30.0")
    folder.write("project/lean-toolchain", pin)
    assert find_toolchain(folder.root / "project/Deep").prefix == prefix


def test_a_version_that_we_cannot_supply_is_named_with_the_remedy(folder, install):
    install("path", "4.30.0")
    folder.write("lean-toolchain", "leanprover/lean4:v4.12.0")
    message = r"(?s)asks for leanprover/lean4:v4\.12\.0, but the Lean on PATH is 4\.30\.0.*elan"
    with pytest.raises(ToolchainError, match=message):
        require_toolchain(folder.root)


def test_elan_is_followed_without_running_it(folder, install):
    pinned = install("elan/toolchains/leanprover--lean4---v4.31.0", "4.31.0")
    default = install("elan/toolchains/leanprover--lean4---v4.32.0", "4.32.0")
    folder.write("elan/settings.toml", 'default_toolchain = "leanprover/lean4:v4.32.0"')
    script(folder, "path/bin/elan", "exit 1")
    script(folder, "path/bin/lean", "exit 1")
    folder.write("project/lean-toolchain", "leanprover/lean4:4.31.0")
    assert find_toolchain(folder.root / "project").prefix == pinned
    assert find_toolchain(folder.root).prefix == default


def test_a_wrapper_script_is_asked_for_its_prefix(folder, install):
    prefix = install("hidden", "4.30.0")
    script(folder, "path/bin/lean", f'exec {prefix}/bin/lean "$@"')
    assert require_toolchain(folder.root).prefix == prefix


def test_our_own_installation_counts_only_once_it_is_complete(folder, install):
    prefix = install("cache/toolchains/lean-4.33.0", "4.33.0")
    assert find_toolchain(folder.root) is None
    (prefix / ".complete").touch()
    assert find_toolchain(folder.root).prefix == prefix


def test_a_replaced_installation_has_another_identity(folder, install):
    install("path", "4.30.0")
    before = find_toolchain(folder.root).identity
    folder.write("path/lib/lean/Init.olean", "rebuilt")
    assert find_toolchain(folder.root).identity != before


def test_elans_download_is_shown_while_it_lasts(folder, install, capfd):
    prefix, seen = install("fetched", "4.31.0"), folder.root / "seen"
    script(folder, "path/bin/elan", "")
    wait = f"until [ -e {seen} ]; do /bin/sleep 0.02; done"
    script(folder, "path/bin/lean", f"echo 'info: downloading it' >&2; {wait}; echo {prefix}")
    folder.write("lean-toolchain", "leanprover/lean4:v4.31.0")
    with ThreadPoolExecutor() as pool:
        found, shown, end = pool.submit(require_toolchain, folder.root), "", time.monotonic() + 10
        while not shown and time.monotonic() < end:
            time.sleep(0.05)
            shown = capfd.readouterr().err
        seen.touch()
    assert (shown.strip(), found.result().prefix) == ("info: downloading it", prefix)


def test_elans_error_is_kept(folder, install, caplog):
    complaint = "error: could not download it\ninfo: caused by: no route"
    script(folder, "path/bin/elan", "")
    script(folder, "path/bin/lean", f"echo '{complaint}' >&2; exit 1")
    folder.write("lean-toolchain", "leanprover/lean4:v4.31.0")
    with pytest.raises(ToolchainError, match=f"elan could not supply:\n{complaint}\n") as caught:
        require_toolchain(folder.root)
    assert "Install elan" not in str(caught.value)

    ours = install("cache/toolchains/lean-4.33.0", "4.33.0")
    (ours / ".complete").touch()
    folder.write("lean-toolchain", "leanprover/lean4:v4.33.0")
    assert (require_toolchain(folder.root).prefix, complaint in caplog.text) == (ours, True)


@pytest.mark.parametrize(
    "call", ["leanbridge.cli.main()", "leanbridge.LeanFile('A.lean').check(['True'])"]
)
def test_windows_is_told_to_use_wsl(folder, call):
    folder.write("A.lean", "")
    imports = "import leanbridge.cli, leanbridge.api.file"
    windows = f"sys.modules['fcntl'] = None; {imports}; sys.platform = 'win32'"
    command = [sys.executable, "-c", f"import sys; {windows}; {call}", "test", "A.lean"]
    result = subprocess.run(command, cwd=folder.root, capture_output=True, text=True)
    assert "Use WSL" in result.stderr.splitlines()[-1]
    assert result.returncode == (3 if "main" in call else 1)
