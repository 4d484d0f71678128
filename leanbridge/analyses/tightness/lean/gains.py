"""What further theorems would add to a score."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from leanbridge.analyses.tightness.formulas import Call, Formula, Theorem, terms_of
from leanbridge.analyses.tightness.lean.bounded import Setting
from leanbridge.analyses.tightness.lean.scored import Scored, TooLarge
from leanbridge.analyses.tightness.lean.scoring import SCORE_ALONE, described, withdrawn
from leanbridge.analyses.tightness.lean.settling import Settled, settled
from leanbridge.analyses.tightness.results import Target
from leanbridge.analyses.tightness.specification import Specification, score
from leanbridge.errors import InputError

MOST_WORK = 600_000
"""For one target. A theorem gets a share of what is left, and a small one if it relates calls."""
SHARES, LEAST_WORK = (4, 40), 2000
NOTHING = 1e-9
"""A change in a score that is only rounding."""


@dataclass
class Additions:
    """`after` and `alone` are lower bounds, since only what follows without search is counted."""

    n: int
    before: float
    after: float
    is_partial: bool
    """Some of the stated theorems were not taken in, so `before` is a lower bound too."""
    chosen: list[str] = field(default_factory=list)
    alone: dict[str, float] = field(default_factory=dict)


def _calls(formula: Formula) -> int:
    return len({term for term in terms_of(formula) if isinstance(term, Call)})


def _cost(formula: Formula) -> tuple[int, int]:
    return _calls(formula), len(set(terms_of(formula)))


def _vouched(found: Settled) -> float | None:
    """A score of 1 that is in doubt counts as if one more input had two allowed outputs."""
    target = found.scored.target
    if found.scored.tightness != 1 or not found.doubt:
        return found.scored.tightness
    return score([0b1] * len(target.cells) + [0b11], len(target.candidates))


class _Greedy:
    def __init__(self, scored: Scored, formulas: dict[str, Formula]) -> None:
        self._scored, self._formulas = scored, formulas
        self.current, self._limit = scored.specification, scored.grounder.work + MOST_WORK
        self.conflicting: list[str] = []

    def value(self, specification: Specification) -> float:
        target = self._scored.target
        masks = (specification.store.domains[cell] for cell in target.cells.values())
        return score(masks, len(target.candidates))

    def extended(self, name: str) -> Specification:
        grounder, formula = self._scored.grounder, self._formulas[name]
        left = self._limit - grounder.work
        grounder.most_work = max(LEAST_WORK, left // SHARES[_calls(formula) > 1])
        found = Specification(grounder, [formula], self.current)
        if found.conflict is not None:
            self.conflicting.append(name)
        return found if found.conflict is None else self.current

    def choose(self, additions: Additions, taken: Collection[str]) -> None:
        """Adds the best theorem for as long as one helps."""
        for name in self._formulas if not additions.alone else ():
            additions.alone[name] = max(0, self.value(self.extended(name)) - additions.before)
        self._limit = self._scored.grounder.work + MOST_WORK
        for name in (name for name in self._formulas if name in taken or name in additions.chosen):
            self.current = self.extended(name)
        left = [n for n in self._formulas if n not in taken and n not in additions.chosen]
        while left and self.value(self.current) < 1:
            tried = {}
            for name in left:
                tried[name] = self.extended(name)
                if self.value(tried[name]) == 1:
                    break
            best = max(tried, key=lambda name: round(self.value(tried[name]), 9))
            if self.value(tried[best]) <= self.value(self.current) + NOTHING:
                break
            self.current = tried[best]
            additions.chosen.append(best)
            left.remove(best)
            if self._scored.grounder.work > self._limit:
                break
        additions.after = max(additions.before, self.value(self.current))


def best_additions(
    setting: Setting,
    theorems: Sequence[Theorem],
    *,
    offered: Collection[str],
    taken: Collection[str],
    bound: int | None,
) -> Additions:
    """Chooses among the `offered` theorems, of which those `taken` are there anyway."""
    stated = [each for each in theorems if each.name not in offered]
    formulas = {t.name: t.formula for t in theorems if t.formula and t.name in offered}
    formulas = dict(sorted(formulas.items(), key=lambda entry: _cost(entry[1])))
    start = settled(setting, stated, bound)
    scored = start.scored
    if scored.tightness is None or start.doubt:
        raise InputError("the file's own theorems give it no score; `tightness` says why.")
    is_partial = scored.tightness < 1 and (
        scored.specification.is_partial
        or bool(setting.evaluation.undecided)
        or any(each.problem for each in stated)
    )
    found = Additions(scored.world.n, scored.tightness, scored.tightness, is_partial)
    for _ in range(3):
        greedy = _Greedy(scored, formulas)
        greedy.choose(found, taken)
        # A conflict, or a score of 1, may be due to too few candidates.
        names = {*taken, *found.chosen, *greedy.conflicting[:1]}
        if not (greedy.conflicting or found.before < found.after == 1):
            break
        with suppress(TooLarge):
            whole = [each for each in theorems if each in stated or each.name in names]
            checked = settled(setting, whole, bound)
            larger = checked.scored
            found.after = min(found.after, max(found.before, _vouched(checked) or found.after))
            again = Scored(larger.world, stated)
            if (
                larger.allowed
                and larger.world.n == found.n
                and larger.world.description() != scored.world.description()
                and again.tightness is not None
            ):
                scored = again
                found = Additions(
                    found.n, again.tightness, again.tightness, is_partial, found.chosen
                )
                continue
        break
    return found


def with_one_more(
    setting: Setting, theorems: Sequence[Theorem], *, name: str, bound: int | None
) -> tuple[float | None, Target]:
    """The score without the named theorem, and the result with it, among the same candidates."""
    found = settled(setting, theorems, bound)
    scored = found.scored
    others = [each for each in theorems if each.name != name]
    before = Scored(scored.world, others).tightness if scored.allowed else None
    target = described(found, SCORE_ALONE)
    if found.doubt and target.is_complete:
        target = replace(target, tightness=_vouched(found), is_complete=False, is_lower_bound=True)
        return (_vouched(found) if before == 1 else before), target
    return before, withdrawn(target, found.doubt)
