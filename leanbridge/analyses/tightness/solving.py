"""Which candidates some function that meets all the constraints gives. Z3 is asked only about
related cells.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

lazy import z3

from leanbridge.analyses.tightness.constraints import (
    Among,
    Conflict,
    Node,
    Related,
    Store,
    cells_of,
    freedom,
)
from leanbridge.solver import check, using_z3

SOLVER_STEPS = 30_000_000
"""Z3's resource limit for one question, which unlike a time-out is the same on every machine."""
MOST_QUESTIONS = 4000
BRIEF_CONFLICTS = 100
"""For a question about many cells, which can be as hard as the pigeonhole principle."""
HASTY_CONFLICTS = 3000
"""For a first model, if the caller has something better to do than to wait for it."""


class Undecided(Exception):
    """Z3 reached its limit."""


class _Solver:
    """Each cell is a bit vector that holds the position of its candidate."""

    def __init__(self, nodes: Sequence[Node], domains: Sequence[int]) -> None:
        self._domains = domains
        self.cells = sorted({cell for node in nodes for cell in cells_of(node)})
        self._variables = {cell: z3.BitVec(f"c{cell}", self._width(cell)) for cell in self.cells}
        self._texts: dict[tuple[int, int], str] = {}
        self._solver = z3.SolverFor("QF_FD")
        self._solver.set("rlimit", SOLVER_STEPS)
        self.require(
            [*(self._runs(cell, domains[cell]) for cell in self.cells), *map(self._text, nodes)],
            self.cells,
        )

    def _width(self, cell: int) -> int:
        return max(1, (self._domains[cell].bit_length() - 1).bit_length())

    def _runs(self, cell: int, mask: int) -> str:
        width = self._width(cell)
        runs = [
            f"(= c{cell} (_ bv{run.start()} {width}))"
            if run.end() - run.start() == 1
            else f"(and (bvuge c{cell} (_ bv{run.start()} {width})) (bvule c{cell} (_ "
            f"bv{run.end() - 1} {width})))"
            for run in re.finditer("1+", bin(mask)[:1:-1])
        ]
        return f"(or false {' '.join(runs)})"

    def among(self, cell: int, mask: int) -> str:
        if (cell, mask) not in self._texts:
            inside, outside = self._domains[cell] & mask, self._domains[cell] & ~mask
            is_short = inside.bit_count() <= outside.bit_count()
            self._texts[cell, mask] = (
                self._runs(cell, inside) if is_short else f"(not {self._runs(cell, outside)})"
            )
        return self._texts[cell, mask]

    def _text(self, node: Node) -> str:
        if isinstance(node, Among):
            return self.among(*node)
        if isinstance(node, Related):
            rows = " ".join(
                f"(and {' '.join(map(self.among, node.cells, row, strict=False))})"
                for row in node.rows
            )
            return f"(or false {rows})" if node.positive else f"(not (or false {rows}))"
        return f"({'and' if node.is_conjunction else 'or'} {' '.join(map(self._text, node.parts))})"

    def require(
        self, texts: Iterable[str], cells: Iterable[int], flags: Collection[Any] = ()
    ) -> None:
        names = {f"c{cell}": self._variables[cell] for cell in cells} | {
            str(flag): flag for flag in flags
        }
        self._solver.add(
            z3.parse_smt2_string("".join(f"(assert {text})" for text in texts), decls=names)
        )

    def flag(self, cell: int) -> Any:
        return z3.Bool(f"new{cell}")

    def model(self, *flags: Any, is_hasty: bool = False) -> dict[int, int] | None:
        """For each cell, the bit of its candidate."""
        most = HASTY_CONFLICTS if is_hasty else 2**32 - 1
        self._solver.set("max_conflicts", BRIEF_CONFLICTS if flags[1:] else most)
        answer = check(self._solver, *flags)
        if answer is None:
            raise Undecided
        if not answer:
            return None
        model = self._solver.model()
        return {
            cell: 1 << model.eval(variable, True).as_long()
            for cell, variable in self._variables.items()
        }

    def blamed(self) -> list[int]:
        return [int(str(flag).removeprefix("new")) for flag in self._solver.unsat_core()]


@using_z3()
def is_satisfiable(
    nodes: Sequence[Node], domains: Sequence[int], *, is_hasty: bool = False
) -> bool:
    """Raises `Undecided` if Z3 cannot tell."""
    lowest = {cell: domains[cell] & -domains[cell] for node in nodes for cell in cells_of(node)}
    return (
        all(freedom(node, lowest, -1) for node in nodes)
        or _Solver(nodes, domains).model(is_hasty=is_hasty) is not None
    )


@dataclass(frozen=True)
class Allowed:
    """For each cell, the candidates that are known to be allowed, and those that may be."""

    surely: dict[int, int]
    possibly: dict[int, int]


def allowed(store: Store, cells: Iterable[int], *, is_hasty: bool = False) -> Allowed:
    """Raises `Conflict` if no function meets the constraints."""
    masks = {cell: store.domains[cell] for cell in cells}
    found = Allowed(masks, dict(masks))
    for nodes in store.components() if store.nodes else ():
        try:
            explore(nodes, store.domains, found, is_hasty=is_hasty)
        except Undecided:
            continue
    return found


@using_z3()
def explore(
    nodes: Sequence[Node], domains: Sequence[int], found: Allowed, *, is_hasty: bool = False
) -> None:
    """Asks for models in which as many cells as can be have a candidate that no earlier model gave
    them.

    Each model also vouches for whatever one cell could be changed to while the others stay.
    """
    solver = _Solver(nodes, domains)
    flags = {cell: solver.flag(cell) for cell in solver.cells if cell in found.surely}
    around: dict[int, list[Node]] = {cell: [] for cell in solver.cells}
    for node in nodes:
        for cell in set(cells_of(node)):
            around[cell].append(node)
    found.surely.update(dict.fromkeys(flags, 0))
    model = solver.model(is_hasty=is_hasty)
    if model is None:
        raise Conflict(solver.cells)
    for _ in range(MOST_QUESTIONS):
        for cell in list(flags) if model else ():
            assert model
            free = domains[cell]
            for node in around[cell]:
                free &= freedom(node, model, cell) if free != model[cell] else free
            new, found.surely[cell] = free & ~found.surely[cell], found.surely[cell] | free
            if found.surely[cell] == domains[cell]:
                del flags[cell]
            elif new:
                solver.require(
                    [f"(=> new{cell} {solver.among(cell, ~new)})"], [cell], [flags[cell]]
                )
        if not flags:
            return
        wanted, model = list(flags), None
        while wanted and model is None:
            try:
                model = solver.model(*(flags[cell] for cell in wanted))
            except Undecided:
                if len(wanted) == 1:
                    raise
                wanted = wanted[: len(wanted) // 2]
                continue
            first, *others = solver.blamed() if model is None else [-1]
            wanted = [cell for cell in wanted if cell not in (others or [first])]
            if model is None and not others:
                found.possibly[first] = found.surely[first]
                del flags[first]
