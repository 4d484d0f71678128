"""Ordering the premises of one rule, by branch and bound."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from leanbridge.compiler.ir.model import Needs, Premise
from leanbridge.compiler.ir.terms import Call, Term, Var, subterms
from leanbridge.compiler.planning.forced import draw_the_rest, take_forced_steps, undrawable
from leanbridge.compiler.planning.moves import moves
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import (
    Density,
    Invoke,
    Mode,
    Refute,
    RulePlan,
    Spread,
    Underivable,
)
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.task import (
    CALL_COST,
    Task,
)

MAX_ROUNDS = 3
COMBINED_SHARE = 12
"""Joining relations multiplies their rules, so each joined rule gets this part of the limit."""
MAX_FRUITLESS_VISITS = 1000
"""How far past the search limit to go on while no order has been found at all."""

Score = tuple[float, ...]


def schedule(task: Task, inputs: tuple[Var, ...], options: PlanOptions) -> RulePlan:
    rule = task.rule
    if rule.problem:
        raise Underivable(rule.problem, "Restate the rule, or write the instance by hand.")
    _refuse_unrunnable(task)
    known = {variable.name: Spread.ONE for variable in inputs}
    start = Progress(task.planner.extract, list(rule.variables), list(rule.premises), known)
    start.stand_ins = dict(rule.stand_ins)
    # The argument with the most structure comes first: rules are told apart by it.
    pairs = sorted(
        zip(task.mode.inputs_of(rule.conclusion), inputs, strict=True),
        key=lambda pair: task.planner.match_rank(task.mode, pair[1]),
    )
    start.match_inputs([term for term, _ in pairs], [variable for _, variable in pairs])
    best = _best_with_planned_callees(task, start, options)
    return RulePlan(
        rule,
        tuple(best.steps),
        tuple(best.densities),
        best.aliases,
        tuple(best.casts),
        best.cost,
        max(best.known.values(), default=Spread.ONE),
        best.guesses,
    )


def _best_with_planned_callees(task: Task, start: Progress, options: PlanOptions) -> Progress:
    """Orders are ranked by guesses about the modes they call; only the winner's are planned.

    What is learnt that way may crown another order. After a few rounds, the best so far stands.
    """
    planner = task.planner
    for round_ in count():
        search = _Search(task, options, only_planned=round_ >= MAX_ROUNDS)
        search.visit(start.copy())
        if search.best is None and search.only_planned:
            search = _Search(task, options, only_planned=False)
            search.visit(start.copy())
        if search.best is None:
            assert search.failure
            raise search.failure
        guessed = list(_unplanned(task, search.best))
        if not guessed:
            return search.best
        for mode in guessed:
            planner.prepare(mode)
    raise AssertionError


def _unplanned(task: Task, progress: Progress) -> Iterator[Mode]:
    modes = (step.mode for step in progress.steps if isinstance(step, Invoke | Refute))
    return (mode for mode in modes if not task.planner.is_planned(mode))


def _refuse_unrunnable(task: Task) -> None:
    terms: list[Term] = list(task.rule.conclusion)
    for premise in task.rule.premises:
        if premise.obstacle:
            raise Underivable(
                f"the premise `{premise.code.render()}` cannot be run: {premise.obstacle}"
            )
        terms += [arg for atom in (premise.atom, premise.opposite) if atom for arg in atom.args]
        terms += [premise.shape.left, premise.shape.right] if premise.shape else []
    for term in (part for whole in terms for part in subterms(whole)):
        if isinstance(term, Call) and term.obstacle:
            raise Underivable(f"`{term.code.render()}` cannot be run: {term.obstacle}")


class _Search:
    def __init__(self, task: Task, options: PlanOptions, *, only_planned: bool) -> None:
        self.task = task
        self.only_planned = only_planned
        self.scoring = options.scoring
        is_combined = task.planner.extract.relations[task.mode.relation].kind == "combined"
        self.visits_left = options.search_limit // (COMBINED_SHARE if is_combined else 1)
        self.best: Progress | None = None
        self.failure: Underivable | None = None
        self.seen: dict[tuple[frozenset[str], ...], Score] = {}

    def score(self, progress: Progress, extra: float = 0) -> Score:
        """Never more than the score of any plan that starts with `progress`."""
        relations = progress.extract.relations
        calls = sum(
            not p.implied and p.needs != Needs() and relations[p.atom.relation].kind == "inductive"
            for p in progress.pending
            if p.atom
        )
        total = round(progress.cost + extra + CALL_COST * calls, 6)
        if self.scoring == "worst-leaf":
            return (progress.worst, total)
        if self.scoring == "density":
            return (max(progress.densities, default=Density.TOTAL), total)
        return (total,)

    def is_hopeless(self, progress: Progress, extra: float = 0) -> bool:
        return self.best is not None and (
            self.visits_left <= 0 or self.score(progress, extra) >= self.score(self.best)
        )

    def visit(self, progress: Progress) -> None:
        self.visits_left -= 1
        try:
            take_forced_steps(self.task, progress)
            if not progress.pending:
                draw_the_rest(self.task, progress)
        except Underivable as failure:
            self.failure = self.failure or failure
            return
        if self.only_planned and any(mode.outputs for mode in _unplanned(self.task, progress)):
            return
        if self.is_hopeless(progress) or self.was_reached_as_cheaply(progress):
            return
        if not progress.pending:
            self.best = progress
            return
        premises = _first_component(self.task, progress)
        for move in moves(self.task, progress, premises):
            if (
                self.is_hopeless(progress, move.least_cost)
                or self.visits_left < -MAX_FRUITLESS_VISITS
            ):
                break
            after = progress.copy()
            try:
                move.make(after)
            except Underivable as failure:
                self.failure = self.failure or failure
            else:
                self.visit(after)
        self.failure = self.failure or _stuck(self.task, progress, premises[0])

    def was_reached_as_cheaply(self, progress: Progress) -> bool:
        own = {variable.name for variable in self.task.rule.variables}
        key = (
            frozenset(f"{p.code.text}{p.implied}" for p in progress.pending),
            frozenset(
                f"{name}{spread}{name in progress.late}"
                for name, spread in progress.known.items()
                if name in own
            ),
        )
        score = self.score(progress)
        if key in self.seen and self.seen[key] <= score:
            return True
        self.seen[key] = score
        return False


def _first_component(task: Task, progress: Progress) -> list[Premise]:
    """Premises linked by unknowns. The others cannot affect them, and so can wait."""

    def recurs(premise: Premise) -> bool:
        return premise.atom is not None and task.planner.is_active(premise.atom.relation)

    # Whatever may fail should do so before the recursion has spent the budget.
    component = [min(progress.pending, key=recurs)]
    unknowns = progress.unknowns(component[0].code)
    while True:
        linked = [
            p
            for p in progress.pending
            if p.name in unknowns or not unknowns.isdisjoint(p.code.uses)
        ]
        if len(linked) <= len(component) and component[0] in linked:
            return linked
        component = linked
        unknowns = unknowns.union(*(progress.unknowns(premise.code) for premise in linked))


def _stuck(task: Task, progress: Progress, premise: Premise) -> Underivable:
    unknowns = progress.unknowns(premise.code)
    variable = next((v for v in task.rule.variables if v.name in unknowns), None)
    failure = undrawable(variable) if variable else Underivable("no order of its premises works")
    return replace(failure, reason=f"in the premise `{premise.code.render()}`, {failure.reason}")
