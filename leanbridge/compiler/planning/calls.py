"""Moves that hand a premise, or several at once, to another mode."""

from collections.abc import Iterator
from functools import partial

from leanbridge.compiler.ir.code import Code, cat, fresh_name, hint_of
from leanbridge.compiler.ir.model import Argument, Atom, Extract, Premise
from leanbridge.compiler.ir.terms import Term, Var, pattern_variables
from leanbridge.compiler.planning.combine import MAX_PARTS
from leanbridge.compiler.planning.plan import (
    Borrow,
    Density,
    Invoke,
    Mode,
    Spread,
    Underivable,
)
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.task import (
    CALL_COST,
    EQUATION_FACTOR,
    FILTER_COST,
    GUESS_COST,
    Move,
    Task,
)

BACKWARDS_COST = 2.0
"""Relations are written so that steps end; undoing them often does not."""


def calls(task: Task, progress: Progress, premises: list[Premise]) -> Iterator[Move]:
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
        is_allowed = planner.options.several_outputs or len(outputs) == 1
        if not (is_allowed and _is_typable(planner.extract, mode)):
            continue
        if not task.exhaustive and planner.borrows(mode):
            yield Move(-CALL_COST, partial(_borrow, premise, atom, mode))
            continue
        is_element = (
            premise.shape and premise.shape.kind == "member" and progress.knows(premise.shape.right)
        )
        if not is_element:
            yield Move(0, partial(invoke, task, [premise], atom, mode, 0))
        is_graph = planner.extract.relations[atom.relation].kind == "graph"
        is_decided = planner.shapes.is_input_driven(mode) and not is_graph
        if planner.shapes.narrows(atom, progress.knows) and not is_decided:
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
    if task.exhaustive and _runs_against_the_arguments(mode, atom):
        cost += BACKWARDS_COST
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


def _runs_against_the_arguments(mode: Mode, atom: Atom) -> bool:
    """Whether it finds a value from a later one of the same type, as when undoing a step."""
    return any(
        later not in mode.outputs and atom.args[later].type == atom.args[output].type
        for output in mode.outputs
        for later in range(output + 1, len(atom.args))
    )


def _unbounded_cost(
    task: Task, progress: Progress, solved: list[Premise], wanted: tuple[Term, ...]
) -> float:
    """Endless answers are fine as outputs, and a guess if something must accept them."""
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
