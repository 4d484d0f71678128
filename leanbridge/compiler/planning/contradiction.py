"""Whether premises can hold together. Z3 decides the arithmetic, and is loaded only if needed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

lazy import z3

from leanbridge.compiler.ir.model import Extract, Premise
from leanbridge.compiler.ir.terms import Term
from leanbridge.compiler.ir.unify import clash
from leanbridge.compiler.planning.linear import Constraint, constraint
from leanbridge.solver import check, using_z3

SOLVER_STEPS = 200_000
"""Z3's resource limit, which unlike a time-out gives the same plan on every machine."""


def contradictory(premises: Sequence[Premise], extract: Extract) -> bool:
    """True only if the premises can never all hold."""
    shapes = [premise.shape for premise in premises if premise.shape]
    if any(shape.kind == "equal" and clash(shape.left, shape.right) for shape in shapes):
        return True
    if any(_opposed(first, second) for first, second in combinations(premises, 2)):
        return True
    constraints = [c for premise in premises if (c := constraint(premise, extract))]
    constraints = _without_easy(constraints, extract)
    return bool(constraints) and _unsatisfiable(constraints, extract)


def _opposed(first: Premise, second: Premise) -> bool:
    if (first.atom and first.atom == second.opposite) or (
        second.atom and second.atom == first.opposite
    ):
        return True
    a, b = first.shape, second.shape
    if not a or not b:
        return False
    if {a.kind, b.kind} == {"equal", "differ"}:
        return {a.left, a.right} == {b.left, b.right}
    return a.kind == b.kind == "equal" and a.left == b.left and clash(a.right, b.right)


def _without_easy(constraints: list[Constraint], extract: Extract) -> list[Constraint]:
    """Drops the constraints that some unknown can meet just by growing, or by being defined."""
    while True:
        uses = Counter(u for c in constraints for u in c.form.unknowns)
        held_down = {
            unknown
            for c in constraints
            for unknown, coefficient in c.form.terms
            if c.kind == "=" or (c.kind == "≥" and coefficient < 0)
        }

        def frees(c: Constraint, unknown: Term, coefficient: int) -> bool:
            if unknown not in held_down:  # noqa: B023
                return True
            alone = uses[unknown] == 1 and abs(coefficient) == 1  # noqa: B023
            is_int = extract.kind_of(unknown.type) == "int"
            rest = c.form.without(unknown) * -coefficient
            return alone and (is_int or (rest.constant >= 0 and all(k > 0 for _, k in rest.terms)))

        hard = [c for c in constraints if not any(frees(c, *item) for item in c.form.terms)]
        if len(hard) == len(constraints):
            return hard
        constraints = hard


@using_z3()
def _unsatisfiable(constraints: Iterable[Constraint], extract: Extract) -> bool:
    solver = z3.SolverFor("QF_LIA")
    solver.set("rlimit", SOLVER_STEPS)
    unknowns: dict[Term, z3.ArithRef] = {}
    for c in constraints:
        for unknown in c.form.unknowns:
            if unknown not in unknowns:
                unknowns[unknown] = z3.Int(len(unknowns))
                if extract.kind_of(unknown.type) != "int":
                    solver.add(unknowns[unknown] >= 0)
        total = z3.Sum(z3.IntVal(c.form.constant), *(k * unknowns[u] for u, k in c.form.terms))
        solver.add({"≥": total >= 0, "=": total == 0, "≠": total != 0}[c.kind])
    return check(solver) is False
