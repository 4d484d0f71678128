"""The reports that the run still owes, so that an earlier run's never passes for this one's."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from leanbridge.cli.destinations import Destination
from leanbridge.errors import InputError
lazy from leanbridge.reports.theorems import junit

_UNFINISHED = "error: the run that was to write this report has not finished."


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
    """No file is touched unless all of them may be written."""
    while _reports:
        _reports.popitem()[1].destination.close()
    reports = {path: _Report(Destination(path, inputs), name) for path, name in formats.items()}
    _reports.update(reports)
    for report in reports.values():
        report.write_stand_in()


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
