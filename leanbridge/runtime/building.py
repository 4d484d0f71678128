"""Planning and emitting until Lean accepts the result."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from leanbridge.compiler.emit.builders import LeanEmitter
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.jobs import NAMESPACE
from leanbridge.compiler.emit.module import commands
from leanbridge.compiler.emit.units import Key, Listing, Unit
from leanbridge.compiler.ir.model import Extract
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import Mode, Underivable
from leanbridge.compiler.planning.planner import Planner
from leanbridge.errors import Diagnostic, InputError, InternalError
from leanbridge.lean.bridge.session import Session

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


class Refusals:
    """What Lean has refused so far, and is left out of the next try.

    A decision procedure that is refused gives way to a search. Anything else becomes underivable,
    along with what uses it.
    """

    def __init__(self) -> None:
        self._inexact: set[int] = set()
        self._rejected: dict[Key, Underivable] = {}
        self._rounds = 0

    def emitter(self, extract: Extract, options: PlanOptions, *, tolerant: bool) -> Emitter:
        planner = Planner(extract, options, tolerant=tolerant, inexact=frozenset(self._inexact))
        return LeanEmitter(planner, self._rejected)

    def learn(self, listing: Listing, diagnostics: list[Diagnostic]) -> bool:
        """Whether Lean refused anything."""
        faults = [d for d in diagnostics if d.rejects]
        self._rounds = self._rounds + 1 if faults else 0
        if self._rounds >= MAX_ROUNDS:
            raise InternalError(f"Lean keeps rejecting the derived code: {faults[0].message}")
        for unit, fault in _first_causes(listing, faults) if faults else ():
            kind, mode = unit.key
            if kind in ("exact", "complete", "decidable") and isinstance(mode, Mode):
                self._inexact.add(mode.relation)
            else:
                self._rejected[unit.key] = Underivable(
                    f"Lean rejected the code derived for it: {_on_one_line(fault)}",
                    "Restate its rules with simpler types, or write the instance by hand.",
                    f"`{unit.subject}`",
                    unit.position,
                )
        return bool(faults)


def build[T](
    extract: Extract,
    options: PlanOptions,
    attempt: Callable[[Emitter], tuple[T, Listing, list[Diagnostic]]],
    *,
    tolerant: bool = False,
) -> T:
    """Repeats `attempt`, which emits and elaborates, until Lean refuses nothing."""
    refusals = Refusals()
    while True:
        with deep_recursion():
            emitter = refusals.emitter(extract.copy(), options, tolerant=tolerant)
            result, listing, diagnostics = attempt(emitter)
        if not refusals.learn(listing, diagnostics):
            return result


type Step[T] = Callable[[Emitter], tuple[list[Unit], T]]
"""Emits some code: its entry points, and whatever the caller wants to know about them."""


class Builder:
    """The Lean code of a session's jobs. It grows by steps, each of which Lean has to accept."""

    def __init__(
        self, session: Session, read: Callable[[], Extract], options: PlanOptions,
        *, tolerant: bool = True, preamble: str = "",
    ) -> None:  # fmt: skip
        """Planning changes an `Extract`, so each new try calls `read` for a fresh one."""
        if copy := session.load().outdated_runtime:
            raise InputError(
                f"{session.source.path} imports {copy}, which another version of leanbridge wrote. "
                "Run `leanbridge derive` again in this project, which replaces it."
            )
        self._session, self._read, self._options = session, read, options
        self._tolerant, self._preamble = tolerant, preamble
        self._refusals = Refusals()
        self._steps: list[Step[Any]] = []
        self._start()

    def _start(self) -> None:
        with deep_recursion():
            extract = self._read()
            self.emitter = self._refusals.emitter(extract, self._options, tolerant=self._tolerant)
        self._elaborated: set[Key] = set()

    def add[T](self, step: Step[T]) -> T:
        """Elaborates what the step needs. If Lean refuses any, all steps are planned again."""
        self._steps.append(step)
        steps = [step]
        while True:
            self._session.progress("Planning", 0, None)
            with deep_recursion():
                made = [each(self.emitter) for each in steps]
                units = self.emitter.closure(unit for roots, _ in made for unit in roots)
                listing = commands(units, NAMESPACE, known=self._elaborated)
            self._session.progress("Checking the derived code", 0, None)
            diagnostics = self._session.worker.elaborate(
                self._preamble + listing.text, extend=bool(self._elaborated)
            )
            if not self._refusals.learn(listing, diagnostics):
                self._elaborated.update(units)
                return made[-1][1]
            self._start()
            steps = self._steps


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
