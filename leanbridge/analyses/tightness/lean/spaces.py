"""The bounded values of a Lean type, from small to large, and how many there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import inf, prod

from leanbridge.analyses.tightness.lean.reading import Reading
from leanbridge.runtime.evaluation import Evaluation
from leanbridge.runtime.values import string

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_MOST_LISTED, _MOST_OF_AN_ENUM = 256, 2000


@dataclass(frozen=True)
class Limits:
    size: int
    """Of list cells and other constructors of recursive types that have fields, in one value."""
    atoms: int
    """How many numbers, characters or strings to use."""


def integers(count: int) -> list[int]:
    return [(n + 1) // 2 * (1 if n % 2 else -1) for n in range(count)]


def _shares(total: int, takers: Sequence[bool]) -> Iterator[tuple[int, ...]]:
    """The ways to share a size among the fields that have one."""
    if not takers:
        yield from [()] * (total == 0)
        return
    for own in range(total + 1) if takers[0] else [0]:
        yield from ((own, *rest) for rest in _shares(total - own, takers[1:]))


class Spaces:
    def __init__(self, reading: Reading, evaluation: Evaluation) -> None:
        self._reading, self._evaluation = reading, evaluation
        self._count_of_size = cache(self._count)
        self._total = cache(self._count_all)
        self._values_of_size = cache(self._values)

    def is_sized(self, sort: int) -> bool:
        return self._reading.sorts[sort].is_sized or self._reading.sorts[sort].kind == "string"

    def is_whole(self, sort: int, values: Sequence[int]) -> bool:
        """Whether the type has no other values."""
        return len(set(values)) >= self._total(sort)

    def _count_all(self, sort: int) -> float:
        """At least the number of its values."""
        described = self._reading.sorts[sort]
        # A user's `Enum` need not list them all.
        if described.is_listed and described.kind != "data":
            count = len(self._evaluation.first(sort, _MOST_LISTED + 1))
            return count if count <= _MOST_LISTED else inf
        if (
            described.kind != "data"
            or described.is_sized
            or described.problem
            or described.is_listed
        ):
            return 2 if described.kind == "bool" else inf
        fields = (self._reading.operations[each].sorts for each in described.constructors)
        return sum(prod(map(self._total, sorts)) for sorts in fields)

    def count(self, sort: int, limits: Limits) -> int:
        """At most this many; nothing is listed to find that out."""
        if self._reading.sorts[sort].kind == "string":
            return sum(
                min(limits.atoms, len(_LETTERS)) ** length for length in range(limits.size + 1)
            )
        return sum(self._count_of_size(sort, size, limits.atoms) for size in range(limits.size + 1))

    def values(self, sort: int, limits: Limits) -> list[int]:
        if self._reading.sorts[sort].kind == "string":
            words = (
                "".join(word)
                for n in range(limits.size + 1)
                for word in product(_LETTERS[: limits.atoms], repeat=n)
            )
            return self._evaluation.read(sort, list(map(string, words)))
        return [
            value
            for size in range(limits.size + 1)
            for value in self._values_of_size(sort, size, limits.atoms)
        ]

    def _layouts(self, sort: int, size: int) -> Iterator[tuple[int, list[tuple[int, int]]]]:
        """Each constructor that can have this size, with the type and the size of each field."""
        sorts = self._reading.sorts
        for constructor in sorts[sort].constructors:
            fields = self._reading.operations[constructor].sorts
            left = size - (sorts[sort].is_recursive and bool(fields))
            for sizes in (
                _shares(left, [sorts[field].is_sized for field in fields]) if left >= 0 else ()
            ):
                yield constructor, list(zip(fields, sizes, strict=True))

    def _listed(self, sort: int, size: int, atoms: int) -> range:
        """The positions in a type's `Enum` that stand for the values of one size."""
        if not self._reading.sorts[sort].is_sized:
            return range(0 if size else atoms)
        ends = [min(sum(atoms**n for n in range(s)), _MOST_OF_AN_ENUM) for s in (size, size + 1)]
        return range(*ends)

    def _count(self, sort: int, size: int, atoms: int) -> int:
        described = self._reading.sorts[sort]
        if described.is_listed:
            return len(self._listed(sort, size, atoms))
        if described.kind == "data":
            return sum(
                prod(self._count_of_size(*field, atoms) for field in fields)
                for _, fields in self._layouts(sort, size)
            )
        most = {"bool": 2, "string": min(atoms, len(_LETTERS))}.get(described.kind, atoms)
        return 0 if size else most

    def _ordinary(self, sort: int, count: int) -> list[int]:
        """Extremes such as NaN come last, since they are tried beyond the bounds anyway."""
        extremes = set(self._evaluation.extremes(sort))
        values = self._evaluation.first(sort, count + len(extremes))
        return [*values[:1], *sorted(values[1:], key=extremes.__contains__)][:count]

    def _values(self, sort: int, size: int, atoms: int) -> list[int]:
        kind = self._reading.sorts[sort].kind
        if self._reading.sorts[sort].is_listed:
            positions = self._listed(sort, size, atoms)
            return self._ordinary(sort, positions.stop)[positions.start :] if positions else []
        if kind == "data":
            found: list[int] = []
            for constructor, fields in self._layouts(sort, size):
                rows = list(product(*(self._values_of_size(*field, atoms) for field in fields)))
                found += (
                    value
                    for value in self._evaluation.apply(constructor, rows)
                    if value is not None
                )
            return found
        if size:
            return []
        if kind in ("nat", "bool"):
            return list(range(atoms if kind == "nat" else 2))
        if kind == "int":
            return integers(atoms)
        return self._evaluation.read(sort, list(map(string, _LETTERS[:atoms])))
