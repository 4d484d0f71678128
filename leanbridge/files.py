"""Writing files so that a crash, a full disk or another writer loses nothing that was there."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
lazy import fcntl

DRAFT_PREFIX = ".leanbridge-draft-"


class Changed(OSError):
    """A file no longer holds what its writer had read."""

    def __init__(self) -> None:
        super().__init__(errno.EAGAIN, "it has been edited meanwhile")


def require_writable(path: Path) -> None:
    """Raises `OSError` unless `path` is missing, or is an ordinary file that may be changed."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "not an ordinary file"
        raise OSError(errno.EINVAL, f"it is {kind}")
    # The system lets root write anything, and anyone rename a file over a read-only one.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "it is read-only")


def content(path: Path) -> bytes | None:
    """None if there is no such file. A pipe is refused, since reading it might never end."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_atomically(path: Path, text: str | bytes) -> None:
    """Replace `path` by `text` in UTF-8, following links and making folders.

    The file keeps its owner, mode and attributes. Only where no new file could have those, or take
    its place, is it written in place.
    """
    data = text.encode() if isinstance(text, str) else text
    target = Path(os.path.realpath(path))
    require_writable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        _replace(target, data)
    except OSError as error:
        # A file that is mounted by itself, as in a container, is busy.
        if error.errno not in (errno.EPERM, errno.EACCES, errno.EBUSY) or not target.exists():
            raise
        _overwrite(target, data)


def write_if_unchanged(path: Path, before: bytes | None, after: bytes) -> None:
    """Raises `Changed` unless `path` still holds `before`. Of two such writers, only one wins."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    with _turn_in(target.parent):
        if content(target) != before:
            raise Changed
        if before and after.startswith(before):
            # An addition leaves it the same file, also under its other names.
            require_writable(target)
            _overwrite(target, after)
        else:
            write_atomically(target, after)


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f"{DRAFT_PREFIX}{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                old, new = target.stat(), draft.stat()
                if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                    os.chown(draft, old.st_uid, old.st_gid)
                shutil.copystat(target, draft)
            stream.write(data)
            stream.flush()
            os.utime(draft)
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _overwrite(target: Path, data: bytes) -> None:
    """The new end goes first, so that a full disk stops it before any old byte is touched."""
    with target.open("r+b", buffering=0) as stream:
        old = stream.readall()
        try:
            write_all(stream.fileno(), data[len(old) :])
        except BaseException:
            stream.truncate(len(old))
            raise
        if not data.startswith(old):
            stream.seek(0)
            write_all(stream.fileno(), data[: len(old)])
            stream.truncate(len(data))
        os.fsync(stream.fileno())


def write_all(descriptor: int, data: bytes) -> None:
    left = memoryview(data)
    while left:
        left = left[os.write(descriptor, left) :]


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    """The lock is on the folder, which outlasts its files and is the same whatever the cache."""
    with ExitStack() as held:
        with suppress(OSError):  # Some network file systems cannot lock a folder.
            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
