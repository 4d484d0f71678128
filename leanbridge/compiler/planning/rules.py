"""Planning all the rules of one mode, and recasting the whole where that serves better."""

from collections.abc import Iterable
from copy import replace
from statistics import mean
from typing import Protocol

from leanbridge.compiler.ir.model import RULE_SEPARATOR, Premise, Relation, Rule
from leanbridge.compiler.ir.terms import Var, pattern_variables
from leanbridge.compiler.planning.backends import Backends, Plans
from leanbridge.compiler.planning.closure import Closures
from leanbridge.compiler.planning.contradiction import contradictory
from leanbridge.compiler.planning.coverage import covers
from leanbridge.compiler.planning.expand import expand
from leanbridge.compiler.planning.linear import NUMERIC
from leanbridge.compiler.planning.plan import (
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
from leanbridge.compiler.planning.refill import as_one_premise
from leanbridge.compiler.planning.restate import last_steps, with_piecewise_results
from leanbridge.compiler.planning.schedule import schedule
from leanbridge.compiler.planning.task import GUESS_COST, Callees, Task

UNIFICATION_COST = 3.0


class Planning(Callees, Plans, Protocol):
    """What planning one mode needs of the planner, which calls it in turn."""

    closures: Closures
    backends: Backends
    computed_by: dict[int, Mode]
    tolerant: bool

    def is_functional(self, mode: Mode) -> bool: ...
    def finished_plan(self, mode: Mode) -> Plan | None: ...
    def offer_to_generators(self) -> bool: ...


def plan_mode(planner: Planning, mode: Mode) -> Plan:
    relation = planner.extract.relations[mode.relation]
    if relation.problem:
        # A connective is part of a rule, which its caller will name.
        where = "" if relation.kind == "connective" else f"`{relation.label}`"
        raise Underivable(relation.problem, "", where, relation.position)
    return _ModePlanner(planner, mode, relation).plan()


class _ModePlanner:
    def __init__(self, planner: Planning, mode: Mode, relation: Relation) -> None:
        self.planner = planner
        self.extract = planner.extract
        self.mode = mode
        self.relation = relation
        self.exhaustive = not mode.outputs or planner.shapes.is_input_driven(mode)
        self.planned: list[RulePlan] = []
        self.impossible: list[Rule] = []

    def plan(self) -> Plan:
        planner, mode = self.planner, self.mode
        self.add(planner.closures.rules_for(mode))
        if not self.exhaustive and not self.covers([r for r in self.planned if not r.calls]):
            endings = list(last_steps(self.planned, mode, self.relation, self.extract))
            if endings and planner.offer_to_generators():
                self.add(endings)
        spread = max([Spread.FINITE, *(rule.spread for rule in self.planned)])
        plan = Plan(
            mode,
            self.relation,
            tuple(self.planned),
            tuple(self.impossible),
            self.cost(),
            Spread.ONE if planner.is_functional(mode) else spread,
            self.covers(self.planned),
        )
        if not mode.outputs:
            return self.by_computing(plan)
        return plan if self.exhaustive else self.refilled(plan)

    def add(self, sources: Iterable[Rule]) -> None:
        for source in sources:
            if not self.exhaustive:
                source = with_piecewise_results(
                    source, self.mode, self.extract, self.planner.shapes
                )
            for rule in expand(source, self.extract, self.unfolds):
                if self.mode.outputs and contradictory(rule.premises, self.extract):
                    self.impossible.append(rule)
                else:
                    self.planned.append(self.plan_rule(rule))

    def plan_rule(self, rule: Rule, *, refills: bool = False) -> RulePlan:
        relation = self.relation
        task = Task(self.planner, rule, self.mode, self.exhaustive, refills)
        inputs = tuple(v for i, v in enumerate(relation.variables) if i not in self.mode.outputs)
        try:
            return schedule(task, inputs, self.planner.options)
        except Underivable as failure:
            if not failure.where and relation.kind in ("inductive", "data") and rule.name:
                where = f"rule `{relation.name}.{rule.name.split(RULE_SEPARATOR)[0]}`"
                failure = replace(failure, where=where, position=rule.position)
            elif not failure.where and relation.kind in ("definition", "test", "graph"):
                failure = replace(failure, where=f"`{relation.name}`", position=relation.position)
            if not self.planner.tolerant:
                raise failure from None
            # A rule that Lean could not describe might conclude anything.
            rule = replace(rule, conclusion=relation.variables) if rule.problem else rule
            return RulePlan(rule, (GiveUp(failure),), (Density.CHECKING,), {}, (), 10 * GUESS_COST)

    def unfolds(self, rule: Rule, premise: Premise) -> bool:
        """Whether to write a premise out as its own rules."""
        assert premise.atom
        shapes, relation = self.planner.shapes, self.extract.relations[premise.atom.relation]
        is_named = relation.kind in ("inductive", "definition")
        if (
            shapes.is_recursive(premise.atom.relation)
            or relation.instances
            or (relation.kind == "inductive" and len(relation.rules) != 1)
            or (is_named and self.relation.kind == "spec" and len(rule.premises) == 1)
        ):
            return False
        if not self.planner.can_decide(premise):
            return not is_named or bool(self.mode.outputs)
        given = pattern_variables(self.mode.inputs_of(rule.conclusion))
        for other in rule.premises if self.exhaustive else ():
            if other is not premise and other.atom and shapes.is_recursive(other.atom.relation):
                given |= pattern_variables(other.atom.args)
        return bool(premise.code.uses & {variable.name for variable in rule.variables} - given)

    def cost(self) -> float:
        costs = [rule.cost for rule in self.planned] or [0]
        cost = (max if self.planner.options.scoring == "worst-leaf" else mean)(costs) / 2
        if not any(rule.guesses for rule in self.planned):
            return cost
        # Unification takes the place of the guessing, where the types allow it.
        can_unify = self.planner.clauses.accepts(self.mode.relation)
        return UNIFICATION_COST if can_unify else cost + GUESS_COST / 2

    def covers(self, rules: list[RulePlan]) -> bool:
        sure = [self.mode.inputs_of(rule.rule.conclusion) for rule in rules if self.is_sure(rule)]
        return covers(sure, self.extract)

    def is_sure(self, rule: RulePlan) -> bool:
        """Whether the rule succeeds once its patterns have matched."""
        outlook = self.planner.outlook
        return not any(
            (isinstance(step, Require | Member | Guard | GiveUp) and density is not Density.TOTAL)
            or (isinstance(step, Draw) and step.highs)
            or (isinstance(step, Invoke) and (not step.mode.outputs or outlook(step.mode).is_picky))
            for step, density in zip(rule.steps, rule.densities, strict=True)
        )

    def by_computing(self, plan: Plan) -> Plan:
        planner, id = self.planner, self.mode.relation
        mode = next(
            (m for m in plan.callees() if m.outputs and planner.computing_mode(m, id)), None
        )
        if mode is None or self.mode in planner.backends.reachable(mode):
            return plan
        planner.computed_by[id] = mode
        rule = as_one_premise(self.mode, self.relation)
        return replace(plan, rules=(self.plan_rule(replace(rule, pattern=rule.proof)),))

    def refilled(self, plan: Plan) -> Plan:
        """A filter in a recursion passes ever fewer values as they grow; refilling avoids it."""
        planner, mode = self.planner, self.mode
        given = [term for rule in plan.rules for term in mode.inputs_of(rule.rule.conclusion)]
        if not (
            self.relation.kind in ("inductive", "definition", "test")
            and len(mode.outputs) == 1
            and planner.types.is_sized(plan.outputs[0].type)
            and all(isinstance(t, Var) and self.extract.kind_of(t.type) in NUMERIC for t in given)
            and any(map(self.filters_recursion, plan.rules))
        ):
            return plan
        rule = as_one_premise(mode, self.relation)
        clauses = planner.clauses
        if not (clauses.orders_numbers(rule.premises[0]) and clauses.accepts(mode.relation)):
            return plan
        if not planner.offer_to_generators():
            return plan
        return replace(plan, rules=(self.plan_rule(rule, refills=True),), impossible=(), cost=1)

    def filters_recursion(self, rule: RulePlan) -> bool:
        helpers = filter(None, (self.planner.finished_plan(call.mode) for call in rule.calls))
        rules = [rule, *(inner for helper in helpers for inner in helper.rules)]
        recurs = any(self.planner.is_active(call.mode.relation) for call in rule.calls)
        return recurs and any(Density.CHECKING in each.densities for each in rules)
