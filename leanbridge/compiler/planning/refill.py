"""Solving for a value's shape first, and for the numbers in it afterwards.

A tree that must be balanced and ordered is drawn as a balanced one. Its keys then become unknowns,
and all the premises are solved again for those alone. No key is drawn before it is known how many
must fit below it, so nothing is filtered out.
"""

from copy import replace
from functools import partial

from leanbridge.compiler.ir.code import Code, cat, fresh_name, join
from leanbridge.compiler.ir.model import Argument, Atom, Needs, Premise, Relation, Rule
from leanbridge.compiler.ir.terms import Substitution, Var, fresh, pattern_variables
from leanbridge.compiler.planning.clauses import Clauses
from leanbridge.compiler.planning.plan import Mode, Refill
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.task import Move, Refilling, Task

BLIND_SHAPE_COST = 3.0
"""A shape that no premise guides may leave too little room for its numbers."""


def refill(
    task: Task, clauses: Clauses, progress: Progress, premises: list[Premise]
) -> Refilling | None:
    for variable in progress.open_variables():
        if not task.planner.types.is_sized(variable.type):
            continue
        about = [premise for premise in premises if variable.name in premise.code.uses]
        atoms = [premise.atom for premise in about if premise.atom]
        is_hidden = any(variable.name not in pattern_variables(atom.args) for atom in atoms)
        # One relation on the value itself, or a recursive call, is better served by its own rules.
        is_direct = (len(about) == 1 and not is_hidden) or any(
            task.planner.is_active(a.relation) for a in atoms
        )
        keys = (
            [p for p in about if task.refills or clauses.orders_numbers(p)]
            if task.refills or not is_direct
            else []
        )
        numeric = [p for p in about if p in keys or not clauses.ignores_numbers(p)] if keys else []
        # Numbers that must agree with those of another value are not free to be chosen.
        is_tied = any(
            other != variable
            and other.name in p.code.uses
            and task.planner.types.is_sized(other.type)
            for p in numeric
            for other in progress.variables
        )
        atom = _conjunction(progress, variable, numeric) if keys and not is_tied else None
        if atom and clauses.accepts(atom.relation):
            shapes = [premise for premise in about if premise not in keys]
            move = Move(0, partial(_make, variable, about, shapes, atom))
            return Refilling(move, is_best=bool(shapes) or is_hidden or task.refills)
    return None


def as_one_premise(mode: Mode, relation: Relation) -> Rule:
    """A rule whose only premise is the relation itself, for a mode that is recast whole."""
    atom, proof = Atom(mode.relation, relation.variables), fresh_name("h")
    needs = (
        Needs(relations=(atom,))
        if relation.has_proofs and not relation.existing("decidable")
        else Needs()
    )
    premise = Premise(proof, relation.code, needs, atom=atom)
    return Rule(
        "", None, relation.variables, (premise,), relation.variables, Code.variable(proof)
    ).renamed()


def _conjunction(progress: Progress, subject: Var, premises: list[Premise]) -> Atom | None:
    """A relation that holds when all the premises do, with the subject as its last argument."""
    used = frozenset().union(*(premise.code.uses for premise in premises))
    others = [v for v in progress.variables if v.name in used and v != subject]
    variables = (*others, subject)
    if len(variables) != len(used):
        return None
    relation = Relation(
        "combined",
        None,
        "Refill",
        None,
        tuple(Argument(variable, "data") for variable in variables),
        join(" ∧ ", (premise.code.atomic() for premise in premises)),
        (Rule("", None, variables, tuple(premises), variables).renamed(),),
        (),
    )
    origin = ("refill", *(premise.atom and premise.atom.relation for premise in premises))
    return Atom(progress.extract.add_once(relation, origin), variables)


def _make(
    target: Var, about: list[Premise], shapes: list[Premise], atom: Atom, progress: Progress
) -> None:
    source = fresh("shape", target.type)
    of_source = Substitution({target.name: source})
    hints = [replace(p.substitute(of_source), name=fresh_name("h"), hint=True) for p in shapes]
    # It waits, like any premise, for what it mentions; the target is not among that.
    waits_for = cat(source.code, *(arg.code for arg in atom.args[:-1]))
    trigger = Premise(fresh_name("h"), Code("", waits_for.uses), hint=True, implied=True)
    progress.imply(about)
    progress.pending = [*hints, trigger, *progress.pending]
    progress.variables = [
        source if variable == target else variable for variable in progress.variables
    ]
    progress.deferred[trigger.name] = Refill(source, target, atom)
    progress.cost += 0 if shapes else BLIND_SHAPE_COST
