import os
import subprocess
import sys
from pathlib import Path

import pytest

from leanbridge.errors import InputError
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.source import MOST_LEAN_MEBIBYTES


def test_derived_module_lies_under_the_files_name(folder):
    source = Source.locate(folder.write("a/Foo.lean", ""))
    assert source.derived_path == folder.root / "a/Foo/Derived.lean"
    assert source.project_root is None


def test_a_link_stands_for_its_target(lake_project, tmp_path):
    (tmp_path / "Link.lean").symlink_to(lake_project.write("Demo/Foo.lean", ""))
    source = Source.locate(tmp_path / "Link.lean")
    assert source.project_root == lake_project.root
    assert source.derived_path == lake_project.root / "Demo/Foo/Derived.lean"


def sparse(path):
    path.touch()
    os.truncate(path, (MOST_LEAN_MEBIBYTES << 20) + 1)


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("A.lean", lambda path: None, "does not exist"),
        ("A.lean", Path.mkdir, "is a folder"),
        ("A.lean", os.mkfifo, "not an ordinary file"),
        ("A.lean", lambda path: path.write_bytes(b"\n-- caf\xe9"), ":2: this is not UTF-8"),
        ("A.lean", sparse, "larger than the limit of 16 MiB"),
        ("A.lean", lambda path: path.symlink_to(path), "cannot read"),
        ("A.txt", Path.touch, "not a Lean file"),
        ("A».lean", Path.touch, "module name"),
    ],
)
def test_unusable_files_are_refused_with_the_cause(tmp_path, name, make, message):
    make(tmp_path / name)
    with pytest.raises(InputError, match=message):
        Source.locate(tmp_path / name)


def test_fingerprint_is_known_after_a_load_and_follows_the_text(folder, start):
    text = f"-- {os.urandom(8).hex()}\n"
    path = folder.write("A.lean", text)
    assert Source.locate(path).fingerprint() is None
    worker = start(path)
    worker.load()
    first = worker.source.fingerprint()
    assert first is not None and Source.locate(path).fingerprint() == first

    path.write_text(text + "def a := 1")
    assert worker.source.fingerprint() is None
    worker.load()
    assert worker.source.fingerprint() not in (None, first)

    path.write_text(text)
    assert Source.locate(path).fingerprint() == first
    assert worker.source.fingerprint() is None, "this is not what the worker holds"


def test_a_file_that_reads_other_files_has_no_fingerprint(folder, start):
    folder.write("data.txt", "one")
    worker = start(folder.write("A.lean", 'def data := include_str "data.txt"'))
    worker.load()
    assert worker.source.fingerprint() is None


def test_importing_the_bridge_loads_nothing_heavy():
    script = "import sys, leanbridge.lean.bridge; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"asyncio", "rattler", "rich", "networkx", "concurrent.futures"} & set(modules)
