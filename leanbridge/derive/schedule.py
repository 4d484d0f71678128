"""Ordering the premises of one rule, by branch and bound."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from leanbridge.derive.linear import Bound, Linear
from leanbridge.derive.moves import (
    CALL_COST,
    EQUATION_FACTOR,
    FILTER_COST,
    Task,
    can_draw,
    invoke,
    moves,
)
from leanbridge.derive.options import PlanOptions
from leanbridge.derive.plan import (
    Compute,
    Density,
    Draw,
    Guard,
    Invoke,
    Mode,
    Refute,
    Require,
    RulePlan,
    Spread,
    Underivable,
)
from leanbridge.derive.progress import Progress
from leanbridge.ir.code import Code, cat, fresh_name
from leanbridge.ir.model import Needs, Premise
from leanbridge.ir.terms import Call, Ctor, Lit, Term, Var, subterms

UNPROVED_COST = 5.0

MAX_ROUNDS = 3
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
    """Orders are ranked by guesses about the modes that they call, and only the winner's are planned.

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
    for term in (part for term in terms for part in subterms(term)):
        if isinstance(term, Call) and term.obstacle:
            raise Underivable(f"`{term.code.render()}` cannot be run: {term.obstacle}")


class _Search:
    def __init__(self, task: Task, options: PlanOptions, *, only_planned: bool) -> None:
        self.task = task
        self.only_planned = only_planned
        self.scoring = options.scoring
        self.visits_left = options.search_limit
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
            _take_forced_steps(self.task, progress)
            if not progress.pending:
                _draw_the_rest(self.task, progress)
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
    """Premises linked by unknowns. Others cannot affect them, so their order need not be searched."""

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


def _take_forced_steps(task: Task, progress: Progress) -> None:
    """Tests and computations cannot be done better later. The cheap ones go first."""
    while True:
        ready = [premise for premise in progress.pending if not progress.unknowns(premise.code)]
        if trigger := next((p for p in ready if p.name in progress.deferred), None):
            step = progress.deferred[trigger.name]
            progress.add(step, 0, Density.PARTIAL)
            progress.settle(trigger)
            progress.known[step.target.name] = Spread.UNBOUNDED
        elif needless := [p for p in ready if _is_needless(task, p)]:
            for premise in needless:
                progress.settle(premise)
        elif simple := [p for p in ready if _is_decided_whole(task, p)]:
            for premise in sorted(simple, key=lambda premise: premise.implied):
                progress.add(Require(premise), *_filter_cost(task, progress, premise))
                progress.settle(premise)
        elif not any(_compute(progress, premise) for premise in progress.pending):
            if not ready:
                _test_stand_ins(progress)
                return
            _check_by_rules(task, progress, ready[0])


def _test_stand_ins(progress: Progress) -> None:
    """A constraint on calls can be tested as soon as numbers have been chosen for them."""
    open_ = [premise for premise in progress.pending if not premise.implied]
    for premise, c in progress.constraints(open_) if progress.stand_ins else ():
        if c.kind != "≠" and all(map(progress.knows, c.form.unknowns)):
            spread = progress.spread(unknown.code for unknown in c.form.unknowns)
            for form in c.inequalities():
                progress.add(
                    Guard(Bound(form + Linear(constant=1))),
                    FILTER_COST[spread] / 2,
                    Density.BACKTRACKING,
                )
            progress.imply([premise])


def _is_needless(task: Task, premise: Premise) -> bool:
    """An implied premise is checked only for its proof. A search skips no excluded number."""
    has_proofs = task.planner.extract.relations[task.mode.relation].has_proofs
    is_used = any(premise.name in term.code.uses for term in task.rule.conclusion)
    is_exclusion = premise.shape is not None and premise.shape.kind == "differ"
    is_trivial = (
        premise.shape is not None
        and premise.shape.kind == "equal"
        and premise.shape.left == premise.shape.right
    )
    return (premise.implied or is_trivial) and not (
        (has_proofs and not premise.hint) or is_used or is_exclusion
    )


def _is_decided_whole(task: Task, premise: Premise) -> bool:
    is_bare_call = premise.needs is not None and premise.atom in premise.needs.relations
    return not is_bare_call and task.planner.can_decide(premise)


def _filter_cost(task: Task, progress: Progress, premise: Premise) -> tuple[float, Density]:
    if premise.implied:
        return 0, Density.TOTAL
    spread = progress.spread([premise.code])
    shape = premise.shape
    is_equation = shape is not None and shape.kind == "equal" and not _is_truth_value(shape.right)
    cost = FILTER_COST[spread] * (
        EQUATION_FACTOR if is_equation or (premise.hint and premise.atom) else 1
    )
    if (
        spread is Spread.UNBOUNDED
        and premise.atom
        and task.planner.shapes.is_recursive(premise.atom.relation)
    ):
        cost = max(cost, FILTER_COST[spread] * EQUATION_FACTOR)
    if shape and shape.kind == "differ":
        cost /= 4
    return cost, Density.CHECKING if spread else Density.PARTIAL


def _is_truth_value(term: Term) -> bool:
    return isinstance(term, Ctor) and term.name in ("Bool.true", "Bool.false")


def _compute(progress: Progress, premise: Premise) -> bool:
    """Solves `known = pattern` by matching."""
    shape = premise.shape
    if not shape or shape.kind != "equal" or premise.name in progress.casts:
        return False
    for value, pattern in ((shape.left, shape.right), (shape.right, shape.left)):
        if (
            progress.knows(value)
            and not progress.knows(pattern)
            and not isinstance(pattern, Call | Lit)
        ):
            (target,) = progress.receivers([pattern])
            proof = premise.name if value is shape.left else fresh_name("h")
            progress.add(Compute(value, target, proof))
            progress.settle(
                premise, None if value is shape.left else cat(Code.variable(proof), ".symm")
            )
            progress.receive([pattern], [target], progress.spread([value.code]))
            return True
    return False


def _check_by_rules(task: Task, progress: Progress, premise: Premise) -> None:
    cost, density = _filter_cost(task, progress, premise)
    atom = premise.atom or premise.opposite
    if atom is None or premise.name in progress.casts:
        raise _undecidable(task, premise)
    if premise.atom and (computing := task.planner.computing_mode(task.mode, atom.relation)):
        invoke(task, [premise], atom, computing, 0, progress)
        return
    mode = Mode(atom.relation)
    cost += CALL_COST + task.planner.outlook(mode).cost
    if premise.atom:
        progress.add(Invoke(mode, atom, premise.name), cost, density)
    else:
        progress.add(Refute(mode, atom), cost + UNPROVED_COST, density)
    progress.settle(premise)


def _undecidable(task: Task, premise: Premise) -> Underivable:
    text = premise.code.render()
    if premise.shape and premise.shape.kind in ("equal", "differ"):
        type = premise.shape.left.type.code.render()
        return Underivable(
            f"it would have to decide `{text}`, and `{type}` has no decidable equality",
            "Choose a mode in which that value is an output, or add a `DecidableEq` instance.",
        )
    return Underivable(
        f"the premise `{text}` is not decidable and has no rules",
        "Give it a `Decidable` instance, or state it as an inductive relation.",
    )


def _stuck(task: Task, progress: Progress, premise: Premise) -> Underivable:
    unknowns = progress.unknowns(premise.code)
    variable = next((v for v in task.rule.variables if v.name in unknowns), None)
    failure = _undrawable(variable) if variable else Underivable("no order of its premises works")
    return replace(failure, reason=f"in the premise `{premise.code.render()}`, {failure.reason}")


def _undrawable(variable: Var) -> Underivable:
    type = variable.type.code.render()
    return Underivable(
        f"nothing fixes `{variable.code.render()}`, and values of `{type}` cannot be made",
        f"Make it an input, or give `{type}` instances of `LeanBridge.Arbitrary` and `LeanBridge.Enum`.",
    )


def _draw_the_rest(task: Task, progress: Progress) -> None:
    for variable in progress.open_variables():
        if not can_draw(task.planner, variable):
            raise _undrawable(variable)
        progress.add(Draw(variable), 0.1)
        finite = task.planner.types.is_finite(variable.type)
        progress.known[variable.name] = Spread.FINITE if finite else Spread.UNBOUNDED
