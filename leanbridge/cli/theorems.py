"""The commands about theorems: `test` and `hunt`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import click

from leanbridge.cli.group import CANNOT_BE_DONE, FINDING, leanbridge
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
lazy from leanbridge.analyses.hunting import report as hunt_report
lazy from leanbridge.analyses.testing import report
lazy from leanbridge.analyses.testing.results import TheoremResult
lazy from leanbridge.api.file import fresh_seed
lazy from leanbridge.api.jobs import Job
lazy from leanbridge.cli import output, progress
lazy from leanbridge.cli.configured import options_for
lazy from leanbridge.cli.many import Files
lazy from leanbridge.errors import UnknownTheorem

FORMAT = 1
"""The version of the JSON reports."""


def _job(
    command: Literal["test", "hunt"], path: Path, own: dict[str, Any], seed: int,
    arguments: dict[str, Any], time_limit: float,
) -> Job:  # fmt: skip

    arguments |= {name: own[name] for name in ("theorems", "count", "size", "fuel")}
    arguments["options"] = plan_options(own)
    incidentals = {"jobs": own["jobs"]}
    (incidentals if own["seed"] is None else arguments)["seed"] = seed
    return Job(command, path, arguments, incidentals, time_limit)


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
@click.option("--strict", is_flag=True, help="Exit with 2 if any theorem is unknown or untestable.")
@click.option(
    "--allow-untested", is_flag=True, help="Exit with 0 even if no theorem gets a verdict."
)
@click.option("--junit", type=FILE, metavar="PATH", help="Write JUnit XML here as well.")
@reporting("junit")
@watchable
def test(refutations: bool, junit: Path | None, **options: Any) -> int:
    """Look for counterexamples to the theorems of files and folders."""
    output.prepare(options, "junit")
    seed = fresh_seed() if options["seed"] is None else options["seed"]
    is_live = options["format"] == "text" and options["out"] is None
    files, results, shown = Files(options), list[TheoremResult](), set[object]()

    def job(path: Path, own: dict[str, Any]) -> Job:
        arguments = {"seconds": own["time"], "use_saved": own["seed"] is None}
        arguments["missing_ok"] = len(files.paths) > 1
        return _job("test", path, own, seed, arguments, DEFAULT_SECONDS)

    def text_of(result: TheoremResult) -> str:
        return output.as_text(report.lines(result, refutations=refutations))

    def show(result: TheoremResult) -> None:
        # Examples share a name, and the theorems that one macro makes share a place.
        key = (result.path, result.line, result.column, result.name)
        if is_live and key not in shown:
            shown.add(key)
            with progress.paused():
                output.write(text_of(result), None)

    for tested in files.results(job, None if files.is_several else show):
        results += tested.theorems
        for result in tested.theorems:
            show(result)
        for note in tested.notes:
            output.note(note)
    for name in options["theorems"] if not files.errors else ():
        if not any(f".{result.name}".endswith(f".{name}") for result in results):
            files.fail(name, UnknownTheorem.named(name, []))
    earlier = {str(each.job.path): each.result.seed for each in files.unchanged}
    is_found = any(result.is_finding for result in results)
    shortfall = None if files.errors or is_found else _shortfall(results, files.paths)
    errors = files.errors | ({"leanbridge": shortfall} if shortfall else {})
    if junit and junit != options["out"]:
        output.write(report.junit(results, seed, earlier, errors), junit)
    if options["format"] == "junit":
        output.write(report.junit(results, seed, earlier, errors), options["out"])
    if options["format"] == "json" and (results or not files.errors):
        document = {"format": FORMAT, "seed": seed, "theorems": list(map(asdict, results))}
        document |= {"errors": files.errors, "unchanged": earlier}
        output.write(output.as_json(document), options["out"])
    elif options["format"] == "text" and (results or not files.errors):
        is_repeatable = bool(results) and options["seed"] is None and not earlier
        ending = (
            f"{report.summary(results)}." + f" Repeat this run with --seed {seed}." * is_repeatable
        )
        # A file has no standard error beside it to tell that the run fell short.
        above = [] if is_live else [*map(text_of, results), output.as_text(errors.values())]
        output.write("".join([*above, ending, "\n"]), options["out"])
    if shortfall:
        output.note(shortfall)
    return files.status or (CANNOT_BE_DONE if shortfall else FINDING * is_found)


def _shortfall(results: Sequence[TheoremResult], paths: Sequence[Path]) -> str | None:
    """Why a run without a finding is still no success."""
    own = {path: options_for(path) for path in paths}
    unsettled = [result for result in results if result.is_open]
    for flag, key in (("--theorem", "theorems"), ("--strict", "strict")):
        if count := sum(bool(own[result.path][key]) for result in unsettled):
            subject = "1 theorem is" if count == 1 else f"{count:,} theorems are"
            return f"error: {subject} unknown or untestable, and `{flag}` asks for a verdict."
    if len(unsettled) < len(results) or all(each["allow_untested"] for each in own.values()):
        return None
    cause = "every theorem is unknown or untestable" if results else "there is no theorem"
    return f"error: nothing was settled, since {cause}. `--allow-untested` accepts that."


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
def hunt(decimal_comma: bool, **options: Any) -> int:
    """Measure which theorems catch which faulty versions of a function, and how soon."""

    def job(path: Path, own: dict[str, Any]) -> Job:
        names = ("targets", "variants", "mutate", "mutants", "runs")
        return _job("hunt", path, own, seed, {name: own[name] for name in names}, own["time"])

    output.prepare(options, "html", "csv")
    seed = fresh_seed() if options["seed"] is None else options["seed"]
    files = Files(options)
    hunts = list(files.results(job))
    if hunts:
        texts = {
            "text": lambda: output.as_text(
                line for each in hunts for line in hunt_report.lines(each)
            ),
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
            "csv": lambda: hunt_report.spreadsheet(hunts, decimal_comma=decimal_comma),
            "html": lambda: hunt_report.page(hunts),
        }
        output.write(texts[options["format"]](), options["out"])
        if options["seed"] is None and options["format"] == "text" and not files.unchanged:
            output.note(f"Repeat this run with --seed {seed}.")
    statuses = {bug.status for each in hunts for bug in each.bugs}
    return (
        files.status
        or FINDING * ("survived" in statuses)
        or CANNOT_BE_DONE * ("unchecked" in statuses)
    )
