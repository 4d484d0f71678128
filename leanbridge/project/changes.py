"""Changes to a project's files, which can be shown first, and are made together or not at all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from leanbridge.errors import InputError, notify, writing
from leanbridge.files import content, require_writable, write_if_unchanged


@dataclass(frozen=True)
class Change:
    path: Path
    before: str | None
    after: str


def plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def text_of(path: Path) -> str | None:
    try:
        return None if (data := content(path)) is None else data.decode()
    except OSError, UnicodeDecodeError:
        raise InputError(f"{path} cannot be read as UTF-8 text.") from None


def editing(path: Path, edit: Callable[[str], str] | str) -> Change:
    """The edit sees plain line ends and no byte-order mark, and the file keeps its own."""
    before = text_of(path)
    saved = before or ""
    if (edited := edit if isinstance(edit, str) else edit(plain(saved))) == plain(saved):
        return Change(path, before, saved)
    edited = edited.replace("\n", "\r\n") if "\r\n" in saved else edited
    return Change(path, before, "\ufeff" * saved.startswith("\ufeff") + edited)


@contextmanager
def made(changes: Sequence[Change]) -> Iterator[None]:
    """They are taken back if one fails, or the body does."""
    for change in changes:
        with writing(change.path):
            require_writable(change.path)
    with ExitStack() as undo:
        for change in changes:
            for folder in reversed(change.path.parents):
                if not folder.exists():
                    undo.callback(_remove_if_empty, folder)
            undo.callback(_take_back, change)
            with writing(change.path):
                before = None if change.before is None else change.before.encode()
                write_if_unchanged(change.path, before, change.after.encode())
        yield
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _take_back(change: Change) -> None:
    """Unless it was never made, or the user has edited the file since."""
    try:
        if not change.path.is_file() or content(change.path) != change.after.encode():
            return
        if change.before is None:
            change.path.resolve().unlink()
        else:
            write_if_unchanged(change.path, change.after.encode(), change.before.encode())
    except OSError as error:
        notify(f"warning: {change.path} could not be put back as it was: {error.strerror}.")
