"""What Lake printed, as an error that loses none of it."""

import re
from pathlib import Path

from leanbridge.errors import Diagnostic, InputError, LeanError

# A message runs on until Lake's next entry or its summary.
_LOGGED_ERROR = (
    r"(?ms)^error: ([^\n]+?\.(?:lean|toml)):(\d+):(\d+): (?:error: )?(.*?)\s*"
    r"(?=^(?:error|warning|info|trace): |^[✖⚠ℹ✔] |^Some required |^Failed to |\Z)"
)


def failure(root: Path, heading: str, log: str) -> InputError:
    """The errors in the project's own files come first, in the form that editors follow."""
    diagnostics = []

    def take(entry: re.Match[str]) -> str:
        path, line, column, message = entry.groups()
        if not (root / path).exists():  # Paths in other packages are relative to those.
            return entry[0]
        diagnostics.append(Diagnostic(root / path, int(line), int(column), "error", message))
        return ""

    rest = f"{heading}\n{re.sub(_LOGGED_ERROR, take, log).strip()}".strip()
    return LeanError(diagnostics, rest) if diagnostics else InputError(rest)
