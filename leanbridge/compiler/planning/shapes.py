"""What the form of a relation's rules says about it, before any of them is planned."""

from collections.abc import Callable
from functools import cached_property

import networkx as nx

from leanbridge.compiler.ir.model import Atom, Extract, Relation, Rule
from leanbridge.compiler.ir.terms import (
    Ctor,
    Term,
    Var,
    is_inside,
    pattern_parts,
    pattern_variables,
)
from leanbridge.compiler.planning.plan import Mode


class Shapes:
    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._orders: dict[int, list[str]] = {}
        self._subjects: dict[tuple[int, int], bool] = {}
        self._driven: dict[Mode, bool] = {}

    @cached_property
    def _graph(self) -> nx.DiGraph[int]:
        graph: nx.DiGraph[int] = nx.DiGraph()
        for id, relation in self._extract.relations.items():
            graph.add_node(id)
            graph.add_edges_from((id, atom.relation) for atom in _atoms(relation))
        return graph

    @cached_property
    def _groups(self) -> dict[int, frozenset[int]]:
        components = map(frozenset, nx.strongly_connected_components(self._graph))
        return {id: component for component in components for id in component}

    def reachable(self, relation: int) -> list[int]:
        """The relation and all that its rules call, directly or not."""
        found = {relation: None}
        for atom in _atoms(self._extract.relations[relation]):
            below = (
                nx.descendants(self._graph, atom.relation) if atom.relation in self._graph else ()
            )
            found |= dict.fromkeys([atom.relation, *sorted(below)])
        return list(found)

    def is_recursive(self, id: int) -> bool:
        """Whether unfolding it could go on for ever. A connective on a cycle may be unfolded."""
        relation = self._extract.relations[id]
        if any(atom.relation == id for atom in _atoms(relation)):
            return True
        return len(self._origins(id)) > 1 and relation.kind != "connective"

    def are_mutual(self, caller: int, callee: int) -> bool:
        return not self._origins(caller).isdisjoint(self._origins(callee))

    def _origins(self, id: int) -> frozenset[int]:
        """Its recursive group. A relation that the planner made belongs to those of its sources."""
        if id not in self._groups:
            called = {
                atom.relation for atom in _atoms(self._extract.relations[id])
            } & self._graph.nodes
            self._groups[id] = frozenset([id]).union(
                *(
                    self._groups[c]
                    for c in called
                    if self.is_recursive(c) or len(self._groups[c]) > 1
                )
            )
        return self._groups[id]

    def match_order(self, id: int) -> list[str]:
        """The arguments, those first that tell most rules apart."""
        if id not in self._orders:
            relation = self._extract.relations[id]
            rules = [rule for rule in relation.rules if not rule.problem]

            def rank(index: int) -> tuple[int, int]:
                heads = {t.name for rule in rules if isinstance(t := rule.conclusion[index], Ctor)}
                shrunk = sum(
                    is_inside(atom.args[index], rule.conclusion[index])
                    for rule in rules
                    for atom in _rule_atoms(rule)
                    if atom.relation == id
                )
                return (-len(heads), -shrunk)

            indices = sorted(range(len(relation.args)), key=rank)
            self._orders[id] = [relation.variables[i].name for i in indices]
        return self._orders[id]

    def is_input_driven(self, mode: Mode) -> bool:
        """Whether every recursive premise is about a part of one and the same input."""
        if mode not in self._driven:
            relation = self._extract.relations[mode.relation]
            calls = [
                (rule, atom)
                for rule in relation.rules
                for atom in _rule_atoms(rule)
                if self.are_mutual(mode.relation, atom.relation)
            ]
            self._driven[mode] = bool(calls) and any(
                i not in mode.outputs
                and self._extract.kind_of(variable.type) == "data"
                and all(_descends(atom, mode.relation, rule, i) for rule, atom in calls)
                for i, variable in enumerate(relation.variables)
            )
        return self._driven[mode]

    def takes_apart(self, atom: Atom, variable: Var) -> bool:
        """Whether the premise is about `variable`, unlike a type that two terms merely share."""
        return self._extract.kind_of(variable.type) == "data" and any(
            variable.name in pattern_variables([arg]) and self._is_about(atom.relation, index)
            for index, arg in enumerate(atom.args)
        )

    def narrows(self, atom: Atom, is_known: Callable[[Term], bool]) -> bool:
        """Whether the premise fixes part of the value that the relation is about."""
        unknown = {i: arg for i, arg in enumerate(atom.args) if not is_known(arg)}
        result = (
            len(atom.args) - 1 if self._extract.relations[atom.relation].kind == "graph" else None
        )
        return len(set(unknown.values())) < len(unknown) or any(
            pattern_parts(arg) and (i == result or self._is_about(atom.relation, i))
            for i, arg in unknown.items()
        )

    def _is_about(self, id: int, index: int) -> bool:
        if (id, index) not in self._subjects:
            self._subjects[id, index] = self._takes_apart_argument(id, index)
        return self._subjects[id, index]

    def _takes_apart_argument(self, id: int, index: int) -> bool:
        rules = [rule for rule in self._extract.relations[id].rules if not rule.problem]
        descents = [
            _descends(atom, id, rule, index)
            for rule in rules
            for atom in _rule_atoms(rule)
            if self.are_mutual(id, atom.relation)
        ]
        is_matched = any(isinstance(rule.conclusion[index], Ctor) for rule in rules)
        return is_matched and all(descents)

    def builds_outputs(self, mode: Mode) -> bool:
        """Whether some rule makes its output out of that of a recursive premise."""
        return any(
            not isinstance(result, Var)
            and not result.code.uses.isdisjoint(pattern_variables(atom.args))
            for rule in self._extract.relations[mode.relation].rules
            for atom in _rule_atoms(rule)
            if self.are_mutual(mode.relation, atom.relation)
            or self._extract.relations[mode.relation].kind == "data"
            for result in mode.outputs_of(rule.conclusion)
            if not result.code.uses <= pattern_variables(mode.inputs_of(rule.conclusion))
        )


def _rule_atoms(rule: Rule) -> list[Atom]:
    return [atom for premise in rule.premises for atom in (premise.atom, premise.opposite) if atom]


def _atoms(relation: Relation) -> list[Atom]:
    return [atom for rule in relation.rules for atom in _rule_atoms(rule)]


def _descends(atom: Atom, relation: int, rule: Rule, index: int) -> bool:
    args = [atom.args[index]] if atom.relation == relation else atom.args
    whole = rule.conclusion[index]
    return bool(pattern_parts(whole)) and any(is_inside(arg, whole) for arg in args)
