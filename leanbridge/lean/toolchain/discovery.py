"""Which Lean a file is to be read with."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
lazy import tomllib

from leanbridge.errors import ToolchainError, notify, require_supported_system
from leanbridge.lean.toolchain.installation import TESTED_VERSION, Toolchain
from leanbridge.lean.toolchain.managed import install_managed, managed_toolchain
from leanbridge.lean.toolchain.processes import ProcessGroup

_OFFICIAL = "leanprover/lean4:"


def find_toolchain(directory: Path) -> Toolchain | None:
    """The Lean for files in `directory`, if it can be told without starting a process."""
    require_supported_system()
    pin = _pin(directory)
    lean = _lean_on_path()
    if lean is not None and _is_elan_proxy(lean):
        settings = _elan_settings()
        name = pin or settings.get("default_toolchain")
        return None if settings.get("overrides") else _elan_toolchain(name)
    on_path = Toolchain.at(lean.parent.parent) if lean else None
    if lean is not None and on_path is None:
        return None  # A wrapper script: only running it shows what it stands for.
    return next(_matching(pin, on_path, _elan_toolchain(pin), managed_toolchain()), None)


def require_toolchain(directory: Path) -> Toolchain:
    """The Lean for files in `directory`, installed first if need be."""
    if found := find_toolchain(directory):
        return found
    pin = _pin(directory)
    lean = _lean_on_path()
    is_elans = lean is not None and _is_elan_proxy(lean)
    asked, complaint = _ask_for_prefix(lean, directory) if lean else (None, "")
    if asked and is_elans:
        return asked  # elan knows best what channels and custom names mean.
    found = next(_matching(pin, asked, _elan_toolchain(pin), managed_toolchain()), None)
    supplier = "elan" if is_elans else lean
    if found or pin is None or _version(pin) == TESTED_VERSION:
        if complaint:
            version = found.version if found else TESTED_VERSION
            notify(
                f"note: {supplier} gave no Lean, so Lean {version} is used. It said:\n{complaint}"
            )
        return found or install_managed()
    source = "ELAN_TOOLCHAIN" if os.environ.get("ELAN_TOOLCHAIN") else _pin_file(directory)
    request = f"{source} asks for {pin}"
    if is_elans:
        raise ToolchainError(
            f"{request}, which elan could not supply:\n{complaint}\n"
            f"Check that name and the network, and run `elan toolchain install {pin}`."
        )
    present = f"the Lean on PATH is {asked.version}" if asked else "no working Lean is on PATH"
    raise ToolchainError(
        f"{request}, but {present}, and leanbridge can install only Lean {TESTED_VERSION} by "
        "itself.\n"
        + f"{supplier} said:\n{complaint}\n" * bool(complaint)
        + f"Install elan (https://lean-lang.org/install) and run `elan toolchain install {pin}`."
    )


def _matching(pin: str | None, *candidates: Toolchain | None) -> Iterator[Toolchain]:
    return (c for c in candidates if c and (pin is None or _version(pin) == c.version))


def _version(pin: str) -> str:
    return pin.removeprefix(_OFFICIAL).removeprefix("v")


def _pin_file(directory: Path) -> Path | None:
    files = (folder / "lean-toolchain" for folder in (directory, *directory.parents))
    return next(filter(os.path.isfile, files), None)


def _pin(directory: Path) -> str | None:
    if override := os.environ.get("ELAN_TOOLCHAIN"):
        return override
    if (file := _pin_file(directory)) is None:
        return None
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace").strip() or None
    except OSError as error:
        raise ToolchainError(f"cannot read {file}: {error.strerror}") from error


def _lean_on_path() -> Path | None:
    found = shutil.which("lean")
    return Path(found).resolve() if found else None


def _is_elan_proxy(lean: Path) -> bool:
    return lean.with_name("elan").exists() and Toolchain.at(lean.parent.parent) is None


def _elan_home() -> Path:
    return Path(os.environ.get("ELAN_HOME") or os.path.expanduser("~/.elan"))


def _elan_settings() -> dict[str, Any]:
    try:
        return tomllib.loads((_elan_home() / "settings.toml").read_text(encoding="utf-8"))
    except OSError, ValueError:
        return {}


def _elan_toolchain(pin: str | None) -> Toolchain | None:
    if pin is None:
        return None
    name = f"{_OFFICIAL}v{_version(pin)}" if _version(pin)[:1].isdigit() else pin
    return Toolchain.at(_elan_home() / "toolchains" / name.replace("/", "--").replace(":", "---"))


def _ask_for_prefix(lean: Path, directory: Path) -> tuple[Toolchain | None, str]:
    """Or else why there is none. elan first downloads a missing Lean, which is shown as it goes."""
    # By the name on PATH: elan picks the program to run from the name it was called by.
    command = [shutil.which("lean") or lean, "--print-prefix"]
    printed = list[str]()
    with ProcessGroup(os.environ | {"ELAN_NO_OVERRIDE_NOTICE": "1"}) as group:
        process = group.spawn(command, cwd=directory)
        assert process.stdout is not None
        with process.stdout:
            for line in (each.decode(errors="replace").rstrip() for each in process.stdout):
                has_failed = any(each.startswith("error: ") for each in printed)
                if line.startswith(("info: ", "warning: ")) and not has_failed:
                    print(line, file=sys.stderr, flush=True)
                elif line:
                    printed.append(line)
        if process.wait() != 0:
            return None, "\n".join(printed) or f"It ended with status {process.returncode}."
    return next(filter(None, (Toolchain.at(Path(each)) for each in printed)), None), ""
