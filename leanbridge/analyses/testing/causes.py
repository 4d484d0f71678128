"""Which parts of a conclusion make it fail on a counterexample."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from leanbridge.analyses.testing.results import Cause, Observed
from leanbridge.compiler.emit.properties import probed
from leanbridge.compiler.ir.code import join
from leanbridge.compiler.planning.theorems import Probe
from leanbridge.errors import JobCrashed
from leanbridge.runtime import tasks
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions, Subject
from leanbridge.runtime.suite import Suite, stated_names
from leanbridge.runtime.values import FUNCTION, Input


class _Answer(NamedTuple):
    holds: bool | None
    values: Sequence[str]


def causes(
    suite: Suite, runner: Runner, subject: Subject, conditions: Conditions, input: Input
) -> tuple[Cause, ...]:
    """Empty if there is no more to say than that the whole conclusion fails."""
    if any(node.kind == FUNCTION for node in input.value.nodes()):
        return ()
    entry, whole = suite.probes(subject.number, input.texts)
    if whole is None:
        return ()
    inquiry = _Inquiry(suite, runner, subject, conditions, entry, whole)
    found = list(inquiry.blamed(whole, False, ()))
    return () if found[0][0] is whole else tuple(inquiry.cause(*each) for each in found)


class _Inquiry:
    """A piece is run only once those before it allow, since it may loop where they do not hold."""

    def __init__(
        self, suite: Suite, runner: Runner, subject: Subject, conditions: Conditions, entry: str,
        whole: Probe,
    ) -> None:  # fmt: skip
        self._emitter, self._names = suite.emitter, stated_names(suite.theorem(subject.number))
        self._runner, self._subject, self._conditions = runner, subject, conditions
        self._entry = entry
        self._numbers = {id(probe): number for number, probe in enumerate(whole.walk())}
        self._answers: dict[int, _Answer] = {}

    def _answer(self, probe: Probe) -> _Answer:
        number = self._numbers[id(probe)]
        if number not in self._answers:
            setting = self._conditions.of(self._subject._replace(number=number))
            answer = _Answer(None, ())
            with suppress(JobCrashed):
                for reply in self._runner.ask(tasks.Probe(setting), entry=self._entry):
                    if isinstance(reply, tasks.Concluded):
                        answer = _Answer(reply.holds, ())
                    else:
                        answer = _Answer(answer.holds, reply.read())
            self._answers[number] = answer
        return self._answers[number]

    def _first(self, parts: Sequence[Probe], holds: bool) -> list[tuple[Probe, bool]]:
        """Some part is known to be so: the first that is, or else the only one that may be."""
        for part in parts:
            if self._answer(part).holds is holds:
                return [(part, holds)]
        doubtful = [part for part in parts if self._answer(part).holds is None]
        return [(doubtful[0], holds)] if len(doubtful) == 1 else []

    def _reasons(self, probe: Probe, holds: bool) -> list[tuple[Probe, bool]]:
        parts = probe.parts
        match probe.piece.kind, holds:
            case ("and", False) | ("or", True):
                return self._first(parts, holds)
            case ("or" | "implies", False) | ("named", _):
                return [(part, holds) for part in parts]
            case ("all", False) | ("some", True) if self._answer(parts[0]).holds is holds:
                return [(parts[0], holds)]
            case "not", _:
                return [(parts[0], not holds)]
            case "iff", False:
                for side, other in (parts, parts[::-1]):
                    if (truth := self._answer(side).holds) is not None:
                        return [(p, truth is (p is not other)) for p in parts]
        return []

    def blamed(
        self, probe: Probe, holds: bool, around: tuple[Probe, ...]
    ) -> Iterator[tuple[Probe, bool, tuple[Probe, ...]]]:
        """The smallest pieces that make this one what it is, each with the pieces around it."""
        reasons = self._reasons(probe, holds)
        if not reasons:
            yield probe, holds, around
        for part, truth in reasons:
            yield from self.blamed(part, truth, (*around, probe))

    def cause(self, probe: Probe, holds: bool, around: Sequence[Probe]) -> Cause:
        """The terms that a predicate around it was applied to are shown too, such as a result."""
        bound = [variable for part in probe.witnesses for variable in part.variables]
        every = [*self._names, *(variable.name for variable in bound)]
        texts = join("\n", [variable.code for variable in bound]).render(self._names).splitlines()
        names = dict(zip(every, [*self._names.values(), *texts], strict=True))
        at, observed = dict[str, str](), dict[str, str]()
        for each in (*(outer for outer in around if outer.piece.observed), probe):
            variables, terms = probed(self._emitter, each)
            values = self._answer(each).values
            at |= {o.label.render(names): v for o, v in zip(variables, values, strict=False)}
            observed |= {
                o.label.render(names): value
                for o, value in zip(terms, values[len(variables) :], strict=False)
            }
        shown = tuple(Observed(term, value) for term, value in observed.items() if term != value)
        return Cause(probe.piece.label.render(names), holds, at, shown)
