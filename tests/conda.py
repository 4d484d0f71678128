"""Programs that the tests need, from conda-forge."""

import asyncio
import shutil

import rattler

from leanbridge.lean.toolchain.cache import cache_directory, digest, locked, scratch_directory


def installed(name, specs):
    """The prefix that holds the packages. They are installed once, however many processes ask."""
    prefix = cache_directory() / "toolchains" / f"{name}-{digest(*specs)[:8]}"
    complete = prefix / ".complete"

    async def install(downloads):
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=downloads / "packages", show_progress=False
        )

    with locked(f"install-{name}"):
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            with scratch_directory() as downloads:
                asyncio.run(install(downloads))
            complete.touch()
    return prefix
