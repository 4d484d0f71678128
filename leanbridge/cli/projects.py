"""The commands about a whole project: `init` and `doctor`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
lazy from difflib import unified_diff

import click

from leanbridge.cli.group import FINDING, leanbridge
lazy from leanbridge.cli.configured import nearest, values
lazy from leanbridge.project import setup
lazy from leanbridge.project.changes import Change
lazy from leanbridge.project.configuration import NAME
lazy from leanbridge.project.copying import COPY, EDITED
lazy from leanbridge.project.doctor import examine
lazy from leanbridge.project.survey import Survey

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@leanbridge.command()
@click.argument("folder", type=_FOLDER, default=".")
@click.option(
    "--git",
    "url",
    metavar="URL",
    help="Require the Lean package from here, and not from a copy in the project.",
)
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
def init(folder: Path, url: str | None, dry_run: bool) -> None:
    """Set a Lake project up for the editor commands, the build hook and `lake test`."""
    survey = Survey.of(folder)
    plan = setup.plan(survey, url)
    for line in _lines(plan.changes, survey.root / COPY):
        click.echo(line)
    if not dry_run:
        setup.carry_out(survey, plan.changes)
    for note in plan.notes:
        click.echo(f"note: {note}", err=True)
    click.echo("Nothing was changed." if dry_run or not plan.changes else "Commit these files.")


def _lines(changes: Sequence[Change], copy: Path) -> Iterator[str]:
    copied = [change.path for change in changes if change.path.is_relative_to(copy)]
    if copied:
        tool = ", and of the tool for the workflow" * (copy / "pyproject.toml" in copied)
        yield f"{os.path.relpath(copy)}: a copy of the Lean package{tool}"
    for path in (path for path in copied if path.suffix.startswith(EDITED)):
        yield f"{os.path.relpath(path)}: your version of a file in the copy"
    for change in (change for change in changes if change.path not in copied):
        yield f"{os.path.relpath(change.path)}: {'new' if change.before is None else 'changed'}"
        if change.before is not None:
            lines = list(unified_diff(change.before.splitlines(), change.after.splitlines(), n=0))
            yield from (f"  {line}" for line in lines[2:] if line[0] != "@")


@leanbridge.command()
@click.argument("folder", type=_FOLDER, default=".")
def doctor(folder: Path) -> int:
    """Check the set-up, and say how to mend it."""

    def read_configuration() -> str:
        if (found := nearest(folder)) is None:
            return f"there is no {NAME}, so the defaults hold"
        for command in leanbridge.commands.values():
            for path in (found.root, *found.files):
                values(command, found, path)
        return str(found.root / NAME)

    status = 0
    for finding in examine(folder, read_configuration):
        mark = click.style("ok   ", "green") if finding.is_fine else click.style("fault", "red")
        click.echo(f"{mark} {finding.subject}: {finding.text}")
        status |= FINDING * (not finding.is_fine)
    return status
