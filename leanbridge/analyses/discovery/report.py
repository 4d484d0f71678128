"""The results of `discover`, as text that can be pasted into the file."""

from collections.abc import Iterator
from textwrap import indent

from click import style

from leanbridge.analyses.discovery.results import Discovery, Law, Score
from leanbridge.analyses.tightness.report import figure
from leanbridge.reports.words import counted, without


def _score(score: Score) -> str:
    if score.reason:
        return f"{score.target}: no score: {score.reason}"
    more = " or more" * score.is_lower_bound
    return (
        f"{score.target}: tightness "
        f"{figure(score.before)}{' or more' * score.is_before_lower_bound}, and "
        f"{figure(score.after)}{more} with "
        f"the short set (-n {score.bound})"
    )


def _worth(law: Law) -> str:
    parts = [f"adds {figure(law.gain)} alone"] * (law.gain > 0)
    parts += [f"catches {counted(len(law.catches), 'variant')}"] * bool(law.catches)
    return "; ".join([*parts, f"passed {counted(law.tests, 'test')}"])


def _summary(found: Discovery) -> Iterator[str]:
    yield (
        f"{counted(len(found.laws), 'conjecture')} from terms up to size {found.size}: tested, not "
        "proved."
    )
    if found.precondition:
        yield f"The inputs meet {found.precondition}."
    if found.observations:
        yield f"Equality is up to {' and '.join(found.observations)} where need be."
    yield from map(_score, found.scores)
    if (variants := found.variants).tried:
        yield (
            f"Of {counted(variants.tried, 'variant')} of the code, the file's theorems catch "
            f"{variants.caught_before}, and {variants.caught_after} with the short set."
        )
    if found.stated_already:
        yield f"Left out: {counted(found.stated_already, 'law')} that the file states already."
    if found.unknown:
        yield f"Unknown, and so in comments: {counted(len(found.unknown), 'conjecture')}."
    yield from found.notes


def lines(found: Discovery) -> Iterator[str]:
    namespace = found.namespace
    yield from (f"-- {without(namespace or '', line)}" for line in _summary(found))
    yield from ["", f"namespace {namespace}"] * bool(namespace and found.laws)
    for title, is_short in (("The short set", True), ("Further laws", False)):
        laws = [law for law in found.laws if law.is_in_short_set == is_short]
        yield from ["", style(f"/-! {title} -/", bold=True)] * bool(laws)
        for law in laws:
            yield from ["", style(f"-- {_worth(law)}", dim=True), law.text]
    yield from ["", style("/-! Unknown -/", bold=True)] * bool(found.unknown)
    for each in found.unknown:
        yield from ["", style(f"-- {each.reason}", dim=True), indent(each.text, "-- ")]
    yield from ["", f"end {namespace}"] * bool(namespace and found.laws)
