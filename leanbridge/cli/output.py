"""Results as text or JSON. Notes go to standard error, so that the output can be piped."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from os.path import realpath
from pathlib import Path
from typing import Any

import click

from leanbridge.analyses.relations.results import (
    Derivation,
    Derived,
    Enumeration,
    Samples,
    Statistics,
    Verdict,
)
from leanbridge.cli import awaited
from leanbridge.errors import InputError, for_the_user, writing
from leanbridge.files import require_writable

Options = dict[str, Any]

_COLOURS = {"holds": "green", "fails": "red", "unknown": "yellow", "stale": "red"}
_UNPROVED = "These values rest on a negation that a search established, so they carry no proof."
_HISTOGRAM_ROWS, _HISTOGRAM_WIDTH = 8, 40


def note(text: str) -> None:
    click.echo(text, err=True)


def report_error(cause: Exception) -> int:
    error = for_the_user(cause)
    text = str(error) if error.is_placed else f"error: {error}"
    note(text)
    awaited.note_error(text)
    return error.exit_status


def prepare(options: Options, *formats: str) -> None:
    """Settles the format, and refuses before any work a file that must not be written."""
    out, given = options["out"], click.get_current_context().params
    by_suffix = out and {"xml": "junit"}.get(out.suffix[1:].lower(), out.suffix[1:].lower())
    options["format"] = options["format"] or (
        by_suffix if by_suffix in ("json", *formats) else "text"
    )
    reports = {out: options["format"]} if out else {}
    if junit := given.get("junit"):
        if out and realpath(out) == realpath(junit) and options["format"] != "junit":
            raise InputError(f"`--out` and `--junit` both name {out}. Give each its own file.")
        reports[junit] = "junit"
    inputs = [*given.get("files", ()), *given.get("implementations", ()), given.get("file", Path())]
    awaited.expect(reports, inputs)
    if given.get("write"):
        with writing(given["file"]):
            require_writable(given["file"])


def as_json(document: object) -> str:
    return json.dumps(document, ensure_ascii=False, indent=2, default=str) + "\n"


def as_text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def write(text: str | bytes, out: Path | None) -> None:
    if out is None:
        click.echo(text, nl=False)
        return
    data = click.unstyle(text).encode(errors="backslashreplace") if isinstance(text, str) else text
    awaited.deliver(out, data)


def deliver(document: object, lines: Iterable[str], options: Options) -> None:
    write(as_json(document) if options["format"] == "json" else as_text(lines), options["out"])


def derivations(results: Sequence[Derivation], options: Options) -> None:
    skipped = [entry for result in results for entry in result.skipped]
    for (place, reason, spec, requested), group in groupby(
        skipped, lambda s: (s.place, s.reason, s.spec or s.relation, s.requested)
    ):
        kinds = " or ".join(entry.kind for entry in group).replace("all", "instances")
        note(f"{place}: {'error' if requested else 'warning'}: no {kinds} for `{spec}`: {reason}")
    document = {
        "written": [str(result.path) for result in results],
        "stale": [str(result.path) for result in results if result.status == "stale"],
        "runtime": list(dict.fromkeys(str(result.runtime) for result in results if result.runtime)),
        "derived": [asdict(entry) for result in results for entry in result.derived],
        "skipped": [asdict(entry) for entry in skipped],
    }
    if explanations := [result.explanation for result in results if result.explanation]:
        document["explanation"] = explanations
    deliver(document, (line for result in results for line in _derivation_lines(result)), options)


def _derivation_lines(result: Derivation) -> Iterator[str]:
    if result.explanation:
        yield result.explanation + "\n"
    status = click.style(result.status, _COLOURS.get(result.status), bold=True)
    yield f"{result.path}: {status}" + (
        "; run `leanbridge derive` again" if result.status == "stale" else ""
    )
    rows = [
        (", ".join(map(_kind, group)), spec)
        for spec, group in groupby(result.derived, lambda d: d.spec)
    ]
    width = max((len(kinds) for kinds, _ in rows), default=0)
    yield from (f"  {kinds:<{width}}  {spec}" for kinds, spec in rows)
    if not rows and not result.skipped:
        yield "  The file declares no relation. Name an imported one with --spec."
    if result.runtime:
        yield f"  It imports the project's copy of the runtime, {result.runtime}."


def _kind(entry: Derived) -> str:
    remark = (
        "exists"
        if entry.existing
        else "Decidable"
        if entry.decidable
        else ""
        if entry.proved
        else "unproved"
    )
    return f"{entry.kind} ({remark})" if remark else entry.kind


def samples(result: Samples, options: Options) -> None:
    document: dict[str, object] = {
        "seed": result.seed,
        "values": result.values,
        "proved": result.proved,
    }
    lines = list(result.values)
    if result.statistics:
        document["stats"] = asdict(result.statistics)
        lines += _statistics_lines(result.statistics) if result.values else []
    deliver(document, lines, options)
    if not result.proved:
        note(_UNPROVED)
    if options["seed"] is None and options["format"] == "text":
        note(f"Repeat this run with --seed {result.seed}.")


def _statistics_lines(statistics: Statistics) -> Iterator[str]:
    sizes = sorted(statistics.sizes)
    count, attempts = len(sizes), len(sizes) + statistics.failed_attempts
    yield ""
    yield f"distinct         {statistics.distinct} of {count} ({statistics.distinct / count:.1%})"
    yield (
        f"failed attempts  {statistics.failed_attempts} of {attempts} "
        f"({statistics.failed_attempts / attempts:.1%})"
    )
    yield (
        f"constructors     least {sizes[0]}, median {sizes[count // 2]}, mean "
        f"{sum(sizes) / count:.1f}, most {sizes[-1]}"
    )
    step = (sizes[-1] - sizes[0]) // _HISTOGRAM_ROWS + 1
    bins = Counter((size - sizes[0]) // step for size in sizes)
    for index in range(max(bins) + 1):
        low = sizes[0] + index * step
        bar = "█" * -(-bins[index] * _HISTOGRAM_WIDTH // max(bins.values()))
        yield f"  {f'{low}-{low + step - 1}' if step > 1 else low:>13}  {bar} {bins[index]}"
    if statistics.rules:
        yield (
            f"rules            {sum(map(bool, statistics.rules.values()))} of "
            f"{len(statistics.rules)} used, each in this share of the values"
        )
    for rule, uses in statistics.rules.items():
        yield f"  {uses / count:>13.1%}  {rule}"


def enumeration(result: Enumeration, options: Options) -> None:
    deliver(asdict(result), result.values, options)
    if not result.proved:
        note(_UNPROVED)
    if result.note:
        note(f"There may be more values: {result.note.rstrip('.')}.")
    elif result.exhausted and options["format"] == "text":
        note("There are no other values." if result.values else "There is no such value.")


def verdicts(results: Sequence[Verdict], options: Options) -> None:
    lines = [
        f"{click.style(f'{result.verdict:<7}', _COLOURS[result.verdict], bold=True)}  {result.prop}"
        + (f"\n         {result.reason}" if result.reason else "")
        for result in results
    ]
    deliver({"results": [asdict(result) for result in results]}, lines, options)
