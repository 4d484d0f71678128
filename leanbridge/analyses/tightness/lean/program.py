"""Building the job that evaluates a specification's operations."""

from leanbridge.analyses.tightness.lean.messages import Specified
from leanbridge.analyses.tightness.lean.reading import Reading
from leanbridge.compiler.emit import operations
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.model import Extract, Premise
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import Draw, Mode, Underivable
from leanbridge.compiler.planning.theorems import Theorems, obstacle, refuse_hopeless
from leanbridge.lean.bridge.session import Session
from leanbridge.limits import DEFAULT_TEST_FUEL
from leanbridge.runtime.building import Builder

# A constant would keep the value that it had under the first answers of an oracle.
_OPTIONS = "set_option compiler.extract_closed false "


class Program:
    """The elaborated job, and what it cannot do."""

    def __init__(
        self,
        session: Session,
        reply: Specified,
        options: PlanOptions,
    ) -> None:
        self._reply = reply
        builder = Builder(session, self._read, options, preamble=_OPTIONS)
        builder.add(lambda emitter: ([self._entry(emitter)], None))

    def _read(self) -> Extract:
        self.reading = Reading(self._reply)
        self.problems: dict[int, str] = {}
        """Why some operations, by their numbers, cannot be evaluated."""
        self.open_ended: set[int] = set()
        """The propositions for which a search may not come to an answer."""
        maker = Theorems(self.reading.extract)
        self._relations = {
            number: maker.claim(each.variables, each.meaning)
            for number, each in enumerate(self.reading.operations)
            if isinstance(each.meaning, Premise)
        }
        return self.reading.extract

    def _entry(self, emitter: Emitter) -> Unit:
        reading, relations, units = self.reading, self._relations, {}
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
                self.problems[number] = problem.about(f"operation {number}")
            else:
                units[number] = unit
        # Oracles are installed only if needed: they make Lean copy the tables at every change.
        is_consulted = any(each.consults for each in reading.operations)
        consulted = reading.unknowns[: reading.described.oracles * is_consulted]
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
