"""`repair` on one file: rounds of asking, and of judging what comes back."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from leanbridge.bridge.session import Session
from leanbridge.discovery import additions
from leanbridge.discovery.setting import default_targets
from leanbridge.emit.building import deep_recursion
from leanbridge.errors import Killed, ModelError, placed
from leanbridge.repair.gate import Gate
from leanbridge.repair.model import Connection, Model
from leanbridge.repair.prompts import prompt
from leanbridge.repair.replies import proposals
from leanbridge.repair.results import Attempt, Repair
from leanbridge.tightness.lean.file import Question


@dataclass(frozen=True)
class Budget:
    rounds: int
    proposals: int
    """In each round."""


def one_round(
    gate: Gate, connection: Connection, seed: int, most: int, round: int,
    earlier: list[Attempt] | None,
) -> Iterator[Attempt]:  # fmt: skip
    """The model gets feedback if there is a list of `earlier` attempts."""
    reply = connection.ask(prompt(gate, most, earlier), seed * 1000 + round)
    for text in proposals(reply, most):
        if gate.tightness < 1:
            yield gate.judge(text, round)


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
        try:
            while rounds < budget.rounds and gate.tightness < 1:
                rounds += 1
                session.progress(f"Asking {model.name}, round", rounds, budget.rounds)
                for attempt in one_round(
                    gate, connection, question.seed, budget.proposals, rounds, attempts
                ):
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
    )


def written(session: Session, read: str, found: Repair) -> Repair:
    """Adds what was kept to the file, whose text was `read` when the repair began."""
    if found.kept:
        checked = "tested" if found.has_body else "consistent with the rest"
        heading = (
            f"Proposed by a language model through `leanbridge repair`: {checked}, not proved."
        )
        paragraphs = additions.block(found.namespace, heading, [each.text for each in found.kept])
        additions.append(session, read, paragraphs, [each.name or "" for each in found.kept])
    return replace(found, is_written=bool(found.kept))
