"""`discover` on one file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from leanbridge.analyses.discovery import additions
from leanbridge.analyses.discovery.confirming import Candidate, Retest, read_statements
from leanbridge.analyses.discovery.growing import weight
from leanbridge.analyses.discovery.implication import Logic, Theory
from leanbridge.analyses.discovery.ranking import Ranking
from leanbridge.analyses.discovery.results import Discovery, Law, Unknown, Variants
from leanbridge.analyses.discovery.search import Search
from leanbridge.analyses.discovery.setting import Setting, congruences, preservations, settle
from leanbridge.analyses.discovery.statements import stated
from leanbridge.analyses.discovery.terms import Conjecture
from leanbridge.analyses.discovery.values import Assignment, Runaway, Values, draw
from leanbridge.analyses.tightness import Question
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError, placed
from leanbridge.lean.bridge.session import Session
from leanbridge.limits import DEFAULT_TEST_FUEL
from leanbridge.runtime.building import deep_recursion
from leanbridge.runtime.subjects import Conditions

HEADING = "Conjectures from `leanbridge discover`: tested, not proved."
DRAWN_SIZE, TESTED_SIZE = 12, 20
NUMBER_SIZE = 150
"""Where all inputs are numbers, large ones cost little, and tell much."""
MOST_ROUNDS = 4
_LARGEST_ARGUMENTS = (2000, 24, 8)
"""After a function has taken too long, it is given only smaller numbers."""
MOST_EXTREME_NODES = 10_000
"""Of all the counterexamples at constants that join the pool."""


@dataclass(frozen=True)
class Wishes:
    targets: Sequence[str]
    pre: str | None
    observations: Sequence[str]
    size: int
    bound: int | None
    seed: int
    jobs: int
    options: PlanOptions


def _exchanges(inputs: Assignment) -> Iterator[Assignment]:
    yield inputs
    for one, other in combinations(inputs, 2):
        if one.output == other.output and inputs[one] != inputs[other]:
            yield {**inputs, one: inputs[other], other: inputs[one]}


class _Rounds:
    """A counterexample from the tests joins the pool of inputs, and the search starts again."""

    def __init__(self, session: Session, setting: Setting, wishes: Wishes) -> None:
        self._session, self._wishes, self._signature = session, wishes, setting.signature()
        self.retest = Retest(
            session, [t.name for t in setting.targets], wishes.options, wishes.jobs
        )
        self._are_numbers = all(each.output.type.is_number for each in self._signature.variables)
        sizes = (DRAWN_SIZE, DRAWN_SIZE, NUMBER_SIZE if self._are_numbers else TESTED_SIZE)
        drawn = [Conditions(wishes.seed + i, n, DEFAULT_TEST_FUEL) for i, n in enumerate(sizes)]
        self._pool = draw(session, self._signature, drawn, wishes.options)
        self._extremes: list[Assignment] = []
        self._room = MOST_EXTREME_NODES
        self._refuted: set[Conjecture] = set()
        self._largest = list(_LARGEST_ARGUMENTS)
        self._doubted = Theory(Logic())
        self.size = 0
        self.unknown: dict[str, Unknown] = {}
        """By their statements, without those that follow from earlier ones."""

    def _conjectures(self) -> list[Conjecture]:
        session, signature, wishes = self._session, self._signature, self._wishes
        while True:
            try:
                with Values(
                    session, signature, self._pool, self._extremes, self._largest[0], wishes.options
                ) as values:
                    for each in signature.functions:
                        if each.role == "target":
                            values.require(each)
                    search = Search(signature, values, self._refuted)
                    laws = search.laws(
                        wishes.size,
                        lambda size: session.progress("Terms of size", size, wishes.size),
                    )
            except Runaway as runaway:
                if self._extremes:
                    self._extremes, self._room = [], 0
                    continue
                del self._largest[0]
                if not self._largest:
                    raise InputError(f"`{runaway.symbol.name}`: {runaway.reason}.") from None
            else:
                self.size = search.size
                return laws

    def _remember(self, inputs: Assignment, *, is_extreme: bool) -> None:
        if not is_extreme:
            self._pool.insert(0, inputs)
            return
        # No other input is near it, so each variable gets its turn.
        for each in _exchanges(inputs):
            if (nodes := sum(map(weight, each.values()))) <= self._room // 2:
                self._extremes.append(each)
                self._room -= nodes

    def run(self) -> list[Candidate]:
        signature = self._signature
        for _ in range(MOST_ROUNDS):
            found = {law: stated(law, signature.invariants) for law in self._conjectures()}
            statements = [*preservations(signature), *found.values(), *congruences(signature)]
            candidates = read_statements(self._session, statements)
            size = min(NUMBER_SIZE if self._are_numbers else TESTED_SIZE, self._largest[0])
            self.retest.add(
                [each for each in candidates if not each.reading.stated_by],
                Conditions(self._wishes.seed, size, DEFAULT_TEST_FUEL),
            )
            before = len(self._refuted)
            for law, statement in found.items():
                record = self.retest.of_statements.get(statement.text)
                if record and record.counterexample is not None:
                    self._refuted.add(law)
                    values = {statement.variables[n]: v for n, v in record.counterexample.items()}
                    self._remember({**self._pool[0], **values}, is_extreme=record.is_extreme)
            self._set_aside(candidates, {each.text: law for law, each in found.items()})
            if len(self._refuted) == before:
                break
        return candidates

    def _set_aside(self, candidates: Sequence[Candidate], laws: Mapping[str, Conjecture]) -> None:
        """A law in doubt must not hide the weaker ones that can be settled."""
        for each in candidates:
            record = self.retest.of_statements.get(text := each.statement.text)
            if not (record and record.doubt):
                continue
            if law := laws.get(text):
                self._refuted.add(law)
                if self._doubted.implies(law):
                    continue
                self._doubted.add(law)
            self.unknown[text] = Unknown(each.reading.text, record.doubt)


def discover(session: Session, wishes: Wishes) -> Discovery:
    with placed(session.source.path), deep_recursion():
        guessing = Conditions(wishes.seed, DRAWN_SIZE, DEFAULT_TEST_FUEL)
        setting = settle(
            session, wishes.targets, wishes.pre, wishes.observations, guessing, wishes.options
        )
        rounds = _Rounds(session, setting, wishes)
        candidates, retest = rounds.run(), rounds.retest
        passed = {
            each.name: (each.reading.text, record)
            for each in candidates
            if (record := retest.of_statements.get(each.statement.text)) and record.tests
        }
        own = retest.of_the_file or {}
        caught = {variant for record in own.values() for variant in record.catches}
        catches = {name: record.catches - caught for name, (_, record) in passed.items()}
        ranking = Ranking()
        pre = setting.pre.name if setting.pre else None
        question = Question.of_the_score(pre, wishes.bound, wishes.seed, wishes.options)
        with session.assuming(text for text, _ in passed.values()):
            for target in setting.targets:
                ranking.add_target(session, target.name, list(passed), question)
    ranking.cover(catches)
    laws = [
        Law(
            name,
            text,
            record.tests,
            ranking.gains.get(name, 0),
            tuple(sorted(catches[name])),
            name in ranking.short_set,
        )
        for name, (text, record) in passed.items()
    ]
    laws.sort(key=lambda law: (not law.is_in_short_set, -round(law.gain, 2), -len(law.catches)))
    false = [name for name, record in own.items() if record.counterexample is not None]
    notes = [f"`{name}` is false of the implementation; `test` shows why." for name in false]
    if rounds.size < wishes.size:
        notes.append(
            f"Size {rounds.size + 1} has too many terms or laws. Name fewer targets to reach it."
        )
    return Discovery(
        session.source.path,
        wishes.seed,
        rounds.size,
        setting.vocabulary.namespace,
        pre,
        tuple(each.name for each in setting.observations),
        tuple(laws),
        tuple(ranking.scores),
        Variants(len(retest.variants), len(caught), len(caught.union(*catches.values()))),
        sum(bool(each.reading.stated_by) for each in candidates),
        tuple(notes),
        unknown=tuple(rounds.unknown.values()),
    )


def written(session: Session, read: str, found: Discovery) -> Discovery:
    """Adds the laws to the file, whose text was `read` when the search began."""
    if found.laws:
        paragraphs = additions.block(found.namespace, HEADING, [law.text for law in found.laws])
        additions.append(session, read, paragraphs, [law.name for law in found.laws])
    return replace(found, is_written=bool(found.laws))
