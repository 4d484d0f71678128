"""The ways to make progress on a rule when no step is forced, and what each costs.

A cost estimates wasted work: 1 is a call that gives just what is needed, 6 a filter on values
drawn blindly, and 40 a guess in a search that was meant to be exhaustive.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from leanbridge.derive.combine import MAX_PARTS, Combiner, graph_premise
from leanbridge.derive.datatypes import ARBITRARY, ENUM, DataTypes
from leanbridge.derive.linear import NUMERIC, Bound, Constraint, Linear, bounds, facts
from leanbridge.derive.plan import (
    Borrow,
    Density,
    Draw,
    Invoke,
    Member,
    Mode,
    Solve,
    Spread,
    Underivable,
)
from leanbridge.derive.progress import Progress
from leanbridge.derive.shapes import Shapes
from leanbridge.ir.code import Code, cat, fresh_name, hint_of
from leanbridge.ir.model import Argument, Atom, Extract, Premise, Rule
from leanbridge.ir.terms import Call, Term, Var, fresh, pattern_variables

CALL_COST = 1.0
BLIND_DRAW_COST = 4.0
GUESS_COST = 40.0
FILTER_COST = {Spread.ONE: 0.0, Spread.FINITE: 2.0, Spread.UNBOUNDED: 6.0}
EQUATION_FACTOR = 3
"""An equation, or a test on every part of a value, lets far fewer through than most tests."""


@dataclass(frozen=True)
class Outlook:
    """What a caller needs to know about a mode, which may still be being planned."""

    cost: float
    spread: Spread
    is_recursive_call: bool = False
    is_picky: bool = False


class Callees(Protocol):
    extract: Extract
    types: DataTypes
    combiner: Combiner
    shapes: Shapes

    def outlook(self, mode: Mode) -> Outlook: ...
    def match_rank(self, mode: Mode, argument: Var) -> int: ...
    def computing_mode(self, caller: Mode, relation: int) -> Mode | None: ...
    def prepare(self, mode: Mode) -> None: ...
    def is_planned(self, mode: Mode) -> bool: ...
    def is_active(self, relation: int) -> bool: ...
    def can_decide(self, premise: Premise) -> bool: ...
    def borrows(self, mode: Mode) -> bool: ...
    def refill(
        self, task: "Task", progress: Progress, premises: list[Premise]
    ) -> "Refilling | None": ...


@dataclass(frozen=True)
class Task:
    """One rule in one mode."""

    planner: Callees
    rule: Rule
    mode: Mode
    exhaustive: bool
    """The inputs should decide the outcome, so guessing is the last resort."""
    refills: bool = False
    """The rule stands for its whole relation, which is to be solved shape first."""


@dataclass(frozen=True)
class Move:
    least_cost: float
    """What it adds at least, beyond the calls that had to be made anyway."""
    make: Callable[[Progress], None]


@dataclass(frozen=True)
class Refilling:
    move: Move
    is_best: bool
    """No other move need be tried: they would all choose numbers before there is room for them."""


def moves(task: Task, progress: Progress, premises: list[Premise]) -> list[Move]:
    open_ = [premise for premise in premises if not premise.implied]
    refilling = task.planner.refill(task, progress, open_)
    if refilling and refilling.is_best:
        return [refilling.move]
    return sorted(
        [
            *_members(progress, open_),
            *_numbers(task, progress, open_),
            *_inversions(task, progress, open_),
            *_calls(task, progress, open_),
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


def _runs_backwards(extract: Extract, term: Term) -> bool:
    return (
        isinstance(term, Call)
        and term.graph is not None
        and not extract.relations[term.graph].problem
    )


def _inversions(task: Task, progress: Progress, premises: list[Premise]) -> Iterator[Move]:
    """`f xs = v` with `v` known becomes a call to the graph of `f`."""

    def make(premise: Premise, call: Call, result: Term, progress: Progress) -> None:
        progress.imply([premise])
        progress.pending.insert(0, graph_premise(call, result))
        if progress.extract.kind_of(call.type) in NUMERIC and isinstance(result, Var):
            progress.stand_ins[call] = result

    for premise in premises:
        if (shape := premise.shape) and shape.kind == "equal" and not premise.atom:
            for call, result in ((shape.left, shape.right), (shape.right, shape.left)):
                if _runs_backwards(progress.extract, call) and progress.knows(result):
                    assert isinstance(call, Call)
                    yield Move(CALL_COST, partial(make, premise, call, result))


def _numbers(task: Task, progress: Progress, premises: list[Premise]) -> Iterator[Move]:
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
            for one, other in ((premise.shape.left, premise.shape.right), (premise.shape.right, premise.shape.left))
            if one == unknown
        ]  # fmt: skip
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


def _calls(task: Task, progress: Progress, premises: list[Premise]) -> Iterator[Move]:
    planner = task.planner
    callable_ = [
        (premise, premise.atom)
        for premise in premises
        if premise.atom
        and not all(map(progress.knows, premise.atom.args))
        and not planner.extract.relations[premise.atom.relation].problem
    ]
    groups: list[list[Premise]] = []
    for premise, atom in callable_:
        outputs = frozenset(i for i, arg in enumerate(atom.args) if not progress.knows(arg))
        mode = Mode(atom.relation, outputs)
        if not _is_typable(planner.extract, mode):
            continue
        if not task.exhaustive and planner.borrows(mode):
            yield Move(-CALL_COST, partial(_borrow, premise, atom, mode))
            continue
        is_element = (
            premise.shape and premise.shape.kind == "member" and progress.knows(premise.shape.right)
        )
        if not is_element:
            yield Move(0, partial(invoke, task, [premise], atom, mode, 0))
        if planner.shapes.narrows(atom, progress.knows) and not planner.shapes.is_input_driven(
            mode
        ):
            groups.append([premise])
    for variable in progress.open_variables():
        sharing = [p for p, atom in callable_ if planner.shapes.takes_apart(atom, variable)]
        if len(sharing) > 1:
            groups.append(sharing[:MAX_PARTS])
    for group in groups:
        if move := _combination(task, progress, group):
            yield move


def _is_typable(extract: Extract, mode: Mode) -> bool:
    """An input cannot have a type that mentions an output."""
    relation = extract.relations[mode.relation]
    outputs = {relation.variables[i].name for i in mode.outputs}
    return all(
        arg.role == "data" if i in mode.outputs else outputs.isdisjoint(arg.variable.type.code.uses)
        for i, arg in enumerate(relation.args)
    )


def _combination(task: Task, progress: Progress, premises: list[Premise]) -> Move | None:
    planner = task.planner
    atoms = [premise.atom for premise in premises if premise.atom]
    outline = planner.combiner.outline(atoms, progress.knows)
    if outline is None:
        return None
    parts, arguments, terms = outline
    if not planner.combiner.has_room_for(parts, task.mode.relation):
        return None
    # Where the inputs decide, matching afterwards wastes nothing and keeps the plan decidable.
    surcharge = 4 if task.exhaustive else 1

    def make(arguments: list[Argument], progress: Progress) -> None:
        relation = planner.combiner.relation(parts, arguments)
        if relation is None:
            raise Underivable("its premises cannot be solved together")
        outputs = frozenset(i for i, term in enumerate(terms) if not progress.knows(term))
        invoke(
            task,
            premises,
            Atom(relation, tuple(terms)),
            Mode(relation, outputs),
            surcharge,
            progress,
        )

    return Move(surcharge, partial(make, arguments))


def _receiving(progress: Progress, atom: Atom, mode: Mode) -> tuple[Atom, list[Var]]:
    arguments = progress.extract.relations[atom.relation].variables
    hints = [hint_of(arguments[i].name) for i in sorted(mode.outputs)]
    receivers = progress.receivers(mode.outputs_of(atom.args), hints)
    filled = iter(receivers)
    args = tuple(next(filled) if i in mode.outputs else arg for i, arg in enumerate(atom.args))
    return Atom(atom.relation, args), receivers


def _borrow(premise: Premise, atom: Atom, mode: Mode, progress: Progress) -> None:
    call, receivers = _receiving(progress, atom, mode)
    progress.add(Borrow(mode, call), -CALL_COST, Density.PARTIAL)
    progress.imply([premise])
    progress.receive(mode.outputs_of(atom.args), receivers, Spread.UNBOUNDED)


def invoke(
    task: Task,
    premises: list[Premise],
    atom: Atom,
    mode: Mode,
    surcharge: float,
    progress: Progress,
) -> None:
    outlook = task.planner.outlook(mode)
    call, receivers = _receiving(progress, atom, mode)
    wanted = mode.outputs_of(atom.args)
    cost = CALL_COST * len(premises) + surcharge + outlook.cost
    inputs = progress.spread(arg.code for arg in mode.inputs_of(atom.args))
    is_filter = outlook.is_picky and inputs == Spread.UNBOUNDED
    is_recursive = task.planner.shapes.is_recursive(mode.relation) or len(premises) > 1
    cost += is_filter * FILTER_COST[inputs] * (EQUATION_FACTOR if is_recursive else 1)
    if outlook.spread == Spread.UNBOUNDED:
        cost += _unbounded_cost(task, progress, premises, wanted)
    has_proofs = progress.extract.relations[mode.relation].has_proofs
    proof = premises[0].name if len(premises) == 1 and has_proofs else fresh_name("h")
    progress.add(
        Invoke(mode, call, proof), cost, Density.BACKTRACKING if is_filter else Density.PARTIAL
    )
    for index, premise in enumerate(premises):
        if not has_proofs and not premise.hint:
            progress.imply([premise])
        elif len(premises) == 1 or premise.hint:
            progress.settle(premise)
        else:
            path = ".2" * index + (".1" if index < len(premises) - 1 else "")
            progress.settle(premise, cat(Code.variable(proof), path))
    progress.receive(wanted, receivers, max(inputs, outlook.spread))
    if outlook.is_recursive_call:
        progress.late |= pattern_variables(wanted)


def _unbounded_cost(
    task: Task, progress: Progress, solved: list[Premise], wanted: tuple[Term, ...]
) -> float:
    """Endless answers are fine as the rule's own outputs, and a guess if something must accept them."""
    found = pattern_variables(wanted)
    is_result = not found.isdisjoint(pattern_variables(task.mode.outputs_of(task.rule.conclusion)))
    is_tested = not all(isinstance(term, Var) for term in wanted) or any(
        not found.isdisjoint(premise.code.uses)
        for premise in progress.pending
        if premise not in solved
    )
    if task.exhaustive and is_tested:
        progress.guesses = True
        return GUESS_COST
    return 0 if is_result else 2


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
