"""The results of `tightness`, as text, JSON and a page."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from click import style

from leanbridge.analyses.hunting import report as hunts
from leanbridge.analyses.tightness import plots
from leanbridge.analyses.tightness.results import FolWitness, Target, TheoremView, Tightness
from leanbridge.reports.pages import render
from leanbridge.reports.plots import inline
from leanbridge.reports.words import assignments, counted, without

FORMAT = 1
MOST_LISTED = 5


def figure(score: float | None) -> str:
    """Never rounded up to 1, nor down to 0."""
    if score is None:
        return "unknown"
    return (
        f"{score:.0f}"
        if score in (0, 1)
        else "<0.01"
        if 0 < score < 0.005
        else f"{min(score, 0.99):.2f}"
    )


def headline(target: Target) -> str:
    if target.status == "contradictory":
        return "contradictory" + " within these bounds" * target.bounds.description.endswith(
            "each sort"
        )
    within = (
        f"{figure(target.interval[0])} to {figure(target.interval[1])}" if target.interval else ""
    )
    if target.tightness is None:
        return "tightness unknown" + f" (from {within})" * bool(within)
    remark = (
        f" (sampled; 95% interval {within})"
        if within
        else ", complete within these bounds" * target.is_complete
    )
    return f"tightness {figure(target.tightness)}{' or more' * target.is_lower_bound}{remark}"


def witness(target: Target) -> str | None:
    if (found := target.witness) is None:
        return None
    call = " ".join(
        [
            target.name,
            *(
                f"({text})" if (" " in text and text[0] not in '[({"#') or text[0] == "-" else text
                for text in found.input.values()
            ),
        ]
    )
    if isinstance(found, FolWitness):
        call = target.name + f"({', '.join(found.input.values())})" * bool(found.input)
    more = f", or {counted(found.allowed - 2, 'other value')}" * (found.allowed > 2)
    return f"{call} may be {found.outputs[0]} or {found.outputs[1]}{more}" + (
        ", as far as the bounds show" * found.is_bounded
    )


def _some(items: Sequence[str], separator: str = "; ") -> str:
    return separator.join(
        items[:MOST_LISTED]
    ) + f"{separator}and {len(items) - MOST_LISTED:,} more" * (len(items) > MOST_LISTED)


def remarks(target: Target) -> Iterator[str]:
    if target.reason:
        yield target.reason[0].upper() + target.reason[1:]
    if conflict := target.conflict:
        where = (
            f" at {_some([assignments(each).removeprefix('at := ') for each in conflict.inputs])}"
            * any(conflict.inputs)
        )
        yield f"No function meets {' and '.join(conflict.theorems)}{where}."
    if target.rules_out_nothing:
        yield "The theorems rule out no function that was tried, within the bounds or beyond."
    elif target.tightness == 0 and not target.is_lower_bound:
        yield "Within these bounds, each output is allowed at each input."
    elif target.unconstrained and target.tightness:
        yield (
            f"Nothing constrains {counted(len(target.unconstrained), 'input')}: "
            f"{_some(target.unconstrained)}."
        )
    if hint := target.suggestion:
        yield (
            f"Every theorem assumes `{hint.precondition}`. If that is a precondition, name it with "
            f"--pre; within these bounds the score is then {figure(hint.tightness)}."
        )
    yield from (f"Not evaluated: {each.theorem}: {each.reason}" for each in target.unevaluated)
    if target.unexercised:
        yield f"Never exercised within these bounds: {_some(target.unexercised, ', ')}."
    if target.approximate:
        yield (
            "Approximate, since a witness is only looked for among the bounded values: "
            f"{_some(target.approximate, ', ')}."
        )
    if target.undecided_mutants:
        yield (
            f"{counted(target.undecided_mutants, 'mutant')} of the theorems would take too long to "
            "decide; τ leaves them out."
        )
    yield from target.notes


def bounds(target: Target) -> str:
    each = target.bounds
    inputs = counted(each.inputs, "input") + f" that meet {target.precondition}" * bool(
        target.precondition
    )
    parts = [
        f"-n {each.n}: {inputs}, {counted(each.candidates, 'candidate output')} "
        f"({each.description})"
    ]
    if each.rechecked:
        parts.append(f"the same with {each.rechecked:,} candidates")
    if each.beyond:
        parts.append(f"one output at each of {counted(each.beyond, 'input')} beyond them")
    if target.unknown_atoms:
        parts.append(
            f"{counted(target.unknown_atoms, 'unknown atom')} settled in the theorems' favour"
        )
    return "; ".join(parts)


def findings(view: TheoremView) -> list[str]:
    return [
        *["the others imply it within the bounds"] * bool(view.is_implied),
        *(f"`{text}` never holds within the bounds" for text in view.impossible_hypotheses),
        *(f"`{text}` is not needed within the bounds" for text in view.needless_hypotheses),
    ]


def _colour(target: Target) -> str:
    return (
        "green" if target.is_complete else "yellow" if target.status != "contradictory" else "red"
    )


def _target_lines(target: Target, epsilon: float, place: str) -> Iterator[str]:
    if found := witness(target):
        yield f"{place}warning: " * bool(place) + style(
            without(target.name.rpartition(".")[0], found), bold=True
        )
    if target.witness and target.witness.interpretation:
        yield f"  when {', '.join(target.witness.interpretation)}"
    fault = f"{place}error: " * (bool(place) and target.status == "contradictory")
    yield f"{fault}{target.name}: {style(headline(target), _colour(target), bold=True)}"
    yield from (f"  {line}" for line in remarks(target))
    yield f"  Bounds: {bounds(target)}."
    for bug in target.wrong_programs[:MOST_LISTED]:
        yield f"  This wrong program passed every theorem's tests; {hunts.fate(bug)}:"
        yield from (
            (f"    {line}" for line in hunts.changed_lines(bug))
            if bug.diff
            else [f"    {bug.name}"]
        )
    if target.programs_tried:
        yield (
            f"  Wrong programs: {len(target.wrong_programs)} of "
            f"{counted(target.programs_tried, 'mutant')} of the body."
        )
    if target.theorems:
        width = max(
            len("theorem"), *(len(view.name.rpartition(".")[2]) for view in target.theorems)
        )
        yield style(f"  {'theorem':<{width}}    alone  lost without", bold=True)
        for view in target.theorems:
            name, scores = (
                view.name.rpartition(".")[2],
                f"{figure(view.alone):>9}{figure(view.lost_without):>14}",
            )
            yield f"  {name:<{width}}{scores}  {'; '.join(findings(view))}".rstrip()
    if target.tau is not None:
        survivors = [mutant for mutant in target.mutants if mutant.survives]
        yield (
            f"  τ = {figure(target.tau)}: of {counted(len(target.mutants), 'mutant')} of the "
            f"theorems within ε = {epsilon:g}, {len(survivors)} survived within the bounds."
        )
        shown = survivors if target.theorems else survivors[:3]
        yield from (
            f"    {m.theorem}, {m.kind}: "
            f"{'left out' if m.statement.lower() == 'true' else m.statement}"
            for m in shown
        )


def changes(reports: Sequence[Tightness]) -> Iterator[tuple[Tightness, Target, float | None]]:
    """Each score with its change from the last score of that target, or of a file's only one."""
    last: dict[str | None, float] = {}
    for report in reports:
        for target in report.targets:
            only = None if len(report.targets) == 1 else target.name
            before = last.get(target.name, last.get(only))
            yield (
                report,
                target,
                None if before is None or target.tightness is None else target.tightness - before,
            )
            if target.tightness is not None:
                last[target.name] = last[only] = target.tightness


def lines(reports: Sequence[Tightness], *, is_placed: bool = True) -> Iterator[str]:
    """A finding is headed as Lean's own messages are, if it `is_placed`."""
    for report in reports:
        yield from [style(str(report.path), underline=True)] * (len(reports) > 1)
        yield from ["It declares nothing to score."] * (not report.targets)
        for index, target in enumerate(report.targets):
            yield from [""] * bool(index)
            place = f"{report.path}:{target.line}:0: " * is_placed
            # The path may begin like the namespace, and has to stay whole.
            for line in _target_lines(target, report.epsilon, place):
                head = place * line.startswith(place)
                yield head + without(target.name.rpartition(".")[0], line.removeprefix(head))
        yield from [""] * (len(reports) > 1)
    rows = [
        (f"{report.path}  {target.name}", target, change)
        for report, target, change in changes(reports)
    ] * (len(reports) > 1)
    for label, target, change in rows:
        score = "contradictory" if target.status == "contradictory" else figure(target.tightness)
        yield f"{label:<{max(len(row[0]) for row in rows)}}  {score:>7}" + (
            "" if change is None else f"  {change:+.2f}"
        )


def document(reports: Sequence[Tightness], is_comparison: bool) -> dict[str, Any]:
    deltas = iter([change for _, _, change in changes(reports)])
    files = [
        {
            "path": report.path,
            "status": report.status,
            "tau": report.tau,
            "epsilon": report.epsilon,
            "targets": [asdict(target) | {"change": next(deltas)} for target in report.targets],
        }
        for report in reports
    ]
    return {"format": FORMAT} | ({"results": files} if is_comparison else files[0])


def page(reports: Sequence[Tightness]) -> str:
    return render(
        "tightness.html",
        reports=reports,
        rows=list(changes(reports)),
        plots=plots,
        inline=inline,
        fate=hunts.fate,
        counted=counted,
        figure=figure,
        headline=headline,
        witness=witness,
        remarks=remarks,
        bounds=bounds,
        findings=findings,
    )
