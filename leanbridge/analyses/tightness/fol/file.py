"""`tightness` on one `.fol` file. Every symbol is unknown, and every sort has `n` elements."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from leanbridge.analyses.tightness.analysis import Analysis
from leanbridge.analyses.tightness.constraints import bits
from leanbridge.analyses.tightness.fol.averaging import Average, Averager, structure_distance
from leanbridge.analyses.tightness.fol.models import Model
from leanbridge.analyses.tightness.fol.theory import TRUTHS, FolWorld, Theory
from leanbridge.analyses.tightness.formulas import Formula
from leanbridge.analyses.tightness.grounding import MOST_INSTANCES, Grounder
from leanbridge.analyses.tightness.results import (
    MOST_CONFLICTING_INPUTS,
    NOTHING_TO_SCORE,
    USUAL_BOUND,
    Bounds,
    Conflict,
    FolWitness,
    Remark,
    Target,
    Tightness,
    Witness,
    share_killed,
)
from leanbridge.analyses.tightness.specification import Specification
from leanbridge.analyses.tightness.world import Symbol
from leanbridge.errors import InputError, suggestion
from leanbridge.runtime.building import deep_recursion

MOST_CELLS = 2000
STEPS, SAMPLES = 2500, 600
VIEW_STEPS, VIEW_SAMPLES = 600, 100


def tightness(
    path: Path,
    targets: Sequence[str],
    implementations: Sequence[Path],
    *,
    bound: int | None,
    epsilon: float,
    views: bool,
    seed: int,
) -> Tightness:
    with deep_recursion():
        theory, n = Theory(path), bound or USUAL_BOUND
        numbers = _targets(theory, targets)
        models = [Model(each, theory) for each in implementations]
        if (cells := sum(n ** len(symbol.inputs) for symbol in theory.symbols)) > MOST_CELLS:
            raise InputError(
                f"with `-n {n}`, its tables would have {cells:,} entries, and "
                f"the limit is {MOST_CELLS:,}. Lower `-n`.",
                place=path,
            )
        world = FolWorld(theory, [[f"{sort}{i}" for i in range(n)] for sort in theory.sorts])
        grounder, formulas = (
            Grounder(world),
            [axiom.formula for axiom in theory.axioms if axiom.formula],
        )
        for axiom, formula in zip(theory.axioms, formulas, strict=True):
            if (count := grounder.count(formula)) > MOST_INSTANCES:
                raise InputError(
                    f"with `-n {n}`, this axiom "
                    f"would have {count:,} instances, and the limit is {MOST_INSTANCES:,}. "
                    "Lower `-n`.",
                    place=f"{path}:{axiom.line}:{axiom.column}",
                )
        whole = Specification(grounder, formulas)
        analysis = Analysis(grounder, theory.axioms, whole)
        blanks = [
            Target(
                s.name,
                "scored",
                Bounds(
                    n, len(s.cells), len(s.candidates), f"{n} element{'s' * (n > 1)} in each sort"
                ),
                next((axiom.line for axiom in theory.axioms), 1),
            )
            for s in (world.symbols[number] for number in numbers)
        ]
        if whole.is_satisfiable is False:
            inputs = tuple(
                {"at": world.call_text(cell)}
                for cell in (whole.conflict or ())[:MOST_CONFLICTING_INPUTS]
            )
            conflict = Conflict(tuple(analysis.conflicting()), inputs)
            return Tightness(
                path,
                epsilon,
                tuple(
                    replace(blank, status="contradictory", conflict=conflict) for blank in blanks
                ),
            )

        def tells_apart(one: Sequence[Formula], other: Sequence[Formula]) -> bool:
            return any(model.meets(one) != model.meets(other) for model in models)

        mutants = tuple(
            analysis.mutants(
                structure_distance(seed, epsilon), epsilon, tells_apart if models else None
            )
        )
        partial = [
            Remark(a.name, "only in part: it relates too many calls")
            for a, c in zip(theory.axioms, whole.coverages, strict=True)
            if c.is_partial
        ]
        common: dict[str, Any] = {
            "mutants": mutants,
            "undecided_mutants": analysis.undecided_mutants,
            "tau": share_killed(mutants),
            "unevaluated": tuple(partial),
            "notes": tuple(
                f"{model.path} does not meet the axioms."
                for model in models
                if not model.meets(formulas)
            ),
        }
        scored = (
            _scored(
                replace(blank, **common), world, world.symbols[number], whole, analysis, seed, views
            )
            for blank, number in zip(blanks, numbers, strict=True)
        )
        return Tightness(path, epsilon, tuple(scored))


def _targets(theory: Theory, names: Sequence[str]) -> list[int]:
    """By default the functions, or else the relations, or else the constants."""
    known = [symbol.name for symbol in theory.symbols]
    for name in names:
        if name not in known:
            raise InputError(
                f"it declares no `{name}`.{suggestion(name, known)}", place=theory.path
            )
    by_kind = (
        [i for i, s in enumerate(theory.symbols) if s.kind == kind]
        for kind in ("function", "relation", "constant")
    )
    return [known.index(name) for name in dict.fromkeys(names)] or next(filter(None, by_kind), [])


def _scored(
    target: Target,
    world: FolWorld,
    symbol: Symbol,
    whole: Specification,
    analysis: Analysis,
    seed: int,
    views: bool,
) -> Target:
    if len(symbol.candidates) < 2:
        return replace(
            target,
            status="unknown",
            reason=NOTHING_TO_SCORE,
        )
    if (
        whole.is_partial
        or (average := Averager(symbol, seed, STEPS, SAMPLES).average(whole)) is None
    ):
        return replace(
            target,
            status="unknown",
            reason="the solver reached its limit, or sampling found too few interpretations. Lower "
            "`-n`.",
        )
    total = sum(leaf.weight for leaf in average.leaves)
    means = {
        cell: sum(leaf.weight * leaf.allowed[cell].bit_count() for leaf in average.leaves) / total
        for cell in symbol.cells.values()
    }
    target = replace(
        target,
        tightness=average.value,
        interval=average.interval,
        witness=_witness(world, symbol, average),
        is_complete=average.value == 1 and average.interval is None,
        rules_out_nothing=average.value == 0 and analysis.rules_out_nothing(),
        allowed=tuple((world.call_text(cell), round(mean, 3)) for cell, mean in means.items()),
        unconstrained=tuple(
            world.call_text(cell)
            for cell, mean in means.items()
            if mean == len(symbol.candidates) and average.interval is None
        ),
    )
    if not views:
        return target
    quick, sampled = Averager(symbol, seed, VIEW_STEPS, VIEW_SAMPLES), []

    def score(specification: Specification) -> float | None:
        found = quick.average(specification)
        sampled.append(bool(found and found.interval))
        return found.value if found else None

    theorems = tuple(analysis.views(score, average.value))
    return replace(
        target,
        theorems=theorems,
        notes=target.notes
        + (f"The scores of single axioms are estimates, from {VIEW_SAMPLES} samples each.",)
        * any(sampled),
    )


def _witness(world: FolWorld, symbol: Symbol, average: Average) -> Witness | None:
    for cell in symbol.cells.values():
        for leaf in average.leaves:
            if (mask := leaf.allowed[cell]).bit_count() > 1:
                outputs = tuple(
                    world.text(symbol.output_sort, position) for position in bits(mask)[:2]
                )
                return FolWitness(
                    world.input_of(cell),
                    outputs,
                    mask.bit_count(),
                    tuple(_facts(world, symbol, leaf.domains)),
                )
    return None


def _facts(world: FolWorld, target: Symbol, domains: Sequence[int]) -> Iterator[str]:
    """As in a `.model` file, where a relation is false unless it is said to hold."""
    for cell, (symbol, _) in enumerate(world.cells):
        value = bits(domains[cell])[0]
        if symbol is not target and (value or symbol.output_sort != TRUTHS):
            yield f"{world.call_text(cell)} = {world.text(symbol.output_sort, value)}"
