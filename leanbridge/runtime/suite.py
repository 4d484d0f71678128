"""A file's theorems as one Lean program, which grows as shrinking and blaming need more code."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from leanbridge.compiler.emit import properties
from leanbridge.compiler.emit.data import constructor_label
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.jobs import NAMESPACE
from leanbridge.compiler.emit.refutation import stated_values
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import join
from leanbridge.compiler.ir.model import Declaration, Extract
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import Mode, Underivable
from leanbridge.compiler.planning.theorems import (
    Probe,
    Theorem,
    Theorems,
    obstacle,
    refuse_hopeless,
)
from leanbridge.errors import UnknownTheorem
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.building import Builder
from leanbridge.runtime.subjects import Subject
from leanbridge.runtime.values import Families


@dataclass(frozen=True)
class Prefix:
    """The inputs that meet a theorem's hypotheses up to and including one."""

    hypothesis: str
    is_impossible: bool
    """Its premises contradict each other."""
    obstacle: str | None


@dataclass(frozen=True)
class Weakened:
    """A job whose property number `n` makes inputs for the first `n` hypotheses of a theorem."""

    entry: str
    numbers: frozenset[int]
    prefixes: list[Prefix]
    own_hypotheses: int


class Suite:
    """Theorems are numbered in the order of the file, and then the comparisons of variants."""

    def __init__(
        self,
        session: Session,
        extract: Extract,
        names: Sequence[str],
        options: PlanOptions,
        *,
        observes: bool = True,
    ) -> None:
        self._extract, self._names, self._observes = extract, names, observes
        self._judges: dict[int, str | None] = {}
        self._builder = Builder(session, self._read, options)
        self.subjects = self._builder.add(self._properties)

    @property
    def emitter(self) -> Emitter:
        return self._builder.emitter

    @staticmethod
    def require(known: Sequence[str], names: Sequence[str]) -> None:
        """Raises unless each name is that of a `known` theorem, or the end of one."""
        for name in names:
            if not any(f".{full}".endswith(f".{name}") for full in known):
                raise UnknownTheorem.named(name, known)

    def _read(self) -> Extract:
        extract = self._extract.copy()
        wanted = chosen([each.name for each in extract.outline], self._names)
        own = [each for each in extract.outline if each.name in wanted]
        self._declarations = [*own, *extract.comparisons]
        self._theorems: list[Theorem | Underivable] = []
        maker = Theorems(extract)
        for declaration in self._declarations:
            try:
                self._theorems.append(maker.of(declaration))
            except Underivable as problem:
                self._theorems.append(problem)
        return extract

    def _is_observed(self, number: int) -> bool:
        return self._observes or number >= len(self._declarations) - len(
            self.emitter.extract.comparisons
        )

    def theorem(self, number: int) -> Theorem:
        theorem = self._theorems[number]
        if isinstance(theorem, Underivable):
            raise theorem
        return theorem

    def _properties(self, emitter: Emitter) -> tuple[list[Unit], list[Subject]]:
        self._units: dict[int, Unit] = {}
        subjects = []
        for number, declaration in enumerate(self._declarations):
            position = declaration.position
            heading = (
                number,
                declaration.name,
                *((position.line, position.column) if position else (1, 0)),
            )
            try:
                theorem = self.theorem(number)
                _refuse_hopeless(emitter, theorem)
                unit = properties.property_of(
                    emitter, theorem, f"property{number}", observes=self._is_observed(number)
                )
                emitter.closure([unit])
            except Underivable as problem:
                subjects.append(Subject(*heading, problem=_reason(problem, declaration)))
            else:
                self._units[number] = unit
                subjects.append(self._described(Subject(*heading), theorem))
        return [properties.serving("run", self._units)], subjects

    def _described(self, subject: Subject, theorem: Theorem) -> Subject:
        statement = theorem.statement
        shown = (
            properties.printable(self.emitter, statement.observed)
            if self._is_observed(subject.number)
            else []
        )
        blocked = (
            None
            if self.emitter.planner.can_decide(statement.conclusion)
            else obstacle(self.emitter.planner, Mode(theorem.conclusion))
        )
        return subject._replace(
            variables=list(stated_names(theorem).values()),
            literals=list(statement.literals),
            types=dict(statement.choices),
            observed=[o.label.render(stated_names(theorem)) for o in shown],
            has_sides=statement.has_sides and len(shown) == 2,
            may_loop=statement.may_loop,
            gap=_prefix(self.emitter, theorem, len(statement.hypotheses), "").obstacle,
            reaches=sorted(statement.reaches),
            obstacle=str(blocked) if blocked else None,
            is_general=statement.is_general,
            degenerate=statement.degenerate,
        )

    def judge(self, number: int) -> str | None:
        """The job that judges candidate inputs for a theorem, if its values can be read back."""

        def step(emitter: Emitter) -> tuple[list[Unit], str | None]:
            try:
                judge = properties.judge_of(emitter, self.theorem(number), f"judge{number}")
                emitter.closure([judge])
            except Underivable:
                return [], None
            entry = properties.judging(f"runJudge{number}", self._units[number], judge)
            return [entry], f"{NAMESPACE}.{entry.name}"

        if number not in self._judges:
            self._judges[number] = self._builder.add(step)
        return self._judges[number]

    def weakened(self, number: int) -> Weakened:
        def step(emitter: Emitter) -> tuple[list[Unit], Weakened]:
            theorem, units, found = self.theorem(number), {}, []
            for met, hypothesis in enumerate(theorem.statement.stated.hypotheses):
                with suppress(Underivable):
                    name = f"prefix{number}_{met}"
                    unit = properties.property_of(emitter, theorem, name, observes=False, met=met)
                    emitter.closure([unit])
                    units[met] = unit
                found.append(_prefix(emitter, theorem, met + 1, hypothesis.code.render()))
            entry = properties.serving(f"runPrefixes{number}", units)
            own = theorem.statement.own_hypotheses
            return [entry], Weakened(f"{NAMESPACE}.{entry.name}", frozenset(units), found, own)

        return self._builder.add(step)

    def probes(self, number: int, texts: Sequence[str]) -> tuple[str, Probe | None]:
        """The job that tells what each piece of a conclusion comes to, in the order of `walk`."""

        def step(emitter: Emitter) -> tuple[list[Unit], tuple[str, Probe | None]]:
            theorem = self.theorem(number)
            if theorem.probe is None:
                return [], ("", None)
            values = list(stated_values(theorem, texts).values())
            entry = properties.probing(
                emitter, f"runProbes{number}", theorem, list(theorem.probe.walk()), values
            )
            try:
                emitter.closure([entry])
            except Underivable:
                return [], ("", None)
            return [entry], (f"{NAMESPACE}.{entry.name}", theorem.probe)

        return self._builder.add(step) if self.theorem(number).probe else ("", None)

    def families(self) -> Families:
        return [
            [(constructor_label(layout), len(layout.fields)) for layout in data.layouts]
            for data in self.emitter.extract.types.values()
            if data.layouts and data.instances.get("ToValue") != "library"
        ]


def chosen(known: Sequence[str], names: Sequence[str]) -> set[str]:
    """A name is a theorem's full one, or else the end of the names of some. None stands for all."""
    wanted = set[str]() if names else set(known)
    for name in names:
        matches = [name] if name in known else [full for full in known if full.endswith(f".{name}")]
        wanted.update(matches)
    return wanted


def stated_names(theorem: Theorem) -> dict[str, str]:
    """What reports call each variable of the theorem as it is stated."""
    names = join("\n", [variable.code for variable in theorem.variables]).render().splitlines()
    return dict(zip((v.name for v in theorem.statement.stated.variables), names, strict=True))


def _reason(problem: Underivable, declaration: Declaration) -> str:
    return problem.about(declaration.name)


def _prefix(emitter: Emitter, theorem: Theorem, met: int, hypothesis: str) -> Prefix:
    modes = [part.mode for part in theorem.prefixes[met] if part.mode]
    try:
        is_impossible = any(not emitter.random.plan(mode).rules for mode in modes)
        blocked = next(filter(None, (obstacle(emitter.random, mode) for mode in modes)), None)
    except Underivable:
        return Prefix(hypothesis, False, None)
    return Prefix(
        hypothesis, is_impossible, _reason(blocked, theorem.declaration) if blocked else None
    )


def _refuse_hopeless(emitter: Emitter, theorem: Theorem) -> None:
    """Raises if no rule at all of some hypothesis, or of the conclusion, can be tried."""
    plans = [emitter.random.plan(part.mode) for part in theorem.parts if part.mode]
    if not emitter.planner.can_decide(theorem.statement.conclusion):
        plans.append(emitter.planner.plan(Mode(theorem.conclusion)))
    for plan in plans:
        refuse_hopeless(plan)
