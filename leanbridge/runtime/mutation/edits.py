"""The small changes to try at each site of a function's body, likeliest mistakes first.

An edit is Lean text in which the term at the site is `it`, or `f a0 a1 …`, and the variables that
could stand in for it are `x0`, `x1` and so on. Lean drops the edits that are ill typed.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from leanbridge.compiler.ir.record import Record


class Site(Record, frozen=True):
    """A value or a condition in a function's body. Types are told apart by number."""

    head: str | None
    """The constant that it applies."""
    recursive: bool
    number: int | None
    """Its value, if it is a numeral."""
    is_number: bool
    """Its type has arithmetic."""
    type: int
    arguments: list[int]
    """The types of its explicit arguments."""
    peers: int
    """How many variables could stand in for it."""
    constants: list[str]
    """The constructors of its type that have no fields."""


class Edit(Record, frozen=True):
    site: int
    text: str


_OPERATORS = {
    "LT.lt": ("a0 ≤ a1", "a1 < a0"),
    "LE.le": ("a0 < a1", "a1 ≤ a0"),
    "GT.gt": ("a0 ≥ a1", "a1 > a0"),
    "GE.ge": ("a0 > a1", "a1 ≥ a0"),
    "Eq": ("a0 ≠ a1", "a0 ≤ a1"),
    "Ne": ("a0 = a1", "a0 < a1"),
    "BEq.beq": ("a0 != a1",),
    "bne": ("a0 == a1",),
    "And": ("a0 ∨ a1",),
    "Or": ("a0 ∧ a1",),
    "Bool.and": ("a0 || a1",),
    "Bool.or": ("a0 && a1",),
    "HAdd.hAdd": ("a0 - a1",),
    "HSub.hSub": ("a0 + a1",),
    "HMul.hMul": ("a0 + a1",),
    "HDiv.hDiv": ("a0 % a1",),
    "HMod.hMod": ("a0 / a1",),
    "Min.min": ("max a0 a1",),
    "Max.max": ("min a0 a1", "a0 + a1"),
    "List.take": ("List.drop a0 a1",),
    "List.drop": ("List.take a0 a1",),
    "List.all": ("List.any a0 a1",),
    "List.any": ("List.all a0 a1",),
}
_SYMMETRIC = {
    "Eq",
    "Ne",
    "BEq.beq",
    "bne",
    "And",
    "Or",
    "Bool.and",
    "Bool.or",
    "HAdd.hAdd",
    "HMul.hMul",
    "Min.min",
    "Max.max",
}


def _ranked(site: Site) -> Iterator[tuple[int, str]]:
    head, arguments = site.head, site.arguments
    yield from enumerate(_OPERATORS.get(head or "", ()))
    if site.number is not None:
        yield from [(0, str(site.number + 1)), (1, str(site.number - 1))]
        return
    for index, type in enumerate(arguments):
        if type == site.type:
            yield (0 if site.recursive else 1), f"a{index}"
    for i, j in combinations(range(len(arguments)), 2) if head not in _SYMMETRIC else ():
        if arguments[i] == arguments[j]:
            yield (
                2,
                "f "
                + " ".join(
                    f"a{j if n == i else i if n == j else n}" for n in range(len(arguments))
                ),
            )
    if not arguments:
        yield from ((1 + 2 * index, f"x{index}") for index in range(min(2, site.peers)))
    yield from (
        (3 if arguments else 2, f".{name}") for name in site.constants if not site.is_number
    )
    if site.is_number:
        yield from [(3, "it + 1"), (4, "0")]


def edits(sites: Sequence[Site]) -> list[Edit]:
    """By rank and then by site, so that the first few are spread over the whole body."""
    found = [
        (rank, index, text) for index, site in enumerate(sites) for rank, text in _ranked(site)
    ]
    return [Edit(index, text) for _, index, text in sorted(found)]
