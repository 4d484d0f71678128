import errno
import os
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from leanbridge.files import Changed, write_atomically, write_if_unchanged


def test_writing_follows_links_and_keeps_the_mode(folder):
    target = folder.write("target", "old")
    target.chmod(0o640)
    link = folder.root / "link"
    link.symlink_to(target)
    write_atomically(link, "é\n")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"\xc3\xa9\n", 0o640)


def test_a_failed_write_leaves_the_old_file_and_no_other(folder):
    target = folder.write("target", "old")
    with pytest.raises(UnicodeEncodeError):
        write_atomically(target, "new \ud800")
    assert target.read_text() == "old"
    assert list(folder.root.iterdir()) == [target]


def test_a_read_only_file_is_refused_even_to_root(folder):
    target = folder.write("target", "old")
    target.chmod(0o444)
    with pytest.raises(OSError, match="read-only"):
        write_atomically(target, "new")
    with pytest.raises(OSError, match="read-only"):
        write_if_unchanged(target, b"old", b"old and new")
    assert target.read_text() == "old"


def test_the_owner_and_the_group_stay(folder):
    target = folder.write("target", "old")
    owner = (
        (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max(os.getgroups() or [os.getegid()]))
    )
    os.chown(target, *owner)
    write_atomically(target, "new")
    assert (target.stat().st_uid, target.stat().st_gid, target.read_text()) == (*owner, "new")


@pytest.mark.parametrize("text", ["", "x", "something longer"])
def test_a_file_that_cannot_be_replaced_is_written_in_place(folder, monkeypatch, text):
    def busy(*_):
        raise OSError(errno.EBUSY, "mounted by itself")

    target = folder.write("target", "old")
    monkeypatch.setattr(os, "replace", busy)
    write_atomically(target, text)
    assert (target.read_text(), list(folder.root.iterdir())) == (text, [target])


def test_an_addition_reaches_every_name_of_the_file(folder):
    target, other = folder.write("target", "old"), folder.root / "other"
    other.hardlink_to(target)
    write_if_unchanged(target, b"old", b"old and new")
    assert other.read_text() == "old and new"


def test_an_addition_that_does_not_fit_is_taken_back(folder):
    target, limits = folder.write("target", "old"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            write_if_unchanged(target, b"old", b"old and new")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert target.read_text() == "old"


def test_of_writers_who_read_the_same_text_one_wins(folder):
    def wins(text):
        with suppress(Changed):
            write_if_unchanged(folder.root / "target", None, text)
            return text

    with ThreadPoolExecutor(8) as pool:
        winners = list(filter(None, pool.map(wins, [b"%d" % n for n in range(8)])))
    assert winners == [(folder.root / "target").read_bytes()]
