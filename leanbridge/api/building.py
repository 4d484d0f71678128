"""Planning and emitting until Lean accepts the result."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from leanbridge.derive.options import PlanOptions
from leanbridge.derive.plan import Underivable
from leanbridge.derive.planner import Planner
from leanbridge.emit.emitter import Emitter, identity
from leanbridge.emit.units import Key, Listing, Unit
from leanbridge.errors import Diagnostic, InternalError
from leanbridge.ir.decode import decode

T = TypeVar("T")

MAX_ROUNDS = 12
RECURSION_LIMIT = 20_000


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Planning nests a search for each mode inside the search of its caller."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def build(
    reply: dict[str, Any],
    options: PlanOptions,
    attempt: Callable[[Emitter], tuple[T, Listing, list[Diagnostic]]],
    *,
    tolerant: bool = False,
) -> T:
    """Repeats `attempt`, which emits and elaborates, leaving out what Lean refused the last time.

    A decision procedure that is refused gives way to a search. Anything else becomes underivable,
    along with what uses it.
    """
    inexact: set[str] = set()
    rejected: dict[str, Underivable] = {}
    for _ in range(MAX_ROUNDS):
        with deep_recursion():
            planner = Planner(decode(reply), options, tolerant=tolerant, inexact=frozenset(inexact))
            result, listing, diagnostics = attempt(Emitter(planner, rejected))
        faults = [d for d in diagnostics if d.severity == "error" or "`sorry`" in d.message]
        if not faults:
            return result
        for unit, fault in _first_causes(listing, faults):
            if unit.key[0] in ("exact", "complete", "decidable") and unit.subject not in inexact:
                inexact.add(unit.subject)
            elif unit.key[0] not in ("exact", "complete", "decidable"):
                rejected[identity(unit)] = Underivable(
                    f"Lean rejected the code derived for it: {_on_one_line(fault)}",
                    "Restate its rules with simpler types, or write the instance by hand.",
                    f"`{unit.subject}`",
                    unit.position,
                )
    raise InternalError(f"Lean keeps rejecting the derived code: {faults[0].message}")


def _on_one_line(fault: Diagnostic) -> str:
    return " ".join(fault.message.split())[:400]


def _first_causes(listing: Listing, faults: list[Diagnostic]) -> Iterator[tuple[Unit, Diagnostic]]:
    """The units at fault, other than those that merely use one."""
    spoiled: set[Key] = set()
    units: Mapping[Key, Unit] = listing.units
    blamed = {
        unit.key: fault for fault in reversed(faults) for unit in listing.units_at(fault.line)
    }
    if not blamed:
        raise InternalError(f"Lean rejects the derived code: {faults[0].message}")

    def uses_spoiled(unit: Unit) -> bool:
        return any(
            key in spoiled or (units[key].is_empty and uses_spoiled(units[key]))
            for key in unit.dependencies
        )

    for _, group in listing.spans:
        is_consequence = any(map(uses_spoiled, group))
        if is_consequence or group[0].key in blamed:
            spoiled.update(unit.key for unit in group)
        if not is_consequence:
            yield from ((unit, blamed[unit.key]) for unit in group if unit.key in blamed)
