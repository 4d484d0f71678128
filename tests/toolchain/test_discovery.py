import pytest

from leanbridge.errors import ToolchainError
from leanbridge.toolchain.discovery import find_toolchain, require_toolchain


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
