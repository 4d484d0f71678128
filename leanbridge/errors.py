"""Every error that leanbridge reports, each with the exit status it stands for."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self
lazy import logging
lazy from difflib import get_close_matches


@dataclass(frozen=True)
class Diagnostic:
    """A message about a place in a file. As in Lean, lines count from 1 and columns from 0."""

    path: Path
    line: int
    column: int
    severity: str
    message: str
    reports_sorry: bool = False

    @property
    def rejects(self) -> bool:
        """Whether the declaration that it is about is not proved: it has an error or a `sorry`."""
        return self.severity == "error" or self.reports_sorry

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity}: {self.message}"


class LeanBridgeError(Exception):
    """An error whose text is meant for the user."""

    exit_status = 3

    def __init__(self, *args: object, place: Path | str | None = None) -> None:
        super().__init__(*args)
        self.place = place
        """The file that it is about, or `file:line:column`."""

    @property
    def message(self) -> str:
        """The text without the place."""
        return super().__str__()

    @property
    def is_placed(self) -> bool:
        """Whether its text is headed like one of Lean's errors."""
        return self.place is not None

    def at(self, path: Path) -> Self:
        """Gives it that place, unless it has one."""
        if not self.is_placed:
            self.place = path
        return self

    def within(self, path: Path) -> str:
        """The text for a reader who knows that `path` is being worked on."""
        return self.message if self.place == path else str(self)

    def __str__(self) -> str:
        return self.message if self.place is None else f"{self.place}: error: {self.message}"


class InputError(LeanBridgeError):
    """Bad input or usage, or something asked for that cannot be done."""

    exit_status = 2


@contextmanager
def placed(path: Path) -> Iterator[None]:
    """Gives an error that has no place of its own the file's."""
    try:
        yield
    except InputError as error:
        error.at(path)
        raise


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Puts the system's refusal to write one of the user's files in the user's terms."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough.
    except OSError as error:
        remedy = {
            errno.EACCES: " Make it writable, and run the command again.",
            errno.EAGAIN: " Run the command again.",
            errno.ENOSPC: " Make room, and run the command again.",
        }.get(error.errno or 0, "")
        raise InputError(f"cannot write {path}: {error.strerror}.{remedy}") from None


class LeanError(InputError):
    """Lean rejected the user's text."""

    def __init__(self, diagnostics: Iterable[Diagnostic], log: str = "") -> None:
        self.diagnostics = tuple(diagnostics)
        self.log = log
        """All else that Lake printed, if the text was in an import."""
        super().__init__(self.diagnostics, log)

    @property
    def message(self) -> str:
        return "\n".join(filter(None, [*map(str, self.diagnostics), self.log]))

    @property
    def is_placed(self) -> bool:
        return bool(self.diagnostics) or super().is_placed


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to `name`, if one is near."""
    short = {full.rpartition(".")[2]: full for full in known}
    return "".join(
        f" Did you mean `{short[n]}`?" for n in get_close_matches(name.rpartition(".")[2], short, 1)
    )


class UnusableFile(InputError):
    """The message is a sentence that begins with the file's path."""


class NoTarget(InputError):
    """The file has no such function, which in a folder is true of most files."""


class UnknownTheorem(InputError):
    @classmethod
    def named(cls, name: str, known: Iterable[str]) -> UnknownTheorem:
        return cls(f"there is no theorem `{name}`.{suggestion(name, known)}")


class TimeLimitError(LeanBridgeError):
    """Work was stopped because its time ran out."""

    exit_status = 2


class JobCrashed(LeanBridgeError):
    """Running Lean code threw an exception or ended its process."""

    exit_status = 2


class StackOverflow(JobCrashed):
    """Running Lean code recursed too deeply."""


class JobStalled(JobCrashed):
    """Running Lean code gave no sign of progress, and was stopped."""


class MemoryExhausted(JobCrashed):
    """Running Lean code took too much memory, and was stopped."""


class Killed(LeanBridgeError):
    """A process of ours was ended from outside, which says nothing about the user's code."""


class NativeUnavailable(InputError):
    """A job cannot be compiled to native code, though it may still be interpreted."""


class ModelError(InputError):
    """A language model gave no usable reply."""

    def __init__(self, message: str, is_the_servers: bool = True) -> None:
        super().__init__(message)
        self.is_the_servers = is_the_servers
        """The fault lies with the server, and not with what the model wrote."""


class ToolchainError(LeanBridgeError):
    """Lean, Lake, the C compiler or the cache is missing or broken."""


class InternalError(LeanBridgeError):
    """A bug in leanbridge."""


@cache
def notify(text: str) -> None:
    """Tells of a fault that was got round, once. Unless logging is set up, on standard error."""
    logging.getLogger("leanbridge").warning("%s", text)


def require_supported_system() -> None:
    if sys.platform == "win32":
        raise ToolchainError(
            "leanbridge does not run on Windows itself. Use WSL: run `wsl --install`, and install "
            "leanbridge in that Linux (https://learn.microsoft.com/windows/wsl/install)."
        )


def for_the_user(error: Exception) -> LeanBridgeError:
    if isinstance(error, LeanBridgeError):
        return error
    if isinstance(error, MemoryError):
        return InputError("there is not enough memory.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return InputError(f"cannot write: {error.strerror}.")
    if os.environ.get("LEANBRIDGE_TRACEBACK"):
        raise error
    return InternalError(
        f"this is a bug in leanbridge: {error!r}\nSet LEANBRIDGE_TRACEBACK=1 to see where."
    )
