"""Planning modes on demand, each once, together with the modes that they turn out to need."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import mean

from leanbridge.derive.backends import Backend, Backends
from leanbridge.derive.clauses import Clauses
from leanbridge.derive.closure import Closures
from leanbridge.derive.combine import Combiner
from leanbridge.derive.contradiction import contradictory
from leanbridge.derive.coverage import covers
from leanbridge.derive.datatypes import EQUALITY, DataTypes
from leanbridge.derive.determinism import Determinism
from leanbridge.derive.expand import expand
from leanbridge.derive.linear import NUMERIC
from leanbridge.derive.moves import GUESS_COST, Outlook, Refilling, Task
from leanbridge.derive.options import PlanOptions
from leanbridge.derive.plan import (
    Density,
    Draw,
    GiveUp,
    Guard,
    Invoke,
    Member,
    Mode,
    Plan,
    Require,
    RulePlan,
    Spread,
    Underivable,
)
from leanbridge.derive.progress import Progress
from leanbridge.derive.refill import as_one_premise, refill
from leanbridge.derive.restate import last_steps, with_piecewise_results
from leanbridge.derive.schedule import schedule
from leanbridge.derive.shapes import Shapes
from leanbridge.ir.model import Extract, Premise, Relation, Rule
from leanbridge.ir.terms import Var, pattern_variables

MAX_MODES = 1500
MAX_NESTING = 60
LARGE_RELATION = 12

UNIFICATION_COST = 3.0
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
        inexact: frozenset[str] = frozenset(),
    ) -> None:
        """A `tolerant` planner gives up on a rule at run time rather than on its relation now.

        The relations named in `inexact` get no decision procedure, only a search.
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
        self._tolerant = tolerant
        self._plans: dict[Mode, Plan] = {}
        self._failures: dict[Mode, Underivable] = {}
        self._active: list[Mode] = []
        self._computed_by: dict[int, Mode] = {}
        self._attempts = 0
        self._random_differs = False

    def for_generators(self) -> "Planner":
        other = Planner.__new__(Planner)
        other.__dict__ = self.__dict__ | {"_plans": {}, "_failures": {}, "_active": []}
        other.backends = Backends(other)
        return other

    @property
    def is_random(self) -> bool:
        return self.exhaustive is not self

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
            if mode.outputs and self.exhaustive._random_differs:
                return None
            raise
        return None if mode.outputs and self.exhaustive._random_differs else plan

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
            return self._plan_rules(mode, relation)
        except Underivable:
            # Plans made meanwhile may count on this one.
            self._plans = {m: plan for m, plan in self._plans.items() if m in finished}
            self.backends.keep_only(finished)
            raise
        finally:
            self._active.pop()

    def _plan_rules(self, mode: Mode, relation: Relation) -> Plan:
        if relation.problem:
            raise Underivable(relation.problem, "", f"`{relation.label}`", relation.position)
        exhaustive = not mode.outputs or self.shapes.is_input_driven(mode)
        inputs = tuple(v for i, v in enumerate(relation.variables) if i not in mode.outputs)
        planned: list[RulePlan] = []
        impossible: list[Rule] = []

        def add(sources: Iterable[Rule]) -> None:
            for source in sources:
                if not exhaustive:
                    source = with_piecewise_results(source, mode, self.extract, self.shapes)
                for rule in expand(source, self.extract, partial(self._unfolds, mode, exhaustive)):
                    if mode.outputs and contradictory(rule.premises, self.extract):
                        impossible.append(rule)
                    else:
                        planned.append(
                            self._plan_rule(Task(self, rule, mode, exhaustive), inputs, relation)
                        )

        add(self.closures.rules_for(mode))
        stopping = [rule for rule in planned if not rule.calls]
        if not exhaustive and not self._covers(mode, stopping):
            endings = list(last_steps(planned, mode, relation, self.extract))
            self.exhaustive._random_differs |= bool(endings)
            add(endings if self.is_random else ())
        costs = [rule.cost for rule in planned] or [0]
        cost = (max(costs) if self.options.scoring == "worst-leaf" else mean(costs)) / 2
        if any(rule.guesses for rule in planned):
            # Unification takes the place of the guessing, where the types allow it.
            cost = (
                UNIFICATION_COST if self.clauses.accepts(mode.relation) else cost + GUESS_COST / 2
            )
        spread = max([Spread.FINITE, *(rule.spread for rule in planned)])
        if self._is_functional(mode):
            spread = Spread.ONE
        is_total = self._covers(mode, planned)
        plan = Plan(mode, relation, tuple(planned), tuple(impossible), cost, spread, is_total)
        if not mode.outputs:
            return self._by_computing(plan)
        return plan if exhaustive else self._refilled(plan)

    def computing_mode(self, caller: Mode, relation: int) -> Mode | None:
        """The mode by which a large relation is checked, if it computes an argument from the others.

        Comparing the result then does the work of a second function, and of a second proof.
        """
        described = self.extract.relations[relation]
        if relation != caller.relation or len(described.rules) < LARGE_RELATION:
            return None
        if caller.outputs and self.shapes.is_input_driven(caller) and self._is_functional(caller):
            types = [described.variables[i].type for i in caller.outputs]
            return caller if all(self.types.supports(EQUALITY, type) for type in types) else None
        return self._computed_by.get(relation) if not caller.outputs else None

    def _by_computing(self, plan: Plan) -> Plan:
        mode = next(
            (m for m in plan.callees() if m.outputs and self.computing_mode(m, plan.mode.relation)),
            None,
        )
        if mode is None or plan.mode in self.backends.reachable(mode):
            return plan
        self._computed_by[mode.relation] = mode
        rule = as_one_premise(plan.mode, plan.relation)
        task = Task(self, replace(rule, pattern=rule.proof), plan.mode, exhaustive=True)
        return replace(plan, rules=(self._plan_rule(task, plan.inputs, plan.relation),))

    def _covers(self, mode: Mode, rules: list[RulePlan]) -> bool:
        sure = [mode.inputs_of(rule.rule.conclusion) for rule in rules if self._is_sure(rule)]
        return covers(sure, self.extract)

    def _is_sure(self, rule: RulePlan) -> bool:
        """Whether the rule succeeds once its patterns have matched."""
        return not any(
            (isinstance(step, Require | Member | Guard | GiveUp) and density is not Density.TOTAL)
            or (isinstance(step, Draw) and bool(step.highs))
            or (
                isinstance(step, Invoke)
                and (not step.mode.outputs or self.outlook(step.mode).is_picky)
            )
            for step, density in zip(rule.steps, rule.densities, strict=True)
        )

    def _plan_rule(self, task: Task, inputs: tuple[Var, ...], relation: Relation) -> RulePlan:
        try:
            return schedule(task, inputs, self.options)
        except Underivable as failure:
            rule = task.rule
            if not failure.where and relation.kind in ("inductive", "data") and rule.name:
                failure = replace(
                    failure, where=f"rule `{relation.name}.{rule.name}`", position=rule.position
                )
            elif not failure.where and relation.kind in ("definition", "test", "graph"):
                failure = replace(failure, where=f"`{relation.name}`", position=relation.position)
            if not self._tolerant:
                raise failure from None
            return RulePlan(rule, (GiveUp(failure),), (Density.CHECKING,), {}, (), 10 * GUESS_COST)

    def _unfolds(self, mode: Mode, exhaustive: bool, rule: Rule, premise: Premise) -> bool:
        assert premise.atom
        id = premise.atom.relation
        relation = self.extract.relations[id]
        if self.shapes.is_recursive(id) or relation.instances:
            return False
        is_named = relation.kind in ("inductive", "definition")
        is_whole_spec = (
            self.extract.relations[mode.relation].kind == "spec" and len(rule.premises) == 1
        )
        if (relation.kind == "inductive" and len(relation.rules) != 1) or (
            is_named and is_whole_spec
        ):
            return False
        if premise.shape and premise.shape.kind == "member" and not mode.outputs:
            return False
        if not self.can_decide(premise):
            return not is_named or bool(mode.outputs)
        given = pattern_variables(mode.inputs_of(rule.conclusion))
        for other in rule.premises if exhaustive else ():
            if (
                other is not premise
                and other.atom
                and self.shapes.is_recursive(other.atom.relation)
            ):
                given |= pattern_variables(other.atom.args)
        own = {variable.name for variable in rule.variables}
        return bool(premise.code.uses & own - given)

    def _is_functional(self, mode: Mode) -> bool:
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
        if self._is_functional(mode):
            return Outlook(cost, Spread.ONE, is_recursive)
        grows = not self.shapes.is_input_driven(mode) and self.shapes.builds_outputs(mode)
        return Outlook(cost, Spread.UNBOUNDED if grows else Spread.FINITE, is_recursive)

    def prepare(self, mode: Mode) -> None:
        """Plans the mode if that can be done, so that its outlook is no longer a guess."""
        with suppress(Underivable):
            (self if mode.outputs else self.exhaustive).plan(mode)

    def is_planned(self, mode: Mode) -> bool:
        planner = self if mode.outputs else self.exhaustive
        return mode in planner._plans or mode in planner._active or mode in planner._failures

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
        self.exhaustive._random_differs |= bool(written)
        return bool(written["generator" if self.is_random else "enumerator"])

    def refill(self, task: Task, progress: Progress, premises: list[Premise]) -> Refilling | None:
        found = None if task.exhaustive else refill(task, self.clauses, progress, premises)
        self.exhaustive._random_differs |= found is not None
        return found if self.is_random else None

    def _refilled(self, plan: Plan) -> Plan:
        """A filter inside a recursion lets ever fewer values through as they grow. Shape first avoids it."""
        mode, relation = plan.mode, plan.relation
        given = [term for rule in plan.rules for term in mode.inputs_of(rule.rule.conclusion)]
        is_bounded_only = all(
            isinstance(t, Var) and self.extract.kind_of(t.type) in NUMERIC for t in given
        )
        if len(mode.outputs) != 1 or relation.kind not in ("inductive", "definition", "test"):
            return plan
        if not is_bounded_only or not any(map(self._filters_recursion, plan.rules)):
            return plan
        rule = as_one_premise(mode, relation)
        id = plan.outputs[0].type.id
        is_sized = id is not None and any(map(self.types.is_recursive, self.types.within(id)))
        if not (
            is_sized
            and self.clauses.orders_numbers(rule.premises[0])
            and self.clauses.accepts(mode.relation)
        ):
            return plan
        self.exhaustive._random_differs = True
        if not self.is_random:
            return plan
        task = Task(self, rule, mode, exhaustive=False, refills=True)
        return replace(
            plan, rules=(self._plan_rule(task, plan.inputs, relation),), impossible=(), cost=1
        )

    def _filters_recursion(self, rule: RulePlan) -> bool:
        helpers = [self._plans[call.mode] for call in rule.calls if call.mode in self._plans]
        steps = [rule, *(inner for helper in helpers for inner in helper.rules)]
        return any(self.is_active(call.mode.relation) for call in rule.calls) and any(
            Density.CHECKING in step.densities for step in steps
        )
