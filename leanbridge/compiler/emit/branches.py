"""Rules that begin by matching the same value share one `match`."""

from collections.abc import Iterator, Sequence
from copy import replace
from dataclasses import dataclass, field

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.terms import Ctor, Lit, Offset, Term, Var, fresh, pattern_parts
from leanbridge.compiler.planning.plan import Invoke, Match, RulePlan, Step


@dataclass(frozen=True)
class Leaf:
    rule: RulePlan
    steps: tuple[Step, ...]
    """Those that are left after the shared matches."""
    shared: dict[str, Code] = field(default_factory=dict)
    """The rule's variables that the shared matches bind under another name."""


@dataclass(frozen=True)
class Switch:
    subject: Code
    cases: tuple[tuple[Term, Branches], ...]


Branches = tuple[Leaf | Switch, ...]
"""Alternatives, to be tried in order."""


def branch(rules: Sequence[RulePlan]) -> Branches:
    return _branch([Leaf(rule, rule.steps) for rule in rules])


def _first_match(leaf: Leaf) -> tuple[Code, Term] | None:
    step = leaf.steps[0] if leaf.steps else None
    if not isinstance(step, Match) or len(step.subjects) != 1:
        return None
    pattern = step.patterns[0]
    is_disjoint = isinstance(pattern, Ctor) or _case(pattern) in ("0", "+1")
    return (
        (step.subjects[0].code.substitute(leaf.shared), pattern)
        if pattern and is_disjoint
        else None
    )


def _case(pattern: Term | None) -> str:
    if isinstance(pattern, Ctor):
        return pattern.name
    if isinstance(pattern, Offset):
        return f"+{pattern.by}"
    return str(pattern.value) if isinstance(pattern, Lit) else ""


def _branch(leaves: list[Leaf]) -> Branches:
    firsts = [_first_match(leaf) for leaf in leaves]
    subjects = [first[0] for first in firsts if first]
    subject = max(subjects, key=subjects.count, default=None)
    if subject is None or subjects.count(subject) < 2:
        # A rule that recurs goes last, where its last call can be a tail call.
        return tuple(
            sorted(leaves, key=lambda leaf: any(isinstance(s, Invoke) for s in leaf.steps))
        )
    cases: dict[str, tuple[Term, list[Leaf]]] = {}
    others = []
    for leaf, first in zip(leaves, firsts, strict=True):
        if not first or first[0] != subject:
            others.append(leaf)
            continue
        pattern, members = cases.setdefault(_case(first[1]), (_renamed(first[1]), []))
        parts = zip(pattern_parts(first[1]), pattern_parts(pattern), strict=True)
        shared = leaf.shared | {
            own.name: common.code for own, common in parts if isinstance(own, Var)
        }
        members.append(Leaf(leaf.rule, leaf.steps[1:], shared))
    switch = Switch(
        subject, tuple((pattern, _branch(members)) for pattern, members in cases.values())
    )
    return (*_branch(others), switch)


def _renamed(pattern: Term) -> Term:
    parts = [
        fresh(part.name, part.type) for part in pattern_parts(pattern) if isinstance(part, Var)
    ]
    if isinstance(pattern, Ctor):
        return replace(pattern, args=tuple(parts))
    return replace(pattern, base=parts[0]) if isinstance(pattern, Offset) else pattern


def paths(branches: Branches, path: tuple[str, ...] = ()) -> Iterator[tuple[Leaf, tuple[str, ...]]]:
    """Each leaf, with the `left` and `right` turns that reach it through nested `either`s."""
    for index, node in enumerate(branches):
        turns = (*path, *["right"] * index, *["left"] * (index < len(branches) - 1))
        if isinstance(node, Leaf):
            yield node, turns
        else:
            for _, inner in node.cases:
                yield from paths(inner, turns)
