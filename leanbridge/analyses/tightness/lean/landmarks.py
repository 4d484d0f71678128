"""The values beyond the bounds at which a specification is most likely to say something new."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import inf

from leanbridge.analyses.tightness.lean.variations import Change, to_length, to_number, to_word

REACHES = (inf, 1100, 12, 0)
"""The largest number to try. Each time that evaluation hangs or crashes, a lower one is taken."""
MOST_LENGTH = 1100
MOST_CONSTANTS = 24
USUAL_NUMBERS = (4, 10, 20)
USUAL_LENGTHS = (4, 5, 8, 20)
USUAL_WORDS = ("0", "7", "A", " ", "-", "é", "\n")


class Overreach(Exception):
    """Evaluation gave no result for some value beyond the bounds."""


@dataclass(frozen=True)
class Landmarks:
    constants: tuple[int, ...]
    words: tuple[str, ...]
    """The specification's strings and characters."""
    reach: float = inf

    @property
    def out_of_reach(self) -> list[int]:
        return [each for each in self.constants if each + 1 > self.reach]

    @property
    def lower_reach(self) -> float:
        """The next one that leaves something out."""
        largest = max((*self.constants, *USUAL_NUMBERS))
        return next(each for each in REACHES if each < min(self.reach, largest))

    def numbers(self, values: Iterable[int]) -> list[Change]:
        signed = (sign * each for each in values if abs(each) <= self.reach for sign in (1, -1))
        return list(map(to_number, dict.fromkeys(signed)))

    def lengths(self, values: Iterable[int]) -> list[Change]:
        most = min(self.reach, MOST_LENGTH)
        return [to_length(each) for each in dict.fromkeys(values) if 0 < each <= most]

    def around_constants(self) -> list[int]:
        largest = sorted(self.constants)[-MOST_CONSTANTS:]
        return sorted({each + step for each in largest for step in (-1, 0, 1)} - {-1})

    def stated(self) -> list[Change]:
        """To each constant and its neighbours, as a number and as a length, and to each word."""
        near = self.around_constants()
        words = map(to_word, filter(None, self.words[:MOST_CONSTANTS]))
        return [*words, *self.numbers(near), *self.lengths(near)]

    def usual(self) -> list[Change]:
        """A product of constants is where a test such as `n / 10 < 20` turns."""
        factors = sorted(each for each in self.constants if each > 1)[-3:]
        products = [a * b for a, b in combinations_with_replacement(factors, 2) if a != b]
        return [
            *self.numbers([*USUAL_NUMBERS, *products]),
            *self.lengths(USUAL_LENGTHS),
            *map(to_word, USUAL_WORDS),
        ]
