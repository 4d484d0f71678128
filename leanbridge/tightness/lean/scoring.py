"""The score of one Lean function, at bounds that fit it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

from leanbridge.errors import InputError
from leanbridge.tightness import results
from leanbridge.tightness.analysis import Analysis
from leanbridge.tightness.constraints import Conflict, bits
from leanbridge.tightness.formulas import (
    Apply,
    Formula,
    Theorem,
    guesses_a_range,
    terms_of,
    written,
)
from leanbridge.tightness.grounding import Grounder
from leanbridge.tightness.lean.bounded import Headroom, LeanWorld, Setting
from leanbridge.tightness.lean.shared import input_hypotheses, shared_hypothesis
from leanbridge.tightness.results import (
    MOST_CONFLICTING_INPUTS,
    NOTHING_TO_SCORE,
    USUAL_BOUND,
    Bounds,
    Remark,
    Suggestion,
    Target,
    Witness,
    share_killed,
)
from leanbridge.tightness.solving import Allowed, allowed
from leanbridge.tightness.specification import Specification, score
from leanbridge.tightness.world import Row

MOST_INPUTS = MOST_CANDIDATES = 100_000
MOST_PAIRS = 2_500_000
"""Of an input and a candidate."""
COMFORT = 5
"""A bound that the user did not choose stays this far below the limits; for inputs, squared."""
MOST_SIZED_ESCAPE = 25_000
MOST_RECHECKED = 50_000


class TooLarge(InputError):
    """The bounds would give more than can be worked through."""


class Scored:
    """The theorems in one world."""

    def __init__(self, world: LeanWorld, theorems: Sequence[Theorem]) -> None:
        self.world, self.grounder, self.target = world, Grounder(world), world.symbols[0]
        self.specification = Specification(
            self.grounder, [t.formula for t in theorems if t.formula]
        )

    def allowed_by(self, specification: Specification) -> Allowed | None:
        """None if nothing meets it."""
        try:
            return (
                allowed(specification.store, self.target.cells.values())
                if specification.conflict is None
                else None
            )
        except Conflict as conflict:
            specification.conflict = conflict.cells
            return None

    @cached_property
    def allowed(self) -> Allowed | None:
        return self.allowed_by(self.specification)

    def score(self, found: Allowed | None) -> float | None:
        is_known = (
            found is not None and found.surely == found.possibly and len(self.target.candidates) > 1
        )
        return (
            score(found.surely.values(), len(self.target.candidates))
            if found and is_known
            else None
        )

    @property
    def tightness(self) -> float | None:
        return self.score(self.allowed)

    def distance(self, one: Specification, other: Specification) -> float:
        """The mean Jaccard distance between the outputs that two specifications have not plainly
        ruled out.
        """
        pairs = (
            (one.store.domains[cell], other.store.domains[cell])
            for cell in self.target.cells.values()
        )
        return fmean((a ^ b).bit_count() / (a | b).bit_count() for a, b in pairs)

    def meeting(self, hypothesis: Formula, positions: dict[str, int]) -> set[Row]:
        """The inputs that meet a hypothesis, whose variables are the arguments at `positions`."""
        return {
            row
            for row in self.target.cells
            if self.grounder.holds(hypothesis, {name: row[i] for name, i in positions.items()})
        }

    def input_text(self, cell: int) -> str:
        return ", ".join(self.world.input_of(cell).values())


@dataclass(frozen=True)
class Depth:
    """What to work out besides the score."""

    epsilon: float
    views: bool
    has_mutants: bool = True


SCORE_ALONE = Depth(0, views=False, has_mutants=False)


def score_target(
    setting: Setting, theorems: Sequence[Theorem], bound: int | None, depth: Depth
) -> Target:
    scored, rechecked = settled(setting, theorems, bound)
    return described(scored, theorems, rechecked, depth)


def settled(
    setting: Setting, theorems: Sequence[Theorem], bound: int | None
) -> tuple[Scored, int | None]:
    """Without a `bound`, takes the usual one, or the largest below it that is quick."""
    for n in () if bound else range(USUAL_BOUND, 1, -1):
        with suppress(TooLarge):
            return _settled(setting, theorems, n, COMFORT)
    return _settled(setting, theorems, bound or 1, 1)


def _world(setting: Setting, n: int, margin: int) -> LeanWorld:
    name, headroom = setting.reading.unknowns[0].name, Headroom.over(n)
    count, candidates = setting.most_inputs(n), setting.most_candidates(headroom)
    if count * margin**2 <= MOST_INPUTS and candidates * margin <= MOST_CANDIDATES:
        inputs = setting.inputs(n)
        count = len(inputs[0])
        if count * candidates * margin <= MOST_PAIRS:
            if not count:
                raise InputError(
                    f"no input of `{name}` within these bounds meets its precondition. Raise "
                    "`-n`, or change the precondition."
                )
            return LeanWorld(setting, n, headroom, inputs)
    raise TooLarge(
        f"with `-n {n}`, `{name}` would have {count:,} inputs and {candidates:,} candidate "
        "outputs for each. The limits are "
        f"{MOST_INPUTS:,} of each and {MOST_PAIRS:,} pairs." + " Lower `-n`." * (n > 1)
    )


def _settled(
    setting: Setting, theorems: Sequence[Theorem], n: int, margin: int
) -> tuple[Scored, int | None]:
    """A contradiction or a score of 1 may be due to too few candidates, so both are tried with
    more.
    """
    scored = Scored(_world(setting, n, margin), theorems)
    if scored.allowed is None:
        scored = _escaped(scored, theorems)
    if scored.tightness != 1:
        return scored, None
    world, rechecked = scored.world, None
    for headroom in world.headroom.to_recheck():
        count = setting.most_candidates(headroom)
        if (
            setting.most_candidates(world.headroom) < count <= MOST_RECHECKED
            and count * len(world.inputs[0]) <= MOST_PAIRS
        ):
            again = Scored(world.where(lambda _: True, headroom), theorems)
            if again.specification.is_partial or again.tightness is None:
                continue
            if again.tightness < 1:
                return again, None
            rechecked = max(rechecked or 0, len(again.target.candidates))
    return scored, rechecked


def _escaped(scored: Scored, theorems: Sequence[Theorem]) -> Scored:
    """The first larger world in which some function meets the theorems, or else the last."""
    world, setting = scored.world, scored.world.setting
    most = (
        MOST_SIZED_ESCAPE
        if setting.spaces.is_sized(setting.reading.unknowns[0].output)
        else MOST_CANDIDATES
    )
    counts = {setting.most_candidates(each): each for each in world.headroom.to_escape()}
    for count, headroom in sorted(counts.items()):
        if not setting.most_candidates(world.headroom) < count <= most:
            continue
        rows = {
            scored.world.cells[cell][1]
            for cell in scored.specification.conflict or ()
            if cell in scored.target.cells.values()
        }
        # The inputs in conflict are few, and usually stay in conflict.
        scored = Scored(world.where(rows.__contains__, headroom), theorems)
        if scored.allowed is None:
            continue
        if count * len(world.inputs[0]) > MOST_PAIRS:
            raise TooLarge(
                f"the theorems need at least {count:,} candidate outputs for each of "
                f"{len(world.inputs[0]):,} inputs, and the limit is {MOST_PAIRS:,} pairs. "
                "Lower `-n`."
            )
        scored = Scored(world.where(lambda _: True, headroom), theorems)
        if scored.allowed:
            break
    return scored


def described(
    scored: Scored, theorems: Sequence[Theorem], rechecked: int | None, depth: Depth
) -> Target:
    world, symbol, specification = scored.world, scored.target, scored.specification
    unknown, evaluated = world.setting.reading.unknowns[0], [t for t in theorems if t.formula]
    about_inputs = input_hypotheses(
        [t.formula for t in evaluated if t.formula and unknown.precondition]
    )
    given = {each[0] for each in about_inputs if len(scored.meeting(*each)) == len(symbol.cells)}
    analysis = Analysis(scored.grounder, theorems, specification, given)
    target = Target(
        symbol.name,
        "scored",
        Bounds(world.n, len(symbol.cells), len(symbol.candidates), world.description(), rechecked),
        line=next((theorem.line for theorem in theorems), 1),
        precondition=unknown.precondition or None,
        unevaluated=tuple(Remark(t.name, t.problem) for t in theorems if t.problem),
        approximate=tuple(t.name for t in evaluated if t.formula and guesses_a_range(t.formula)),
    )
    if (found := scored.allowed) is None:
        cells = [cell for cell in specification.conflict or () if world.cells[cell][0] is symbol]
        conflict = results.Conflict(
            tuple(analysis.conflicting()),
            tuple(map(world.input_of, cells[:MOST_CONFLICTING_INPUTS])),
        )
        bounds = replace(target.bounds, inputs=len(world.setting.inputs(world.n)[0]))
        return replace(target, status="contradictory", conflict=conflict, bounds=bounds)
    if len(symbol.candidates) < 2:
        return replace(
            target,
            status="unknown",
            reason=NOTHING_TO_SCORE,
        )
    target = replace(
        target, **_coverage(scored, evaluated, target), witness=_witness(scored, found)
    )
    if scored.tightness is None:
        count = len(symbol.candidates)
        interval = (
            score(found.possibly.values(), count),
            score((mask or 1 for mask in found.surely.values()), count),
        )
        return replace(
            target,
            status="unknown",
            interval=interval,
            reason="the solver reached its limit. Lower `-n`.",
        )
    everything = (1 << len(symbol.candidates)) - 1
    mutants = tuple(analysis.mutants(scored.distance, depth.epsilon) if depth.has_mutants else ())
    return replace(
        target,
        tightness=scored.tightness,
        is_complete=scored.tightness == 1,
        rules_out_nothing=scored.tightness == 0
        and not target.is_lower_bound
        and analysis.rules_out_nothing(),
        allowed=tuple(
            (scored.input_text(cell), mask.bit_count()) for cell, mask in found.surely.items()
        ),
        unconstrained=tuple(
            scored.input_text(cell) for cell, mask in found.surely.items() if mask == everything
        ),
        suggestion=_suggestion(scored, evaluated),
        theorems=tuple(
            analysis.views(
                lambda each: None if each.is_partial else scored.score(scored.allowed_by(each)),
                scored.tightness,
            )
        )
        if depth.views
        else (),
        mutants=mutants,
        undecided_mutants=analysis.undecided_mutants,
        tau=share_killed(mutants),
    )


def _coverage(scored: Scored, evaluated: Sequence[Theorem], target: Target) -> dict[str, Any]:
    pairs = list(zip(evaluated, scored.specification.coverages, strict=True))
    undecided = scored.world.setting.evaluation.undecided
    remarks = list(target.unevaluated)
    for theorem, coverage in pairs:
        if coverage.is_partial:
            remarks.append(
                Remark(
                    theorem.name,
                    "only in part: it has too many instances, or relates too many calls",
                )
            )
        elif theorem.formula and any(
            isinstance(t, Apply) and t.operation in undecided for t in terms_of(theorem.formula)
        ):
            remarks.append(
                Remark(theorem.name, "only in part: a search did not decide some of its atoms")
            )
    return {
        "unevaluated": tuple(remarks),
        "is_lower_bound": bool(remarks) and scored.tightness != 1,
        "unexercised": tuple(
            theorem.name
            for theorem, coverage in pairs
            if not coverage.calls and not coverage.is_partial
        ),
        "unknown_atoms": sum(coverage.unknown for _, coverage in pairs),
    }


def _witness(scored: Scored, found: Allowed) -> Witness | None:
    world, symbol = scored.world, scored.target
    for cell, mask in found.surely.items():
        if mask.bit_count() > 1:
            outputs = (world.text(symbol.output_sort, symbol.candidates[i]) for i in bits(mask)[:2])
            return Witness(world.input_of(cell), tuple(outputs), mask.bit_count())
    return None


def _suggestion(scored: Scored, evaluated: Sequence[Theorem]) -> Suggestion | None:
    shared = shared_hypothesis([theorem.formula for theorem in evaluated if theorem.formula])
    if shared is None:
        return None
    rows = scored.meeting(*shared)
    if len(rows) in (0, len(scored.target.cells)):
        return None
    return Suggestion(
        written(shared[0], is_lean=True),
        Scored(scored.world.where(rows.__contains__), evaluated).tightness,
    )
