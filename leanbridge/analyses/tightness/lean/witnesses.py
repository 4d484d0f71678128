"""The smallest input with two allowed outputs, checked beyond the bounds that suggested it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from math import ceil

from leanbridge.analyses.tightness.constraints import Conflict, bits, cells_of
from leanbridge.analyses.tightness.grounding import Grounder
from leanbridge.analyses.tightness.lean.bounded import LeanWorld
from leanbridge.analyses.tightness.lean.scored import Scored
from leanbridge.analyses.tightness.results import Witness
from leanbridge.analyses.tightness.solving import Allowed, Undecided, is_satisfiable
from leanbridge.analyses.tightness.specification import Specification
from leanbridge.runtime.values import Row

MOST_INPUTS, MOST_OUTPUTS = 12, 8
"""How many are tried in the search for a witness."""
LARGER_INPUTS, LARGER_WORK = 400, 600_000
MOST_WORLDS = 3


def _allows(specification: Specification, row: Row, output: int) -> bool:
    """Unless it is shown that it does not."""
    target, store = specification.grounder.world.symbols[0], specification.store.copy()
    if specification.conflict is not None or output not in target.candidates:
        return False
    cell = target.cells[row]
    groups = store.components() if store.nodes else ()
    store.nodes = next((g for g in groups if any(cell in cells_of(node) for node in g)), [])
    try:
        store.narrow(cell, 1 << target.candidates.index(output))
        store.settle()
        return not store.nodes or is_satisfiable(store.nodes, store.domains, is_hasty=True)
    except Conflict:
        return False
    except Undecided:
        return True


class _Larger:
    """For theorems that relate calls. At the edge of the bounds they let anything pass, so the
    edge is moved: past their constants, and past the outputs in question.
    """

    def __init__(self, scored: Scored) -> None:
        self._scored, self._world, self._setting = scored, scored.world, scored.world.setting
        self._formulas = [each.formula for each in scored.theorems if each.formula]
        self._specifications = cache(self._specification)

    def _larger_bound(self) -> int:
        target, n, spaces = self._scored.target, self._world.n, self._setting.spaces
        if any(map(spaces.is_sized, (*target.input_sorts, target.output_sort))):
            return n
        past_constants = [ceil((each + 2) / 3) for each in self._setting.landmarks.constants]
        wanted = sorted({2 * n, n + 1, *(each for each in past_constants if each > 2 * n)})
        fitting = (m for m in wanted if m < 50 and self._setting.most_inputs(m) <= LARGER_INPUTS)
        return max(fitting, default=n)

    def _specification(self, rows: tuple[Row, ...], roominess: int) -> Specification:
        world, n = self._world, self._larger_bound()
        if n == world.n and not rows:
            return self._scored.specification
        if n > world.n:
            numbers = roominess * world.headroom.numbers * n // world.n
            headroom = replace(world.headroom, elements=n + 1, numbers=numbers)
            world = LeanWorld(self._setting, n, headroom, self._setting.inputs(n))
        outputs = self._scored.target.candidates
        grounder = Grounder(world.including([*self._world.inputs[0], *rows], outputs))
        grounder.most_work = LARGER_WORK
        return Specification(grounder, self._formulas)

    def _as_inputs(self, row: Row, outputs: Sequence[int]) -> tuple[Row, ...]:
        target = self._scored.target
        rows = (
            (*row[:index], output, *row[index + 1 :])
            for index, sort in enumerate(target.input_sorts)
            for output in outputs
            if sort == target.output_sort and self._setting.spaces.is_sized(sort)
        )
        return tuple(
            each for each in rows if each not in target.cells and self._setting.admits(each)
        )

    def allowing(self, row: Row, outputs: Sequence[int]) -> list[int]:
        """Two of the outputs, or fewer."""
        rows = self._as_inputs(row, outputs[:2])
        if rows and self._specifications.cache_info().currsize >= MOST_WORLDS:
            return []
        found: list[int] = []
        for roominess in (1, 4):
            larger = self._specifications(rows, roominess)
            is_blind = any(not each.calls and not each.is_partial for each in larger.coverages)
            if is_blind and not self._scored.pointwise.is_local:
                return []
            if roominess == 1 or not larger.is_partial:
                allowed = (each for each in outputs if _allows(larger, row, each))
                found = list(islice(allowed, 2))
            if len(found) == 2 or self._larger_bound() == self._world.n:
                break
        return found


def checked_witness(scored: Scored, found: Allowed, *, is_all_evaluated: bool) -> Witness | None:
    """Unless all theorems were evaluated in full, only evaluation at its own input can check it."""
    world, target, larger = scored.world, scored.target, _Larger(scored)
    open_ = ((cell, mask) for cell, mask in found.surely.items() if mask.bit_count() > 1)
    for cell, mask in islice(open_, MOST_INPUTS):
        row, sure, unsure = world.cells[cell][1], list[int](), list[int]()
        for output in (target.candidates[i] for i in bits(mask)[:MOST_OUTPUTS]):
            verdict = scored.pointwise.verdict(row, output) if world.setting.can_venture else None
            sure += [output] * bool(verdict)
            unsure += [output] * (verdict is not False)
            if len(sure) == 2:
                break
        pair = sure
        if len(sure) < 2 <= len(unsure) and is_all_evaluated:
            pair = larger.allowing(row, unsure) if world.setting.can_venture else unsure[:2]
        if len(pair) == 2:
            texts = tuple(world.text(target.output_sort, output) for output in pair)
            return Witness(world.input_of(cell), texts, mask.bit_count(), is_bounded=len(sure) < 2)
    return None
