"""The steps that leave no choice: testing what is known, and computing what follows from it."""

from leanbridge.compiler.ir.code import Code, cat, fresh_name
from leanbridge.compiler.ir.model import Premise
from leanbridge.compiler.ir.terms import Call, Ctor, Lit, Term, Var
from leanbridge.compiler.planning.calls import invoke
from leanbridge.compiler.planning.linear import Bound, Linear
from leanbridge.compiler.planning.moves import can_draw
from leanbridge.compiler.planning.plan import (
    Compute,
    Density,
    Draw,
    Guard,
    Invoke,
    Mode,
    Refute,
    Require,
    Spread,
    Underivable,
)
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.task import CALL_COST, EQUATION_FACTOR, FILTER_COST, Task

UNPROVED_COST = 5.0


def take_forced_steps(task: Task, progress: Progress) -> None:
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
    elif not task.planner.can_exhaust(mode):
        raise Underivable(
            f"the premise `{premise.code.render()}` speaks of infinitely many values, so no "
            "search can establish it",
            "Bound them, as in `∀ i < n` or `∀ x ∈ xs`, or give it a `Decidable` instance.",
        )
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


def undrawable(variable: Var) -> Underivable:
    type = variable.type.code.render()
    return Underivable(
        f"nothing fixes `{variable.code.render()}`, and values of `{type}` cannot be made",
        f"Make it an input, or give `{type}` instances of `LeanBridge.Arbitrary` and "
        "`LeanBridge.Enum`.",
    )


def draw_the_rest(task: Task, progress: Progress) -> None:
    for variable in progress.open_variables():
        if not can_draw(task.planner, variable):
            raise undrawable(variable)
        progress.add(Draw(variable), 0.1)
        finite = task.planner.types.is_finite(variable.type)
        progress.known[variable.name] = Spread.FINITE if finite else Spread.UNBOUNDED
