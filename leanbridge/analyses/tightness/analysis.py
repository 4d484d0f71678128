"""What each theorem contributes, and which changes to it would go unnoticed."""

from collections.abc import Callable, Sequence, Set
from functools import cache

from leanbridge.analyses.tightness.formulas import Formula, Theorem, Truth, hypotheses, written
from leanbridge.analyses.tightness.grounding import Grounder
from leanbridge.analyses.tightness.mutants import Kind, mutants
from leanbridge.analyses.tightness.results import Mutant, TheoremView
from leanbridge.analyses.tightness.specification import Specification

MOST_MUTANTS = 120
"""Shared out among the theorems."""

MUTANT_WORK, VIEW_WORK = 500_000, 3_000_000
"""Each mutant and each view takes about as much work as the score."""

Scorer = Callable[[Specification], float | None]
Distance = Callable[[Specification, Specification], float]
Judge = Callable[[Sequence[Formula], Sequence[Formula]], bool]
"""Whether some given implementation meets one set of formulas and not the other."""


class Analysis:
    def __init__(
        self,
        grounder: Grounder,
        theorems: Sequence[Theorem],
        whole: Specification,
        given: Set[Formula] = frozenset(),
    ) -> None:
        """`given` hypotheses follow from the precondition, so they only seem to do no work."""
        self._grounder, self._whole, self._given = grounder, whole, given
        self.undecided_mutants = 0
        self._theorems = [(theorem, theorem.formula) for theorem in theorems if theorem.formula]
        self._without = cache(lambda index: Specification(grounder, self._others(index)))

    def _can_afford(self, limit: int) -> bool:
        return self._grounder.work + self._whole.work <= limit

    def _others(self, index: int) -> list[Formula]:
        return [formula for i, (_, formula) in enumerate(self._theorems) if i != index]

    def _text(self, formula: Formula) -> str:
        return written(formula, is_lean=self._grounder.world.is_lean)

    def conflicting(self) -> list[str]:
        """Theorems that contradict each other, none of which could be left out."""
        kept = list(self._theorems)
        for pair in self._theorems:
            rest = [other for other in kept if other is not pair]
            if (
                Specification(self._grounder, [formula for _, formula in rest]).is_satisfiable
                is False
            ):
                kept = rest
        return [theorem.name for theorem, _ in kept]

    def rules_out_nothing(self) -> bool:
        anything = Specification(self._grounder, [])
        return all(anything.implies(formula) for _, formula in self._theorems)

    def views(self, score: Scorer, tightness: float | None) -> list[TheoremView]:
        """Past the limit of work, a theorem gets only its score alone."""
        views, limit = [], self._grounder.work + VIEW_WORK
        for index, (theorem, formula) in enumerate(self._theorems):
            alone = (
                tightness
                if len(self._theorems) == 1
                else score(Specification(self._grounder, [formula]))
            )
            if not self._can_afford(limit):
                views.append(TheoremView(theorem.name, theorem.line, theorem.text, alone))
                continue
            is_implied = self._without(index).implies(formula)
            rest = tightness if is_implied else score(self._without(index))
            impossible, needless = list[str](), list[str]()
            for hypothesis, never, without in hypotheses(formula):
                if impossible or hypothesis in self._given:
                    continue
                if self._whole.implies(never):
                    impossible.append(self._text(hypothesis))
                elif self._whole.implies(without):
                    needless.append(self._text(hypothesis))
            lost = None if tightness is None or rest is None else tightness - rest
            views.append(
                TheoremView(
                    theorem.name,
                    theorem.line,
                    theorem.text,
                    alone,
                    lost,
                    is_implied,
                    tuple(impossible),
                    tuple(needless) * (not impossible),
                )
            )
        return views

    def _mutants(self, formula: Formula) -> list[tuple[Kind, Formula]]:
        def given_in(each: Formula) -> set[Formula]:
            return {
                hypothesis for hypothesis, _, _ in hypotheses(each) if hypothesis in self._given
            }

        kept = [
            (kind, mutant)
            for kind, mutant in mutants(formula)
            if mutant == Truth(True) or given_in(mutant) == given_in(formula)
        ]
        return kept[: max(3, MOST_MUTANTS // len(self._theorems))]

    def mutants(
        self, distance: Distance, epsilon: float, judge: Judge | None = None
    ) -> list[Mutant]:
        """Those within `epsilon`, other than the ones that could not be decided."""
        found, limit = [], self._grounder.work + MUTANT_WORK
        for index, (theorem, formula) in enumerate(self._theorems):
            for kind, mutant in self._mutants(formula):
                if not self._can_afford(limit):
                    self.undecided_mutants += 1
                    continue
                mutated = Specification(
                    self._grounder,
                    [mutant],
                    self._whole if kind == "strengthen" else self._without(index),
                )
                apart = 1.0 if mutated.conflict is not None else distance(self._whole, mutated)
                self.undecided_mutants += mutated.is_partial
                if mutated.is_partial or apart > epsilon:
                    continue
                if judge:
                    is_same: bool | None = not judge(
                        [*self._others(index), formula], [*self._others(index), mutant]
                    )
                else:
                    is_same = (kind == "weaken" or self._whole.implies(mutant)) and (
                        kind == "strengthen" or mutated.implies(formula)
                    )
                self.undecided_mutants += is_same is None
                if is_same is not None:
                    found.append(
                        Mutant(
                            theorem.name,
                            kind,
                            self._text(mutant),
                            0.0 if is_same and not judge else round(apart, 4),
                            is_same,
                        )
                    )
        return found
