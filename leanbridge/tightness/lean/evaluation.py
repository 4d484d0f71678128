"""Having Lean evaluate a specification's operations, each once for the same arguments."""

from collections.abc import Sequence
from itertools import batched

from leanbridge.bridge.session import Session
from leanbridge.derive.options import PlanOptions
from leanbridge.derive.plan import Draw, Mode, Underivable
from leanbridge.derive.theorems import Theorems, obstacle, refuse_hopeless
from leanbridge.emit import operations
from leanbridge.emit.emitter import Emitter
from leanbridge.emit.jobs import NAMESPACE
from leanbridge.emit.module import commands
from leanbridge.emit.units import Unit
from leanbridge.errors import JobCrashed
from leanbridge.ir.model import Premise
from leanbridge.limits import DEFAULT_TEST_FUEL
from leanbridge.runtime.building import Refusals, deep_recursion
from leanbridge.runtime.values import Value, from_wire
from leanbridge.tightness.lean.messages import Specified
from leanbridge.tightness.lean.reading import Reading
from leanbridge.tightness.world import Row, Wanted

_ROWS_PER_REQUEST = 500
"""A request that takes seconds counts as a loop."""
_CHARACTERS_PER_REQUEST = 40_000
_MOST_DIGITS = 4000
"""Python refuses to read much longer numbers, so they count as not known."""
# A constant would keep the value that it had under the first answers of an oracle.
_OPTIONS = "set_option compiler.extract_closed false "


class OperationCrashed(Exception):
    def __init__(self, operation: int, reason: str) -> None:
        self.operation, self.reason = operation, reason


class Program:
    """The elaborated job, and what it cannot do."""

    def __init__(
        self,
        session: Session,
        reply: Specified,
        options: PlanOptions,
        *,
        reads_values: bool = False,
    ) -> None:
        """If it `reads_values`, it can be given those of any type, and not only of atoms."""
        refusals, self._reads_values = Refusals(), reads_values
        while True:
            session.progress("Planning", 0, None)
            with deep_recursion():
                self.reading = Reading(reply)
                self.problems: dict[int, str] = {}
                self.open_ended: set[int] = set()
                maker = Theorems(self.reading.extract)
                relations = {
                    number: maker.claim(each.variables, each.meaning)
                    for number, each in enumerate(self.reading.operations)
                    if isinstance(each.meaning, Premise)
                }
                emitter = refusals.emitter(self.reading.extract, options, tolerant=True)
                listing = commands(emitter.closure([self._entry(emitter, relations)]), NAMESPACE)
            session.progress("Checking the derived code", 0, None)
            if not refusals.learn(listing, session.worker.elaborate(_OPTIONS + listing.text)):
                return

    def _entry(self, emitter: Emitter, relations: dict[int, int]) -> Unit:
        reading, units = self.reading, {}
        for number, operation in enumerate(reading.operations):
            try:
                if isinstance(operation.meaning, Premise) and not emitter.planner.can_decide(
                    operation.meaning
                ):
                    self._examine(emitter, number, Mode(relations[number]))
                unit = operations.operation_of(
                    emitter,
                    number,
                    operation,
                    reading.sorts,
                    relations.get(number),
                    DEFAULT_TEST_FUEL,
                )
                emitter.closure([unit])
            except Underivable as problem:
                self.problems[number] = str(problem).removeprefix(f"`operation {number}`: ")
            else:
                units[number] = unit
        # Lean copies what an oracle can reach at each change, so there are none without need.
        is_consulted = any(each.consults for each in reading.operations)
        consulted = reading.unknowns[: reading.json["oracles"] * is_consulted]
        if any(map(reading.symbol_problem, range(len(consulted)))):
            self.problems |= {
                n: "it calls an unknown function that cannot be made a table"
                for n, each in enumerate(reading.operations)
                if each.consults
            }
            consulted = []
        return operations.serving(
            emitter,
            reading.sorts,
            reading.operations,
            units,
            [(u.inputs, u.output) for u in consulted],
            reads_values=self._reads_values,
        )

    def _examine(self, emitter: Emitter, number: int, mode: Mode) -> None:
        planner = emitter.planner
        refuse_hopeless(planner.plan(mode))
        plans = [planner.plan(each) for each in planner.backends.reachable(mode)]
        is_guessing = any(rule.guesses for plan in plans for rule in plan.rules)
        if (
            is_guessing
            or obstacle(planner, mode)
            or any(isinstance(s, Draw) and not s.highs for p in plans for s in p.steps())
        ):
            self.open_ended.add(number)


class Evaluation:
    """Values have their numbers for as long as this lasts. Close it before the session is used
    again.
    """

    def __init__(self, session: Session) -> None:
        self._conversation = session.worker.converse(f"{NAMESPACE}.run")
        self._results: dict[int, dict[Row, int | None]] = {}
        self._texts: dict[tuple[int, int], str] = {}
        self._trees: dict[tuple[int, int], Value] = {}
        self._read: dict[tuple[int, Value], str] = {}
        self.undecided: set[int] = set()
        """The operations that have had no result for some arguments."""

    def close(self) -> None:
        self._conversation.close()

    def _ask(self, task: str, subject: int, fields: Sequence[str]) -> list[str]:
        answers: list[str] = []
        longest = max(map(len, fields), default=0) + 1
        step = max(1, min(_ROWS_PER_REQUEST, _CHARACTERS_PER_REQUEST // longest))
        for batch in batched(fields, step, strict=False):
            answers += self._conversation.ask("\t".join([task, str(subject), *batch])).split("\t")
        return answers

    def _run(self, task: str, operation: int, rows: Sequence[Row]) -> list[str]:
        try:
            answers = self._ask(task, operation, [",".join(map(str, row)) for row in rows])
        except JobCrashed as crash:
            raise OperationCrashed(operation, f"evaluating it gave no result: {crash}") from None
        answers = [answer if len(answer) <= _MOST_DIGITS else "?" for answer in answers]
        if "?" in answers:
            self.undecided.add(operation)
        return answers

    def apply(self, operation: int, rows: Sequence[Row]) -> list[int | None]:
        known = self._results.setdefault(operation, {})
        if new := [row for row in rows if row not in known]:
            answers = self._run("apply", operation, new)
            known.update(
                zip(
                    new, [None if answer == "?" else int(answer) for answer in answers], strict=True
                )
            )
        return [known[row] for row in rows]

    def explore(self, operation: int, rows: Sequence[Row]) -> list[int | Wanted | None]:
        def read(answer: str) -> int | Wanted | None:
            if not answer.startswith("!"):
                return None if answer == "?" else int(answer)
            symbol, *args = map(int, answer[1:].split(","))
            return Wanted(symbol, tuple(args))

        return list(map(read, self._run("explore", operation, rows)))

    def offer_spares(self, results: Sequence[int]) -> None:
        """For each unknown function, a result that lets an evaluation finish once it has named the
        call that it wants.
        """
        self._ask("spare", 0, [",".join(map(str, results))])

    def read(self, sort: int, values: Sequence[Value]) -> list[int]:
        """Leaves out what is not a value of the type."""
        new = [each for each in dict.fromkeys(values) if (sort, each) not in self._read]
        answers = self._ask("read", sort, [each.wire for each in new])
        self._read.update(zip(((sort, each) for each in new), answers, strict=True))
        return [int(answer) for each in values if (answer := self._read[sort, each]) != "?"]

    def trees(self, sort: int, values: Sequence[int]) -> list[Value]:
        new = [each for each in dict.fromkeys(values) if (sort, each) not in self._trees]
        trees = map(from_wire, self._ask("wire", sort, list(map(str, new))))
        self._trees.update(zip(((sort, each) for each in new), trees, strict=True))
        return [self._trees[sort, each] for each in values]

    def text(self, sort: int, value: int) -> str:
        if (sort, value) not in self._texts:
            (self._texts[sort, value],) = self._ask("text", sort, [str(value)])
        return self._texts[sort, value]
