"""When some arguments of a relation leave only one way to derive it."""

from collections.abc import Sequence
from itertools import combinations, product

from leanbridge.compiler.ir.model import Extract, Rule
from leanbridge.compiler.ir.terms import Call, Term, Var, pattern_parts
from leanbridge.compiler.ir.unify import Unifier, clash
from leanbridge.compiler.planning.contradiction import contradictory
from leanbridge.compiler.planning.linear import linear

Positions = frozenset[int]


class Determinism:
    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._known: dict[tuple[int, Positions], bool] = {}

    def is_functional(self, relation: int, given: Positions) -> bool:
        """Whether the arguments at `given` fix all the others."""
        key = (relation, given)
        if key not in self._known:
            before = dict(self._known)
            # By induction on derivations, the claim may be used for the premises.
            self._known[key] = True
            described = self._extract.relations[relation]
            if described.problem or not self.single_derivation(described.rules, given):
                self._known = before | {k: False for k, v in self._known.items() if not v}
                self._known[key] = False
        return self._known[key]

    def single_derivation(self, rules: Sequence[Rule], given: Positions) -> bool:
        """Whether the arguments at `given` fix the rule and the values of its variables."""
        if any(rule.problem for rule in rules):
            return False
        return all(self._fixes_variables(rule, given) for rule in rules) and all(
            self._exclusive(first, second, given) for first, second in combinations(rules, 2)
        )

    def _fixes_variables(self, rule: Rule, given: Positions) -> bool:
        open_ = {variable.name for variable in rule.variables}
        fixed = [rule.conclusion[i] for i in given]
        while open_:
            count = len(open_)
            for term in fixed:
                self._learn(term, open_)
            for premise in rule.premises:
                if open_.isdisjoint(premise.code.uses):
                    continue
                if (shape := premise.shape) and shape.kind == "equal":
                    for known, other in ((shape.left, shape.right), (shape.right, shape.left)):
                        if open_.isdisjoint(known.code.uses):
                            self._learn(other, open_)
                elif atom := premise.atom:
                    known_args = _positions(atom.args, open_)
                    if self.is_functional(atom.relation, known_args):
                        fixed.extend(atom.args)
                        for arg in atom.args:
                            self._learn(arg, open_)
            if len(open_) == count:
                return False
        return True

    def _learn(self, term: Term, open_: set[str]) -> None:
        """Closes the variables that the value of `term` fixes."""
        if isinstance(term, Var):
            open_.discard(term.name)
        elif isinstance(term, Call) and term.op:
            unknown = [u for u in linear(term, self._extract).unknowns if u.code.uses & open_]
            if len(unknown) == 1 and isinstance(unknown[0], Var):
                open_.discard(unknown[0].name)
        for part in pattern_parts(term):
            self._learn(part, open_)

    def _exclusive(self, first: Rule, second: Rule, given: Positions) -> bool:
        if any(clash(first.conclusion[i], second.conclusion[i]) for i in given):
            return True
        second = second.renamed()
        unifier = Unifier()
        if not all(unifier.unify(first.conclusion[i], second.conclusion[i]) for i in sorted(given)):
            return True
        atoms = [[p.atom for p in rule.premises if p.atom] for rule in (first, second)]
        size = -1
        while size < len(unifier.bindings):
            size = len(unifier.bindings)
            for a, b in product(*atoms):
                if a.relation != b.relation:
                    continue
                lefts, rights = unifier.substitution.each(a.args), unifier.substitution.each(b.args)
                same = frozenset(i for i, arg in enumerate(lefts) if arg == rights[i])
                if 0 < len(same) < len(lefts) and self.is_functional(a.relation, same):  # noqa: SIM102
                    if not unifier.unify_all(lefts, rights):
                        return True
        premises = [p.substitute(unifier.substitution) for p in first.premises + second.premises]
        return contradictory(premises, self._extract)


def _positions(args: tuple[Term, ...], open_: set[str]) -> Positions:
    return frozenset(i for i, arg in enumerate(args) if open_.isdisjoint(arg.code.uses))
