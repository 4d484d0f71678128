"""The commands that tighten a specification: `discover`, `repair` and `experiment`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from leanbridge.cli.group import CANNOT_BE_DONE, INTERRUPTED, leanbridge, opened
from leanbridge.cli.options import (
    FILE,
    SECONDS,
    common,
    jobs,
    number,
    plan_options,
    targeting,
)
from leanbridge.limits import (
    DEFAULT_KEY_VARIABLE,
    DEFAULT_MODEL_SECONDS,
    DEFAULT_PROPOSALS,
    DEFAULT_ROUNDS,
    DEFAULT_TEMPERATURE,
    DEFAULT_TERM_SIZE,
    DEFAULT_TOKENS,
)
lazy from leanbridge.analyses.discovery import report as laws
lazy from leanbridge.analyses.experiment import report as experiment_report
lazy from leanbridge.analyses.experiment import runner
lazy from leanbridge.analyses.experiment.plan import read_plan
lazy from leanbridge.analyses.repair import report
lazy from leanbridge.analyses.repair.model import Model
lazy from leanbridge.analyses.repair.results import Attempt
lazy from leanbridge.cli import output, progress
lazy from leanbridge.cli.configured import options_for
lazy from leanbridge.errors import InputError

FORMAT = 1
"""The version of the JSON reports."""

_write = click.option("--write", is_flag=True, help="Add the theorems to the end of FILE.")


@leanbridge.command()
@click.argument("file", type=FILE)
@targeting("A function whose laws to find; may be repeated.")
@click.option(
    "--observe",
    "observations",
    multiple=True,
    metavar="NAME",
    help="A function, such as toList, up to which values count as equal.",
)
@number("--size", DEFAULT_TERM_SIZE, "The most functions and variables on one side of a law.")
@click.option("--short", is_flag=True, help="Keep only the short set.")
@_write
@jobs
@common
def discover(file: Path, **options: Any) -> None:
    """Find laws that FILE's functions obey, and its theorems do not yet state."""
    output.prepare(options)
    own = options_for(file)
    names = ("targets", "pre", "observations", "size", "bound", "short", "write", "jobs")
    with opened(file, own["time"]) as lean:
        found = lean.discover(
            **{name: own[name] for name in names}, seed=own["seed"] or 0, options=plan_options(own)
        )

    output.deliver({"format": FORMAT} | asdict(found), laws.lines(found), options)
    if found.is_written:
        output.note(f"Added to {file}.")


@leanbridge.command()
@click.argument("file", type=FILE)
@targeting("The function to specify.")
@click.option("--model", required=True, metavar="NAME", help="The model's name on its server.")
@click.option("--server", metavar="URL", help="An OpenAI-compatible server. [default: OLLAMA_URL]")
@click.option(
    "--key-env",
    default=DEFAULT_KEY_VARIABLE,
    show_default=True,
    metavar="VARIABLE",
    help="Where in the environment the server's key is.",
)
@number("--rounds", DEFAULT_ROUNDS, "How often to ask.")
@number("--proposals", DEFAULT_PROPOSALS, "The most theorems to read from a reply.")
@number("--tokens", DEFAULT_TOKENS, "The longest reply.")
@click.option(
    "--temperature", type=click.FloatRange(0, 2), default=DEFAULT_TEMPERATURE, show_default=True
)
@click.option(
    "--model-time",
    type=SECONDS,
    default=DEFAULT_MODEL_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="The longest wait for a reply.",
)
@_write
@common
def repair(file: Path, **options: Any) -> int:
    """Ask a language model for tighter theorems, and keep those that check out."""

    def show(attempt: Attempt) -> None:
        with progress.paused():
            output.note(report.attempt_text(attempt))

    output.prepare(options)
    own = options_for(file)
    if own["targets"][1:]:
        raise InputError("`repair` takes one `--target` at a time.")
    model = Model(
        own["model"], own["server"], own["key_env"], own["temperature"],
        tokens=own["tokens"], seconds=own["model_time"],
    )  # fmt: skip
    names = ("pre", "bound", "rounds", "proposals", "write")
    with opened(file, own["time"]) as lean:
        found = lean.repair(
            model, *own["targets"], **{name: own[name] for name in names},
            seed=own["seed"] or 0, options=plan_options(own), report=show,
        )  # fmt: skip
    output.deliver({"format": FORMAT} | asdict(found), report.lines(found), options)
    if found.is_written:
        output.note(f"Added to {file}.")
    if found.stopped:
        output.note(f"error: the repair ended early: {found.stopped}")
    return INTERRUPTED if found.is_interrupted else CANNOT_BE_DONE * bool(found.stopped)


@leanbridge.command()
@click.argument("configuration", type=FILE, envvar="PHASE4_CONFIG")
@click.option(
    "-o", "--out", type=FILE, required=True, metavar="FOLDER", help="For the runs and the report."
)
@click.option("--force", is_flag=True, help="Do the runs that are in FOLDER again.")
def experiment(configuration: Path, out: Path, force: bool) -> None:
    """Compare retrying, feedback and `discover` on tasks with hidden faults."""
    plan = read_plan(configuration)
    runs = runner.run_all(plan, out, force=force, note=output.note)
    summary = experiment_report.summarise(plan, runs)
    output.write(output.as_json({"format": FORMAT} | asdict(summary)), out / "report.json")
    output.write(experiment_report.plot(summary), out / "report.svg")
    output.write(output.as_text(experiment_report.lines(summary)), None)
