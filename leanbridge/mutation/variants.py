"""Choosing the variants of the targets, and reading back those that Lean has put in place."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff
from typing import Any

from leanbridge.bridge.session import Session
from leanbridge.errors import InputError, NoTarget, suggestion
from leanbridge.mutation.edits import edits

Json = dict[str, Any]

_FAULT = r"(?i:bug|buggy|faulty|wrong|mutant)"


@dataclass(frozen=True)
class Variant:
    number: int
    """By which a job puts it in force."""
    name: str
    target: str
    part: str
    """The definition that it replaces: the target, or a helper of it."""
    change: str | None = None
    """Of a mutant, as `before → after`."""
    diff: str | None = None


def is_named_as_a_fault_of(name: str, target: str) -> bool:
    """As `insertBug1`, `insert_wrong`, `insert.bug` and `Bug1.insert` are of `insert`."""
    if not re.search(_FAULT, name):
        return False
    last = re.escape(target.rpartition(".")[2])
    return (
        re.search(rf"(^|\.)({last}[_.]?{_FAULT}[^.]*|{_FAULT}[^.]*[_.]{last})$", name) is not None
    )


def unresolved(name: str, answer: Json, place: str = "") -> InputError:
    """For a name that Lean found several definitions for, or none."""
    if candidates := answer["candidates"]:
        meanings = " or ".join(f"`{each}`" for each in candidates)
        return InputError(f"{place}`{name}` may mean {meanings}. Write its full name.")
    hint = suggestion(name, answer["known"])
    return NoTarget(f"{place}there is no definition `{name}` in the file or the project.{hint}")


def describe_targets(session: Session, names: Sequence[str], *, is_strict: bool) -> list[Json]:
    """Unless it `is_strict`, what cannot be a target is left out."""
    described: list[Json] = session.extract([], targets=list(names))["targets"]
    place = f"{session.source.path}: error: "
    for name, target in zip(names, described, strict=True):
        if "problem" in target and is_strict:
            raise InputError(f"{place}`{name}` cannot be a target: {target['problem']}.")
        if "known" in target:
            raise unresolved(name, target, place)
    return list({target["name"]: target for target in described if "name" in target}.values())


def variations(
    targets: Sequence[Json], named: Sequence[str], mutants: int, *, always_mutates: bool
) -> list[Json]:
    """The request for Lean. A target with no variant of the user's gets mutants."""
    written: dict[str, list[Json]] = {target["name"]: [] for target in targets}
    for name in dict.fromkeys(named):
        found = [
            (t["name"], other)
            for t in targets
            for other in t["alike"]
            if f".{other['name']}".endswith(f".{name}")
        ]
        found = [pair for pair in found if pair[1]["name"] == name] or found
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
            written[target["name"]]
            if named
            else [o for o in target["alike"] if is_named_as_a_fault_of(o["name"], target["name"])]
        )
        sites = sum(len(part["sites"]) for part in target["parts"])
        for part in target["parts"]:
            most = (
                -(-mutants * len(part["sites"]) // max(1, sites))
                if always_mutates or not own
                else 0
            )
            requests.append(
                {
                    "target": part["id"],
                    "written": [other["id"] for other in own] if part["id"] == target["id"] else [],
                    "edits": edits(part["sites"]) if most else [],
                    "most": most,
                }
            )
    return requests


def installed(reply: Json, targets: Sequence[Json]) -> list[Variant]:
    if "problem" in reply:
        raise InputError(f"the variants cannot be put in place: {reply['problem']}")
    parts = {str(part["id"]): (target, part) for target in targets for part in target["parts"]}
    counts: Counter[str] = Counter()
    variants = []
    for number, described in enumerate(reply["variants"], 1):
        target, part = parts[str(described["target"])]
        heading = (target["name"], part["name"])
        if "written" in described:
            name = next(
                other["name"] for other in target["alike"] if other["id"] == described["written"]
            )
            variants.append(Variant(number, name, *heading))
            continue
        counts[target["name"]] += 1
        lines = unified_diff(
            part["body"].splitlines(), described["body"].splitlines(), n=1, lineterm=""
        )
        diff = "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
        change = f"{described['before']} → {described['after']}"
        variants.append(
            Variant(number, f"{target['name']}#{counts[target['name']]}", *heading, change, diff)
        )
    return variants
