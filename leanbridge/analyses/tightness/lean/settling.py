"""Choosing bounds, and widening them until the result no longer seems to depend on them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from leanbridge.analyses.tightness.analysis import Analysis
from leanbridge.analyses.tightness.formulas import Theorem
from leanbridge.analyses.tightness.lean import conflicts
from leanbridge.analyses.tightness.lean.beyond import (
    HANDFUL,
    Completeness,
    Finding,
    something_ruled_out,
)
from leanbridge.analyses.tightness.lean.bounded import Headroom, LeanWorld, Setting
from leanbridge.analyses.tightness.lean.proposals import Proposals
from leanbridge.analyses.tightness.lean.scored import (
    MOST_CANDIDATES,
    MOST_INPUTS,
    MOST_PAIRS,
    Scored,
    TooLarge,
)
from leanbridge.analyses.tightness.results import USUAL_BOUND
from leanbridge.errors import InputError
from leanbridge.runtime.values import Value

COMFORT = 5
"""A bound that the user did not choose stays this far below the limits; for inputs, squared."""
MOST_RECHECKED = 50_000
FURTHER_INPUTS = 20
"""From beyond the bounds, if the precondition leaves only a handful within them."""

_ONE_WITHIN = "the theorems leave one output at each input within the bounds, but "
_NO_CANDIDATE = (
    "no function with outputs among the candidates meets the theorems, but one with other outputs "
    "may. Giving the target a body makes its results candidates."
)


@dataclass(frozen=True)
class Settled:
    scored: Scored
    rechecked: int | None = None
    """The most candidates with which a score of 1 was found again."""
    beyond: int = 0
    """The inputs beyond the bounds that also have exactly one output."""
    rules_out_nothing: bool = False
    doubt: str | None = None
    """Why a score of 1, or a conflict, may be due to the bounds."""
    proofs: Sequence[str] = ()
    """Lean commands. If any of them is accepted, the doubt is dispelled."""


def settled(
    setting: Setting, theorems: Sequence[Theorem], bound: int | None, leads: Sequence[Value] = ()
) -> Settled:
    """Without a `bound`, takes the usual one, or the largest below it that is quick."""
    if bound:
        return _settled(setting, theorems, bound, 1, leads)
    for n in range(USUAL_BOUND, 1, -1):
        with suppress(TooLarge):
            found = _settled(setting, theorems, n, COMFORT, leads)
            break
    else:
        found = _settled(setting, theorems, n := 1, 1, leads)
    if n == USUAL_BOUND or found.scored.tightness != 1 or found.scored.world.has_all_inputs:
        return found
    with suppress(TooLarge):
        again = _settled(setting, theorems, USUAL_BOUND, 2, leads)
        if again.scored.tightness is not None and not again.scored.specification.is_partial:
            return again
    reason = f"those had to be lowered to `-n {n}`. Give `-n` yourself to accept a bound."
    return replace(found, doubt=_ONE_WITHIN + reason, proofs=())


def _world(setting: Setting, n: int, margin: int) -> LeanWorld:
    name, headroom = setting.reading.unknowns[0].name, Headroom.over(n)
    count, candidates = setting.most_inputs(n), setting.most_candidates(headroom)
    if count * margin**2 <= MOST_INPUTS and candidates * margin <= MOST_CANDIDATES:
        inputs = setting.inputs(n)
        count = len(inputs[0])
        if count * candidates * margin <= MOST_PAIRS:
            return _filled_up(LeanWorld(setting, n, headroom, inputs))
    raise TooLarge(
        f"with `-n {n}`, `{name}` would have {count:,} inputs and {candidates:,} candidate "
        "outputs for each. The limits are "
        f"{MOST_INPUTS:,} of each and {MOST_PAIRS:,} pairs." + " Lower `-n`." * (n > 1)
    )


def _filled_up(world: LeanWorld) -> LeanWorld:
    setting, inputs = world.setting, world.inputs[0]
    if len(inputs) < HANDFUL and setting.conditions[0] and setting.can_venture:
        with setting.venturing():
            proposals = Proposals(setting, world.n, inputs)
            rows = list(islice(proposals.inputs(), FURTHER_INPUTS))
            rows = rows or list(islice(filter(setting.admits, proposals.scan()), FURTHER_INPUTS))
            world = world.including(rows, [o for row in rows for o in proposals.likely(row, [])])
    if not world.inputs[0]:
        raise InputError(
            f"no input of `{world.symbols[0].name}` that was tried, within these bounds or beyond, "
            "meets its precondition. Raise `-n`, or change the precondition."
        )
    return world


def _settled(
    setting: Setting, theorems: Sequence[Theorem], n: int, margin: int, leads: Sequence[Value]
) -> Settled:
    scored = Scored(world := _world(setting, n, margin), theorems, is_hasty=margin == COMFORT)
    if margin == COMFORT and scored.is_stuck:
        # As when an injective function has fewer candidates than inputs. A lower bound shows that.
        raise TooLarge("the solver is slow at these bounds.")
    if scored.allowed is None:
        scored = _with_more_candidates(scored, may_lower=margin == COMFORT)
    if scored.allowed is None:
        with setting.venturing():
            if setting.can_venture and conflicts.is_evident(scored):
                return Settled(scored)
            proofs = conflicts.refutations(scored, world.inputs[0]) if setting.can_venture else ()
            return Settled(scored, doubt=_NO_CANDIDATE, proofs=proofs)
    if scored.tightness == 0:
        return _zero(scored)
    return _one(scored, leads) if scored.tightness == 1 else Settled(scored)


def _with_more_candidates(scored: Scored, *, may_lower: bool) -> Scored:
    world, refusal = scored.world, None
    try:
        scored = conflicts.with_more_headroom(scored)
    except TooLarge as error:
        refusal = error
    if scored.allowed is None and world.setting.can_venture and not (refusal and may_lower):
        with world.setting.venturing():
            scored = conflicts.with_proposed_outputs(world, scored) or scored
    if refusal and scored.allowed is None:
        raise refusal
    return scored


def _zero(scored: Scored) -> Settled:
    setting = scored.world.setting
    analysis = Analysis(scored.grounder, scored.theorems, scored.specification)
    if not setting.can_venture or not analysis.rules_out_nothing():
        return Settled(scored)
    with setting.venturing():
        found = something_ruled_out(scored)
        if not isinstance(found, Finding):
            return Settled(scored, rules_out_nothing=not found)
        wider = scored.including([found.row], found.outputs)
        return Settled(wider if wider.tightness is not None else scored)


def _rechecked(scored: Scored) -> tuple[Scored, int | None]:
    """With more candidates, if those leave some output open."""
    world, setting, rechecked = scored.world, scored.world.setting, None
    for headroom in world.headroom.to_recheck():
        count = setting.most_candidates(headroom)
        if (
            setting.most_candidates(world.headroom) < count <= MOST_RECHECKED
            and count * len(world.inputs[0]) <= MOST_PAIRS
        ):
            again = Scored(world.where(lambda _: True, headroom), scored.theorems)
            if again.specification.is_partial or again.tightness is None:
                continue
            if again.tightness < 1:
                return again, None
            rechecked = max(rechecked or 0, len(again.target.candidates))
    return scored, rechecked


def _one(scored: Scored, leads: Sequence[Value]) -> Settled:
    setting, (scored, rechecked) = scored.world.setting, _rechecked(scored)
    if scored.tightness != 1:
        return Settled(scored)
    if not setting.can_venture:
        return Settled(scored, doubt=f"{_ONE_WITHIN}they could not be evaluated beyond them.")
    with setting.venturing():
        if not scored.pointwise.is_local:
            # Related calls may all have to move together, which no search at one input finds.
            forced = list(dict.fromkeys(scored.pointwise.known.values()))[:3]
            again = scored.including([], scored.pointwise.proposals.around(forced))
            if again.tightness not in (None, 1) and not again.specification.is_partial:
                return Settled(again)
        search = Completeness(scored)
        if found := search.search(leads):
            wider = scored.including([found.row], found.outputs)
            if wider.tightness != 1 and (wider.allowed or conflicts.is_evident(wider)):
                return Settled(wider)
            where = scored.world.assignments(found.row)
            return Settled(scored, doubt=f"{_ONE_WITHIN}not at {where}.")
        reason, proofs = search.doubt() or (None, [])
    doubt = reason and f"{_ONE_WITHIN}{reason}."
    return Settled(scored, rechecked, len(search.settled), doubt=doubt, proofs=proofs)
