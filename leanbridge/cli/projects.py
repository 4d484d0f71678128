"""The commands about a whole project: `init` and `doctor`."""

import os
from pathlib import Path
lazy from difflib import unified_diff

import click

from leanbridge.cli.group import FINDING, leanbridge
lazy from leanbridge.cli.configured import nearest, values
lazy from leanbridge.project import setup
lazy from leanbridge.project.configuration import NAME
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
    changes = setup.plan(survey, url)
    copy = survey.root / setup.COPY
    if any(change.path.is_relative_to(copy) for change in changes):
        click.echo(f"{os.path.relpath(copy)}: a copy of the Lean package")
    for change in (change for change in changes if not change.path.is_relative_to(copy)):
        click.echo(
            f"{os.path.relpath(change.path)}: {'new' if change.before is None else 'changed'}"
        )
        lines = unified_diff((change.before or "").splitlines(), change.after.splitlines(), n=0)
        for line in list(lines)[2:] if change.before is not None else ():
            click.echo(f"  {line}\n" * (line[0] != "@"), nl=False)
    if not dry_run:
        setup.carry_out(survey, changes)
    click.echo("Nothing was changed." if dry_run or not changes else "Commit these files.")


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
