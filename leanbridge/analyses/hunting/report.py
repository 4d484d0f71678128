"""The results of `hunt`: a table, a spreadsheet and a heat map."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import log
from statistics import geometric_mean

from click import style

from leanbridge.analyses.hunting.results import Bug, Cell, Hunt
from leanbridge.reports.pages import render
from leanbridge.reports.words import assignments, counted

_DIFF_COLOURS = {"+": "green", "-": "red"}
_LABELS = {
    "survived": style("Not caught", "red", bold=True),
    "indistinguishable": style("Not caught", "yellow", bold=True),
    "unchecked": style("Unknown", "yellow", bold=True),
    "diverges": "Left out",
}
_COLUMN = 6
_MOST_COLUMNS = 12
_SLOWEST_SHADE = 1000


def figure(mean: float) -> str:
    return (
        f"{mean:.1f}" if mean < 99.95 else f"{mean:.0f}" if mean < 9999.5 else f"{mean / 1000:.0f}k"
    )


def fate(bug: Bug) -> str:
    """What is known of a variant that no theorem caught."""
    if (difference := bug.difference) is None:
        return {
            "indistinguishable": "no test found a difference from the original, so it may be right",
            "diverges": "it loops or crashes",
        }.get(bug.status, bug.reason or "it is not known whether it differs from the original")
    results = (
        f" it gives {difference.variant}, not {difference.original}"
        if difference.variant
        else " it differs"
    )
    return f"on {assignments(difference.input) or 'its only input'}{results}"


def changed_lines(bug: Bug) -> list[str]:
    lines = (bug.diff or "").splitlines()
    return [style(line, _DIFF_COLOURS[line[0]]) for line in lines if line[:1] in _DIFF_COLOURS]


def _namespace(hunt: Hunt) -> str:
    """What all the names start with, and need not be shown."""
    spaces = [name.split(".")[:-1] for name in (*hunt.theorems, *(bug.name for bug in hunt.bugs))]
    shared = takewhile(lambda parts: len(set(parts)) == 1, zip(*spaces, strict=False))
    return "".join(f"{parts[0]}." for parts in shared)


def _columns(hunt: Hunt) -> list[Bug]:
    return [bug for bug in hunt.bugs if bug.status != "diverges"]


def _cells(hunt: Hunt) -> dict[tuple[str, str], Cell]:
    return {(cell.theorem, cell.variant): cell for cell in hunt.cells}


def _table(hunt: Hunt, bugs: Sequence[Bug], first: int) -> Iterator[str]:
    cells, prefix = _cells(hunt), _namespace(hunt)
    rows = [name for name in hunt.theorems if any((name, bug.name) in cells for bug in bugs)]
    width = max((len(name) - len(prefix) for name in rows), default=0)
    yield style(
        " " * width + "".join(f"{n:>{_COLUMN}}" for n in range(first, first + len(bugs))), bold=True
    )
    for name in rows:
        found = (cells.get((name, bug.name)) for bug in bugs)
        yield f"{name.removeprefix(prefix):<{width}}" + "".join(
            style(
                f"{figure(c.mean):>{_COLUMN}}",
                "green" if c.mean < 10 else "yellow" if c.mean < 100 else "red",
            )
            if c
            else f"{'·':>{_COLUMN}}"
            for c in found
        )
    yield ""


def lines(hunt: Hunt) -> Iterator[str]:
    bugs, prefix = _columns(hunt), _namespace(hunt)

    def named(bug: Bug) -> str:
        return bug.name.removeprefix(prefix) + (f"  {bug.change}" if bug.change else "")

    def listed(names: Sequence[str]) -> str:
        return ", ".join(name.removeprefix(prefix) for name in names)

    yield (
        f"{hunt.path}: mean tests to failure over {counted(hunt.runs, 'run')}; · is no failure in "
        f"{counted(hunt.count, 'test')}"
    )
    yield ""
    for start in range(0, len(bugs), _MOST_COLUMNS):
        yield from (
            f"{n:>3}  {named(bug)}"
            for n, bug in enumerate(bugs[start : start + _MOST_COLUMNS], start + 1)
        )
        yield from _table(hunt, bugs[start : start + _MOST_COLUMNS], start + 1)
    overall = (
        f" The geometric mean over {counted(len(hunt.cells), 'cell')} is "
        f"{figure(geometric_mean(c.mean for c in hunt.cells))} tests."
        if hunt.cells
        else ""
    )
    yield f"Caught: {len(hunt.caught)} of {counted(len(bugs), 'variant')}.{overall}"
    for bug in hunt.bugs:
        if bug.status != "caught":
            yield f"{_LABELS[bug.status]}: {named(bug)}"
            yield from (f"  {line}" for line in changed_lines(bug) if bug.difference)
            yield f"  {fate(bug)}"
    if hunt.idle:
        yield f"Theorems that catch nothing: {listed(hunt.idle)}"
    if hunt.cover:
        yield (
            f"A {'smallest ' * hunt.is_cover_smallest}set of theorems that catches the rest: "
            f"{listed(hunt.cover)}"
        )
    yield from (
        f"Left out: {each.name.removeprefix(prefix)}, since {each.reason}" for each in hunt.excluded
    )


def _inert(text: str) -> str:
    """A spreadsheet would run a field that starts like a formula."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + text


def spreadsheet(hunts: Sequence[Hunt], *, decimal_comma: bool) -> str:
    """A row for each theorem and variant. With a decimal comma, semicolons part the fields."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",", lineterminator="\n")
    writer.writerow(["file", "theorem", "variant", "change", "mean", "low", "high", "failures"])
    for hunt in hunts:
        cells = _cells(hunt)
        for name, bug in ((name, bug) for name in hunt.theorems for bug in _columns(hunt)):
            cell = cells.get((name, bug.name))
            numbers = [f"{n:.2f}" for n in (cell.mean, cell.low, cell.high)] if cell else [""] * 3
            writer.writerow(
                [
                    *map(_inert, (str(hunt.path), name, bug.name, bug.change or "")),
                    *(n.replace(".", ",") if decimal_comma else n for n in numbers),
                    cell.failures if cell else 0,
                ]
            )
    return text.getvalue()


def _shade(mean: float) -> float:
    """From 1 for the quickest catch to 0 for the slowest."""
    return round(max(0.0, 1 - log(mean) / log(_SLOWEST_SHADE)), 3)


def page(hunts: Sequence[Hunt]) -> str:
    sections = [
        {
            "hunt": hunt,
            "bugs": _columns(hunt),
            "cells": _cells(hunt),
            "prefix": _namespace(hunt),
            "overall": geometric_mean(c.mean for c in hunt.cells) if hunt.cells else None,
        }
        for hunt in hunts
    ]
    return render(
        "hunt.html", sections=sections, figure=figure, shade=_shade, fate=fate, counted=counted
    )
