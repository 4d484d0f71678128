"""Which laws are worth most, and a short set of them that is worth as much as all."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial

from leanbridge.analyses.discovery.results import Score
from leanbridge.analyses.tightness import Question, best_additions, prepared, within
from leanbridge.errors import InputError
from leanbridge.lean.bridge.session import Session


@dataclass
class Ranking:
    gains: dict[str, float] = field(default_factory=dict)
    short_set: list[str] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)

    def add_target(
        self, session: Session, target: str, laws: Sequence[str], question: Question
    ) -> None:
        """Extends the short set by the laws that raise this target's score most."""
        choose = partial(
            best_additions, offered=laws, taken=tuple(self.short_set), bound=question.bound
        )
        try:
            program = prepared(session, target, question)
            if program.reading.described.is_relation:
                raise InputError("it is a predicate, and laws can only tighten a function.")
            found = within(session, program, choose)
        except InputError as error:
            self.scores.append(Score(target, reason=error.within(session.source.path)))
            return
        self.short_set += found.chosen
        for name, gain in found.alone.items():
            self.gains[name] = max(gain, self.gains.get(name, 0))
        self.scores.append(
            Score(target, found.before, found.after, found.after < 1, found.is_partial, found.n)
        )

    def cover(self, catches: Mapping[str, Set[str]]) -> None:
        """Extends the short set until it catches every variant that some law does."""
        left = {variant for each in catches.values() for variant in each}
        left -= {variant for name in self.short_set for variant in catches[name]}
        while left:
            best = max(catches, key=lambda name: len(catches[name] & left))
            self.short_set.append(best)
            left -= catches[best]
