#!/usr/bin/env python3
"""Run the tests with nothing but Python and pip: `python3 scripts/test.py [pytest arguments]`.

The project is installed into `.venv`, and installs Lean by itself if there is none.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"
SIDE_BY_SIDE = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]


def install() -> None:
    wanted = (ROOT / "pyproject.toml").read_bytes()
    installed = ENVIRONMENT / "installed.toml"
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == wanted:
        return
    venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
    command = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]"]
    if subprocess.run(command, cwd=ROOT).returncode != 0:
        sys.exit("Could not install leanbridge and its test tools.")
    installed.write_bytes(wanted)


if __name__ == "__main__":
    install()
    os.chdir(ROOT)
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
    os.execv(PYTHON, [PYTHON, "-m", "pytest", *SIDE_BY_SIDE, *sys.argv[1:]])
