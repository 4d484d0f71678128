"""When no bounded function meets the theorems: are the theorems to blame, or the candidates?"""

from collections.abc import Iterator, Sequence
from string import printable

from leanbridge.analyses.tightness.formulas import (
    Call,
    Compare,
    Formula,
    Join,
    Truth,
    guesses_a_range,
)
from leanbridge.analyses.tightness.instances import calls_of
from leanbridge.analyses.tightness.lean.bounded import Headroom, LeanWorld
from leanbridge.analyses.tightness.lean.pointwise import Pointwise
from leanbridge.analyses.tightness.lean.proofs import Writer
from leanbridge.analyses.tightness.lean.scored import MOST_CANDIDATES, MOST_PAIRS, Scored, TooLarge
from leanbridge.analyses.tightness.lean.variations import to_word
from leanbridge.runtime.values import Row

MOST_SIZED_ESCAPE = 25_000
MOST_SEARCHED = 400
"""Inputs at which an output is searched for."""
KEPT_OUTPUTS = 3
MOST_COMPARED = 4000
MOST_BLAMED, PROOF_INPUTS, PROOF_FACTS = 5, 12, 60
LARGE_NUMBERS = (100, 1000, 10**6)


def with_more_headroom(scored: Scored) -> Scored:
    """The first larger world in which some function meets the theorems, or else the last."""
    world, setting, theorems = scored.world, scored.world.setting, scored.theorems
    is_sized = setting.spaces.is_sized(scored.target.output_sort)
    most = MOST_SIZED_ESCAPE if is_sized else MOST_CANDIDATES
    counts = {setting.most_candidates(each): each for each in world.headroom.to_escape()}
    for count, headroom in sorted(counts.items()):
        if not setting.most_candidates(world.headroom) < count <= most:
            continue
        # The inputs in conflict are few, and usually stay in conflict.
        rows = set(scored.conflicting_inputs)
        larger = Scored(world.where(rows.__contains__, headroom), theorems)
        if larger.specification.is_satisfiable is not False:
            if count * len(world.inputs[0]) > MOST_PAIRS:
                raise TooLarge(
                    f"the theorems need at least {count:,} candidate outputs for each of "
                    f"{len(world.inputs[0]):,} inputs, and the limit is {MOST_PAIRS:,} pairs. "
                    "Lower `-n`."
                )
            larger = Scored(world.where(lambda _: True, headroom), theorems)
        if larger.specification.conflict is None:
            # A conflict that went away with the instances that were skipped is not resolved.
            if larger.specification.is_partial and not scored.is_thin:
                return scored
            if larger.allowed is not None:
                return larger
        scored = larger
    return scored


def _proposed(pointwise: Pointwise, *, searches: bool) -> Iterator[tuple[Row, list[int]]]:
    """Each input with its possible outputs. One that is forced serves the later inputs."""
    for row in pointwise.world.inputs[0]:
        found = pointwise.possible(row, pointwise.proposals.likely(row, pointwise.hints(row)))
        if searches and not found:
            found = pointwise.search(row, pointwise.world.symbols[0].candidates)[1]
        if len(found) == 1:
            pointwise.known[row] = found[0]
        yield row, found[:KEPT_OUTPUTS]


def with_proposed_outputs(world: LeanWorld, scored: Scored) -> Scored | None:
    """The world with the outputs that the body and the theorems suggest, if that is enough."""
    for searches in (False, True)[: 1 + (len(world.inputs[0]) <= MOST_SEARCHED)]:
        pointwise, outputs = Pointwise(world, scored.theorems), []
        for _, found in _proposed(pointwise, searches=searches):
            if searches and not found:
                return None
            outputs += found
        larger = world.including([], outputs)
        pairs = len(larger.symbols[0].candidates) * len(world.inputs[0])
        if larger.further_outputs and pairs <= MOST_PAIRS:
            again = Scored(larger, scored.theorems)
            if again.allowed and (scored.is_thin or not again.specification.is_partial):
                return again
    return None


def _is_equation(formula: Formula) -> bool:
    while isinstance(formula, Join) and formula.kind == "implies" and not calls_of(formula.left):
        formula = formula.right
    if not isinstance(formula, Compare) or formula.relation != "=":
        return False
    return len(calls_of(formula)) == 1 and (
        isinstance(formula.left, Call) or isinstance(formula.right, Call)
    )


def forced_outputs(pointwise: Pointwise, row: Row) -> list[int]:
    """Outputs among which the one at this input must be: all of its type, or one that an equation
    gives. Nothing if there are no such.
    """
    target, spaces = pointwise.world.symbols[0], pointwise.world.setting.spaces
    if spaces.is_whole(target.output_sort, target.candidates):
        return list(target.candidates)
    tried = pointwise.proposals.outputs(row, pointwise.hints(row))
    for formula in filter(_is_equation, pointwise.demands(row).formulas):
        if len(left := pointwise.possible(row, tried, [formula])) == 1 < len(tried):
            return left
    return []


def _confined_outputs(pointwise: Pointwise, row: Row) -> list[int]:
    """What one conjunct allows, if all of that lies well inside the candidates: as with a
    permutation of the input, no larger candidate and no distant one meets it.
    """
    world, proposals = pointwise.world, pointwise.proposals
    setting, target = world.setting, world.setting.reading.unknowns[0]
    limits = setting.output_limits(target, Headroom.over(world.n))
    inner = setting.spaces.values(target.output, limits)
    outer = world.symbols[0].candidates
    if len(outer) <= len(inner) or row in world.further_inputs:
        return []
    spread = outer[:: len(outer) // MOST_COMPARED + 1]
    large = setting.landmarks.numbers(LARGE_NUMBERS)
    for formula in (each for each in pointwise.demands(row).formulas if len(calls_of(each)) == 1):
        left = pointwise.possible(row, inner, [formula])
        # The empty list meets whatever is said of all its items, however large those would be.
        if not left or (left == inner[:1] and setting.spaces.is_sized(target.output)):
            continue
        distant = [
            *proposals.outputs(row, pointwise.hints(row)),
            *proposals.around(left[-2:], large),
            *proposals.around(left[-1:], list(map(to_word, printable))),
        ]
        others = [each for each in dict.fromkeys([*spread, *distant]) if each not in set(inner)]
        if not pointwise.possible(row, others, [formula]):
            return left
    return []


def is_evident(scored: Scored) -> bool:
    """Whether more candidates could not resolve the conflict."""
    world, spaces = scored.world, scored.world.setting.spaces
    if all(
        spaces.is_whole(each.output_sort, each.candidates) for each in world.symbols
    ) and not any(each.formula and guesses_a_range(each.formula) for each in scored.theorems):
        return True
    pointwise = scored.pointwise
    return any(
        (outputs := confine(pointwise, row)) and not pointwise.possible(row, outputs)
        for confine in (forced_outputs, _confined_outputs)
        for row in scored.conflicting_inputs[:MOST_BLAMED]
    )


def refutations(scored: Scored, inputs: Sequence[Row]) -> list[str]:
    """Attempts to prove that the theorems contradict each other, at ever more inputs."""
    pointwise, blamed = scored.pointwise, scored.conflicting_inputs[:MOST_BLAMED]
    groups = [blamed[:1], *[[*blamed, *inputs[:PROOF_INPUTS]]] * (not pointwise.is_local)]
    return [text for rows in groups for text in refutation(pointwise, rows)]


def refutation(pointwise: Pointwise, rows: Sequence[Row]) -> list[str]:
    """At most one attempt to prove that nothing meets the theorems at these inputs."""
    closed = [part for part in pointwise.parts if not any(c.symbol == 0 for c in calls_of(part))]
    facts = [*closed, *(fact for row in rows for fact in pointwise.demands(row).formulas)]
    kept = list(dict.fromkeys(facts))[:PROOF_FACTS]
    return [Writer(pointwise.world.setting).implication(kept, Truth(False))] if kept else []
