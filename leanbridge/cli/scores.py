"""The command about specifications: `tightness`, also known as `analyze` and `compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leanbridge.cli.group import FINDING, leanbridge
from leanbridge.cli.options import (
    FILE,
    plan_options,
    planning,
    reporting,
    targeting,
    theorem,
    waiting,
)
from leanbridge.cli.watching import watchable
from leanbridge.limits import DEFAULT_EPSILON

if TYPE_CHECKING:
    from leanbridge.tightness.results import Tightness

_SHARE = click.FloatRange(0, 1)


@leanbridge.command()
@click.argument("files", nargs=-1, type=FILE)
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
def tightness(files: tuple[Path, ...], **options: Any) -> int:
    """Score how much a Lean or .fol specification says, and show what it leaves open."""
    from leanbridge.api.scoring import score_tightness
    from leanbridge.cli import output
    from leanbridge.cli.configured import chosen_files, options_for
    from leanbridge.cli.progress import progress_display
    from leanbridge.errors import InputError, TimeLimitError

    output.prepare(options, "html", "svg", "png")
    if options["format"] == "png" and options["out"] is None:
        raise InputError("a PNG needs `--out`.")
    names = ("targets", "pre", "theorems", "bound", "epsilon", "full", "implementations")
    paths, reports, shortfalls, status = chosen_files(files), [], [], 0
    for path in paths:
        try:
            own = options_for(path)
            with progress_display() as progress:
                report = score_tightness(
                    path,
                    **{name: own[name] for name in names},
                    seed=own["seed"] or 0,
                    options=plan_options(own),
                    time_limit=own["time"],
                    progress=progress,
                )
            reports.append(report)
            shortfalls += _shortfalls(report, own["least"])
        except (InputError, TimeLimitError) as error:
            status = output.report_error(error)
    from leanbridge.reports import plots, scores

    targets = [target for report in reports for target in report.targets]
    if reports:
        panels = (plots.of_target(targets[0]) if len(targets) == 1 else []) or plots.of_scores(
            reports
        )
        makers = {
            "text": lambda: output.as_text(scores.lines(reports)),
            "json": lambda: output.as_json(scores.document(reports, len(paths) > 1)),
            "html": lambda: scores.page(reports),
        }
        output.write(
            makers[options["format"]]()
            if options["format"] in makers
            else plots.image(panels, options["format"]),
            options["out"],
        )
    for shortfall in shortfalls:
        output.note(shortfall)
    return status or FINDING * bool(shortfalls or any(t.status == "contradictory" for t in targets))


def _shortfalls(report: "Tightness", least: float | None) -> list[str]:
    return [
        f"The score of {target.name} is "
        f"{'not known to reach' if target.tightness is None or target.is_lower_bound else 'below'} "
        f"--min {least:g}."
        for target in report.targets
        if least is not None and (target.tightness is None or target.tightness < least)
    ]


leanbridge.add_command(tightness, "analyze")
leanbridge.add_command(tightness, "compare")
