"""A set of theorems in a world: the functions that meet them, and what else those all satisfy."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log
from statistics import fmean

from leanbridge.analyses.tightness.constraints import (
    Conflict,
    Node,
    Store,
    cells_of,
    joined,
    negated,
    simplified,
)
from leanbridge.analyses.tightness.formulas import Formula
from leanbridge.analyses.tightness.grounding import Coverage, Grounder
from leanbridge.analyses.tightness.solving import Undecided, is_satisfiable

_BATCH = 50


def score(masks: Iterable[int], candidates: int) -> float:
    """1 − log|A| / log|C|, averaged over the inputs."""
    return fmean(1 - log(mask.bit_count()) / log(candidates) for mask in masks)


class Specification:
    def __init__(
        self, grounder: Grounder, formulas: Sequence[Formula], base: Specification | None = None
    ) -> None:
        """The formulas, along with those of `base`."""
        self.grounder = grounder
        self.store: Store = base.store.copy() if base else Store(grounder.world.everything())
        self.conflict: list[int] | None = base.conflict if base else None
        self.coverages: list[Coverage] = []
        start = grounder.work
        if self.conflict is None:
            try:
                self.coverages = grounder.impose(formulas, self.store)
            except Conflict as conflict:
                self.conflict = conflict.cells
        self.work = grounder.work - start
        self.is_partial: bool = any(c.is_partial for c in self.coverages) or bool(
            base and base.is_partial
        )

    @cached_property
    def _components(self) -> list[tuple[set[int], list[Node]]]:
        groups = self.store.components() if self.store.nodes else ()
        return [({cell for node in nodes for cell in cells_of(node)}, nodes) for nodes in groups]

    @cached_property
    def is_satisfiable(self) -> bool | None:
        """None if the solver cannot tell."""
        try:
            for cells, nodes in self._components if self.conflict is None else ():
                if not is_satisfiable(nodes, self.store.domains):
                    self.conflict = sorted(cells)
                    break
        except Undecided:
            return None
        return self.conflict is None

    def implies(self, formula: Formula) -> bool | None:
        """Whether every function that meets it also meets the formula. None if not known."""
        if not self.is_satisfiable:
            return None if self.is_satisfiable is None else True
        coverage, domains = Coverage(), self.store.domains
        breaches: list[Node] = []
        try:
            for demand in self.grounder.demands(formula, self.store, coverage):
                breach = negated(demand, domains)
                if breach is True or (breach is not False and self._allows_at_a_glance(breach)):
                    return None if self.is_partial else False
                breaches += [] if isinstance(breach, bool) else [breach]
                if len(breaches) >= _BATCH and self._allows_one(breaches):
                    return None if self.is_partial else False
            if breaches and self._allows_one(breaches):
                return None if self.is_partial else False
        except Undecided:
            return None
        return None if coverage.is_partial else True

    def _allows_at_a_glance(self, breach: Node) -> bool:
        cells = set(cells_of(breach))
        return (
            len(cells) == 1
            and all(cells.isdisjoint(own) for own, _ in self._components)
            and simplified(breach, self.store.domains) is not False
        )

    def _allows_one(self, breaches: list[Node]) -> bool:
        """Takes the breaches out of the list."""
        breach = joined(False, breaches, self.store.domains)
        breaches.clear()
        if isinstance(breach, bool):
            return breach
        cells = set(cells_of(breach))
        around = [
            node for own, nodes in self._components if not own.isdisjoint(cells) for node in nodes
        ]
        return is_satisfiable([breach, *around], self.store.domains)
