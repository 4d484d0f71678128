"""The results of `repair`, as text."""

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from click import style

from leanbridge.analyses.repair.results import Attempt, Repair
from leanbridge.analyses.tightness.report import figure
from leanbridge.reports.words import counted


def attempt_text(attempt: Attempt) -> str:
    is_kept = attempt.outcome == "kept"
    outcome = style(attempt.outcome, "green" if is_kept else "yellow", bold=True)
    detail = f"tightness {figure(attempt.tightness)}" if is_kept else attempt.reason or ""
    return (
        f"round {attempt.round}: {outcome}: "
        f"{' '.join(detail.split())}\n{indent(attempt.text, '  ')}"
    )


def lines(found: Repair) -> Iterator[str]:
    if not found.rounds:
        yield f"-- {found.target}: tightness {figure(found.before)} already, so nothing was asked."
        return
    outcomes = Counter(attempt.outcome for attempt in found.attempts)
    yield (
        f"-- {found.target}: tightness {figure(found.before)}, and {figure(found.after)} after "
        f"{counted(found.rounds, 'round')} with {found.model}."
    )
    yield from ["-- These are lower bounds; `tightness` says why."] * found.is_lower_bound
    yield from (f"-- {note}" for note in found.notes)
    tally = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    yield f"-- {counted(len(found.attempts), 'proposal')}{': ' * bool(tally)}{tally}."
    if not found.kept:
        return
    yield (
        "-- What was kept is tested, not proved."
        if found.has_body
        else "-- There is no body to test: what was kept is only consistent with the rest. Read it."
    )
    yield from ["", f"namespace {found.namespace}"] * bool(found.namespace)
    for attempt in found.kept:
        yield from ["", attempt.text]
    yield from ["", f"end {found.namespace}"] * bool(found.namespace)
