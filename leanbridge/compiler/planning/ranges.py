"""Moves that take a number from its constraints, or run a function backwards."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from leanbridge.compiler.ir.model import Extract, Premise
from leanbridge.compiler.ir.terms import Call, Ctor, Term, Var, fresh
from leanbridge.compiler.planning.combine import graph_premise
from leanbridge.compiler.planning.linear import NUMERIC, Bound, Constraint, Linear, bounds, facts
from leanbridge.compiler.planning.plan import (
    Density,
    Draw,
    Solve,
    Spread,
)
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.task import BLIND_DRAW_COST, CALL_COST, GUESS_COST, Move, Task


def _runs_backwards(extract: Extract, term: Term) -> bool:
    return (
        isinstance(term, Call)
        and term.graph is not None
        and not extract.relations[term.graph].problem
    )


def inversions(task: Task, progress: Progress, premises: list[Premise]) -> Iterator[Move]:
    """`f xs = v`, with `v` known or a pattern, becomes a call to the graph of `f`."""

    def make(premise: Premise, call: Call, result: Term, progress: Progress) -> None:
        progress.imply([premise])
        progress.pending.insert(0, graph_premise(call, result))
        if progress.extract.kind_of(call.type) in NUMERIC and isinstance(result, Var):
            progress.stand_ins[call] = result

    for premise in premises:
        if (shape := premise.shape) and shape.kind == "equal" and not premise.atom:
            for call, result in ((shape.left, shape.right), (shape.right, shape.left)):
                is_wanted = progress.knows(result) or isinstance(result, Ctor)
                if isinstance(call, Call) and _runs_backwards(progress.extract, call) and is_wanted:
                    yield Move(CALL_COST, partial(make, premise, call, result))


def numbers(task: Task, progress: Progress, premises: list[Premise]) -> Iterator[Move]:
    extract = progress.extract
    linear = progress.constraints(premises)
    forms = [c.form for _, c in linear]
    side = [
        form.renamed(progress.stand_ins)
        for form in facts(forms, extract)
        if not all(map(progress.knows, form.unknowns))
    ]
    for unknown in dict.fromkeys(u for form in forms + side for u in form.unknowns):
        drawable = isinstance(unknown, Var) or _runs_backwards(extract, unknown)
        if drawable and not progress.knows(unknown) and not progress.unknowns(unknown.type.code):
            yield _number(task, progress, unknown, linear, side)


def _number(
    task: Task,
    progress: Progress,
    unknown: Term,
    linear: list[tuple[Premise, Constraint]],
    side: list[Linear],
) -> Move:
    extract = progress.extract
    target = unknown if isinstance(unknown, Var) else fresh("n", unknown.type)
    direct = [
        (premise, c)
        for premise, c in linear
        if [u for u in c.form.unknowns if not progress.knows(u)] == [unknown]
    ]
    lows, highs = bounds(
        unknown,
        [form for _, c in linear for form in c.inequalities()] + side,
        progress.knows,
        lambda term: extract.kind_of(term.type) != "int",
    )
    sources = [u.code for bound in lows + highs for u in bound.numerator.unknowns]
    spread, kind = progress.spread(sources), extract.kind_of(unknown.type)
    exact = next((c.form for _, c in direct if c.kind == "="), None)
    step: Solve | Draw
    # What stands in for a call is drawn even from a range of one, so that it needs no check.
    if exact and kind != "ordinal" and isinstance(unknown, Var):
        factor = exact.coefficient(unknown)
        step = Solve(target, Bound(exact.without(unknown) * (-1 if factor > 0 else 1), abs(factor)))
        cost, implied, guess = 0.2, [], False
    else:
        excluded = [
            (premise, other)
            for premise, c in direct
            if c.kind == "≠" and premise.shape and kind != "ordinal"
            for one, other in permutations((premise.shape.left, premise.shape.right))
            if one == unknown
        ]
        step = Draw(target, tuple(lows), tuple(highs), tuple(term for _, term in excluded))
        finite = kind == "ordinal" or bool(highs and (lows or kind == "nat"))
        guess = task.exhaustive and not finite
        cost = 0.5 if finite and highs else GUESS_COST if guess else 1.0 if direct else 1.5
        # Bounds that come out of the recursion squeeze each number against the one after it.
        if any(source.uses & progress.late for source in sources):
            cost += BLIND_DRAW_COST
        elif highs and progress.late:
            cost += 1  # An empty range should show before the recursion has spent its work.
        spread = max(spread, Spread.ONE if exact else Spread.FINITE if finite else Spread.UNBOUNDED)
        implied = [p for p, c in direct if c.kind != "≠"] + [p for p, _ in excluded]

    def make(progress: Progress) -> None:
        progress.add(step, cost, Density.PARTIAL if highs else Density.TOTAL)
        progress.known[target.name] = spread
        progress.guesses |= guess
        progress.imply(implied)
        if isinstance(unknown, Call):
            progress.pending.insert(0, graph_premise(unknown, target))
            progress.stand_ins[unknown] = target

    return Move(cost + (CALL_COST if isinstance(unknown, Call) else 0), make)
