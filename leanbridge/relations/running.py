"""`sample`, `enumerate` and `check`: running a program and reading what it prints."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

from leanbridge.bridge import cached_program, memo
from leanbridge.bridge.session import Session, abridged
from leanbridge.derive.options import PlanOptions
from leanbridge.errors import InputError, JobCrashed, TimeLimitError
from leanbridge.ir.literals import escaped
from leanbridge.relations.results import Enumeration, Samples, Statistics, Verdict
lazy from leanbridge.relations import programs

ENTRY = "LeanBridgeJob.run"
UNLIMITED = 2**62

_ENDINGS = {
    "size-limit": "the search reached the greatest size of a derivation",
    "step-limit": "the search used up its fuel; `--fuel` raises it",
    "incomplete": "the search relied on an instance that is not known to list every value",
}


class Job:
    """A program for a request: one compiled earlier if there is one, or else made now."""

    def __init__(
        self,
        session: Session,
        request: tuple[object, ...],
        make: Callable[[ModuleType], dict[str, Any]],
    ) -> None:
        self._session = session
        self._key = memo.key(session.source, *request)
        self._program = cached_program(self._key) if self._key else None
        self.facts: dict[str, Any] = (self._program and memo.recall(self._key)) or {}
        if not self.facts:
            session.start()

            self._program, self.facts = None, make(programs)
            self._key = memo.key(session.source, *request)
            memo.remember(self._key, self.facts)

    def lines(self, *arguments: int) -> Iterator[list[str]]:
        texts, limit = list(map(str, arguments)), self._session.time_limit
        if self._program:
            lines = self._program.run(texts, time_limit=limit)
        else:
            lines = self._session.worker.run(ENTRY, texts, time_limit=limit, cache_key=self._key)
        return (escaped(line).split("\t") for line in lines)


def sample(
    session: Session, spec: str, arguments: Sequence[str], options: PlanOptions,
    *, count: int, size: int, seed: int, statistics: bool,
) -> Samples:  # fmt: skip
    request = ("sample", spec, tuple(arguments), options)
    job = Job(session, request, lambda programs: programs.producer(session, *request))
    values: list[str] = []
    sizes: list[int] = []
    failures = 0
    rules = Counter(dict.fromkeys(job.facts["rules"], 0))
    for tag, text, *details in job.lines(seed, count, size, int(statistics)):
        if tag == "end":
            raise InputError(_no_value(spec, text, int(details[0]), len(values)))
        values.append(text)
        session.progress("Sampling", len(values), count)
        if details:
            failures += int(details[0])
            sizes.append(int(details[1]))
            rules.update(set(details[2:]) - {""})
    measured = Statistics(tuple(sizes), dict(rules), len(set(values)), failures)
    return Samples(seed, tuple(values), job.facts["proved"], measured if statistics else None)


def _no_value(spec: str, ending: str, attempts: int, found: int) -> str:
    if ending == "exhausted":
        return f"no value satisfies `{abridged(spec)}` with these arguments."
    return (
        f"gave up on `{abridged(spec)}` after {found} values: {attempts} attempts at the next one "
        "failed. "
        "There may be none. Try `enumerate`, another `--size`, or `derive --explain` to see which "
        "premise filters."
    )


def enumerate_values(
    session: Session, spec: str, arguments: Sequence[str], options: PlanOptions,
    *, count: int | None, size: int | None, fuel: int,
) -> Enumeration:  # fmt: skip
    request = ("enumerate", spec, tuple(arguments), options)
    job = Job(session, request, lambda programs: programs.producer(session, *request))
    values: list[str] = []
    ending, note = "", None
    try:
        # One more than was asked for tells whether those are all.
        for tag, text in job.lines(
            UNLIMITED if count is None else count + 1, UNLIMITED if size is None else size, fuel
        ):
            if tag == "end":
                ending = text
            else:
                values.append(text)
                session.progress("Enumerating", len(values), count)
    except (JobCrashed, TimeLimitError) as error:
        note = str(error)
    if ending in _ENDINGS and not (ending == "size-limit" and size is not None):
        note = _ENDINGS[ending]
    is_short = count is None or len(values) < count
    exhausted = ending == "exhausted" and (count is None or len(values) <= count)
    return Enumeration(
        tuple(values[:count]), exhausted, job.facts["proved"], note if is_short else None
    )


def check(
    session: Session, props: Sequence[str], options: PlanOptions, *, fuel: int
) -> list[Verdict]:
    job = Job(
        session,
        ("check", tuple(props), options),
        lambda programs: programs.checker(session, props, options),
    )
    notes = job.facts["questions"]
    # A job that is not read to its end takes the loaded file with it.
    answers = iter(list(_answers(session, job, sum(note["asked"] for note in notes), fuel)))
    return [
        _verdict(prop, next(answers), note)
        if note["asked"]
        else Verdict(prop, "unknown", False, note["reason"])
        for prop, note in zip(props, notes, strict=True)
    ]


def _answers(session: Session, job: Job, count: int, fuel: int) -> Iterator[str]:
    """A proposition that crashes or outlasts the program costs only its own answer."""
    done = 0
    while done < count:
        try:
            for _, answer in job.lines(fuel, done):
                done += 1
                session.progress("Checking", done, count)
                yield answer
        except (JobCrashed, TimeLimitError) as error:
            done += 1
            yield str(error)


def _verdict(prop: str, answer: str, note: dict[str, Any]) -> Verdict:
    if answer == "refuted":
        return Verdict(prop, "fails", True)
    if answer == "exhausted":
        return Verdict(prop, "fails", False, "an exhaustive search found no derivation")
    if answer == "holds":
        reason = (
            None
            if note["proved"]
            else "it rests on a negation that an exhaustive search established"
        )
        return Verdict(prop, "holds", note["proved"], reason)
    return Verdict(prop, "unknown", False, note["reason"] or _ENDINGS.get(answer, answer))
