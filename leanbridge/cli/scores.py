"""The command about specifications: `tightness`, also known as `analyze` and `compare`."""

from pathlib import Path
from typing import Any

import click

from leanbridge.cli.group import FINDING, leanbridge
from leanbridge.cli.options import FILE, POSITIVE, plan_options, planning, reporting, waiting
from leanbridge.limits import DEFAULT_EPSILON

_SHARE = click.FloatRange(0, 1)


@leanbridge.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="NAME",
    help="A function, or a relation between input and output. [default: what the theorems are "
    "about]",
)
@click.option("--pre", metavar="NAME", help="A predicate that the target's inputs must meet.")
@click.option(
    "--theorem",
    "theorems",
    multiple=True,
    metavar="NAME",
    help="Only this theorem; may be repeated.",
)
@click.option(
    "--lean-full", "full", is_flag=True, help="Add the view of each theorem, and wrong programs."
)
@click.option(
    "-n",
    "--model-bound",
    "bound",
    type=POSITIVE,
    metavar="BOUND",
    help="The size of inputs, or the elements of each sort. [default: 3, or less if that is slow]",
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
def tightness(files: tuple[Path, ...], least: float | None, **options: Any) -> int:
    """Score how much a Lean or .fol specification says, and show what it leaves open."""
    from leanbridge.api.scoring import score_tightness
    from leanbridge.cli import output
    from leanbridge.cli.progress import progress_display
    from leanbridge.errors import InputError, TimeLimitError

    output.prepare(options, "html", "svg", "png")
    if options["format"] == "png" and options["out"] is None:
        raise InputError("a PNG needs `--out`.")
    chosen = {
        name: options[name]
        for name in ("targets", "pre", "theorems", "bound", "epsilon", "full", "implementations")
    }
    reports, status = [], 0
    for path in files:
        try:
            with progress_display() as progress:
                how = {
                    "seed": options["seed"] or 0,
                    "options": plan_options(options),
                    "time_limit": options["time"],
                    "progress": progress,
                }
                reports.append(score_tightness(path, **chosen, **how))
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
            "json": lambda: output.as_json(scores.document(reports, len(files) > 1)),
            "html": lambda: scores.page(reports),
        }
        output.write(
            makers[options["format"]]()
            if options["format"] in makers
            else plots.image(panels, options["format"]),
            options["out"],
        )
    low = [
        t
        for t in targets
        if least is not None and not (t.tightness is not None and t.tightness >= least)
    ]
    for target in low:
        output.note(
            f"The score of {target.name} is not known to reach --min {least:g}."
            if target.tightness is None
            else f"The score of {target.name} is below --min {least:g}."
        )
    return status or FINDING * bool(
        low or any(target.status == "contradictory" for target in targets)
    )


leanbridge.add_command(tightness, "analyze")
leanbridge.add_command(tightness, "compare")
