"""`doctor`: each part of a set-up is tried, and a fault comes with its remedy."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from leanbridge import __version__
from leanbridge.api.file import LeanFile
from leanbridge.errors import InputError, LeanBridgeError
from leanbridge.lean.bridge.project import find_project_root
from leanbridge.lean.toolchain.cache import cache_directory
from leanbridge.lean.toolchain.discovery import require_toolchain
from leanbridge.lean.toolchain.installation import TESTED_VERSION
from leanbridge.project import manifest
from leanbridge.project.survey import Survey, lake_in
from leanbridge.runtime.selftest import self_test


@dataclass(frozen=True)
class Finding:
    subject: str
    is_fine: bool
    text: str


def examine(folder: Path, read_configuration: Callable[[], str]) -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "Lean": partial(_lean, folder),
        "native code": partial(_native, folder),
        "the tool": _tool,
        "configuration": read_configuration,
    }
    if find_project_root(folder.resolve() / "_"):
        survey = cache(partial(Survey.of, folder))
        checks |= {"Lake": lambda: _lake(survey()), "derived modules": lambda: _derived(survey())}
    for subject, check in checks.items():
        try:
            yield Finding(subject, True, check())
        except LeanBridgeError as error:
            yield Finding(subject, False, str(error))


def _lean(folder: Path) -> str:
    toolchain = require_toolchain(folder.resolve())
    remark = f"; leanbridge is tested with {TESTED_VERSION}" * (toolchain.version != TESTED_VERSION)
    return f"{toolchain.version}, in {toolchain.prefix}{remark}"


def _native(folder: Path) -> str:
    self_test(folder.resolve())
    return f"a job compiles and runs; the cache is {cache_directory()}"


def _tool() -> str:
    if (found := shutil.which("leanbridge")) is None:
        raise InputError(
            "`leanbridge` is not on PATH, so Lake and the editor cannot start it. Start them "
            "from the environment in which it is installed, or install it with pipx."
        )
    return f"{__version__}, at {found}"


def _lake(survey: Survey) -> str:
    if survey.requirement is None:
        return "the project does not require leanbridge; `leanbridge init` adds the editor commands"
    if not manifest.entry_in(manifest.read(survey.root)):
        raise InputError("the manifest lacks leanbridge. Run `leanbridge init` again.")
    with closing(lake_in(survey.root)) as lake:
        lake.run("scripts")
    if modules := [hook.module for hook in survey.unhooked()]:
        raise InputError(f"no hook for {', '.join(modules)}. Run `leanbridge init` again.")
    return "the project requires leanbridge"


def _derived(survey: Survey) -> str:
    def is_stale(path: Path) -> bool:
        with LeanFile(path) as file:
            return file.derive(check=True).status == "stale"

    files = survey.derived_from()
    if stale := list(filter(is_stale, files)):
        raise InputError(f"out of date. Run `leanbridge derive` on {', '.join(map(str, stale))}.")
    return f"{len(files)} found, none out of date"
