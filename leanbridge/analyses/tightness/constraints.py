"""What theorems demand of the cells, and what follows from that without any search."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

lazy from networkx.utils import UnionFind

ALL = -1
"""The mask of every candidate, however many there are."""


class Among(NamedTuple):
    cell: int
    mask: int


class Related(NamedTuple):
    """The cells fit one of the rows, each a mask for each cell; or none, unless `positive`."""

    cells: tuple[int, ...]
    rows: Sequence[tuple[int, ...]]
    positive: bool = True


class Junction(NamedTuple):
    is_conjunction: bool
    parts: tuple[Node, ...]
    cells: frozenset[int]


Node = Among | Related | Junction
Constraint = bool | Node


def cells_of(node: Node) -> Iterable[int]:
    return (node.cell,) if isinstance(node, Among) else node.cells


def bits(mask: int) -> list[int]:
    digits = bin(mask)[:1:-1]
    if mask.bit_count() * 8 > len(digits):
        return [i for i, digit in enumerate(digits) if digit == "1"]
    found, position = [], -1
    while (position := digits.find("1", position + 1)) >= 0:
        found.append(position)
    return found


def mask_of(positions: Iterable[int]) -> int:
    positions = list(positions)
    if len(positions) < 8:
        return sum(1 << position for position in positions)
    octets = bytearray(max(positions) // 8 + 1)
    for position in positions:
        octets[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(octets, "little")


def among(cell: int, mask: int, domains: Sequence[int]) -> Constraint:
    mask &= domains[cell]
    return Among(cell, mask) if 0 != mask != domains[cell] else mask != 0


def related(
    cells: tuple[int, ...], rows: Sequence[tuple[int, ...]], positive: bool, domains: Sequence[int]
) -> Constraint:
    live = [domains[cell] for cell in cells]
    rows = [row for row in rows if all(map(and_, row, live, strict=False))]
    open_ = [i for i, mask in enumerate(live) if mask & (mask - 1)]
    if rows and len({cells[i] for i in open_}) > 1:
        return Related(cells, rows, positive)
    if not rows or not open_:
        return bool(rows) == positive
    mask = reduce(or_, (reduce(and_, (row[i] for i in open_)) for row in rows))
    return among(cells[open_[0]], mask if positive else ~mask, domains)


def joined(is_conjunction: bool, parts: Iterable[Constraint], domains: Sequence[int]) -> Constraint:
    """Takes no more of `parts` than it needs. Demands on one cell become one."""
    masks: dict[int, int] = {}
    others: list[Node] = []
    for part in parts:
        if isinstance(part, bool):
            if part != is_conjunction:
                return part
            continue
        is_alike = isinstance(part, Junction) and part.is_conjunction == is_conjunction
        for node in part.parts if isinstance(part, Junction) and is_alike else (part,):
            if not isinstance(node, Among):
                others.append(node)
                continue
            mask = masks[node.cell] = (and_ if is_conjunction else or_)(
                masks.get(node.cell, node.mask), node.mask
            )
            if (mask if is_conjunction else domains[node.cell] & ~mask) == 0:
                return not is_conjunction
    nodes = (*(Among(cell, mask) for cell, mask in masks.items()), *others)
    if len(nodes) < 2:
        return nodes[0] if nodes else is_conjunction
    return Junction(
        is_conjunction, nodes, frozenset(cell for node in nodes for cell in cells_of(node))
    )


def negated(constraint: Constraint, domains: Sequence[int]) -> Constraint:
    if isinstance(constraint, bool):
        return not constraint
    if isinstance(constraint, Among):
        return among(constraint.cell, ~constraint.mask, domains)
    if isinstance(constraint, Related):
        return constraint._replace(positive=not constraint.positive)
    return joined(
        not constraint.is_conjunction,
        (negated(part, domains) for part in constraint.parts),
        domains,
    )


def simplified(node: Node, domains: Sequence[int]) -> Constraint:
    if isinstance(node, Among):
        return among(node.cell, node.mask, domains)
    if isinstance(node, Related):
        return related(*node, domains)
    return joined(node.is_conjunction, (simplified(part, domains) for part in node.parts), domains)


def _implied(node: Node) -> dict[int, int]:
    """Masks that some cells must keep to, whichever way the node is met."""
    if isinstance(node, Among):
        return {node.cell: node.mask}
    pairs: Iterable[tuple[int, int]]
    if isinstance(node, Related):
        pairs = (
            zip(
                node.cells,
                (reduce(or_, column) for column in zip(*node.rows, strict=True)),
                strict=True,
            )
            if node.positive
            else ()
        )
    elif node.is_conjunction:
        pairs = (pair for part in node.parts for pair in _implied(part).items())
    else:
        shared = _implied(node.parts[0])
        for part in node.parts[1:]:
            own = _implied(part) if shared else {}
            shared = {cell: mask | own[cell] for cell, mask in shared.items() if cell in own}
        return shared
    masks: dict[int, int] = {}
    for cell, mask in pairs:
        masks[cell] = masks.get(cell, ALL) & mask
    return masks


def freedom(node: Node, model: Mapping[int, int], free: int) -> int:
    """The values of the cell `free` that meet the node, when each other cell has the bit in
    `model`.
    """
    if isinstance(node, Among):
        return node.mask if node.cell == free else -bool(node.mask & model[node.cell])
    if isinstance(node, Related):
        rows = node.rows
        for i, cell in enumerate(node.cells):
            rows = rows if cell == free else [row for row in rows if row[i] & model[cell]]
        own = [i for i, cell in enumerate(node.cells) if cell == free]
        mask = reduce(or_, (reduce(and_, (row[i] for i in own), ALL) for row in rows), 0)
        return mask if node.positive else ~mask
    mask, end = (ALL, 0) if node.is_conjunction else (0, ALL)
    for part in node.parts:
        mask = (
            mask & freedom(part, model, free)
            if node.is_conjunction
            else mask | freedom(part, model, free)
        )
        if mask == end:
            break
    return mask


class Conflict(Exception):
    def __init__(self, cells: Iterable[int]) -> None:
        self.cells = sorted(cells)


class Store:
    """The candidates that each cell has left, and the constraints that tie cells together."""

    def __init__(self, domains: list[int], nodes: Iterable[Node] = ()) -> None:
        self.domains, self.nodes = domains, list(nodes)
        self._changed: set[int] = set()

    def copy(self) -> Store:
        return Store(self.domains.copy(), self.nodes)

    def add(self, constraint: Constraint, about: Iterable[int] = ()) -> None:
        """Raises `Conflict`, with the cells that it is `about` if it names none itself."""
        if constraint is False:
            raise Conflict(about)
        if isinstance(constraint, Junction) and constraint.is_conjunction:
            for part in constraint.parts:
                self.add(part)
        elif not isinstance(constraint, bool):
            self.nodes += [constraint] * (not isinstance(constraint, Among))
            for cell, mask in _implied(constraint).items():
                self.narrow(cell, mask)

    def narrow(self, cell: int, mask: int) -> None:
        if self.domains[cell] & ~mask:
            self.domains[cell] &= mask
            self._changed.add(cell)
            if not self.domains[cell]:
                raise Conflict([cell])

    def settle(self) -> None:
        """Draws the consequences of what has been narrowed, until there are no more."""
        while self._changed:
            changed, nodes, self._changed, self.nodes = self._changed, self.nodes, set(), []
            for node in nodes:
                if changed.isdisjoint(cells_of(node)):
                    self.nodes.append(node)
                else:
                    self.add(simplified(node, self.domains), cells_of(node))

    def components(self) -> Iterator[list[Node]]:
        """The constraints, in groups that share no cell."""
        groups: dict[int, list[Node]] = {}
        sets: UnionFind[int] = UnionFind()
        for node in self.nodes:
            sets.union(*cells_of(node))
        for node in self.nodes:
            groups.setdefault(sets[next(iter(cells_of(node)))], []).append(node)
        yield from groups.values()
