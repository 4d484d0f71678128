"""The Lean that we install from conda-forge for users who have none."""

import shutil
import sys
from collections.abc import Coroutine
from contextlib import closing
from pathlib import Path
lazy import asyncio
lazy from concurrent.futures import ThreadPoolExecutor

lazy import rattler

from leanbridge.errors import ToolchainError
from leanbridge.lean.toolchain.cache import (
    cache_directory,
    locked,
    scratch_directory,
    writing_to_cache,
)
from leanbridge.lean.toolchain.installation import TESTED_VERSION, Toolchain

# Conda writes the prefix into installed files, so a finished folder cannot be renamed into place.
_BEGUN, _COMPLETE = ".begun-by-leanbridge", ".complete"


def _prefix() -> Path:
    return cache_directory() / "toolchains" / f"lean-{TESTED_VERSION}"


def managed_toolchain() -> Toolchain | None:
    prefix = _prefix()
    return Toolchain.at(prefix) if (prefix / _COMPLETE).exists() else None


def install_managed() -> Toolchain:
    prefix = _prefix()
    with locked("install"):
        if managed_toolchain() is None:
            _clear(prefix)
            print(f"Installing Lean {TESTED_VERSION} into {prefix} (once).", file=sys.stderr)
            with scratch_directory() as downloads:
                _install(prefix, downloads)
    if toolchain := managed_toolchain():
        return toolchain
    raise ToolchainError(f"the Lean in {prefix} is incomplete. Delete that folder and try again.")


def _clear(prefix: Path) -> None:
    """Only what an earlier attempt left is removed: the cache may be in a folder of the user's."""
    with writing_to_cache():
        if any((prefix / mark).exists() for mark in (_BEGUN, _COMPLETE)):
            shutil.rmtree(prefix)
        prefix.mkdir(parents=True, exist_ok=True)
        if any(prefix.iterdir()):
            raise ToolchainError(
                f"Lean {TESTED_VERSION} cannot be installed, since {prefix} is in the way. Move or "
                "delete that folder, or set LEANBRIDGE_CACHE to another."
            )
        (prefix / _BEGUN).touch()


def _run_in_own_loop(work: Coroutine[None, None, None]) -> None:
    """`asyncio.run` refuses a thread that has a loop already, as a notebook's does."""
    with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work)
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)  # Ctrl-C must not wait for the download.


def _install(prefix: Path, downloads: Path) -> None:
    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"lean4 =={TESTED_VERSION}"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=downloads / "packages", show_progress=False
        )

    try:
        _run_in_own_loop(solve_and_install())
        (prefix / _COMPLETE).touch()
    except Exception as error:  # rattler's exceptions share no base class.
        raise ToolchainError(
            f"could not install Lean {TESTED_VERSION} from conda-forge: {error}\n"
            "Check the network and the free space, or install Lean with elan "
            "(https://lean-lang.org/install)."
        ) from error
