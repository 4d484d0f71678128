"""The Lean programs behind `sample`, `enumerate` and `check`, made ready to run."""

from collections.abc import Callable, Sequence
from typing import Any

from leanbridge.bridge.questions import Relations, Spec
from leanbridge.bridge.session import Session, abridged
from leanbridge.derive.options import PlanOptions
from leanbridge.derive.plan import Mode, Underivable
from leanbridge.emit import jobs
from leanbridge.emit.emitter import Emitter
from leanbridge.emit.module import commands
from leanbridge.emit.units import Listing, Unit
from leanbridge.errors import Diagnostic, InputError
from leanbridge.ir.model import Extract
from leanbridge.relations.module import place, refuse_unknown_weights, split_kind
from leanbridge.runtime.building import build

Facts = dict[str, Any]
"""What running a program does not tell, which is cached beside the program."""


def _elaborated(
    session: Session, extract: Extract, options: PlanOptions,
    make: Callable[[Emitter], tuple[Unit, Facts]], *, tolerant: bool = False,
) -> Facts:  # fmt: skip
    def attempt(emitter: Emitter) -> tuple[Facts, Listing, list[Diagnostic]]:
        session.progress("Planning", 0, None)
        entry, facts = make(emitter)
        listing = commands(emitter.closure([entry]), jobs.NAMESPACE)
        session.progress("Checking the derived code", 0, None)
        return (
            facts | {"rules": list(emitter.rule_names)},
            listing,
            session.worker.elaborate(listing.text),
        )

    return build(extract, options, attempt, tolerant=tolerant)


def producer(
    session: Session, kind: str, spec: str, arguments: Sequence[str], options: PlanOptions
) -> Facts:
    text = split_kind(spec.strip())[1]
    extract = session.relations(Relations([Spec(text, list(arguments), produces=True)]))

    def make(emitter: Emitter) -> tuple[Unit, Facts]:
        (goal,) = emitter.extract.goals
        if not goal.outputs:
            raise InputError(
                f"`{abridged(text)}` has no output. Bind one with `∃`, or use `check`."
            )
        refuse_unknown_weights(emitter, options)
        mode = Mode(goal.relation, frozenset(range(goal.outputs)))
        planner = emitter.random if kind == "sample" else emitter.planner
        entry = (jobs.sample if kind == "sample" else jobs.enumeration)(emitter, mode)
        return entry, {"proved": planner.backends.group(mode).is_proved}

    try:
        return _elaborated(session, extract, options, make)
    except Underivable as problem:
        raise InputError(
            f"cannot {kind} `{abridged(text)}`: {problem}", place=place(session, problem.position)
        ) from None


def checker(session: Session, props: Sequence[str], options: PlanOptions) -> Facts:
    """For each proposition: whether it is `asked`, and why its answer may be unknown."""
    extract = session.relations(Relations([Spec(prop, [], produces=False) for prop in props]))

    def make(emitter: Emitter) -> tuple[Unit, Facts]:
        questions: list[Unit] = []
        notes: list[Facts] = []
        for goal in emitter.extract.goals:
            mode = Mode(goal.relation)
            try:
                question = jobs.question(emitter, mode, len(notes))
                emitter.closure([question])
            except Underivable as problem:
                notes.append({"asked": False, "reason": str(problem)})
                continue
            backends = emitter.planner.backends
            reason = next(map(str, backends.given_up(mode)), None)
            notes.append(
                {"asked": True, "reason": reason, "proved": backends.group(mode).is_proved}
            )
            questions.append(question)
        return jobs.check(emitter, questions), {"questions": notes}

    return _elaborated(session, extract, options, make, tolerant=True)
