#!/usr/bin/env python3
"""Run the tests with nothing but Python: `python3 scripts/test.py [pytest arguments]`.

The project is installed into `.venv`. The tests install Lean, a browser and a model server into
leanbridge's cache when they first need them.

This file keeps to the syntax of old Pythons, so that they get as far as saying that they are old.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"
SIDE_BY_SIDE = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", "--no-loadscope-reorder"]


def require_python() -> None:
    wanted = (ROOT / ".python-version").read_text().strip()
    if sys.version_info < tuple(map(int, wanted.split("."))):
        remedy = "Run" if shutil.which(f"python{wanted}") else "Install it, and run"
        sys.exit(
            f"leanbridge needs Python {wanted}, and this is {sys.version.split()[0]}. "
            f"{remedy} `python{wanted} scripts/test.py`."
        )


def install() -> None:
    wanted = sys.version.encode() + b"\n" + (ROOT / "pyproject.toml").read_bytes()
    installed = ENVIRONMENT / "installed.toml"
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == wanted:
        return
    if Path(sys.prefix).resolve() != ENVIRONMENT.resolve():
        # `venv` keeps the links that are there, and they may lead to another Python.
        for link in PYTHON.parent.glob("python*"):
            link.unlink()
        venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
    command = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]"]
    if subprocess.run(command, cwd=ROOT).returncode != 0:
        sys.exit("Could not install leanbridge and its test tools.")
    installed.write_bytes(wanted)


if __name__ == "__main__":
    require_python()
    install()
    os.chdir(ROOT)
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
    os.execv(PYTHON, [PYTHON, "-m", "pytest", *SIDE_BY_SIDE, *sys.argv[1:]])
