"""Choosing the variants of the targets, and reading back those that Lean has put in place."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff

from leanbridge.compiler.ir.model import Extract
from leanbridge.compiler.ir.record import Case, NameParts, Record
from leanbridge.errors import InputError, placed
from leanbridge.lean.bridge.questions import Impossible, Question
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.mutation.edits import Edit, Site, edits

_FAULT = r"(?i:bug|buggy|faulty|wrong|mutant)"


class Definition(Record, frozen=True):
    id: NameParts
    name: str


class Part(Definition, frozen=True):
    """A target or one of its helpers."""

    body: str
    sites: list[Site]


class Target(Case, frozen=True):
    id: NameParts
    name: str
    alike: list[Definition]
    """The other definitions of its type."""
    parts: list[Part]


class Unfit(Case, frozen=True):
    reason: str


class Mutable(Case, frozen=True):
    targets: list[Target | Unfit]


class Targets(Question[Mutable], frozen=True):
    names: Sequence[str]


class Variation(Record, frozen=True):
    """The variants to put in the place of one definition."""

    target: NameParts
    written: list[NameParts]
    edits: list[Edit]
    most: int
    """How many of the edits that Lean accepts to take."""


class Written(Case, frozen=True):
    target: NameParts
    written: NameParts


class Mutant(Case, frozen=True):
    target: NameParts
    before: str
    after: str
    body: str


class Varied(Case, frozen=True):
    extract: Extract
    variants: list[Written | Mutant]


class Variants(Question[Varied | Impossible], frozen=True):
    """Puts the variants in place, and describes the theorems."""

    variations: list[Variation]
    compared: list[NameParts]
    """The functions for which to state that they are unchanged where `pre` holds."""
    theorems: Sequence[str]
    pre: str | None


@dataclass(frozen=True)
class Variant:
    number: int
    """A job is told this number to run the variant in place of the original."""
    name: str
    target: str
    part: str
    """The definition that it replaces: the target, or a helper of it."""
    change: str | None = None
    """What a mutant changes, as `before → after`."""
    diff: str | None = None


def is_named_as_a_fault_of(name: str, target: str) -> bool:
    """As `insertBug1`, `insert_wrong`, `insert.bug` and `Bug1.insert` are of `insert`."""
    if not re.search(_FAULT, name):
        return False
    last = re.escape(target.rpartition(".")[2])
    return (
        re.search(rf"(^|\.)({last}[_.]?{_FAULT}[^.]*|{_FAULT}[^.]*[_.]{last})$", name) is not None
    )


def describe_targets(session: Session, names: Sequence[str], *, is_strict: bool) -> list[Target]:
    """Unless it `is_strict`, what cannot be a target is left out."""
    with placed(session.source.path):
        described = session.extract(Targets(names)).targets
        for name, target in zip(names, described, strict=True):
            if isinstance(target, Unfit) and is_strict:
                raise InputError(f"`{name}` cannot be a target: {target.reason}.")
    return list({each.name: each for each in described if isinstance(each, Target)}.values())


def variations(
    targets: Sequence[Target], named: Sequence[str], mutants: int, *, always_mutates: bool
) -> list[Variation]:
    """The request for Lean. A target with no variant of the user's gets mutants."""
    written: dict[str, list[Definition]] = {target.name: [] for target in targets}
    for name in dict.fromkeys(named):
        found = [
            (t.name, other)
            for t in targets
            for other in t.alike
            if f".{other.name}".endswith(f".{name}")
        ]
        found = [pair for pair in found if pair[1].name == name] or found
        # Among targets of one type, the name tells which is meant.
        found = [
            pair for pair in found if pair[0].rpartition(".")[2].lower() in name.lower()
        ] or found
        if len(found) != 1:
            raise InputError(
                f"`{name}` has the type of several targets, or names several definitions. Hunt "
                "one target at a time."
                if found
                else f"`{name}` is not a definition with the type of a target."
            )
        written[found[0][0]].append(found[0][1])
    requests = []
    for target in targets:
        own = (
            written[target.name]
            if named
            else [o for o in target.alike if is_named_as_a_fault_of(o.name, target.name)]
        )
        sites = sum(len(part.sites) for part in target.parts)
        for part in target.parts:
            most = (
                -(-mutants * len(part.sites) // max(1, sites)) if always_mutates or not own else 0
            )
            own_ids = [other.id for other in own] if part.id == target.id else []
            requests.append(Variation(part.id, own_ids, edits(part.sites) if most else [], most))
    return requests


def installed(answer: Varied, targets: Sequence[Target]) -> list[Variant]:
    parts = {part.id: (target, part) for target in targets for part in target.parts}
    counts: Counter[str] = Counter()
    variants = []
    for number, described in enumerate(answer.variants, 1):
        target, part = parts[described.target]
        heading = (target.name, part.name)
        if isinstance(described, Written):
            name = next(other.name for other in target.alike if other.id == described.written)
            variants.append(Variant(number, name, *heading))
            continue
        counts[target.name] += 1
        lines = unified_diff(part.body.splitlines(), described.body.splitlines(), n=1, lineterm="")
        diff = "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
        change = f"{described.before} → {described.after}"
        variants.append(
            Variant(number, f"{target.name}#{counts[target.name]}", *heading, change, diff)
        )
    return variants
