"""The reports that the run still owes, so that an earlier run's never passes for this one's."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from leanbridge.cli.destinations import Destination
from leanbridge.errors import InputError
lazy from leanbridge.analyses.testing.report import junit

_UNFINISHED = "error: the run that was to write this report has not finished."
_JUNIT_ROOT = b'<testsuites name="leanbridge"'


@dataclass
class _Report:
    destination: Destination
    format: str
    errors: list[str] = field(default_factory=list)

    def write_stand_in(self) -> None:
        """Says why there is no report. It starts no file, except the one that CI looks for."""
        is_wanted = self.destination.path.exists() or (self.format == "junit" and self.errors)
        if self.destination.is_file and is_wanted:
            self.destination.write(self._stand_in().encode(errors="backslashreplace"))

    def _stand_in(self) -> str:
        message = "\n".join(self.errors) or _UNFINISHED
        match self.format:
            case "junit":
                return junit([], 0, {}, {"leanbridge": message})
            case "json":
                document = {"errors": {"leanbridge": message}}
                return json.dumps(document, ensure_ascii=False, indent=2) + "\n"
            case "text":
                return message + "\n"
        return ""


_reports: dict[Path, _Report] = {}


def expect(formats: Mapping[Path, str], inputs: Iterable[Path]) -> None:
    """Either all of them may be written, or the run does not start."""
    while _reports:
        _reports.popitem()[1].destination.close()
    try:
        reports = {path: _Report(Destination(path, inputs), name) for path, name in formats.items()}
    except InputError as refusal:
        retract(formats, f"error: {refusal}")
        raise
    _reports.update(reports)
    for report in reports.values():
        report.write_stand_in()


def retract(paths: Iterable[Path], message: str) -> None:
    """For a run that never started: only a file that is plainly our JUnit report is replaced."""
    for path in paths:
        with suppress(OSError, InputError):
            if path.is_file() and _JUNIT_ROOT in path.read_bytes()[:100]:
                _Report(Destination(path), "junit", [message]).write_stand_in()


def note_error(message: str) -> None:
    for report in _reports.values():
        report.errors.append(message)
        with suppress(InputError):
            report.write_stand_in()


def deliver(path: Path, data: bytes) -> None:
    report = _reports.pop(path, None)
    destination = report.destination if report else Destination(path)
    try:
        destination.write(data)
    finally:
        destination.close()
