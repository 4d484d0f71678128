"""The exit status of `test` where theorems stay open, and the files that a folder stands for."""

import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from leanbridge.api.folders import lean_files

from ..support import run

TRUE = "theorem easy (n : Nat) : n + 0 = n := sorry\n"
FALSE = "theorem wrong (n : Nat) : n < 2 := sorry\n"
OPEN = "opaque Hidden : Nat → Prop\ntheorem open_ (n : Nat) : Hidden n := sorry\n"


@pytest.mark.parametrize(
    ("texts", "flags", "status"),
    [
        ([OPEN], [], 2),
        ([OPEN], ["--allow-untested"], 0),
        ([OPEN], ["--allow-untested", "--strict"], 2),
        ([OPEN + TRUE], ["--theorem", "easy", "--theorem", "open_"], 2),
        ([OPEN + FALSE], ["--strict"], 1),
        ([OPEN, TRUE, ""], [], 0),
        ([OPEN, TRUE], ["--strict"], 2),
        (["", ""], [], 2),
        (["", ""], ["--allow-untested"], 0),
    ],
)
def test_open_theorems_and_the_exit_status(folder, texts, flags, status):
    paths = [folder.write(f"F{number}.lean", text) for number, text in enumerate(texts)]
    report = folder.root / "report.xml"
    result = run(
        "test",
        folder.root if paths[1:] else paths[0],
        "--count",
        200,
        "-j",
        1,
        "--junit",
        report,
        *flags,
    )
    assert (result.returncode, "error: " in result.stderr) == (status, status == 2)
    assert len(ElementTree.parse(report).findall(".//error")) == (status == 2)


def test_linked_folders_are_followed_once_and_others_named(folder):
    for name in ("specs/Z.lean", "specs/own/A.lean", "elsewhere/B.lean", "beside/C.lean"):
        folder.write(name, "")
    links = {"linked": "../elsewhere", "alias": "own", "loop": ".", "up": "..", "gone": "absent"}
    for name, target in links.items():
        (folder.root / "specs" / name).symlink_to(target)
    notes = []
    files = lean_files([folder.root / "specs"], note=notes.append)
    names = [os.path.relpath(file, folder.root / "specs") for file in files]
    assert names == ["Z.lean", "linked/B.lean", "own/A.lean"]
    assert sorted(Path(note.partition(":")[0]).name for note in notes) == ["gone", "up"]


def test_a_folder_that_cannot_be_listed_is_reported(folder, monkeypatch):
    def iterdir(path, listed=Path.iterdir):
        if path.name == "locked":  # Permissions would not hold back root.
            raise PermissionError(13, "Permission denied")
        return listed(path)

    readable, hidden = folder.write("A.lean", ""), folder.write("locked/B.lean", "")
    monkeypatch.setattr(Path, "iterdir", iterdir)
    failed = {}
    assert lean_files([folder.root], unreadable=failed.__setitem__) == [readable]
    assert list(failed) == [hidden.parent]
