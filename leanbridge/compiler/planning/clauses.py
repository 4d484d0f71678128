"""Which relations the search with unknowns can take on, and which of them order their numbers."""

from collections import Counter
from collections.abc import Iterator

from leanbridge.compiler.ir.model import Extract, Premise, Rule
from leanbridge.compiler.ir.terms import (
    Call,
    Ctor,
    Lit,
    Offset,
    Term,
    Type,
    pattern_variables,
    subterms,
)
from leanbridge.compiler.planning.datatypes import ARBITRARY, ENUM, EQUALITY, DataTypes
from leanbridge.compiler.planning.expand import expand
from leanbridge.compiler.planning.linear import NUMERIC, constraint
from leanbridge.compiler.planning.shapes import Shapes


class Clauses:
    def __init__(self, extract: Extract, types: DataTypes, shapes: Shapes) -> None:
        self._extract = extract
        self._types = types
        self._shapes = shapes
        self._relations: dict[int, bool] = {}
        self._encodable: dict[Type, bool] = {}
        self._expanded: dict[int, list[Rule]] = {}

    def can_encode(self, type: Type) -> bool:
        """Whether its values are plain trees of numbers and strings, with no indices."""
        if type not in self._encodable:
            self._encodable[type] = (
                type.id is not None
                and not type.code.uses
                and all(self._types.supports(cls, type) for cls in (ARBITRARY, ENUM, EQUALITY))
                and all(map(self._is_plain, self._types.within(type.id)))
            )
        return self._encodable[type]

    def _is_plain(self, id: int) -> bool:
        data = self._extract.types[id]
        if data.kind != "data":
            return data.kind in NUMERIC or data.shape.name == "String"
        return not data.shape.args and all(
            isinstance(r.conclusion[-1], Ctor) for r in data.shape.rules
        )

    def accepts(self, id: int) -> bool:
        if id not in self._relations:
            before = dict(self._relations)
            self._relations[id] = True
            relation = self._extract.relations[id]
            if relation.problem or not (
                all(
                    arg.role == "data" and self.can_encode(arg.variable.type)
                    for arg in relation.args
                )
                and all(map(self._accepts_rule, relation.rules))
            ):
                self._relations = before | {id: False}
        return self._relations[id]

    def _accepts_rule(self, rule: Rule) -> bool:
        own = {variable.name for variable in rule.variables}
        return (
            not rule.problem
            and all(self.can_encode(variable.type) for variable in rule.variables)
            and all(part.code.uses <= own for part in (*rule.conclusion, *rule.premises))
            and all(map(self.accepts_term, rule.conclusion))
            and all(self.can_call(premise) or self._can_test(premise) for premise in rule.premises)
        )

    def accepts_term(self, term: Term) -> bool:
        if isinstance(term, Call):
            return not any(
                isinstance(part, Call) and part.obstacle for part in subterms(term)
            ) and self.can_encode(term.type)
        return self.can_encode(term.type) and all(
            map(self.accepts_term, term.args if isinstance(term, Ctor) else ())
        )

    def can_call(self, premise: Premise) -> bool:
        atom = premise.atom
        return (
            atom is not None
            and self.accepts(atom.relation)
            and all(map(self.accepts_term, atom.args))
        )

    def can_run_backwards(self, call: Call) -> bool:
        return (
            call.graph is not None
            and self.accepts(call.graph)
            and all(map(self.accepts_term, call.args))
        )

    def _can_test(self, premise: Premise) -> bool:
        needs = premise.needs
        return (
            needs is not None
            and not needs.assumptions
            and premise.atom not in needs.relations
            and all(self._types.supports(EQUALITY, type) for type in needs.equalities)
        )

    def orders_numbers(self, premise: Premise) -> bool:
        """Whether the premise compares the numbers inside a value, as an ordering of keys does."""
        return premise.atom is not None and any(
            c.kind != "="
            and not self._number_fields(rule).isdisjoint(pattern_variables(c.form.unknowns))
            for rule in self._rules_behind(premise.atom.relation)
            for part in rule.premises
            if (c := constraint(part, self._extract))
        )

    def ignores_numbers(self, premise: Premise) -> bool:
        """Whether the premise stays true when the numbers inside its values are changed."""
        sides = [premise.shape.left, premise.shape.right] if premise.shape else []
        terms = [*sides, *(premise.atom.args if premise.atom else ())]
        calls = [part for term in terms for part in subterms(term) if isinstance(part, Call)]
        if not premise.atom and not (sides and self._extract.kind_of(sides[0].type) in NUMERIC):
            return False
        if any(call.graph is None and not call.op and call.code.uses for call in calls):
            return False
        roots = [call.graph for call in calls if call.graph is not None]
        roots += [premise.atom.relation] if premise.atom else []
        return all(
            self._leaves_numbers_free(rule) for id in roots for rule in self._rules_behind(id)
        )

    def _leaves_numbers_free(self, rule: Rule) -> bool:
        mentions = Counter(
            hole for part in (*rule.conclusion, *rule.premises) for hole in part.code.holes
        )
        has_literal = any(
            isinstance(arg, Lit | Offset | Call)
            and self._extract.kind_of(arg.type) in ("nat", "int")
            for term in rule.conclusion
            for part in subterms(term)
            if isinstance(part, Ctor)
            for arg in part.args
        )
        return not has_literal and all(mentions[name] == 1 for name in self._number_fields(rule))

    def _number_fields(self, rule: Rule) -> set[str]:
        fields = pattern_variables(term for term in rule.conclusion if isinstance(term, Ctor))
        return {
            v.name
            for v in rule.variables
            if v.name in fields and self._extract.kind_of(v.type) in ("nat", "int")
        }

    def _rules_behind(self, root: int) -> Iterator[Rule]:
        """The rules of all that the relation calls, with their compound premises written out."""

        def is_simple(_: Rule, premise: Premise) -> bool:
            assert premise.atom
            return not self._shapes.is_recursive(premise.atom.relation)

        for id in self._shapes.reachable(root):
            if id not in self._expanded:
                sources = [rule for rule in self._extract.relations[id].rules if not rule.problem]
                self._expanded[id] = [
                    r for source in sources for r in expand(source, self._extract, is_simple)
                ]
            yield from self._expanded[id]
