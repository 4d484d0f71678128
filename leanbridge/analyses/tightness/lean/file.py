"""`tightness` on one Lean file."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from leanbridge.analyses.hunting import Hunter, Quarry
from leanbridge.analyses.tightness.formulas import Formula, Theorem
from leanbridge.analyses.tightness.lean.bounded import Setting
from leanbridge.analyses.tightness.lean.landmarks import Landmarks, Overreach
from leanbridge.analyses.tightness.lean.messages import Specify, Spoiled, Statement, Undescribed
from leanbridge.analyses.tightness.lean.program import Program
from leanbridge.analyses.tightness.lean.proofs import is_proved
from leanbridge.analyses.tightness.lean.reading import Translator, Unevaluable
from leanbridge.analyses.tightness.lean.scoring import SCORE_ALONE, Depth, score_target
from leanbridge.analyses.tightness.lean.targets import find_targets
from leanbridge.analyses.tightness.results import Target, Tightness
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError, LeanError, NoTarget, placed
from leanbridge.lean.bridge.questions import Impossible
from leanbridge.lean.bridge.session import Session
from leanbridge.limits import DEFAULT_TEST_FUEL
from leanbridge.runtime.building import deep_recursion
from leanbridge.runtime.evaluation import Evaluation, OperationCrashed
from leanbridge.runtime.subjects import Conditions
from leanbridge.runtime.suite import Suite
from leanbridge.runtime.values import Value

PROGRAM_MUTANTS = 24
PROGRAM_TESTS = 500
PROGRAM_SIZE = 12


@dataclass(frozen=True)
class Question:
    pre: str | None
    theorems: Sequence[str]
    bound: int | None
    depth: Depth
    seed: int
    options: PlanOptions

    @staticmethod
    def of_the_score(
        pre: str | None, bound: int | None, seed: int, options: PlanOptions
    ) -> Question:
        """And of nothing besides."""
        return Question(pre, (), bound, SCORE_ALONE, seed, options)


def tightness(session: Session, targets: Sequence[str], question: Question) -> Tightness:
    path = session.source.path
    names = list(dict.fromkeys(targets)) or find_targets(session)
    if not names:
        raise NoTarget(
            "no theorem is about a function of yours. Name one, or a relation "
            "between input and output, with `--target`.",
            place=path,
        )
    with placed(path), deep_recursion():
        found = tuple(_target(session, name, question) for name in names)
    return Tightness(path, question.depth.epsilon, found)


def prepared(session: Session, name: str, question: Question) -> Program:
    reply = session.extract(Specify(name, question.pre, question.theorems))
    if isinstance(reply, Spoiled):
        raise LeanError(each.diagnostic(session.source.path) for each in reply.theorems)
    if isinstance(reply, Impossible):
        raise InputError(f"`{name}` cannot be scored: {reply.reason}")
    Suite.require(reply.specification.theorems, question.theorems)
    program = Program(session, reply, question.options)
    if problem := program.reading.symbol_problem(0):
        raise InputError(f"{problem}.")
    return program


def scored(
    session: Session, program: Program, question: Question, leads: Sequence[Value] = ()
) -> Target:
    work = partial(score_target, bound=question.bound, depth=question.depth, leads=leads)
    claim = within(session, program, work)
    if claim.if_proved and any(is_proved(session, commands) for commands in claim.proofs):
        return claim.if_proved
    return claim.target


def _target(session: Session, name: str, question: Question) -> Target:
    program = prepared(session, name, question)
    described = program.reading.described
    target = scored(session, program, question)
    if described.is_relation:
        return replace(target, name=name)
    if not described.statements:
        return replace(target, notes=("None of the theorems is about it.",))
    if described.has_body and question.depth.views and target.tightness is not None:
        return _with_wrong_programs(
            session, target, [statement.name for statement in described.statements], question
        )
    return target


def within[T](
    session: Session, program: Program, work: Callable[[Setting, Sequence[Theorem]], T]
) -> T:
    """An operation that loops or crashes takes the job with it, so all starts again without it.

    If that happened beyond the bounds, the next search stays nearer to them instead.
    """
    described = program.reading.described
    landmarks = Landmarks(described.numbers, described.words)
    while True:
        translator = Translator(
            program.reading, program.problems.get, program.open_ended.__contains__
        )
        theorems = [
            _theorem(translator, statement) for statement in program.reading.described.statements
        ]
        try:
            conditions: list[list[Formula]] = [
                list(map(translator.formula, u.conditions)) for u in program.reading.unknowns
            ]
        except Unevaluable as problem:
            raise InputError(f"the precondition cannot be evaluated: {problem}") from None
        session.progress("Scoring", 0, None)
        try:
            body = None if described.body in program.problems else described.body
            with closing(Evaluation(session)) as evaluation:
                setting = Setting(program.reading, evaluation, conditions, landmarks, body)
                return work(setting, theorems)
        except Overreach:
            landmarks = replace(landmarks, reach=landmarks.lower_reach)
        except OperationCrashed as crash:
            if crash.operation in program.problems:
                raise InputError(f"its values cannot be listed: {crash.reason}") from None
            program.problems[crash.operation] = crash.reason


def _theorem(translator: Translator, sent: Statement | Undescribed) -> Theorem:
    line, column = (sent.position.line, sent.position.column) if sent.position else (1, 0)
    if isinstance(sent, Undescribed):
        return Theorem(sent.name, line, column, "", None, sent.problem)
    try:
        return Theorem(sent.name, line, column, sent.signature, translator.formula(sent.formula))
    except Unevaluable as problem:
        return Theorem(sent.name, line, column, sent.signature, None, str(problem))


def _with_wrong_programs(
    session: Session, target: Target, about_target: Sequence[str], question: Question
) -> Target:
    """All theorems take part, since a mutant of a helper may break one that is about the helper."""
    quarry = Quarry([target.name], [], PROGRAM_MUTANTS, always_mutates=True, pre=question.pre)
    conditions = Conditions(question.seed, PROGRAM_SIZE, DEFAULT_TEST_FUEL)
    try:
        hunter = Hunter(
            session,
            quarry,
            question.theorems,
            conditions,
            question.options,
            runs=1,
            count=PROGRAM_TESTS,
            jobs=1,
        )
    except InputError:
        return replace(
            target, notes=("No wrong programs are shown, since its body cannot be mutated.",)
        )
    bugs, excluded = hunter.fates()
    for each in excluded:
        if each.name in about_target:
            note = (
                f"No wrong programs are shown, since `{each.name}` cannot judge them: "
                f"{each.reason}."
            )
            return replace(target, notes=(note,))
    survivors = tuple(bug for bug in bugs if bug.status == "survived")
    if survivors and target.is_complete:
        # One of the two is mistaken, and the theorems are asked again where the programs differ.
        leads = [hunter.differing_inputs[bug.name] for bug in survivors]
        target = scored(session, prepared(session, target.name, question), question, leads)
        survivors = () if target.is_complete else survivors
    notes = (
        f"The wrong programs were not tested on `{each.name}`: {each.reason}."
        for each in excluded
        if survivors
    )
    return replace(target, wrong_programs=survivors, programs_tried=len(bugs), notes=tuple(notes))
