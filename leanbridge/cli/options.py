"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
lazy from dataclasses import replace

import click

from leanbridge.limits import DEFAULT_FUEL, DEFAULT_SECONDS, DEFAULT_TEST_FUEL, DEFAULT_TEST_SIZE
lazy from leanbridge.compiler.planning.options import PlanOptions

type Command = Callable[..., Any]

FILE = click.Path(path_type=Path)
NATURAL, POSITIVE = click.IntRange(min=0), click.IntRange(min=1)
SECONDS = click.FloatRange(min=0, min_open=True)


def _all(
    *decorators: Callable[[Command], Command],
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def number(flag: str, default: int, meaning: str) -> Callable[[Command], Command]:
    return click.option(
        flag, type=POSITIVE, default=default, show_default=True, metavar="N", help=meaning
    )


def _weights(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, int]:
    pairs = [value.rpartition("=") for value in values]
    if not all(rule and number.isdecimal() for rule, _, number in pairs):
        raise click.BadParameter("write RULE=N, as in Bst.node=3")
    return {rule: int(number) for rule, _, number in pairs}


def planning(command: Command) -> Command:
    return _all(
        click.option(
            "--score",
            type=click.Choice(["default", "worst-leaf", "density"]),
            help="How to rank the orders of a rule's premises.",
        ),
        click.option(
            "--search-limit",
            type=POSITIVE,
            metavar="N",
            help="Partial orders to try for one rule.",
        ),
        click.option(
            "--weight",
            multiple=True,
            callback=_weights,
            metavar="RULE=N",
            help="Make a generator try a rule N times as often.",
        ),
    )(command)


def reporting(*formats: str) -> Callable[[Command], Command]:
    """Besides text and JSON. Without `--format`, the suffix of `--out` may choose one."""
    return _all(
        click.option(
            "-s", "--seed", type=NATURAL, metavar="N", help="Repeat the random choices of a run."
        ),
        click.option(
            "-f",
            "--format",
            type=click.Choice(["text", "json", *formats]),
            help="[default: by the suffix of --out, or text]",
        ),
        click.option(
            "-o",
            "--out",
            "--output",
            "out",
            type=FILE,
            metavar="PATH",
            help="Write the report here, not to standard output.",
        ),
    )


def waiting(command: Command) -> Command:
    return click.option(
        "--time",
        type=SECONDS,
        default=DEFAULT_SECONDS,
        show_default=True,
        metavar="SECONDS",
        help="The longest wait for Lean.",
    )(command)


def common(command: Command) -> Command:
    return planning(waiting(reporting()(command)))


theorem = click.option(
    "--theorem",
    "theorems",
    multiple=True,
    metavar="NAME",
    help="Only this theorem; may be repeated.",
)


jobs = click.option(
    "-j",
    "--jobs",
    type=POSITIVE,
    metavar="N",
    help="Processes to run at once. [default: the cores]",
)


def targeting(meaning: str) -> Callable[[Command], Command]:
    return _all(
        click.option(
            "--target",
            "targets",
            multiple=True,
            metavar="NAME",
            help=f"{meaning} [default: what the theorems are about]",
        ),
        click.option("--pre", metavar="NAME", help="A predicate that a target's inputs must meet."),
        click.option(
            "-n",
            "--model-bound",
            "bound",
            type=POSITIVE,
            metavar="BOUND",
            help="The size of a score's inputs, or the elements of each sort. [default: 3, or "
            "less if that is slow]",
        ),
    )


def several_files(command: Command) -> Command:
    return _all(
        click.argument("files", nargs=-1, type=FILE),
        jobs,
        click.option("--fresh", is_flag=True, help="Do not skip the files that are unchanged."),
        click.option("--cluster", metavar="ADDRESS", help="Have this Dask scheduler do the work."),
    )(command)


def testing(command: Command) -> Command:
    return _all(
        several_files,
        theorem,
        click.option(
            "--size",
            type=NATURAL,
            default=DEFAULT_TEST_SIZE,
            show_default=True,
            metavar="N",
            help="The greatest budget of constructors for a random value.",
        ),
        click.option(
            "--fuel",
            type=NATURAL,
            default=DEFAULT_TEST_FUEL,
            show_default=True,
            metavar="N",
            help="The steps that the search for one proof may take.",
        ),
        planning,
    )(command)


def producing(command: Command) -> Command:
    return _all(
        click.argument("file", type=FILE),
        click.option(
            "--spec",
            required=True,
            metavar="SPEC",
            help="What to produce, as in 'fun lo hi => ∃ t, Bst lo hi t'.",
        ),
        click.option(
            "--arg",
            "arguments",
            multiple=True,
            metavar="TERM",
            help="Fills the spec's next `fun` variable.",
        ),
    )(command)


fuel = click.option(
    "--fuel",
    type=NATURAL,
    default=DEFAULT_FUEL,
    show_default=True,
    metavar="N",
    help="The steps that one search may take.",
)


def plan_options(common: dict[str, Any], recorded: PlanOptions | None = None) -> PlanOptions:
    """The user's choices, laid over the `recorded` ones."""
    before = recorded or PlanOptions()
    return replace(
        before,
        scoring=common["score"] or before.scoring,
        search_limit=common["search_limit"] or before.search_limit,
        weights={**before.weights, **common["weight"]},
        data_instances=before.data_instances and not common.get("only_needed"),
    )
