"""From formulas to constraints on cells. An atom of unknown value favours the specification."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leanbridge.analyses.tightness.constraints import Constraint, Store, joined
from leanbridge.analyses.tightness.formulas import (
    Apply,
    Call,
    Compare,
    Formula,
    Holds,
    Join,
    Named,
    Not,
    Number,
    Quantifier,
    Term,
    Truth,
    Variable,
    terms_of,
)
from leanbridge.analyses.tightness.terms import Cases, Evaluator, Table, TooLarge, Value
from leanbridge.analyses.tightness.world import World

MOST_INSTANCES = 60_000
"""A theorem with more has its variables range over values as small as the inputs."""
MOST_THINNED = 20 * MOST_INSTANCES
MOST_WORK = 3_000_000
"""Evaluations and table rows for one set of theorems; what is left after that is skipped."""
TABLE_LIMITS = (1_500, 20_000, 130_000)
"""Large tables wait, since the small ones often leave their cells few candidates."""

_RELATIONS = {"=": operator.eq, "<": operator.lt, "≤": operator.le}
Environment = dict[str, int]
Instance = tuple[Formula, Environment]


@dataclass
class Coverage:
    """How much of one theorem the bounds took in."""

    calls: int = 0
    """Of unknown functions, on their inputs."""
    unknown: int = 0
    """Atoms that were settled in its favour."""
    is_partial: bool = False
    """Some instances were too large, or too many."""


class Grounder:
    def __init__(self, world: World) -> None:
        self.world, self.most_work = world, MOST_WORK
        self._values = Evaluator(world)
        self._coverage = Coverage()
        self._ranges: dict[tuple[int, bool, bool], tuple[Quantifier, Sequence[int]]] = {}
        self._known: dict[int, tuple[Formula, bool]] = {}
        self._guards: dict[int, tuple[Quantifier, list[Formula]]] = {}
        self._is_narrow = False
        self._earlier_work = 0

    @property
    def work(self) -> int:
        """All that it has done so far, in a unit that is the same on every machine."""
        return self._earlier_work + self._values.work

    def _begin(self) -> None:
        self._earlier_work, self._values.work = self.work, 0

    def impose(self, formulas: Sequence[Formula], store: Store) -> list[Coverage]:
        """Adds what the formulas demand to the store. Raises `Conflict` if it plainly cannot be
        met.
        """
        coverages = [Coverage() for _ in formulas]
        order = sorted(
            range(len(formulas)),
            key=lambda i: sum(isinstance(t, Call) for t in terms_of(formulas[i])),
        )
        waiting = [(coverages[i], self._all_instances(formulas[i], coverages[i])) for i in order]
        self._begin()
        for limit in (each for each in TABLE_LIMITS if each < self.most_work):
            later = []
            for coverage, instances in waiting:
                left: list[Instance] = []
                for constraint in self._each(instances, coverage, store, limit, left):
                    store.add(constraint, self._values.touched)
                store.settle()
                later += [(coverage, iter(left))] * bool(left)
            waiting = later
        for coverage, _ in waiting:
            coverage.is_partial = True
        return coverages

    def demands(self, formula: Formula, store: Store, coverage: Coverage) -> Iterator[Constraint]:
        """What each instance of the formula demands beyond the store, which is left as it is."""
        left: list[Instance] = []
        self._begin()
        yield from self._each(
            self._all_instances(formula, coverage), coverage, store, TABLE_LIMITS[1], left
        )
        coverage.is_partial |= bool(left)

    def holds(
        self, formula: Formula, environment: Environment, domains: Sequence[int] = ()
    ) -> bool:
        """Of a formula that is about no cell, or whose cells have one candidate each."""
        self._begin()
        self._values.domains, self._coverage = domains, Coverage()
        return self.truth(formula, environment, True) is True

    def _each(
        self,
        instances: Iterator[Instance],
        coverage: Coverage,
        store: Store,
        limit: int,
        left: list[Instance],
    ) -> Iterator[Constraint]:
        values = self._values
        values.domains, values.most_entries, self._coverage = store.domains, limit, coverage
        for instance in instances:
            if values.work > self.most_work:
                coverage.is_partial = True
                return
            values.touched.clear()
            values.work += 5
            try:
                constraint = self.truth(*instance, True)
            except TooLarge:
                left.append(instance)
                continue
            coverage.calls += len(values.touched)
            if constraint is not True:
                yield constraint

    def _all_instances(self, formula: Formula, coverage: Coverage) -> Iterator[Instance]:
        self._is_narrow = False
        count = self.count(formula)
        self._is_narrow = count > MOST_INSTANCES and not self._is_thinned(formula, count)
        coverage.is_partial |= self.count(formula) < count
        yield from self._instances(formula, {})
        self._is_narrow = False

    def _is_thinned(self, formula: Formula, count: int) -> bool:
        """Whether its hypotheses leave few enough of its `count` instances."""
        start, left = self._values.work, MOST_INSTANCES
        for inner, _ in self._instances(formula, {}) if count < MOST_THINNED else [(formula, {})]:
            left -= self.count(inner)
            if left < 0 or self._values.work > start + min(2 * MOST_INSTANCES, self.most_work // 4):
                return False
        return True

    def _guards_of(self, quantifier: Quantifier) -> list[Formula]:
        """The known hypotheses further in that can be tested once its variable has a value."""
        if id(quantifier) not in self._guards:
            found, later, rest = [], set(), quantifier.body
            while isinstance(rest, Quantifier | Join) and rest.kind in ("all", "implies"):
                if isinstance(rest, Quantifier):
                    later.add(rest.variable)
                    rest = rest.body
                    continue
                terms = set(terms_of(rest.left))
                if (
                    later
                    and quantifier.variable in terms
                    and later.isdisjoint(terms)
                    and self._is_known(rest.left)
                ):
                    found.append(rest.left)
                rest = rest.right
            self._guards[id(quantifier)] = quantifier, found
        return self._guards[id(quantifier)][1]

    def _is_met(self, hypothesis: Formula, environment: Environment) -> bool:
        self._values.work += 1
        try:
            return self.truth(hypothesis, environment, False) is False
        except TooLarge:
            return True  # Whoever asked will find the work used up, and take no more instances.

    def count(self, formula: Formula) -> int:
        """The instances of its most deeply quantified atom."""
        match formula:
            case Quantifier(kind, body=body, exact=None):
                return len(self._range(formula, kind == "all")) * self.count(body)
            case Join(_, left, right):
                return max(self.count(left), self.count(right))
            case Not(inner) | Named(_, inner):
                return self.count(inner)
        return 1

    def _instances(self, formula: Formula, environment: Environment) -> Iterator[Instance]:
        match formula:
            case Quantifier("all", variable, body=body, exact=None):
                guards = self._guards_of(formula)
                for value in self._range(formula, True):
                    if self._values.work > self.most_work:
                        yield formula, environment  # Whoever asked will find the work used up.
                        return
                    inner = environment | {variable.name: value}
                    if all(self._is_met(guard, inner) for guard in guards):
                        yield from self._instances(body, inner)
            case Join("and", left, right):
                yield from self._instances(left, environment)
                yield from self._instances(right, environment)
            case Join("implies", left, right) if self._is_known(left):
                if self._is_met(left, environment):
                    yield from self._instances(right, environment)
            case Named(_, inner):
                yield from self._instances(inner, environment)
            case _:
                yield formula, environment

    def _is_known(self, formula: Formula) -> bool:
        if id(formula) not in self._known:
            self._known[id(formula)] = (
                formula,
                not any(
                    isinstance(t, Call)
                    or (isinstance(t, Apply) and self.world.consults(t.operation))
                    for t in terms_of(formula)
                ),
            )
        return self._known[id(formula)][1]

    def _range(self, quantifier: Quantifier, is_universal: bool) -> Sequence[int]:
        """A variable need not take values that put a call outside the inputs, if that settles the
        body.
        """
        key = (id(quantifier), is_universal, self._is_narrow)
        if key not in self._ranges:
            variable, positive = quantifier.variable, quantifier.kind == "all"
            values = self.world.range(variable.sort, is_narrow=self._is_narrow and is_universal)
            for call in terms_of(quantifier.body) if is_universal else ():
                if (
                    isinstance(call, Call)
                    and variable in call.args
                    and _is_settled_by(call, quantifier.body, positive)
                ):
                    inputs = {
                        row[call.args.index(variable)]
                        for row in self.world.symbols[call.symbol].cells
                    }
                    values = [value for value in values if value in inputs]
            self._ranges[key] = quantifier, values
        return self._ranges[key][1]

    def truth(self, formula: Formula, environment: Environment, positive: bool) -> Constraint:
        """What it takes for the formula to hold, or to fail unless `positive`."""
        domains = self._values.domains
        match formula:
            case Truth(value):
                return value == positive
            case Holds(term) | Quantifier(exact=Holds(term)):
                return self._test(self.value(term, environment), positive)
            case Compare(relation, left, right):
                return self._compare(
                    relation,
                    self.value(left, environment),
                    self.value(right, environment),
                    positive,
                )
            case Not(inner):
                return self.truth(inner, environment, not positive)
            case Named(_, inner):
                return self.truth(inner, environment, positive)
            case Join("iff", left, right):
                ways = ([(left, sign), (right, sign != positive)] for sign in (False, True))
                return joined(
                    True,
                    (
                        joined(False, (self.truth(f, environment, s) for f, s in way), domains)
                        for way in ways
                    ),
                    domains,
                )
            case Join(kind, left, right):
                pairs = ((left, positive != (kind == "implies")), (right, positive))
                return joined(
                    (kind == "and") == positive,
                    (self.truth(f, environment, s) for f, s in pairs),
                    domains,
                )
            case Quantifier(kind, variable, body=body):
                values = self._range(formula, (kind == "all") == positive)
                self._values.work += len(values)
                if self._values.work > self.most_work:
                    raise TooLarge
                cases = (
                    self.truth(body, environment | {variable.name: value}, positive)
                    for value in values
                )
                return joined((kind == "all") == positive, cases, domains)

    def value(self, term: Term, environment: Environment) -> Value:
        match term:
            case Variable(name):
                return environment[name]
            case Number(value):
                return value
            case Call(symbol, args):
                return self._values.call(symbol, [self.value(arg, environment) for arg in args])
            case Apply(operation, args):
                return self._values.apply(operation, [self.value(arg, environment) for arg in args])

    def _by_cases(self, cases: Iterator[tuple[Constraint, Constraint]]) -> Constraint:
        domains = self._values.domains
        return joined(False, (joined(True, case, domains) for case in cases), domains)

    def _test(self, value: Value, positive: bool) -> Constraint:
        if isinstance(value, Cases):
            return self._by_cases(
                (condition, self._test(each, positive)) for condition, each in value.cases
            )
        if isinstance(value, Table):
            groups = value.grid.groups
            self._coverage.unknown += None in groups
            if len(value.cells) > 1 and int(not positive) not in groups:
                return True
            return self._values.condition(
                value.cells, [*groups.get(int(positive), ()), *groups.get(None, ())]
            )
        self._coverage.unknown += value is None
        return value is None or bool(value) == positive

    def _compare(self, relation: str, left: Value, right: Value, positive: bool) -> Constraint:
        if isinstance(left, Cases) and right is not None:
            return self._by_cases(
                (c, self._compare(relation, each, right, positive)) for c, each in left.cases
            )
        if isinstance(right, Cases) and left is not None:
            return self._by_cases(
                (c, self._compare(relation, left, each, positive)) for c, each in right.cases
            )
        if relation == "=" and isinstance(left, Table) and isinstance(right, Table):
            matched = self._values.equality(left, right, positive)
            if matched is not None:
                return matched
        table, other = (left, right) if isinstance(left, Table) else (right, left)
        if relation == "=" and isinstance(table, Table) and isinstance(other, int):
            groups = table.grid.groups
            if None not in groups:
                return self._values.condition(table.cells, groups.get(other, ()), positive)
        holds = _RELATIONS[relation]
        return self._test(
            self._values.mapped(
                relation, lambda rows: [int(holds(*row)) for row in rows], [left, right]
            ),
            positive,
        )


def _is_settled_by(call: Call, formula: Formula, positive: bool) -> bool:
    """Whether the formula gets its way once every atom with that call does."""
    match formula:
        case Not(inner):
            return _is_settled_by(call, inner, not positive)
        case Named(_, inner) | Quantifier(body=inner, exact=None):
            return _is_settled_by(call, inner, positive)
        case Join("iff", left, right):
            return any(
                _is_settled_by(call, side, True) and _is_settled_by(call, side, False)
                for side in (left, right)
            )
        case Join(kind, left, right):
            sides = (
                _is_settled_by(call, left, positive != (kind == "implies")),
                _is_settled_by(call, right, positive),
            )
            return all(sides) if (kind == "and") == positive else any(sides)
    return call in terms_of(formula)
