"""Planning modes on demand, each once, together with the modes that they turn out to need."""

from collections import Counter
from contextlib import suppress
from copy import copy

from leanbridge.compiler.ir.model import Extract, Premise
from leanbridge.compiler.ir.terms import Var
from leanbridge.compiler.planning.backends import Backend, Backends
from leanbridge.compiler.planning.clauses import Clauses
from leanbridge.compiler.planning.closure import Closures
from leanbridge.compiler.planning.combine import Combiner
from leanbridge.compiler.planning.datatypes import EQUALITY, DataTypes
from leanbridge.compiler.planning.determinism import Determinism
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import Draw, Mode, Plan, Spread, Underivable
from leanbridge.compiler.planning.progress import Progress
from leanbridge.compiler.planning.refill import refill
from leanbridge.compiler.planning.rules import plan_mode
from leanbridge.compiler.planning.shapes import Shapes
from leanbridge.compiler.planning.task import Outlook, Refilling, Task

MAX_MODES = 1500
MAX_NESTING = 60
LARGE_RELATION = 12

COST_PER_NEW_RULE = 0.12
"""Each further mode is more code to elaborate, so a relation with many rules keeps to few."""


class Planner:
    """Plans for exhaustive search. `for_generators` gives the planner for random generation."""

    def __init__(
        self,
        extract: Extract,
        options: PlanOptions | None = None,
        *,
        tolerant: bool = False,
        inexact: frozenset[int] = frozenset(),
    ) -> None:
        """A `tolerant` planner gives up on a rule at run time rather than on its relation now.

        The relations in `inexact` get no decision procedure, only a search.
        """
        self.inexact = inexact
        self.extract = extract
        self.options = options or PlanOptions()
        self.types = DataTypes(extract)
        self.combiner = Combiner(extract)
        self.determinism = Determinism(extract)
        self.shapes = Shapes(extract)
        self.closures = Closures(extract)
        self.clauses = Clauses(extract, self.types, self.shapes)
        self.backends = Backends(self)
        self.exhaustive: Planner = self
        self.tolerant = tolerant
        self._plans: dict[Mode, Plan] = {}
        self._failures: dict[Mode, Underivable] = {}
        self._active: list[Mode] = []
        self.computed_by: dict[int, Mode] = {}
        self._attempts = 0
        self.random_differs = False
        """Some choice has turned up that only a generator has."""

    def for_generators(self) -> Planner:
        other = copy(self)
        other._plans, other._failures, other._active = {}, {}, []
        other.backends = Backends(other)
        return other

    @property
    def is_random(self) -> bool:
        return self.exhaustive is not self

    def offer_to_generators(self) -> bool:
        """Records a choice that only a generator has, and says whether this planner may take it."""
        self.exhaustive.random_differs = True
        return self.is_random

    def plan(self, mode: Mode) -> Plan:
        if mode in self._failures:
            raise self._failures[mode]
        if mode not in self._plans:
            try:
                self._plans[mode] = self._shared_plan(mode) or self._new_plan(mode)
            except Underivable as failure:
                self._failures[mode] = failure
                raise
        return self._plans[mode]

    def _shared_plan(self, mode: Mode) -> Plan | None:
        """Generators reuse the exhaustive plans, until some choice turns up that only they have."""
        if not self.is_random:
            return None
        try:
            plan = self.exhaustive.plan(mode)
        except Underivable:
            if mode.outputs and self.exhaustive.random_differs:
                return None
            raise
        return None if mode.outputs and self.exhaustive.random_differs else plan

    def _new_plan(self, mode: Mode) -> Plan:
        relation = self.extract.relations[mode.relation]
        self._attempts += 1
        if self._attempts > MAX_MODES or len(self._active) > MAX_NESTING:
            raise Underivable(
                "planning it takes more modes than the limit",
                "Derive fewer specs at a time.",
                f"`{relation.label}`",
            )
        finished = set(self._plans)
        self._active.append(mode)
        try:
            return plan_mode(self, mode)
        except Underivable:
            # Plans made meanwhile may count on this one.
            self._plans = {m: plan for m, plan in self._plans.items() if m in finished}
            self.backends.keep_only(finished)
            raise
        finally:
            self._active.pop()

    def computing_mode(self, caller: Mode, relation: int) -> Mode | None:
        """The mode by which a large relation is checked, if that computes some argument.

        Comparing the result then does the work of a second function, and of a second proof.
        """
        described = self.extract.relations[relation]
        if relation != caller.relation or len(described.rules) < LARGE_RELATION:
            return None
        if caller.outputs and self.shapes.is_input_driven(caller) and self.is_functional(caller):
            types = [described.variables[i].type for i in caller.outputs]
            return caller if all(self.types.supports(EQUALITY, type) for type in types) else None
        return self.computed_by.get(relation) if not caller.outputs else None

    def is_functional(self, mode: Mode) -> bool:
        arity = len(self.extract.relations[mode.relation].args)
        given = frozenset(range(arity)) - mode.outputs
        return not mode.outputs or self.determinism.is_functional(mode.relation, given)

    def outlook(self, mode: Mode) -> Outlook:
        """What is known of a mode, or else a guess from the form of its rules. It plans nothing."""
        if self.is_random and not mode.outputs:
            return self.exhaustive.outlook(mode)
        if mode in self._failures:
            raise self._failures[mode]
        is_recursive = self.is_active(mode.relation)
        if plan := self._plans.get(mode):
            return Outlook(plan.cost, plan.spread, is_recursive, not plan.is_total)
        rules = len(self.extract.relations[mode.relation].rules)
        is_new = mode not in self._active and mode.outputs
        cost = COST_PER_NEW_RULE * rules + len(mode.outputs) / 2 if is_new else 0
        if self.is_functional(mode):
            return Outlook(cost, Spread.ONE, is_recursive)
        grows = not self.shapes.is_input_driven(mode) and self.shapes.builds_outputs(mode)
        return Outlook(cost, Spread.UNBOUNDED if grows else Spread.FINITE, is_recursive)

    def prepare(self, mode: Mode) -> None:
        """Plans the mode if that can be done, so that its outlook is no longer a guess."""
        with suppress(Underivable):
            (self if mode.outputs else self.exhaustive).plan(mode)

    def can_exhaust(self, mode: Mode) -> bool:
        """False if the search draws from an infinite type. A check may still refute it."""
        return self.tolerant or not self.exhaustive.is_finished(mode) or not self.is_endless(mode)

    def is_endless(self, mode: Mode) -> bool:
        plan = self.exhaustive.plan(mode)
        return plan.relation.kind == "connective" and any(
            not (step.highs or self.types.is_finite(step.target.type))
            for step in plan.steps()
            if isinstance(step, Draw)
        )

    def is_planned(self, mode: Mode) -> bool:
        planner = self if mode.outputs else self.exhaustive
        return mode in planner._plans or mode in planner._active or mode in planner._failures

    def finished_plan(self, mode: Mode) -> Plan | None:
        return self._plans.get(mode)

    def is_finished(self, mode: Mode) -> bool:
        return mode not in self._active

    def is_active(self, relation: int) -> bool:
        """Whether a call to the relation is a recursive one."""
        return bool(self._active) and self.shapes.are_mutual(self._active[-1].relation, relation)

    def match_rank(self, mode: Mode, argument: Var) -> int:
        return self.shapes.match_order(mode.relation).index(argument.name)

    def can_decide(self, premise: Premise) -> bool:
        needs = premise.needs
        return (
            needs is not None
            and all(self.types.supports(EQUALITY, type) for type in needs.equalities)
            and all(self.exhaustive.is_decidable(atom.relation) for atom in needs.relations)
        )

    def is_decidable(self, relation: int) -> bool:
        """Whether a `Decidable` instance can be derived for it, without help from its caller."""
        mode = Mode(relation)
        if mode in self._active or self.is_active(relation):
            return False
        try:
            self.plan(mode)
        except Underivable:
            return False
        return self.backends.is_settled(mode) and self.backends.of(mode) is Backend.EXACT

    def borrows(self, mode: Mode) -> bool:
        """Whether the user has an instance for the mode, which then wins."""
        relation = self.extract.relations[mode.relation]
        written = Counter(
            i.kind for i in relation.instances if (i.outputs, i.author) == (mode.outputs, "user")
        )
        self.exhaustive.random_differs |= bool(written)
        return bool(written["generator" if self.is_random else "enumerator"])

    def refill(self, task: Task, progress: Progress, premises: list[Premise]) -> Refilling | None:
        found = None if task.exhaustive else refill(task, self.clauses, progress, premises)
        return found if found and self.offer_to_generators() else None
