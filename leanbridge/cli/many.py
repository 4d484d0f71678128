"""Running `test`, `hunt` or `tightness` on all the files that the command line stands for."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from leanbridge.api.batch import Batch, outcomes
from leanbridge.api.folders import lean_files
from leanbridge.api.jobs import Job, Outcome
from leanbridge.cli import output, progress
from leanbridge.cli.configured import chosen_files, options_for
from leanbridge.errors import InputError, LeanBridgeError, NoTarget, UnusableFile


@dataclass
class Files:
    """A file that fails is reported and counted here, and the others go on."""

    options: Mapping[str, Any]
    suffixes: tuple[str, ...] = (".lean",)
    errors: dict[str, str] = field(default_factory=dict)
    status: int = 0
    unchanged: list[Outcome] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._named = chosen_files(self.options["files"])
        self.paths = lean_files(self._named, self.suffixes, self.fail, output.note)
        self.is_several = len(self._named) > 1 or list(self._named) != self.paths

    def fail(self, subject: object, error: LeanBridgeError) -> None:
        self.errors[str(subject)] = str(error)
        with progress.paused():
            self.status = max(self.status, output.report_error(error))

    def results(
        self,
        make: Callable[[Path, dict[str, Any]], Job],
        report: Callable[[Any], None] | None = None,
    ) -> Iterator[Any]:
        """`make` is given each file with its options. One named file is never skipped."""
        jobs, options = [], self.options
        for path in self.paths:
            try:
                jobs.append(make(path, options_for(path)))
            except InputError as error:
                self.fail(path, error)
        is_several = self.is_several
        cores = options_for(jobs[0].path)["jobs"] if jobs else None
        passed_over: list[Outcome] = []
        with progress.progress_display() as shown:
            reuses = is_several and not options["fresh"]
            batch = Batch(cores or os.cpu_count() or 1, reuses, options["cluster"], shown, report)
            for outcome in outcomes(jobs, batch):
                path = outcome.job.path
                if isinstance(outcome.error, NoTarget) and path not in self._named:
                    passed_over.append(outcome)
                elif outcome.error:
                    self.fail(path, _about(path, outcome.error) if is_several else outcome.error)
                else:
                    self.unchanged += [outcome] * outcome.is_reused
                    yield outcome.result
        if passed_over and len(passed_over) == len(jobs):
            self.fail(passed_over[0].job.path, passed_over[0].error or InputError())
        elif passed_over:
            output.note(f"{len(passed_over):,} of the files have no target.")
        if self.unchanged:
            output.note(
                f"{len(self.unchanged):,} of the files are unchanged, and their results are those "
                "of an earlier run; `--fresh` does them again."
            )


def _about(path: Path, error: LeanBridgeError) -> LeanBridgeError:
    """Among several files, an error has to say which it is about."""
    return error if isinstance(error, UnusableFile) else error.at(path)
