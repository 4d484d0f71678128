"""The results of `test`, for people and for CI."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from click import style

from leanbridge.analyses.testing.results import Observed, TheoremResult
from leanbridge.reports.words import assignments, counted, without
from leanbridge.runtime.results import Incident

_LOOKS = {
    "passed": ("info", "green"),
    "falsified": ("error", "red"),
    "vacuous": ("error", "magenta"),
    "unknown": ("warning", "yellow"),
    "untestable": ("warning", "yellow"),
}
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def headline(result: TheoremResult) -> str:
    if result.verdict == "falsified":
        return (
            "by a saved counterexample"
            if result.replayed
            else f"after {counted(result.tests, 'test')}"
        )
    if result.verdict != "passed":
        return ""
    return counted(result.tests, "test") + ", which took in every input" * result.exhaustive


def _incident(incident: Incident) -> str:
    where = (
        "while an input was being made"
        if incident.input is None
        else f"on {assignments(incident.input) or 'its only input'}"
    )
    what = {"panic": "it panicked", "undecided": "the conclusion is unknown"}.get(
        incident.kind, "there was no result"
    )
    return f"{what} {where}: {incident.message}"


def _observations(result: TheoremResult) -> Iterator[str]:
    for label, side in zip(("left: ", "right:"), result.sides, strict=False):
        yield f"{label} {side.value}" + f"    ({side.term})" * (side.term != side.value)
    yield from (f"{each.term} is {each.value}" for each in result.observed)


def _causes(result: TheoremResult) -> Iterator[str]:
    shown: set[Observed] = set()
    for cause in result.causes:
        truth = "true: " if cause.holds else "false:"
        yield f"{truth} {cause.claim}" + f"    for {assignments(cause.at)}" * bool(cause.at)
        yield from (f"  {o.term} is {o.value}" for o in cause.observed if o not in shown)
        shown.update(cause.observed)


def findings(result: TheoremResult) -> Iterator[str]:
    if result.reason:
        yield result.reason
    yield from (
        f"{name} := {text}" for name, text in (result.types | (result.counterexample or {})).items()
    )
    yield from _causes(result) if result.causes else _observations(result)
    if result.verdict == "passed" and (spread := result.spread) and result.tests > 1:
        sizes = f"{spread.least} to {spread.most} constructors, median {spread.median}; " * (
            spread.most > 0
        )
        yield (
            f"the {result.smallest:,} smallest inputs, and random ones: {sizes}{spread.distinct:,} "
            f"of the first {spread.measured:,} distinct"
        )
    if result.verdict == "passed" and result.undecided:
        yield f"{counted(result.undecided, 'further input')} stayed undecided"
    yield from map(_incident, result.incidents)


def details(result: TheoremResult) -> Iterator[str]:
    """What the tests found, and how a counterexample was confirmed."""
    yield from findings(result)
    if result.refutation:
        yield "confirmed by Lean's kernel" + ", given `import LeanBridge`" * (
            "LeanBridge." in result.refutation
        )
    elif result.confirmed_by:
        yield "confirmed by checking the statement at these values"
    elif result.verdict == "falsified":
        yield "not confirmed by a second evaluation"


def lines(result: TheoremResult, *, refutations: bool = False) -> Iterator[str]:
    """Headed as Lean's own messages are, so that an editor can follow them."""
    severity, colour = _LOOKS[result.verdict]
    verdict = style(result.verdict, colour, bold=True)
    yield (
        f"{result.path}:{result.line}:{result.column}: {severity}: {result.name}: {verdict} "
        f"{headline(result)}"
    ).rstrip()
    namespace = result.name.rpartition(".")[0]
    yield from (f"  {without(namespace, line)}" for line in details(result))
    if result.refutation and refutations:
        yield from (f"    {line}" for line in result.refutation.splitlines())


def summary(results: Sequence[TheoremResult]) -> str:
    counts = Counter[str](result.verdict for result in results)
    return (
        ", ".join(f"{counts[verdict]} {verdict}" for verdict in _LOOKS if counts[verdict])
        or "There is no theorem to test"
    )


def junit(
    results: Sequence[TheoremResult],
    seed: int,
    earlier: Mapping[str, int],
    errors: Mapping[str, str],
) -> str:
    """A suite for each file. Some have the seed of an `earlier` run, and some only `errors`."""
    root = Element("testsuites", name="leanbridge")
    for path, group in groupby(results, lambda result: str(result.path)):
        cases = list(group)
        counts = {
            "tests": len(cases),
            "failures": sum(r.is_finding for r in cases),
            "errors": 0,
            "skipped": sum(r.is_open for r in cases),
        }
        suite = SubElement(
            root,
            "testsuite",
            {key: str(n) for key, n in counts.items()},
            name=path,
            time=f"{sum(r.seconds for r in cases):.3f}",
        )
        SubElement(
            SubElement(suite, "properties"),
            "property",
            name="seed",
            value=str(earlier.get(path, seed)),
        )
        for result in cases:
            case = SubElement(
                suite,
                "testcase",
                name=result.name,
                classname=path,
                file=path,
                line=str(result.line),
                time=f"{result.seconds:.3f}",
            )
            tag = "failure" if result.is_finding else "skipped" if result.is_open else "system-out"
            message = (
                f"{result.verdict}: {result.reason or assignments(result.counterexample or {})}"
            )
            SubElement(
                case, tag, {} if tag == "system-out" else {"message": message}
            ).text = "\n".join(
                [
                    f"{result.verdict} {headline(result)}",
                    *details(result),
                    result.refutation or "",
                ]
            ).strip()
    for path, message in errors.items():
        suite = SubElement(
            root, "testsuite", name=path, tests="1", failures="0", errors="1", skipped="0"
        )
        SubElement(
            SubElement(suite, "testcase", name=path, classname=path, file=path),
            "error",
            message=message.partition("\n")[0],
        ).text = message
    indent(root)
    return _NOT_XML.sub("\ufffd", tostring(root, "unicode", xml_declaration=False)).join(
        ['<?xml version="1.0" encoding="UTF-8"?>\n', "\n"]
    )
