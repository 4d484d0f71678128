"""From counts of tests to means, and from the table to the theorems that matter."""

from collections.abc import Sequence
from math import exp, log, sqrt
from statistics import NormalDist, stdev

lazy import z3

from leanbridge.analyses.hunting.results import Cell
from leanbridge.solver import check, using_z3

SOLVER_STEPS = 50_000_000
"""Z3's resource limit, which unlike a time-out gives the same answer on every machine."""
_Z = NormalDist().inv_cdf(0.975)


def cell(theorem: str, variant: str, total: int, counts: Sequence[int]) -> Cell:
    """Runs that reached their limit add their tests to `total`, and nothing to `counts`.

    The counts are skewed, so the interval is a normal one for the logarithm of the mean.
    """
    mean = total / len(counts)
    # With runs cut short or few, the spread is taken to be that of a geometric distribution.
    is_measured = total == sum(counts) and len(counts) >= 10
    variation = stdev(counts) / mean if is_measured else sqrt(1 - 1 / mean)
    factor = exp(_Z * variation / sqrt(len(counts)))
    return Cell(
        theorem,
        variant,
        round(mean, 2),
        round(max(1, mean / factor), 2),
        round(mean * factor, 2),
        len(counts),
    )


@using_z3()
def smallest_cover(cells: Sequence[Cell]) -> tuple[list[str], bool]:
    """The fewest theorems that catch every caught variant, and whether that is certain."""
    theorems = list(dict.fromkeys(c.theorem for c in cells))
    taken = {name: z3.Bool(index) for index, name in enumerate(theorems)}
    solver = z3.Optimize()
    solver.set("rlimit", SOLVER_STEPS)
    for choice in taken.values():
        solver.add_soft(z3.Not(choice), 1, "theorems")
    for variant in dict.fromkeys(c.variant for c in cells):
        catchers = [c for c in cells if c.variant == variant]
        solver.add(z3.Or([taken[c.theorem] for c in catchers]))
        # A point for each doubling of the mean that a variant's quickest catcher stays under.
        for doublings in range(1, round(log(max(c.mean for c in catchers), 2)) + 1):
            if quick := [taken[c.theorem] for c in catchers if c.mean < 2**doublings]:
                solver.add_soft(z3.Or(quick), 1, "speed")
    if check(solver):
        return [name for name in theorems if z3.is_true(solver.model().eval(taken[name]))], True
    quickest = {c.variant: c.theorem for c in sorted(cells, key=lambda c: -c.mean)}
    return [name for name in theorems if name in quickest.values()], False
