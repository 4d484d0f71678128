"""The command about specifications: `tightness`, also known as `analyze` and `compare`."""

from pathlib import Path
from typing import Any

import click

from leanbridge.cli.group import FINDING, leanbridge
from leanbridge.cli.options import (
    FILE,
    plan_options,
    planning,
    reporting,
    several_files,
    targeting,
    theorem,
    waiting,
)
from leanbridge.cli.watching import watchable
from leanbridge.limits import DEFAULT_EPSILON
lazy from leanbridge.analyses.tightness import plots
lazy from leanbridge.analyses.tightness import report as scores
lazy from leanbridge.analyses.tightness.results import Tightness
lazy from leanbridge.api.jobs import Job
lazy from leanbridge.cli import output
lazy from leanbridge.cli.configured import options_for
lazy from leanbridge.cli.many import Files
lazy from leanbridge.errors import InputError
lazy from leanbridge.reports.plots import image

_SHARE = click.FloatRange(0, 1)


@leanbridge.command()
@several_files
@targeting("A function, or a relation between input and output.")
@theorem
@click.option(
    "--lean-full", "full", is_flag=True, help="Add the view of each theorem, and wrong programs."
)
@click.option(
    "-e",
    "--epsilon",
    type=_SHARE,
    default=DEFAULT_EPSILON,
    show_default=True,
    metavar="EPSILON",
    help="How far a theorem's mutant may be from it.",
)
@click.option(
    "-i",
    "--impl",
    "implementations",
    multiple=True,
    type=FILE,
    metavar="MODEL",
    help="A .model file that judges the mutants of a .fol file.",
)
@click.option(
    "--min",
    "least",
    type=_SHARE,
    metavar="X",
    help="Exit with 1 unless every score is at least this.",
)
@planning
@waiting
@reporting("html", "svg", "png")
@watchable
def tightness(**options: Any) -> int:
    """Score how much a Lean or .fol specification says, and show what it leaves open."""

    def job(path: Path, own: dict[str, Any]) -> Job:
        names = ("targets", "pre", "theorems", "bound", "epsilon", "full", "implementations")
        arguments = {name: own[name] for name in names}
        arguments |= {"seed": own["seed"] or 0, "options": plan_options(own)}
        return Job("tightness", path, arguments, {}, own["time"])

    output.prepare(options, "html", "svg", "png")
    if options["format"] == "png" and options["out"] is None:
        raise InputError("a PNG needs `--out`.")
    files = Files(options, (".lean", ".fol"))
    reports: list[Tightness] = list(files.results(job))
    shortfalls = [s for each in reports for s in _shortfalls(each, options_for(each.path)["least"])]

    targets = [target for report in reports for target in report.targets]
    if reports:
        panels = (plots.of_target(targets[0]) if len(targets) == 1 else []) or plots.of_scores(
            reports
        )
        makers = {
            "text": lambda: output.as_text(scores.lines(reports)),
            "json": lambda: output.as_json(scores.document(reports, files.is_several)),
            "html": lambda: scores.page(reports),
        }
        output.write(
            makers[options["format"]]()
            if options["format"] in makers
            else image(panels, options["format"]),
            options["out"],
        )
    for shortfall in shortfalls:
        output.note(shortfall)
    return files.status or FINDING * bool(
        shortfalls or any(t.status == "contradictory" for t in targets)
    )


def _shortfalls(report: Tightness, least: float | None) -> list[str]:
    return [
        f"The score of {target.name} is "
        f"{'not known to reach' if target.tightness is None or target.is_lower_bound else 'below'} "
        f"--min {least:g}."
        for target in report.targets
        if least is not None and (target.status != "scored" or (target.tightness or 0) < least)
    ]


leanbridge.add_command(tightness, "analyze")
leanbridge.add_command(tightness, "compare")
