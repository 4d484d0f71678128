"""The commands about theorems: `test` and `hunt`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leanbridge.cli.group import CANNOT_BE_DONE, FINDING, leanbridge, opened
from leanbridge.cli.options import (
    FILE,
    POSITIVE,
    SECONDS,
    number,
    plan_options,
    reporting,
    testing,
    waiting,
)
from leanbridge.cli.watching import watchable
from leanbridge.limits import (
    DEFAULT_MUTANTS,
    DEFAULT_RUNS,
    DEFAULT_SECONDS,
    DEFAULT_TEST_SECONDS,
    DEFAULT_TESTS,
)

if TYPE_CHECKING:
    from leanbridge.testing.results import TheoremResult

FORMAT = 1
"""Of the JSON reports."""


def _shared(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ("size", "fuel", "jobs")} | {
        "options": plan_options(options)
    }


@leanbridge.command()
@testing
@click.option(
    "--count",
    type=POSITIVE,
    metavar="N",
    help=f"Tests for each theorem. [default: {DEFAULT_TESTS}, or no limit with --time]",
)
@click.option(
    "--time",
    type=SECONDS,
    metavar="SECONDS",
    help=f"Time for each theorem. [default: {DEFAULT_TEST_SECONDS}, or no limit with --count]",
)
@click.option(
    "--refutations", is_flag=True, help="Show the Lean proof that each falsified theorem is false."
)
@click.option("--junit", type=FILE, metavar="PATH", help="Write JUnit XML here as well.")
@reporting("junit")
@watchable
def test(
    files: tuple[Path, ...],
    theorems: tuple[str, ...],
    refutations: bool,
    junit: Path | None,
    **options: Any,
) -> int:
    """Look for counterexamples to the theorems of files and folders."""
    from leanbridge.api.file import fresh_seed
    from leanbridge.api.folders import lean_files
    from leanbridge.cli import output, progress
    from leanbridge.cli.configured import chosen_files, options_for
    from leanbridge.errors import InputError, JobCrashed, TimeLimitError, UnknownTheorem
    from leanbridge.reports import theorems as report

    output.prepare(options, "junit")
    output.prepare({"out": junit, "format": "junit"})
    seed = fresh_seed() if options["seed"] is None else options["seed"]
    is_live = options["format"] == "text" and options["out"] is None
    paths, results, errors = (
        lean_files(chosen_files(files)),
        list["TheoremResult"](),
        dict[str, str](),
    )

    def text_of(result: "TheoremResult") -> str:
        return output.as_text(report.lines(result, refutations=refutations))

    def show(result: "TheoremResult") -> None:
        with progress.paused():
            output.write(text_of(result), None)

    for path in paths:
        try:
            own = options_for(path)
            with opened(path, DEFAULT_SECONDS) as file:
                tested = file.test(
                    own["theorems"], count=own["count"], seconds=own["time"], seed=seed,
                    use_saved=options["seed"] is None, missing_ok=len(paths) > 1,
                    report=show if is_live else None, **_shared(own),
                )  # fmt: skip
        except (InputError, TimeLimitError, JobCrashed) as error:
            output.report_error(error)
            errors[str(path)] = str(error)
            continue
        results += tested.theorems
        for note in tested.notes:
            output.note(note)
    for name in theorems if not errors else ():
        if not any(f".{result.name}".endswith(f".{name}") for result in results):
            errors[name] = str(UnknownTheorem.named(name, []))
            output.report_error(UnknownTheorem.named(name, []))
    if junit or options["format"] == "junit":
        output.write(report.junit(results, seed, errors), junit or options["out"])
    if options["format"] == "json" and (results or not errors):
        document = {
            "format": FORMAT,
            "seed": seed,
            "theorems": list(map(asdict, results)),
            "errors": errors,
        }
        output.write(output.as_json(document), options["out"])
    elif options["format"] == "text" and (results or not errors):
        ending = f"{report.summary(results)}." + f" Repeat this run with --seed {seed}." * (
            bool(results) and options["seed"] is None
        )
        output.write(
            "".join([*([] if is_live else map(text_of, results)), ending, "\n"]), options["out"]
        )
    return CANNOT_BE_DONE if errors else FINDING * any(result.is_finding for result in results)


@leanbridge.command()
@testing
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="NAME",
    help="A function to put faults in; may be repeated.",
)
@click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="NAME",
    help="A faulty version of a target. [default: those named like insertBug1]",
)
@click.option("--mutate", is_flag=True, help="Mutate a target even if it has variants of yours.")
@number("--mutants", DEFAULT_MUTANTS, "The most mutants of a target.")
@number("--runs", DEFAULT_RUNS, "Runs for each mean.")
@number("--count", DEFAULT_TESTS, "Tests after which a theorem is taken not to catch a variant.")
@click.option(
    "--decimal-comma", is_flag=True, help="In CSV, write 1,5 and part the fields by semicolons."
)
@waiting
@reporting("html", "csv")
@watchable
def hunt(files: tuple[Path, ...], decimal_comma: bool, **options: Any) -> int:
    """Measure which theorems catch which faulty versions of a function, and how soon."""
    from leanbridge.api.file import fresh_seed
    from leanbridge.api.folders import lean_files
    from leanbridge.cli import output
    from leanbridge.cli.configured import chosen_files, options_for
    from leanbridge.errors import InputError, TimeLimitError
    from leanbridge.reports import hunts as report

    output.prepare(options, "html", "csv")
    seed = fresh_seed() if options["seed"] is None else options["seed"]
    names = ("targets", "variants", "theorems", "mutate", "mutants", "runs", "count")
    hunts, status = [], 0
    for path in lean_files(chosen_files(files)):
        try:
            own = options_for(path)
            with opened(path, own["time"]) as file:
                hunts.append(file.hunt(seed=seed, **{n: own[n] for n in names}, **_shared(own)))
        except (InputError, TimeLimitError) as error:
            status = output.report_error(error)
    if hunts:
        texts = {
            "text": lambda: output.as_text(line for each in hunts for line in report.lines(each)),
            "json": lambda: output.as_json(
                {
                    "format": FORMAT,
                    "seed": seed,
                    "hunts": [
                        asdict(each) | {"uncaught": [bug.name for bug in each.uncaught]}
                        for each in hunts
                    ],
                }
            ),
            "csv": lambda: report.spreadsheet(hunts, decimal_comma=decimal_comma),
            "html": lambda: report.page(hunts),
        }
        output.write(texts[options["format"]](), options["out"])
        if options["seed"] is None and options["format"] == "text":
            output.note(f"Repeat this run with --seed {seed}.")
    return status or FINDING * any(bug.status == "survived" for each in hunts for bug in each.bugs)
