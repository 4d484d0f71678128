"""What the runs come to. Every run counts, also one in which nothing was kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy
lazy from matplotlib.axes import Axes

from leanbridge.analyses.experiment.plan import Plan
from leanbridge.analyses.experiment.runner import Run
from leanbridge.reports import plots

RESAMPLES = 10_000


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval, which a single task does not have."""

    mean: float
    interval: tuple[float, float] | None

    def __str__(self) -> str:
        within = f" ({self.interval[0]:+.2f} to {self.interval[1]:+.2f})" if self.interval else ""
        return f"{self.mean:+.2f}{within}"


@dataclass(frozen=True)
class ArmSummary:
    label: str
    runs: int
    lost_rounds: int
    proposals: int
    compile_rate: float | None
    kept: int
    tightness_change: Estimate
    caught_change: Estimate


@dataclass(frozen=True)
class Summary:
    name: str
    tasks: int
    caught_before: float
    arms: tuple[ArmSummary, ...]
    contrasts: dict[str, Estimate]
    """Of the change in faults caught, between two arms on the same tasks."""


def _by_task(runs: Sequence[Run], pair: Callable[[Run], tuple[float, float]]) -> list[float]:
    return [
        fmean(pair(run)[1] - pair(run)[0] for run in runs if run.task == task)
        for task in sorted({run.task for run in runs})
    ]


def estimate(changes: Sequence[float]) -> Estimate:
    """Whole tasks are resampled, since the runs of one are not independent."""
    if len(changes) < 2:
        return Estimate(fmean(changes), None)
    draws = numpy.random.default_rng(0).choice(changes, (RESAMPLES, len(changes)))
    low, high = numpy.quantile(draws.mean(axis=1), [0.025, 0.975])
    return Estimate(fmean(changes), (float(low), float(high)))


def _label(run: Run) -> str:
    return f"{run.arm} ({run.model})" if run.model else run.arm


def summarise(plan: Plan, runs: Sequence[Run]) -> Summary:
    arms, caught = [], {}
    for label in dict.fromkeys(map(_label, runs)):
        own = [run for run in runs if _label(run) == label]
        attempts = [attempt for run in own for attempt in run.attempts]
        caught[label] = _by_task(own, lambda run: run.caught)
        arms.append(
            ArmSummary(
                label,
                len(own),
                sum(run.lost_rounds for run in own),
                len(attempts),
                fmean(each.elaborates for each in attempts) if attempts else None,
                sum(each.outcome == "kept" for each in attempts),
                estimate(_by_task(own, lambda run: run.tightness)),
                estimate(caught[label]),
            )
        )
    pairs = [
        pair
        for model in plan.models
        for pair in (
            (f"feedback ({model.name})", f"retry ({model.name})"),
            ("discover", f"feedback ({model.name})"),
        )
    ]
    contrasts = {
        f"{a} less {b}": estimate([x - y for x, y in zip(caught[a], caught[b], strict=True)])
        for a, b in pairs
    }
    before = fmean(run.caught[0] for run in runs)
    return Summary(plan.name, len(plan.tasks), before, tuple(arms), contrasts)


def lines(summary: Summary) -> Iterator[str]:
    """As a Markdown table."""
    yield f"{summary.name}: the tasks' theorems catch {summary.caught_before:.0%} of the faults."
    yield ""
    yield "| arm | runs | lost rounds | proposals | compile | kept | tightness | faults caught |"
    yield "|---" * 8 + "|"
    for arm in summary.arms:
        rate = "none" if arm.compile_rate is None else f"{arm.compile_rate:.0%}"
        yield (
            f"| {arm.label} | {arm.runs} | {arm.lost_rounds} | {arm.proposals} | {rate} | "
            f"{arm.kept} | "
            f"{arm.tightness_change} | {arm.caught_change} |"
        )
    yield ""
    yield from (f"Faults caught, {name}: {each}" for name, each in summary.contrasts.items())


def _bars(title: str, labels: Sequence[str], estimates: Sequence[Estimate], axes: Axes) -> None:
    places = range(len(labels))
    axes.barh(places, [each.mean for each in estimates], 0.6, color=plots.LIGHT)
    for place, each in enumerate(estimates):
        if each.interval:
            axes.plot(each.interval, [place] * 2, color=plots.DARK, marker="|", clip_on=False)
    axes.set_yticks(places, labels)
    axes.set(xlim=(0, 1), ylim=(len(labels) - 0.5, -0.5))
    axes.set_title(title, loc="left")


def plot(summary: Summary) -> bytes:
    arms = summary.arms
    series = {
        "Share of proposals that compile": [Estimate(a.compile_rate or 0, None) for a in arms],
        "Change in tightness, with its 95% interval": [a.tightness_change for a in arms],
        "Change in the share of hidden faults caught": [a.caught_change for a in arms],
    }
    labels, height = [arm.label for arm in arms], 0.7 + 0.3 * len(arms)
    return plots.image(
        [(height, partial(_bars, title, labels, each)) for title, each in series.items()], "svg"
    )
