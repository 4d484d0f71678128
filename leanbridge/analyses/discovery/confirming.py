"""From conjectures to theorems that Lean has read, and that have passed tests on fresh inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from leanbridge.analyses.discovery.additions import Reading, read_theorems
from leanbridge.analyses.discovery.probing import Prober
from leanbridge.analyses.discovery.statements import Statement
from leanbridge.analyses.hunting import Hunter, Quarry
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.subjects import Conditions
from leanbridge.runtime.trial import Trial
from leanbridge.runtime.values import Value

TESTS, TESTS_OF_A_VARIANT, MUTANTS = 2500, 200, 16
SECONDS = 3
"""The time for the tests of one theorem."""
FEW = 2
"""So many theorems are not worth compiling for."""
LEAST_TESTS = 100
"""Unless there are no more inputs."""


@dataclass(frozen=True)
class Candidate:
    statement: Statement
    reading: Reading
    name: str


def read_statements(session: Session, statements: Sequence[Statement]) -> list[Candidate]:
    """Without those that Lean rejects."""
    readings = read_theorems(session, [each.text for each in statements])
    if not all(each.name for each in readings):
        texts = [
            each.text if reading.name else each.typed_text
            for each, reading in zip(statements, readings, strict=True)
        ]
        readings = read_theorems(session, texts)
    return [
        Candidate(each, reading, reading.name)
        for each, reading in zip(statements, readings, strict=True)
        if reading.name
    ]


@dataclass(frozen=True)
class Record:
    """How a theorem fared."""

    tests: int = 0
    """0 unless it passed."""
    counterexample: Mapping[str, Value] | None = None
    catches: frozenset[str] = frozenset()
    is_extreme: bool = False
    """The counterexample lies at a constant, and may be far larger than a test's input."""
    doubt: str | None = None
    """Why it is not settled, though it passed the random tests."""


def _record(trial: Trial) -> Record:
    if trial.failure:
        values = trial.failure.value.parts
        return Record(counterexample=dict(zip(trial.subject.variables, values, strict=True)))
    is_sound = not (trial.is_broken or trial.undecided)
    is_enough = trial.is_exhaustive or trial.passed >= LEAST_TESTS
    return Record(trial.passed if is_sound and is_enough else 0)


class Retest:
    """Tests theorems on the targets and on their variants. A statement is tested only once."""

    def __init__(
        self, session: Session, targets: Sequence[str], options: PlanOptions, jobs: int
    ) -> None:
        self._session, self._options, self._jobs = session, options, jobs
        self._quarry = Quarry(targets, [], MUTANTS, always_mutates=True, is_strict=False)
        self._prober = Prober(session, options)
        self.of_statements: dict[str, Record] = {}
        self.of_the_file: dict[str, Record] | None = None
        self.variants: set[str] = set()

    def add(self, candidates: Sequence[Candidate], conditions: Conditions) -> None:
        new = {c.name: c for c in candidates if c.statement.text not in self.of_statements}
        is_first = self.of_the_file is None
        if not (new or is_first):
            return
        with self._session.assuming(each.reading.text for each in new.values()):
            hunter = Hunter(
                self._session, self._quarry, () if is_first else list(new), conditions,
                self._options, runs=1, count=TESTS_OF_A_VARIANT, jobs=self._jobs,
            )  # fmt: skip
        trials = hunter.on_the_original(TESTS, SECONDS, is_native=len(new) > FEW or is_first)
        records = {trial.subject.name: _record(trial) for trial in trials}
        table = hunter.table([trial for trial in trials if records[trial.subject.name].tests])
        for variant, cells in table.items():
            self.variants |= {variant.name} if cells is not None else set()
            for name in (cell.theorem for cell in cells or ()):
                catches = records[name].catches | {variant.name}
                records[name] = replace(records[name], catches=catches)
        for name, each in new.items():
            self.of_statements[each.statement.text] = records.pop(name, Record())
        self.of_the_file = records if is_first else self.of_the_file
        passed = [each for each in new.values() if self.of_statements[each.statement.text].tests]
        findings = self._prober.findings([each.reading for each in passed], conditions)
        for name, found in findings.items():
            self.of_statements[new[name].statement.text] = Record(
                counterexample=found.values, is_extreme=True, doubt=found.doubt
            )
