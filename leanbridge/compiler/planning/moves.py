"""The ways to make progress on a rule when no step is forced."""

from collections.abc import Iterator
from functools import partial

from leanbridge.compiler.ir.model import Premise
from leanbridge.compiler.ir.terms import Term, Var
from leanbridge.compiler.planning.calls import calls
from leanbridge.compiler.planning.datatypes import ARBITRARY, ENUM
from leanbridge.compiler.planning.plan import (
    Density,
    Draw,
    Member,
    Spread,
)
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.ranges import inversions, numbers
from leanbridge.compiler.planning.task import (
    BLIND_DRAW_COST,
    GUESS_COST,
    Callees,
    Move,
    Task,
)


def moves(task: Task, progress: Progress, premises: list[Premise]) -> list[Move]:
    open_ = [premise for premise in premises if not premise.implied]
    refilling = task.planner.refill(task, progress, open_)
    if refilling and refilling.is_best:
        return [refilling.move]
    return sorted(
        [
            *_members(progress, open_),
            *numbers(task, progress, open_),
            *inversions(task, progress, open_),
            *calls(task, progress, open_),
            *([refilling.move] if refilling else []),
            *_draws(task, progress, premises),
        ],
        key=lambda move: move.least_cost,
    )


def _members(progress: Progress, premises: list[Premise]) -> Iterator[Move]:
    def make(premise: Premise, element: Term, items: Term, progress: Progress) -> None:
        (target,) = progress.receivers([element])
        progress.add(Member(target, items, premise.name), 0.3, Density.PARTIAL)
        progress.settle(premise)
        progress.receive([element], [target], max(Spread.FINITE, progress.spread([items.code])))

    for premise in premises:
        if (shape := premise.shape) and shape.kind == "member" and progress.knows(shape.right):
            yield Move(0.3, partial(make, premise, shape.left, shape.right))


def can_draw(planner: Callees, variable: Var) -> bool:
    return any(planner.types.supports(cls, variable.type) for cls in (ARBITRARY, ENUM))


def _draws(task: Task, progress: Progress, premises: list[Premise]) -> Iterator[Move]:
    planner = task.planner
    wanted = frozenset().union(*(progress.unknowns(premise.code) for premise in premises))

    def make(variable: Var, cost: float, finite: bool, progress: Progress) -> None:
        progress.add(Draw(variable), cost)
        progress.known[variable.name] = Spread.FINITE if finite else Spread.UNBOUNDED
        progress.guesses |= task.exhaustive and not finite

    for variable in progress.open_variables():
        if (
            variable.name in wanted
            and not progress.unknowns(variable.type.code)
            and can_draw(planner, variable)
        ):
            finite = planner.types.is_finite(variable.type)
            cost = 1.2 if finite else GUESS_COST if task.exhaustive else BLIND_DRAW_COST
            if planner.extract.kind_of(variable.type) == "function":
                cost += GUESS_COST
            yield Move(cost, partial(make, variable, cost, finite))
