"""Which kind of code each plan becomes, decided for each group of mutually recursive plans."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

import networkx as nx

from leanbridge.compiler.ir.model import Extract
from leanbridge.compiler.planning.clauses import Clauses
from leanbridge.compiler.planning.datatypes import EQUALITY, HASH, DataTypes
from leanbridge.compiler.planning.determinism import Determinism
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import (
    Borrow,
    Compute,
    Draw,
    GiveUp,
    Invoke,
    Match,
    Member,
    Mode,
    Plan,
    Refill,
    Refute,
    Require,
    RulePlan,
    Spread,
    Underivable,
)
from leanbridge.compiler.planning.recursion import (
    Principals,
    is_productive,
    keeps_size,
    principals,
    recursive_calls,
    shrinks,
)
from leanbridge.compiler.planning.shapes import Shapes


class Backend(Enum):
    EXACT = auto()
    """Structural recursion with a proof that it misses nothing."""
    SEARCH = auto()
    """Backtracking within a budget."""
    TABLE = auto()
    """Search that remembers its goals and their answers, and so survives cycles."""
    UNIFY = auto()
    """An untrusted search with unknowns, whose derivations are then replayed through the rules."""


@dataclass(frozen=True)
class Group:
    """Modes that call each other."""

    principals: Principals
    is_recursive: bool
    backend: Backend
    is_proved: bool
    """Its values carry proofs. They do not if a negation rests on a search alone."""


class Plans(Protocol):
    """What choosing a backend needs of the planner."""

    extract: Extract
    options: PlanOptions
    types: DataTypes
    shapes: Shapes
    clauses: Clauses
    determinism: Determinism
    inexact: frozenset[int]

    def plan(self, mode: Mode) -> Plan: ...
    def is_finished(self, mode: Mode) -> bool: ...


class Backends:
    def __init__(self, planner: Plans) -> None:
        self._planner = planner
        self._groups: dict[Mode, Group] = {}

    def keep_only(self, modes: Collection[Mode]) -> None:
        self._groups = {mode: group for mode, group in self._groups.items() if mode in modes}

    def reachable(self, mode: Mode) -> list[Mode]:
        found = {mode: None}
        waiting = [mode]
        while waiting:
            current = waiting.pop()
            for callee in (
                self._planner.plan(current).callees() if self._planner.is_finished(current) else ()
            ):
                if callee not in found:
                    found[callee] = None
                    waiting.append(callee)
        return list(found)

    def is_settled(self, mode: Mode) -> bool:
        """Whether all that the mode calls has been planned."""
        return mode in self._groups or all(map(self._planner.is_finished, self.reachable(mode)))

    def of(self, mode: Mode) -> Backend:
        return self.group(mode).backend

    def group(self, mode: Mode) -> Group:
        if mode not in self._groups:
            modes = self.reachable(mode)
            graph: nx.DiGraph[Mode] = nx.DiGraph()
            graph.add_nodes_from(modes)
            graph.add_edges_from(
                (m, callee) for m in modes for callee in self._planner.plan(m).callees()
            )
            # Components come callees first.
            for component in nx.strongly_connected_components(graph):
                members = [m for m in modes if m in component]
                if members[0] not in self._groups:
                    group = self._classify([self._planner.plan(m) for m in members])
                    self._groups |= dict.fromkeys(members, group)
        return self._groups[mode]

    def _classify(self, plans: list[Plan]) -> Group:
        measure = principals(plans)
        calls = [
            (p, rule, call)
            for p in plans
            for rule in p.rules
            for call in recursive_calls(rule, measure)
        ]
        outside = [
            self._groups[m]
            for plan in plans
            for m in plan.callees()
            if m not in measure and self._planner.extract.relations[m.relation].has_proofs
        ]
        is_proved = all(group.is_proved for group in outside) and not any(
            isinstance(step, Refute) for plan in plans for step in plan.steps()
        )
        is_structural = all(shrinks(*call, measure) for call in calls)
        is_tabled = self._may_cycle(plans, measure) and all(map(self._can_table, plans))
        if (
            is_structural
            and self._planner.inexact.isdisjoint(p.mode.relation for p in plans)
            and all(self._is_exact(plan, measure, bool(calls)) for plan in plans)
        ):
            backend = Backend.EXACT
        elif (
            is_proved
            and self._guesses(plans, measure, is_tabled)
            and all(map(self._can_unify, plans))
        ):
            backend = Backend.UNIFY
        elif is_tabled:
            backend = Backend.TABLE
        else:
            backend = Backend.SEARCH
        return Group(measure, bool(calls), backend, is_proved)

    def _guesses(self, plans: list[Plan], group: Principals, is_tabled: bool) -> bool:
        """Whether it would draw from an infinite data type where the inputs should decide."""
        is_check = not is_tabled and not any(plan.mode.outputs for plan in plans)
        if not is_check and not any(rule.guesses for plan in plans for rule in plan.rules):
            return False
        found = list(group)
        for mode in found:
            callees = self._planner.plan(mode).callees()
            found += [
                m
                for m in callees
                if m.outputs and m not in found and self.of(m) is not Backend.UNIFY
            ]
        return any(
            self._draws_data(rule) for mode in found for rule in self._planner.plan(mode).rules
        )

    def _draws_data(self, rule: RulePlan) -> bool:
        drawn = [step.target.type for step in rule.steps if isinstance(step, Draw)]
        return any(
            self._planner.extract.kind_of(t) == "data" and not self._planner.types.is_finite(t)
            for t in drawn
        )

    def _can_unify(self, plan: Plan) -> bool:
        return plan.relation.has_proofs and self._planner.clauses.accepts(plan.mode.relation)

    def _is_exact(self, plan: Plan, group: Principals, is_recursive: bool) -> bool:
        # A list of all answers is only cheap where there are few.
        if plan.impossible or (is_recursive and plan.spread is not Spread.ONE):
            return False
        if not plan.relation.has_proofs or plan.relation.kind == "combined":
            return False
        return all(rule.rule.pattern for rule in plan.rules) and all(
            isinstance(step, Match | Require | Compute | Member)
            or (
                isinstance(step, Invoke)
                and (step.mode in group or self.of(step.mode) is Backend.EXACT)
            )
            for step in plan.steps()
        )

    def _may_cycle(self, plans: list[Plan], measure: Principals) -> bool:
        """Whether a goal could come back to itself with nothing gained."""
        idle: nx.DiGraph[Mode] = nx.DiGraph()
        for plan in plans:
            for rule in plan.rules:
                for call in recursive_calls(rule, measure):
                    if isinstance(call, Refute):
                        return False
                    if keeps_size(plan, rule, call, measure) and not is_productive(
                        plan, rule, call
                    ):
                        idle.add_edge(plan.mode, call.mode)
                    elif not shrinks(plan, rule, call, measure) and not is_productive(
                        plan, rule, call
                    ):
                        return True
        return not nx.is_directed_acyclic_graph(idle)

    def _can_table(self, plan: Plan) -> bool:
        types = self._planner.types
        data = [arg.variable.type for arg in plan.relation.args if arg.role == "data"]
        statics = {arg.variable.name for arg in plan.relation.args if arg.role != "data"}
        return plan.relation.kind != "data" and all(
            type.code.uses <= statics
            and types.supports(EQUALITY, type)
            and types.supports(HASH, type)
            for type in data
        )

    def given_up(self, mode: Mode) -> list[Underivable]:
        """Why some rules that the mode may need are not tried."""
        plans = map(self._planner.plan, self.reachable(mode))
        return [step.reason for plan in plans for step in plan.steps() if isinstance(step, GiveUp)]

    def is_unambiguous(self, mode: Mode) -> bool:
        """Whether its search finds each value once, as soon as the budget covers its size."""
        return all(self._has_one_way(self._planner.plan(m)) for m in self._producers(mode))

    def _producers(self, mode: Mode) -> list[Mode]:
        found = [mode]
        for current in found:
            if self.of(current) is not Backend.TABLE:
                found += [
                    m for m in self._planner.plan(current).callees() if m.outputs and m not in found
                ]
        return found

    def _has_one_way(self, plan: Plan) -> bool:
        if self.of(plan.mode) in (Backend.TABLE, Backend.UNIFY):
            return False
        if any(isinstance(step, Member | Borrow | Refill | GiveUp) for step in plan.steps()):
            return False
        searched = [mode for mode in plan.callees() if not mode.outputs]
        if any(self.of(mode) is not Backend.EXACT for mode in searched):
            return False
        everything = frozenset(range(len(plan.relation.args)))
        return self._planner.determinism.single_derivation(
            [rule.rule for rule in plan.rules], everything
        )
