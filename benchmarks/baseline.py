"""Specimen (commit c991edb) on Lean 4.33.0, as multiples of the yardstick's units.

C is the yardstick's time for one compiled constructor, I for one that is interpreted, and E its
time to elaborate.
`Bst`, `Balanced`, `RedBlack` and `SortedList` were restated in Specimen's favour when it was
measured; leanbridge takes them as written.
"""

from typing import NamedTuple


class Generator(NamedTuple):
    relation: str
    argument: int
    mean_constructors: float
    distinct: float
    per_constructor: float
    interpreted: float
    """I for each constructor, under `#eval`."""
    is_comparable: bool = True
    """Constructors are counted without type annotations, which are nearly all of Specimen's large
    Stlc terms, and may be of its large Wide terms.
    """


GENERATORS = [
    Generator("Bst", 20, 3.5, 0.100, 4.8, 9.3),
    Generator("Bst", 1_000_000, 298.6, 0.996, 5.1, 9.3),
    Generator("Balanced", 3, 10.5, 0.999, 9.1, 13),
    Generator("Balanced", 8, 173.7, 1.0, 10, 15),
    Generator("RedBlack", 2, 11.8, 0.995, 8.1, 12),
    Generator("RedBlack", 5, 402.7, 1.0, 8.3, 12),
    Generator("Stlc", 0, 2.5, 0.006, 40, 66),
    Generator("Stlc", 0, 6.5, 0.626, 1300, 1600, is_comparable=False),
    Generator("SortedList", 0, 2.1, 0.081, 7.5, 14),
    Generator("SortedList", 0, 140.9, 0.986, 7.4, 13),
    Generator("Wide", 0, 4.2, 0.522, 130, 200),
    Generator("Wide", 0, 8.5, 0.779, 1400, 1600, is_comparable=False),
    Generator("Regex", 0, 2.5, 0.0003, 29, 42),
    Generator("Regex", 0, 7.8, 0.019, 40, 62),
    Generator("Perm", 5, 6.0, 0.001, 4, 6.1),
    Generator("Perm", 20, 21.0, 0.989, 95, 130),
]


class Checker(NamedTuple):
    relation: str
    argument: int
    when_true: float | None
    """C for each check, or None where Specimen gave no verdict."""
    when_false: float | None


CHECKERS = [
    Checker("Bst", 8, 16, 18),
    Checker("Bst", 1024, 2500, 2500),
    Checker("Balanced", 3, 18, 100),
    Checker("Balanced", 10, 2700, 1e6),
    Checker("RedBlack", 3, 280, 550),
    Checker("RedBlack", 10, 2e6, 3.6e6),
    Checker("Stlc", 1, 25, 82e3),
    Checker("Stlc", 20, 440, None),
    Checker("SortedList", 10, 21, 22),
    Checker("SortedList", 1000, 2700, 2800),
    Checker("SortedList", 100_000, 410e3, None),
    Checker("SortedList", 1_000_000, None, None),
    Checker("Wide", 1, 290, None),
    Checker("Wide", 20, None, None),
    Checker("Regex", 1, 4600, None),
    Checker("Regex", 10, None, None),
    Checker("Perm", 3, 1400, None),
    Checker("Perm", 6, None, None),
]


class Enumerator(NamedTuple):
    relation: str
    argument: int
    values: int
    per_value: float


ENUMERATORS = [
    Enumerator("Bst", 8, 590, 200),
    Enumerator("Bst", 15, 35479, 1300),
    Enumerator("Balanced", 2, 96, 61),
    Enumerator("Balanced", 2, 10143, 75),
    Enumerator("RedBlack", 2, 64, 63),
    Enumerator("RedBlack", 2, 343, 54),
    Enumerator("Stlc", 0, 20, 210),
    Enumerator("Stlc", 0, 35, 24e3),
    Enumerator("SortedList", 0, 252, 90),
    Enumerator("SortedList", 0, 3432, 920),
    Enumerator("Wide", 0, 1, 71),
    Enumerator("Wide", 0, 711, 930),
    Enumerator("Regex", 0, 5, 1200),
    Enumerator("Regex", 0, 383, 140e3),
    # Specimen's 24 and 4642 values were 62% and 99% repeats. These figures are for the distinct
    # ones; all 120 permutations stand in for the second.
    Enumerator("Perm", 5, 9, 150 / 0.38),
    Enumerator("Perm", 5, 120, 11e3 * 4642 / 120),
]

DERIVE = {
    "Bst": 2.4,
    "Balanced": 2.4,
    "RedBlack": 2.8,
    "Stlc": 3.7,
    "Regex": 2.8,
    "SortedList": 2.1,
    "Perm": 2.1,
    "Wide": 15.0,
}
"""E for the whole process."""

STRESS = {
    "rules": {10: 3.6, 40: 6.2, 160: 47},
    "chain": {3: 2.1, 6: 2.3, 9: 2.9, 12: 4.1},
    "shared": {3: 2.4, 6: 3.0, 9: 8.6, 12: 70},
}
