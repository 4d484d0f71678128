"""The score of one Lean function, and all that is reported along with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from leanbridge.analyses.tightness import results
from leanbridge.analyses.tightness.analysis import Analysis
from leanbridge.analyses.tightness.formulas import (
    Apply,
    Theorem,
    guesses_a_range,
    terms_of,
    written,
)
from leanbridge.analyses.tightness.instances import conjuncts
from leanbridge.analyses.tightness.lean.beyond import dead_end
from leanbridge.analyses.tightness.lean.bounded import Setting
from leanbridge.analyses.tightness.lean.conflicts import refutation
from leanbridge.analyses.tightness.lean.scored import Scored
from leanbridge.analyses.tightness.lean.settling import Settled, settled
from leanbridge.analyses.tightness.lean.shared import input_hypotheses, shared_hypothesis
from leanbridge.analyses.tightness.lean.witnesses import checked_witness
from leanbridge.analyses.tightness.results import (
    MOST_CONFLICTING_INPUTS,
    NOTHING_TO_SCORE,
    Bounds,
    Remark,
    Suggestion,
    Target,
    share_killed,
)
from leanbridge.analyses.tightness.specification import score
from leanbridge.runtime.values import Row, Value

_UNCHECKED = (
    "no input with two allowed outputs could be confirmed, so the theorems may say more than this "
    "score shows."
)

_EDGE = (
    "the bounds leave some outputs open, but no input with two allowed outputs could be confirmed "
    "beyond them."
)


@dataclass(frozen=True)
class Depth:
    """What to work out besides the score."""

    epsilon: float
    views: bool
    has_mutants: bool = True


SCORE_ALONE = Depth(0, views=False, has_mutants=False)


@dataclass(frozen=True)
class Claim:
    """What can be said as things stand, and what instead if Lean accepts one of the proofs."""

    target: Target
    proofs: Sequence[str] = ()
    if_proved: Target | None = None


def withdrawn(target: Target, doubt: str | None) -> Target:
    """Without all that the doubt puts in question."""
    if doubt is None:
        return target
    return Target(
        target.name, "unknown", target.bounds, target.line, reason=doubt,
        precondition=target.precondition, unevaluated=target.unevaluated,
        unexercised=target.unexercised, approximate=target.approximate,
    )  # fmt: skip


def score_target(
    setting: Setting, theorems: Sequence[Theorem], bound: int | None, depth: Depth,
    leads: Sequence[Value] = (),
) -> Claim:  # fmt: skip
    """The `leads` are inputs to try if the theorems seem complete."""
    found = settled(setting, theorems, bound, leads)
    is_hopeless = found.doubt and not found.proofs
    target = described(found, SCORE_ALONE if is_hopeless else depth)
    if found.doubt:
        return Claim(withdrawn(target, found.doubt), found.proofs, target)
    if found.scored.allowed and setting.can_venture:
        with setting.venturing():
            if (row := dead_end(found.scored)) is not None:
                proofs = refutation(found.scored.pointwise, [row])
                return Claim(target, proofs, _contradictory_at(found.scored, row, target))
    return Claim(target)


def _contradictory_at(scored: Scored, row: Row, target: Target) -> Target:
    parts = [part for part, _ in scored.pointwise.demands(row).origins]
    names = (
        each.name
        for each in scored.theorems
        if each.formula and any(part in parts for part in conjuncts(each.formula))
    )
    conflict = results.Conflict(tuple(names), (scored.world.named(row),))
    return Target(
        target.name, "contradictory", target.bounds, target.line,
        precondition=target.precondition, conflict=conflict,
    )  # fmt: skip


def described(result: Settled, depth: Depth) -> Target:
    """As it would be without the doubt."""
    scored, theorems = result.scored, result.scored.theorems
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
        Bounds(
            world.n,
            len(symbol.cells),
            len(symbol.candidates),
            world.description(),
            result.rechecked,
            result.beyond,
        ),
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
        bounds = replace(
            target.bounds, inputs=len({*world.setting.inputs(world.n)[0], *symbol.cells})
        )
        return replace(target, status="contradictory", conflict=conflict, bounds=bounds)
    if len(symbol.candidates) < 2:
        return replace(
            target,
            status="unknown",
            reason=NOTHING_TO_SCORE,
        )
    target = replace(target, **_coverage(scored, evaluated, target))
    with world.setting.venturing():
        witness = checked_witness(scored, found, is_all_evaluated=not target.unevaluated)
    target = replace(target, witness=witness)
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
    if scored.tightness < 1 and witness is None:
        if not target.unevaluated:
            return withdrawn(target, _EDGE)
        target = replace(target, status="unknown", reason=_UNCHECKED, is_lower_bound=True)
    everything = (1 << len(symbol.candidates)) - 1
    mutants = tuple(analysis.mutants(scored.distance, depth.epsilon) if depth.has_mutants else ())
    return replace(
        target,
        tightness=scored.tightness,
        is_complete=scored.tightness == 1,
        rules_out_nothing=result.rules_out_nothing and not target.is_lower_bound,
        allowed=tuple(
            (scored.input_text(cell), mask.bit_count()) for cell, mask in found.surely.items()
        ),
        unconstrained=tuple(
            scored.input_text(cell)
            for cell, mask in found.surely.items()
            if mask == everything and witness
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
