"""Every arm on every task. Each run is a file of its own, so that a stopped experiment goes on."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Literal

from leanbridge.analyses.discovery import Wishes, discover
from leanbridge.analyses.experiment.judge import share_caught
from leanbridge.analyses.experiment.plan import Plan, Task
from leanbridge.analyses.repair import Connection, Dialogue, Gate, Model
from leanbridge.analyses.repair.results import Attempt
from leanbridge.analyses.tightness import Question
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError, ModelError, placed
from leanbridge.files import write_atomically
from leanbridge.lean.bridge import Source, spare
from leanbridge.lean.bridge.session import Session
from leanbridge.lean.toolchain.cache import digest
from leanbridge.limits import DEFAULT_TERM_SIZE
from leanbridge.runtime.building import deep_recursion

FORMAT = 1
Arm = Literal["retry", "feedback", "discover"]


@dataclass(frozen=True)
class Run:
    task: str
    arm: Arm
    model: str | None
    replicate: int
    tightness: tuple[float, float] = (0, 0)
    """Before and after, as is the next."""
    caught: tuple[float, float] = (0, 0)
    attempts: tuple[Attempt, ...] = ()
    lost_rounds: int = 0
    """The model's reply was empty, refused or cut off."""
    notes: tuple[str, ...] = ()


def _asked(gate: Gate, plan: Plan, model: Model, seed: int, blank: Run) -> Run:
    """A round without a usable reply is spent all the same."""
    attempts, lost = list[Attempt](), 0
    with closing(Connection(model)) as connection:
        dialogue = Dialogue(gate, connection, seed, plan.budget.proposals)
        for round in range(1, plan.budget.rounds + 1):
            earlier = attempts if blank.arm == "feedback" else None
            try:
                if gate.tightness < 1:
                    attempts += dialogue.round(round, earlier)
            except ModelError as error:
                if error.is_the_servers:
                    raise
                lost += 1
    return replace(blank, attempts=tuple(attempts), lost_rounds=lost, notes=dialogue.notes)


def _discovered(
    session: Session, gate: Gate, plan: Plan, task: Task, seed: int
) -> Iterator[Attempt]:
    """It may propose as many theorems as a model, and they pass the same gate."""
    wishes = Wishes(
        [task.target], task.pre, (), DEFAULT_TERM_SIZE, plan.bound, seed,
        os.cpu_count() or 1, PlanOptions(),
    )  # fmt: skip
    laws = discover(session, wishes).laws[: plan.budget.rounds * plan.budget.proposals]
    for index, law in enumerate(laws):
        if gate.tightness < 1:
            yield gate.judge(law.text, index // plan.budget.proposals + 1)


class _Runner:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._caught = cache(lambda task, added: share_caught(task, added, plan.seconds))

    def run(self, task: Task, model: Model | None, blank: Run) -> Run:
        plan, seed = self._plan, self._plan.seed * 1000 + blank.replicate
        before = self._caught(task, ())
        with closing(Session(Source.locate(task.path), plan.seconds, None)) as session:
            with placed(task.path):
                question = Question.of_the_score(task.pre, plan.bound, seed, PlanOptions())
                gate = Gate(session, task.target, question)
            run = (
                _asked(gate, plan, model, seed, blank)
                if model
                else replace(blank, attempts=tuple(_discovered(session, gate, plan, task, seed)))
            )
        caught = (before, self._caught(task, tuple(gate.kept)))
        tightness = (gate.before, gate.tightness)
        return replace(run, tightness=tightness, caught=caught)


def _stored(path: Path) -> Run | None:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        fields = json.loads(path.read_text(encoding="utf-8-sig"))
        if fields.pop("format") <= FORMAT:
            attempts = tuple(Attempt(**each) for each in fields.pop("attempts"))
            fields |= {name: tuple(fields[name]) for name in ("tightness", "caught")}
            fields["notes"] = tuple(fields.get("notes", ()))
            return Run(**fields, attempts=attempts)
    return None


def run_all(plan: Plan, folder: Path, *, force: bool, note: Callable[[str], None]) -> list[Run]:
    """A stored run counts only if its task and its settings are unchanged."""
    runner, runs = _Runner(plan), []
    arms: list[tuple[Arm, Model | None]] = [("discover", None)]
    arms += ((arm, model) for model in plan.models for arm in ("retry", "feedback"))
    with spare.keeping(), deep_recursion():
        for replicate, task, (arm, model) in product(range(plan.replicates), plan.tasks, arms):
            blank = Run(task.path.stem, arm, model.name if model else None, replicate)
            # The address may change between two starts, as a port does.
            settings = (model and replace(model, server=None), plan.seed, plan.budget, plan.bound)
            texts = (Source.locate(task.path).read(), task.faults, task.target, task.pre or "")
            key = digest(repr(settings), *texts)[:12]
            path = folder / "runs" / f"{blank.task}-{arm}-{replicate}-{key}.json"
            if force or (run := _stored(path)) is None:
                note(f"{blank.task}: {arm}, replicate {replicate + 1} of {plan.replicates}")
                run = runner.run(task, model, blank)
                text = json.dumps({"format": FORMAT} | asdict(run), ensure_ascii=False, indent=2)
                try:
                    write_atomically(path, text + "\n")
                except OSError as error:
                    raise InputError(f"cannot write {path}: {error.strerror}.") from None
            runs.append(run)
    for text in dict.fromkeys(text for run in runs for text in run.notes):
        note(text)
    return runs
