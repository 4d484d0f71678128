"""A theorem as the runtime knows it, and the conditions under which its inputs are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from leanbridge.runtime.values import Input
lazy from leanbridge.runtime.tasks import Setting

MOST_RANKS = 2500
_MOST_LITERAL_CHARACTERS = 100


class Subject(NamedTuple):
    """What must be known of a theorem to run it. It is kept with the program."""

    number: int
    name: str
    line: int
    column: int
    problem: str | None = None
    variables: Sequence[str] = ()
    literals: Sequence[int | str] = ()
    types: Mapping[str, str] = {}
    observed: Sequence[str] = ()
    has_sides: bool = False
    may_loop: bool = False
    reaches: Sequence[str] = ()
    obstacle: str | None = None
    """Why its conclusion may stay undecided."""
    gap: str | None = None
    """Why some inputs that meet its hypotheses may never be made."""
    is_general: bool = True
    """No type or instance had to be chosen, and nothing depends on the platform or is `opaque`."""
    degenerate: Sequence[str] = ()
    """The type variables whose choice has at most one value."""

    def named(self, input: Input) -> dict[str, str]:
        return dict(zip(self.variables, input.texts, strict=True))


@dataclass(frozen=True)
class Conditions:
    """All that decides a theorem's inputs."""

    seed: int
    size: int
    fuel: int
    ranks: int = MOST_RANKS
    """How many of the smallest inputs to take."""
    uses_literals: bool = True

    def of(self, subject: Subject, variant: int = 0) -> Setting:
        """What each request about the theorem starts with."""
        # By name, so that a theorem's inputs do not change with the theorems around it.
        seed = blake2b(f"{self.seed} {subject.name}".encode(), digest_size=7).digest()
        literals = subject.literals if self.uses_literals else ()
        return Setting(
            number=subject.number,
            variant=variant,
            seed=int.from_bytes(seed),
            size=self.size,
            ranks=self.ranks,
            steps=self.fuel,
            literals=[n for n in literals if isinstance(n, int) and n > 1],
            words=[
                s for s in literals if isinstance(s, str) and len(s) <= _MOST_LITERAL_CHARACTERS
            ],
        )
