"""A target's score, averaged over the satisfiable interpretations of the other symbols.

Interpretations are the leaves of a search that fixes one constrained cell at a time. If there are
too
many, random paths are followed instead, each weighted by the choices that it passed by (Knuth's
estimator), which makes the mean fair to all interpretations.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from math import prod, sqrt
from random import Random
from statistics import NormalDist

from leanbridge.analyses.tightness.constraints import Conflict, Store, bits, cells_of, freedom
from leanbridge.analyses.tightness.solving import Undecided, allowed
from leanbridge.analyses.tightness.specification import Specification, score
from leanbridge.analyses.tightness.world import Symbol

_Z = NormalDist().inv_cdf(0.975)


class _TooMany(Exception):
    pass


@dataclass(frozen=True)
class Leaf:
    weight: int
    """The interpretations that it stands for."""
    domains: list[int]
    allowed: dict[int, int]


@dataclass(frozen=True)
class Average:
    leaves: list[Leaf]
    value: float
    interval: tuple[float, float] | None
    """None if it is exact."""


def _next_cell(store: Store, kept: Collection[int]) -> int | None:
    return min(
        (
            cell
            for node in store.nodes
            for cell in cells_of(node)
            if cell not in kept and store.domains[cell].bit_count() > 1
        ),
        default=None,
    )


def _fixed(store: Store, cell: int, position: int) -> Store | None:
    store = store.copy()
    try:
        store.narrow(cell, 1 << position)
        store.settle()
    except Conflict:
        return None
    return store


def _random_path(store: Store, kept: Collection[int], chance: Random) -> tuple[int, Store] | None:
    weight = 1
    while (cell := _next_cell(store, kept)) is not None:
        positions = bits(store.domains[cell])
        weight *= len(positions)
        if (following := _fixed(store, cell, chance.choice(positions))) is None:
            return None
        store = following
    return weight, store


class Averager:
    def __init__(self, target: Symbol, seed: int, steps: int, samples: int) -> None:
        """An exact average may take `steps` choices; past that, `samples` paths are followed."""
        self._target, self._cells = target, frozenset(target.cells.values())
        self._seed, self._steps, self._samples = seed, steps, samples
        self._residues: dict[object, dict[int, int] | None] = {}

    def _leaf(self, weight: int, store: Store) -> Leaf | None:
        key = (
            tuple(store.domains[cell] for cell in self._target.cells.values()),
            repr(store.nodes),
        )
        if key not in self._residues:
            try:
                found = allowed(store, self._target.cells.values())
            except Conflict:
                self._residues[key] = None
            else:
                if found.surely != found.possibly:
                    raise Undecided
                self._residues[key] = found.surely
        others = prod(
            mask.bit_count() for cell, mask in enumerate(store.domains) if cell not in self._cells
        )
        return (
            Leaf(weight * others, store.domains, masks) if (masks := self._residues[key]) else None
        )

    def _every_end(self, store: Store) -> Iterator[Store]:
        waiting = [store]
        for _ in range(self._steps):
            if not waiting:
                return
            store = waiting.pop()
            if (cell := _next_cell(store, self._cells)) is None:
                yield store
            else:
                waiting += filter(
                    None,
                    (
                        _fixed(store, cell, position)
                        for position in reversed(bits(store.domains[cell]))
                    ),
                )
        raise _TooMany

    def average(self, specification: Specification) -> Average | None:
        """None if the solver gave up, or no interpretation was found."""
        chance, is_exact = Random(self._seed), True
        try:
            ends = [(1, end) for end in self._every_end(specification.store)]
        except _TooMany:
            is_exact = False
            ends = list(
                filter(
                    None,
                    (
                        _random_path(specification.store, self._cells, chance)
                        for _ in range(self._samples)
                    ),
                )
            )
        try:
            leaves = list(filter(None, (self._leaf(*end) for end in ends)))
        except Undecided:
            return None
        if len(leaves) < (1 if is_exact else 10):
            return None
        total = sum(leaf.weight for leaf in leaves)
        pairs = [
            (leaf.weight / total, score(leaf.allowed.values(), len(self._target.candidates)))
            for leaf in leaves
        ]
        scores = {each for _, each in pairs}
        value = scores.pop() if len(scores) == 1 else sum(share * each for share, each in pairs)
        # No sample shows what a share of up to 3 in its size of all interpretations does.
        error = max(
            _Z * sqrt(sum((share * (each - value)) ** 2 for share, each in pairs)), 3 / len(leaves)
        )
        return Average(
            leaves, value, None if is_exact else (max(0, value - error), min(1, value + error))
        )


def structure_distance(
    seed: int, epsilon: float
) -> Callable[[Specification, Specification], float]:
    """An estimate of the share of the structures that meet either of two specifications which meet
    only one.
    """
    samples: dict[Specification, list[tuple[int, dict[int, int]]]] = {}

    def share(of: Specification, within: Specification, count: int) -> float:
        drawn, chance = samples.setdefault(of, []), Random(f"{seed} {count}")
        for _ in range(4 * count):
            if len(drawn) < count and (path := _random_path(of.store, (), chance)):
                domains = path[1].domains
                weight = path[0] * prod(mask.bit_count() for mask in domains)
                drawn.append(
                    (
                        weight,
                        {cell: 1 << chance.choice(bits(mask)) for cell, mask in enumerate(domains)},
                    )
                )
        store = within.store
        inside = sum(
            weight
            for weight, model in drawn
            if all(bit & store.domains[cell] for cell, bit in model.items())
            and all(freedom(node, model, -1) for node in store.nodes)
        )
        return inside / sum(weight for weight, _ in drawn) if drawn else 0

    def distance(one: Specification, other: Specification) -> float:
        apart = 1 - (forth := share(one, other, 100))
        # Most mutants are far away, and a few samples show that.
        for count, bound in ((0, epsilon), (6, (1 + epsilon) / 2), (40, 1)):
            if count:
                back = share(other, one, count)
                apart = 1 - 1 / (1 / forth + 1 / back - 1) if forth and back else 1
            if apart > bound:
                break
        return apart

    return distance
