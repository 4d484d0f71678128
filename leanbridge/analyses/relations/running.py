"""`sample`, `enumerate` and `check`: running a program and reading what it prints."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from leanbridge.analyses.relations.facts import Question
from leanbridge.analyses.relations.messages import (
    Check,
    Decided,
    Ended,
    Ending,
    Enumerate,
    GaveUp,
    Sample,
    Traced,
)
from leanbridge.analyses.relations.results import Enumeration, Samples, Statistics, Verdict
from leanbridge.compiler.ir.literals import escaped
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError, JobCrashed, TimeLimitError
from leanbridge.lean.bridge import memo
from leanbridge.lean.bridge.session import Session, abridged
from leanbridge.runtime.runner import Runner
lazy from leanbridge.analyses.relations import programs

UNLIMITED = 2**62

_ENDINGS: dict[Ending | None, str] = {
    "sizeLimit": "the search reached the greatest size of a derivation",
    "stepLimit": "the search used up its fuel; `--fuel` raises it",
    "incomplete": "the search relied on an instance that is not known to list every value",
}


@contextmanager
def _job[F](
    session: Session, purpose: tuple[object, ...], build: Callable[[], F]
) -> Iterator[tuple[Runner, F]]:
    """A job and its facts: those compiled earlier for the same purpose, or else built now."""
    runner, key = Runner(session), memo.key(session.source, *purpose)
    if facts := runner.recall(key):
        yield runner, facts
        return
    session.start()
    facts = build()
    key = memo.key(session.source, *purpose)  # A file has no key before its first load.
    try:
        yield runner, facts
    finally:
        runner.remember(key, facts)


def sample(
    session: Session, spec: str, arguments: Sequence[str], options: PlanOptions,
    *, count: int, size: int, seed: int, statistics: bool,
) -> Samples:  # fmt: skip
    purpose = ("sample", spec, tuple(arguments), options)
    values: list[str] = []
    sizes: list[int] = []
    failures = 0
    with (
        _job(session, purpose, lambda: programs.producer(session, *purpose)) as (runner, facts),
        closing(runner.stream(Sample(seed, count, size, statistics))) as replies,
    ):
        rules = Counter(dict.fromkeys(facts.rules, 0))
        for reply in replies:
            if isinstance(reply, GaveUp):
                raise InputError(_no_value(spec, reply, len(values)))
            values.append(escaped(reply.text))
            session.progress("Sampling", len(values), count)
            if isinstance(reply, Traced):
                failures += reply.failures
                sizes.append(reply.size)
                rules.update(set(reply.rules) - {""})
    measured = Statistics(tuple(sizes), dict(rules), len(set(values)), failures)
    return Samples(seed, tuple(values), facts.is_proved, measured if statistics else None)


def _no_value(spec: str, reply: GaveUp, found: int) -> str:
    if reply.ending == "exhausted":
        return f"no value satisfies `{abridged(spec)}` with these arguments."
    return (
        f"gave up on `{abridged(spec)}` after {found} values: {reply.failures} attempts at the "
        "next one failed. There may be none. Try `enumerate`, another `--size`, or "
        "`derive --explain` to see which premise filters."
    )


def enumerate_values(
    session: Session, spec: str, arguments: Sequence[str], options: PlanOptions,
    *, count: int | None, size: int | None, fuel: int,
) -> Enumeration:  # fmt: skip
    purpose = ("enumerate", spec, tuple(arguments), options)
    # One more than was asked for tells whether those are all.
    most = UNLIMITED if count is None else count + 1
    request = Enumerate(most, UNLIMITED if size is None else size, fuel)
    values: list[str] = []
    ending, note = None, None
    with (
        _job(session, purpose, lambda: programs.producer(session, *purpose)) as (runner, facts),
        closing(runner.stream(request)) as replies,
    ):
        try:
            for reply in replies:
                if isinstance(reply, Ended):
                    ending = reply.ending
                else:
                    values.append(escaped(reply.text))
                    session.progress("Enumerating", len(values), count)
        except (JobCrashed, TimeLimitError) as error:
            note = str(error)
    if ending in _ENDINGS and not (ending == "sizeLimit" and size is not None):
        note = _ENDINGS[ending]
    is_short = count is None or len(values) < count
    exhausted = ending == "exhausted" and (count is None or len(values) <= count)
    return Enumeration(
        tuple(values[:count]), exhausted, facts.is_proved, note if is_short else None
    )


def check(
    session: Session, props: Sequence[str], options: PlanOptions, *, fuel: int
) -> list[Verdict]:
    purpose = ("check", tuple(props), options)
    with _job(session, purpose, lambda: programs.checker(session, props, options)) as job:
        runner, questions = job
        answers = iter(_answers(runner, sum(each.is_asked for each in questions), fuel))
    return [
        _verdict(prop, next(answers), question)
        if question.is_asked
        else Verdict(prop, "unknown", False, question.reason)
        for prop, question in zip(props, questions, strict=True)
    ]


def _answers(runner: Runner, count: int, fuel: int) -> list[Decided | Ended | Exception]:
    """A proposition that crashes or outlasts the program costs only its own answer."""
    answers: list[Decided | Ended | Exception] = []
    while len(answers) < count:
        try:
            with closing(runner.stream(Check(fuel, first=len(answers)))) as replies:
                for reply in replies:
                    answers.append(reply)
                    runner.session.progress("Checking", len(answers), count)
        except (JobCrashed, TimeLimitError) as error:
            answers.append(error)
    return answers


def _verdict(prop: str, answer: Decided | Ended | Exception, question: Question) -> Verdict:
    match answer:
        case Decided(holds=False):
            return Verdict(prop, "fails", True)
        case Decided():
            doubt = "it rests on a negation that an exhaustive search established"
            return Verdict(prop, "holds", question.is_proved, None if question.is_proved else doubt)
        case Ended("exhausted"):
            return Verdict(prop, "fails", False, "an exhaustive search found no derivation")
    reason = (
        _ENDINGS.get(answer.ending, answer.ending) if isinstance(answer, Ended) else str(answer)
    )
    return Verdict(prop, "unknown", False, question.reason or reason)
