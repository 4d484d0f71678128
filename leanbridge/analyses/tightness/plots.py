"""Plots of scores."""

from collections.abc import Sequence
from functools import partial

lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import NullFormatter

from leanbridge.analyses.tightness.results import Target, Tightness
from leanbridge.reports.plots import DARK, LIGHT, Panel

MOST_LABELS = 45


def _short(text: str, most: int) -> str:
    printable = "".join(c if c.isprintable() else " " for c in text)
    return printable if len(text) <= most else printable[: most - 1] + "…"


def _allowed(target: Target, axes: Axes) -> None:
    counts = [count for _, count in target.allowed]
    is_labelled = len(counts) <= MOST_LABELS and max(len(text) for text, _ in target.allowed) <= 20
    axes.stairs(
        counts, [i - 0.5 for i in range(len(counts) + 1)], baseline=0.7, fill=True, color=DARK
    )
    for level, label in ((target.bounds.candidates, "every candidate"), (1, "determined")):
        axes.axhline(level, color="#566074", linewidth=0.8, linestyle="--")
        axes.annotate(
            f" {label}",
            (1, level),
            xycoords=("axes fraction", "data"),
            va="center",
            color="#566074",
        )
    axes.set(
        yscale="log",
        ylim=(0.7, 1.5 * target.bounds.candidates),
        xlim=(-0.5, len(counts) - 0.5),
        ylabel="allowed outputs",
        xlabel="inputs, from small to large",
    )
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_title(f"What the theorems allow for {_short(target.name, 50)}", loc="left")
    if is_labelled:
        axes.set_xticks(
            range(len(counts)), [_short(text, 20) for text, _ in target.allowed], rotation=90
        )


def _theorems(target: Target, axes: Axes) -> None:
    places = range(len(target.theorems))
    axes.barh(
        [i - 0.2 for i in places],
        [view.alone or 0 for view in target.theorems],
        0.4,
        color=DARK,
        label="alone",
    )
    axes.barh(
        [i + 0.2 for i in places],
        [view.lost_without or 0 for view in target.theorems],
        0.4,
        color=LIGHT,
        label="lost without it",
    )
    axes.set_yticks(places, [_short(view.name.rpartition(".")[2], 40) for view in target.theorems])
    axes.set(xlim=(0, 1), ylim=(len(places) - 0.5, -0.5), xlabel="tightness")
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def _scores(reports: Sequence[Tightness], axes: Axes) -> None:
    rows = [
        (
            f"{_short(report.path.name, 30)}: {_short(t.name, 30)}"
            + f" ({t.status})" * (t.tightness is None),
            t.tightness or 0,
        )
        for report in reports
        for t in report.targets
    ]
    axes.barh(range(len(rows)), [score for _, score in rows], 0.6, color=DARK)
    axes.set_yticks(range(len(rows)), [label for label, _ in rows])
    axes.set(xlim=(0, 1), ylim=(max(len(rows), 1) - 0.5, -0.5), xlabel="tightness")


def of_target(target: Target) -> list[Panel]:
    panels: list[Panel] = [(3.0, partial(_allowed, target))] * bool(target.allowed)
    return panels + [(0.8 + 0.35 * len(target.theorems), partial(_theorems, target))] * bool(
        target.theorems
    )


def of_scores(reports: Sequence[Tightness]) -> list[Panel]:
    return [(0.8 + 0.3 * sum(len(report.targets) for report in reports), partial(_scores, reports))]
