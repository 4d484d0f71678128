"""Trimming removes what was used longest ago, and only what leanbridge made."""

import os
import time

import pytest

from leanbridge.errors import ToolchainError
from leanbridge.lean.toolchain import cache
from leanbridge.lean.toolchain.managed import install_managed

LONG_AGO = (time.time() - 30 * 24 * 60 * 60,) * 2
HASH = "0123456789abcdef" * 2


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEANBRIDGE_CACHE", str(tmp_path))


def test_the_cache_keeps_what_was_used_last_within_its_limit(folder, monkeypatch):
    monkeypatch.setenv("LEANBRIDGE_CACHE_MB", "1")
    keys = list(map(cache.digest, "abcde"))
    for age, key in enumerate(keys, 1):
        cache.remember("results", key, os.urandom(300_000))
        os.utime(folder.root / "results" / key, (time.time() - 1000 * age,) * 2)
    folder.write("results/the user's.csv", "0" * 2_000_000)
    assert cache.recall("results", keys[4])
    cache.keep_within_limit()
    assert [bool(cache.recall("results", key)) for key in keys] == [True, True, False, False, True]


def test_a_folder_of_the_users_keeps_all_that_it_held(folder, monkeypatch):
    names = ["scratch/notes/a.txt", f"scratch/{HASH[:16]}/a", "results/run.csv", f"results/{HASH}"]
    names += ["projects/thesis/Main.lean", f"builds/{HASH}/a.o", "programs/x", "locks/install"]
    theirs = [folder.write(name, "theirs") for name in names]
    program, built = folder.root / "programs" / HASH, folder.root / "builds" / HASH / "objects/b.o"
    for entry in (program, built):
        cache.publish(folder.write("draft", "ours"), entry)
    with cache.locked("install"), cache.scratch_directory() as abandoned:
        for path in (*theirs, *(each.parent for each in theirs), abandoned):
            os.utime(path, LONG_AGO)
        for path in (program, built):
            os.utime(path, (LONG_AGO[0], path.stat().st_mtime))
        monkeypatch.setenv("LEANBRIDGE_CACHE_MB", "0")
        cache.keep_within_limit()
        assert [path.exists() for path in (abandoned, program, built)] == [False] * 3
    assert [path.read_text() for path in theirs] == ["theirs"] * len(names)


def test_installing_lean_replaces_no_folder_of_the_users(folder):
    theirs = folder.write("toolchains/lean-4.33.0/patched.cpp", "theirs")
    with pytest.raises(ToolchainError, match="is in the way"):
        install_managed()
    assert theirs.read_text() == "theirs"
