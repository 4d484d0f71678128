"""What Lake printed, as an error that loses none of it."""

import re
from pathlib import Path

from leanbridge.errors import Diagnostic, InputError, LeanError
from leanbridge.lean.toolchain.formats import LOGGED_ERROR


def failure(root: Path, heading: str, log: str) -> InputError:
    """The errors in the project's own files come first, in the form that editors follow."""
    diagnostics = []

    def take(entry: re.Match[str]) -> str:
        path, line, column, message = entry.groups()
        if not (root / path).exists():  # Paths in other packages are relative to those.
            return entry[0]
        diagnostics.append(Diagnostic(root / path, int(line), int(column), "error", message))
        return ""

    rest = f"{heading}\n{re.sub(LOGGED_ERROR, take, log).strip()}".strip()
    return LeanError(diagnostics, rest) if diagnostics else InputError(rest)
