"""The commands about relations: `derive`, `sample`, `enumerate` and `check`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from leanbridge.cli.group import CANNOT_BE_DONE, FINDING, leanbridge, opened
from leanbridge.cli.options import FILE, NATURAL, common, fuel, plan_options, producing
from leanbridge.cli.watching import watchable
from leanbridge.limits import DEFAULT_COUNT, DEFAULT_SIZE
lazy from leanbridge.cli import output
lazy from leanbridge.cli.configured import chosen_files, options_for
lazy from leanbridge.errors import LeanBridgeError


@leanbridge.command()
@click.argument("files", nargs=-1, type=FILE)
@click.option(
    "--spec",
    "specs",
    multiple=True,
    metavar="SPEC",
    help="A mode to derive, added to those that the module records.",
)
@click.option(
    "--check", is_flag=True, help="Write nothing, and exit with 1 if the module is out of date."
)
@click.option("--explain", is_flag=True, help="Show the steps planned for each rule.")
@click.option("--reset", is_flag=True, help="Forget the specs and options that the module records.")
@click.option(
    "--only-needed", is_flag=True, help="Give data types only the instances that the specs need."
)
@common
@watchable
def derive(files: tuple[Path, ...], check: bool, explain: bool, reset: bool, **options: Any) -> int:
    """Write FILE's derived module: Foo.lean gives Foo/Derived.lean."""
    output.prepare(options)
    results, status = [], 0
    for path in chosen_files(files):
        try:
            own = options_for(path)
            with opened(path, own["time"]) as file:
                chosen = partial(plan_options, own)
                results.append(
                    file.derive(
                        own["specs"], check=check, explain=explain, reset=reset, options=chosen
                    )
                )
        except LeanBridgeError as error:
            status = max(status, output.report_error(error))
    if results:
        output.derivations(results, options)
    if any(skipped.requested for result in results for skipped in result.skipped):
        return CANNOT_BE_DONE
    return status or FINDING * any(result.status == "stale" for result in results)


@leanbridge.command()
@producing
@click.option("--count", type=NATURAL, default=DEFAULT_COUNT, show_default=True, metavar="N")
@click.option(
    "--size",
    type=NATURAL,
    default=DEFAULT_SIZE,
    show_default=True,
    metavar="N",
    help="A soft budget of constructors.",
)
@click.option(
    "--stats",
    is_flag=True,
    help="Show sizes, rule coverage, the distinct share and failed attempts.",
)
@common
def sample(
    file: Path,
    spec: str,
    arguments: tuple[str, ...],
    count: int,
    size: int,
    stats: bool,
    **options: Any,
) -> None:
    """Print random values that satisfy a spec."""
    output.prepare(options)
    with opened(file, options["time"]) as lean:
        result = lean.sample(
            spec,
            arguments,
            count=count,
            size=size,
            seed=options["seed"],
            statistics=stats,
            options=plan_options(options),
        )
    output.samples(result, options)


@leanbridge.command("enumerate")
@producing
@click.option(
    "--count",
    type=NATURAL,
    metavar="N",
    help=f"How many values. [default: {DEFAULT_COUNT}, or all with --size]",
)
@click.option("--size", type=NATURAL, metavar="N", help="The greatest size of a value.")
@fuel
@common
def enumerate_values(
    file: Path,
    spec: str,
    arguments: tuple[str, ...],
    count: int | None,
    size: int | None,
    fuel: int,
    **options: Any,
) -> None:
    """Print the values that satisfy a spec, from small to large."""
    output.prepare(options)
    with opened(file, options["time"]) as lean:
        result = lean.enumerate(
            spec, arguments, count=count, size=size, fuel=fuel, options=plan_options(options)
        )
    output.enumeration(result, options)


@leanbridge.command()
@click.argument("file", type=FILE)
@click.argument("props", nargs=-1, required=True, metavar="PROP...")
@fuel
@common
def check(file: Path, props: tuple[str, ...], fuel: int, **options: Any) -> int:
    """Decide closed propositions. Exits with 1 unless all of them hold."""
    output.prepare(options)
    with opened(file, options["time"]) as lean:
        results = lean.check(props, fuel=fuel, options=plan_options(options))
    output.verdicts(results, options)
    return FINDING * any(result.verdict != "holds" for result in results)
