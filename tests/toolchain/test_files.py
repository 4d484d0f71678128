import pytest

from leanbridge.files import write_atomically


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
