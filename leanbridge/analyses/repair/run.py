"""`repair` on one file: rounds of asking, and of judging what comes back."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from leanbridge.analyses.discovery import append, block, default_targets
from leanbridge.analyses.repair.gate import Gate
from leanbridge.analyses.repair.model import Connection, Model, Reply
from leanbridge.analyses.repair.prompts import MOST_SOURCE_CHARACTERS, prompt
from leanbridge.analyses.repair.protocols import PromptTooLong
from leanbridge.analyses.repair.replies import proposals
from leanbridge.analyses.repair.results import Attempt, Repair
from leanbridge.analyses.tightness import Question
from leanbridge.errors import Killed, ModelError, placed
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.building import deep_recursion


@dataclass(frozen=True)
class Budget:
    rounds: int
    proposals: int
    """In each round."""


class Dialogue:
    """The rounds with one model about one target."""

    def __init__(self, gate: Gate, connection: Connection, seed: int, most: int) -> None:
        self._gate, self._connection, self._seed, self._most = gate, connection, seed, most
        self._room = MOST_SOURCE_CHARACTERS

    @property
    def notes(self) -> tuple[str, ...]:
        shortened = (
            f"The prompt was too long for the model, so it held at most {self._room:,} characters "
            "of other definitions."
        )
        return (*self._connection.notes, *[shortened] * (self._room < MOST_SOURCE_CHARACTERS))

    def round(self, number: int, earlier: list[Attempt] | None) -> Iterator[Attempt]:
        """The model gets feedback if there is a list of `earlier` attempts."""
        for text in proposals(self._reply(number, earlier), self._most):
            if self._gate.tightness < 1:
                yield self._gate.judge(text, number)

    def _reply(self, number: int, earlier: list[Attempt] | None) -> Reply:
        """A prompt that is too long loses the definitions that matter least, never the question."""
        within = partial(prompt, self._gate, self._most, earlier)
        while True:
            turns = within(self._room)
            try:
                return self._connection.ask(turns, self._seed * 1000 + number)
            except PromptTooLong as error:
                if turns == within(0):
                    raise ModelError(
                        f"even the shortest prompt is too long: {str(error).rstrip('.')}. Give the "
                        "model a longer context."
                    ) from None
                while within(self._room) == turns:
                    self._room //= 2


def repair(
    session: Session,
    target: str | None,
    question: Question,
    model: Model,
    budget: Budget,
    report: Callable[[Attempt], None],
) -> Repair:
    """Once the asking has begun, a failure or Ctrl-C ends it, and what was kept is returned."""
    attempts: list[Attempt] = []
    rounds, stopped, is_interrupted = 0, None, False
    with closing(Connection(model)) as connection, deep_recursion():
        with placed(session.source.path):
            gate = Gate(session, target or default_targets(session)[0], question)
        dialogue = Dialogue(gate, connection, question.seed, budget.proposals)
        try:
            while rounds < budget.rounds and gate.tightness < 1:
                rounds += 1
                session.progress(f"Asking {model.name}, round", rounds, budget.rounds)
                for attempt in dialogue.round(rounds, attempts):
                    attempts.append(attempt)
                    report(attempt)
        except (ModelError, Killed) as error:
            stopped = str(error)
        except KeyboardInterrupt:
            stopped, is_interrupted = "it was interrupted.", True
    return Repair(
        session.source.path,
        gate.target.name,
        model.name,
        question.seed,
        gate.vocabulary.namespace,
        gate.has_body,
        gate.before,
        gate.tightness,
        gate.began_partial or gate.score.is_lower_bound,
        rounds,
        tuple(attempts),
        stopped,
        is_interrupted,
        notes=dialogue.notes,
    )


def written(session: Session, read: str, found: Repair) -> Repair:
    """Adds what was kept to the file, whose text was `read` when the repair began."""
    if found.kept:
        checked = "tested" if found.has_body else "consistent with the rest"
        heading = (
            f"Proposed by a language model through `leanbridge repair`: {checked}, not proved."
        )
        paragraphs = block(found.namespace, heading, [each.text for each in found.kept])
        append(session, read, paragraphs, [each.name or "" for each in found.kept])
    return replace(found, is_written=bool(found.kept))
