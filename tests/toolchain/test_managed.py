"""Installing Lean from a program that has an event loop of its own."""

import asyncio

import pytest
import rattler

from leanbridge.errors import ToolchainError
from leanbridge.lean.toolchain.managed import install_managed


def test_a_running_event_loop_does_not_keep_the_install_from_starting(tmp_path, monkeypatch):
    async def offline(*_, **__):
        raise OSError("the channel is away")

    async def notebook_cell():
        install_managed()

    monkeypatch.setenv("LEANBRIDGE_CACHE", str(tmp_path))
    monkeypatch.setattr(rattler, "solve", offline)
    with pytest.raises(ToolchainError, match="from conda-forge: the channel is away"):
        asyncio.run(notebook_cell())
