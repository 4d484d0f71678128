"""Enumerating terms by size, and grouping them by their values. Each collision is a conjecture.

Only the first term of a group is used inside larger ones.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, islice, product

from leanbridge.analyses.discovery.grammar import applications, calls_in
from leanbridge.analyses.discovery.implication import Logic, Theory
from leanbridge.analyses.discovery.signature import Signature
from leanbridge.analyses.discovery.terms import FALSE, TRUE, Conjecture, Kind, Symbol, Term
from leanbridge.analyses.discovery.values import Values

MOST_TERMS = 20_000
"""The limit on the terms of any one size."""
MOST_LAWS = 100
"""A size that brings more is given up: nobody would read them."""
LEAST_MEETING = 6
"""The first inputs that must meet a condition."""
LEAST_TIGHT = 3
"""The values at which an inequality must be as close as can be."""


@dataclass
class Case:
    """The inputs that meet a condition, and the groups of terms on them."""

    condition: Term
    inputs: list[int]
    first_inputs: list[int]
    groups: dict[object, list[Term]] = field(default_factory=dict)
    is_required: bool = False
    """A target takes a proof of it."""
    merged: set[Term] = field(default_factory=set)
    """The terms that are equal to an earlier one here."""

    @property
    def cost(self) -> int:
        """What it takes from the size of a law. Telling two keys apart comes free."""
        is_about_keys = self.condition.symbol.is_librarys("ne") and self.condition.variables[1:]
        return 0 if is_about_keys or self.is_required or self.condition == TRUE else 1


class Search:
    def __init__(self, signature: Signature, values: Values, refuted: Set[Conjecture]) -> None:
        self._values, self._refuted, self._observations = values, refuted, signature.observations
        self._symbols = [*signature.variables, *filter(values.can_evaluate, signature.functions)]
        self._rank = {symbol: index for index, symbol in enumerate(self._symbols)}
        self._constrained = {invariant.type for invariant in signature.invariants}
        self._logic = Logic()
        self._theory, self._nothing = Theory(self._logic), Theory(self._logic)
        self._laws: list[Conjecture] = []
        self._rewrites: dict[Symbol, list[Conjecture]] = {}
        self._firsts: dict[tuple[Kind, int], list[Term]] = {}
        self._seen: set[Term] = set()
        self._always = self._case(TRUE)
        cases = (
            self._case(condition)
            for condition in signature.conditions()
            if all(values.can_evaluate(part.symbol) for part in condition.parts())
        )
        self._cases = [
            case
            for case in cases
            if len(case.inputs) < values.count
            and len(case.first_inputs) >= min(LEAST_MEETING, -(-values.first // 8))
        ]
        for case, truth in product([self._always, *self._cases], (TRUE, FALSE)):
            self._earlier(truth, case).append(truth)
        self.size = 0
        """All terms up to this size have been gone through."""

    def _case(self, condition: Term) -> Case:
        inputs = [
            i for i, holds in enumerate(self._values.column(condition, self._values.count)) if holds
        ]
        first = [i for i in inputs if i < self._values.first]
        is_required = any(condition.symbol in each.requirements for each in self._symbols)
        return Case(condition, inputs, first, is_required=is_required)

    def laws(self, size: int, progress: Callable[[int], None]) -> list[Conjecture]:
        """Those about the targets, of which none follows from the others that are no larger."""
        while self.size < size:
            progress(self.size + 1)
            known = len(self._laws)
            if not self._grow(size):
                del self._laws[known:]
                break
            self.size += 1
        kept = list(self._laws)
        for law in reversed([law for law in self._laws if law.is_about_a_target]):
            others = (each for each in kept if each != law and each.size <= law.size)
            if Theory(self._logic, others).implies(law):
                kept.remove(law)
        return [law for law in kept if law.is_about_a_target]

    def _grow(self, largest: int) -> bool:
        """Goes through the terms of the next size, unless they or their laws are too many."""
        made = (
            applications(s, self.size + 1, self._firsts, self._constrained) for s in self._symbols
        )
        terms = list(islice(chain.from_iterable(made), MOST_TERMS + 1))
        if len(terms) > MOST_TERMS:
            return False
        terms = sorted((t for t in terms if not self._is_rewritten(t)), key=self._order)
        self._values.prepare(map(self._values.observed, terms), self._values.first)
        for term in terms:
            self._place(term, largest)
            if len(self._laws) > MOST_LAWS and self._are_too_many():
                return False
        return True

    def _are_too_many(self) -> bool:
        return sum(law.is_about_a_target for law in self._laws) > MOST_LAWS

    def _order(self, term: Term) -> tuple[object, ...]:
        """General terms come before their instances, and plain ones before those with a target."""
        ranks = [self._rank[part.symbol] for part in term.parts()]
        return -len(term.variables), term.calls, [self._rank[v] for v in term.variables], ranks

    def _is_rewritten(self, term: Term) -> bool:
        """Whether a law makes an earlier term of it, which spares evaluating it."""
        for law in self._rewrites.get(term.symbol, ()):
            values: dict[Symbol, Term] = {}
            if law.left.matches(term, values):
                other = law.right.filled(values)
                if other.size < term.size or other in self._seen:
                    return True
        return False

    def _earlier(self, term: Term, case: Case) -> list[Term]:
        column = self._values.column(self._values.observed(term), self._values.first)
        return case.groups.setdefault((term.kind, *(column[i] for i in case.first_inputs)), [])

    def _place(self, term: Term, size: int) -> None:
        is_rewritten = self._is_rewritten(term)
        self._seen.add(term)
        if is_rewritten:
            return
        column, cases = self._values.column(term, self._values.first), self._cases
        if None in column[: self._values.first]:
            # A call that takes a proof has a value only where there is one.
            cases = [
                case
                for case in cases
                if case.is_required and all(column[i] is not None for i in case.first_inputs)
            ]
            if not cases:
                return
        elif self._joins(term, self._always):
            return
        self._firsts.setdefault((term.kind, term.size), []).append(term)
        for case in cases:
            if term.size + case.cost > size:
                continue
            if not case.merged.isdisjoint(term.args) or self._joins(term, case):
                case.merged.add(term)

    def _joins(self, term: Term, case: Case) -> bool:
        """Whether it is equal to an earlier term in this case, by a new law or not."""
        group = self._earlier(term, case)
        if term.symbol.is_comparison:
            group = [TRUE] * (TRUE in group and self._is_sharp(term, case))
        for other in group:
            law = Conjecture(term, other, case.condition)
            if not {*term.variables, *other.variables}.issuperset(case.condition.variables):
                continue
            if case is not self._always and not law.is_about_a_target:
                return True
            if self._is_arithmetic(law) or self._theory.implies(law):
                return True
            if not self._agree(self._values.observed(term), self._values.observed(other), case):
                continue
            if not self._agree(term, other, case):
                law = law._replace(observation=self._observations[term.kind])
            if law not in self._refuted:
                self._accept(law)
                case.merged.update([other] * (not term.variables))
                return True
        group.append(term)
        return False

    def _is_arithmetic(self, law: Conjecture) -> bool:
        """Whether it needs no law at all. Among many laws, Z3 may run out of steps first."""
        return law.left.symbol.meaning is not None and self._nothing.implies(law)

    def _accept(self, law: Conjecture) -> None:
        self._laws.append(law)
        self._theory.add(law)
        if law.condition == TRUE and {*law.left.variables}.issuperset(law.right.variables):
            self._rewrites.setdefault(law.left.symbol, []).append(law)

    def _agree(self, one: Term, other: Term, case: Case) -> bool:
        for count in (self._values.first, 3 * self._values.first, self._values.count):
            left, right = self._values.column(one, count), self._values.column(other, count)
            pairs = ((left[i], right[i]) for i in case.inputs if i < count)
            if any(a != b and a is not None and b is not None for a, b in pairs):
                return False
        return True

    def _is_sharp(self, term: Term, case: Case) -> bool:
        """Whether a comparison is about one call's variables, and could not be any closer."""
        about = {v for each in (*calls_in(term), case.condition) for v in each.variables}
        if not about.issuperset(term.variables):
            return False
        if not term.symbol.meaning:
            return True
        left, right = (self._values.column(arg, self._values.first) for arg in term.args)
        pairs: Sequence[tuple[int, int]] = [
            (left[i] or 0, right[i] or 0) for i in case.first_inputs
        ]
        closest = {i for i, (a, b) in enumerate(pairs) if not term.symbol.meaning(a + 1, b)}
        is_constant = not all(arg.variables for arg in term.args)
        return len({pairs[i] for i in closest}) >= (1 if is_constant else LEAST_TIGHT)
