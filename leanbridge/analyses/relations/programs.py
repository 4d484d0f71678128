"""The Lean programs behind `sample`, `enumerate` and `check`, made ready to run."""

from collections.abc import Sequence

from leanbridge.analyses.relations.facts import Producer, Question
from leanbridge.analyses.relations.module import place, refuse_unknown_weights, split_kind
from leanbridge.compiler.emit import jobs
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import Mode, Underivable
from leanbridge.errors import InputError
from leanbridge.lean.bridge.questions import Relations, Spec
from leanbridge.lean.bridge.session import Session, abridged
from leanbridge.runtime.building import Builder


def producer(
    session: Session, kind: str, spec: str, arguments: Sequence[str], options: PlanOptions
) -> Producer:
    text = split_kind(spec.strip())[1]
    extract = session.relations(Relations([Spec(text, list(arguments), produces=True)]))

    def make(emitter: Emitter) -> tuple[list[Unit], Producer]:
        (goal,) = emitter.extract.goals
        if not goal.outputs:
            raise InputError(
                f"`{abridged(text)}` has no output. Bind one with `∃`, or use `check`."
            )
        refuse_unknown_weights(emitter, options)
        mode = Mode(goal.relation, frozenset(range(goal.outputs)))
        planner = emitter.random if kind == "sample" else emitter.planner
        entry = (jobs.sample if kind == "sample" else jobs.enumeration)(emitter, mode)
        emitter.closure([entry])
        return [entry], Producer(planner.backends.group(mode).is_proved, list(emitter.rule_names))

    try:
        return Builder(session, extract.copy, options, tolerant=False).add(make)
    except Underivable as problem:
        raise InputError(
            f"cannot {kind} `{abridged(text)}`: {problem}", place=place(session, problem.position)
        ) from None


def checker(session: Session, props: Sequence[str], options: PlanOptions) -> list[Question]:
    extract = session.relations(Relations([Spec(prop, [], produces=False) for prop in props]))

    def make(emitter: Emitter) -> tuple[list[Unit], list[Question]]:
        questions: list[Unit] = []
        notes: list[Question] = []
        for goal in emitter.extract.goals:
            mode = Mode(goal.relation)
            try:
                question = jobs.question(emitter, mode, len(notes))
                emitter.closure([question])
            except Underivable as problem:
                notes.append(Question(False, str(problem)))
                continue
            backends = emitter.planner.backends
            reason = next(map(str, backends.given_up(mode)), None)
            notes.append(Question(True, reason, backends.group(mode).is_proved))
            questions.append(question)
        return [jobs.check(emitter, questions)], notes

    return Builder(session, extract.copy, options).add(make)
