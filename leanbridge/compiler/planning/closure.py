"""A relation with a transitivity rule, restated as chains of single steps.

Any chain can be bracketed to one side, and a search then meets each chain once. A rule that applies
the relation inside a fixed context needs only a single step there: a chain of steps in the context
is a chain of such rules.
"""

from copy import replace

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Atom, Extract, Premise, Relation, Rule
from leanbridge.compiler.ir.terms import Substitution, Var
from leanbridge.compiler.planning.plan import Mode

Ends = tuple[int, int]
"""The positions of the two arguments that transitivity links."""


class Closures:
    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._single_steps: dict[int, int] = {}

    def rules_for(self, mode: Mode) -> tuple[Rule, ...]:
        id, relation = mode.relation, self._extract.relations[mode.relation]
        chains = [(rule, ends) for rule in relation.rules if (ends := _linked_ends(rule, id))]
        if len(chains) != 1:
            return relation.rules
        ((chain, ends),) = chains
        single = self._single_step(id, relation, chain, ends)
        # The call that keeps the given end stays recursive, so that one table serves the chain.
        given = mode.inputs_of(chain.conclusion)
        kept = next(
            (p for p in chain.premises if p.atom and mode.inputs_of(p.atom.args) == given),
            chain.premises[0],
        )
        premises = tuple(p if p is kept else _calling(p, single) for p in chain.premises)
        step = replace(kept, code=relation.at(chain.conclusion).code(relation.code))
        step = replace(step, needs=None, atom=Atom(single, chain.conclusion))
        variables = tuple(v for v in chain.variables if v in chain.conclusion)
        return (
            Rule(
                "", chain.position, variables, (step,), chain.conclusion, Code.variable(step.name)
            ),
            replace(chain, premises=premises, pattern=None),
        )

    def _single_step(self, id: int, relation: Relation, chain: Rule, ends: Ends) -> int:
        if id not in self._single_steps:
            single = self._single_steps[id] = self._extract.add(relation, ("single step", id))
            rules = [replace(rule, pattern=None) for rule in relation.rules if rule is not chain]
            for index, rule in enumerate(rules):
                if inner := _in_context(rule, id, ends):
                    premises = tuple(
                        _calling(p, single) if p is inner else p for p in rule.premises
                    )
                    rules[index] = replace(rule, premises=premises)
            self._extract.relations[single] = replace(
                relation, stem=f"{relation.stem}Step", rules=tuple(rules), instances=()
            )
        return self._single_steps[id]


def _calling(premise: Premise, relation: int) -> Premise:
    assert premise.atom
    return replace(premise, needs=None, atom=Atom(relation, premise.atom.args))


def _linked_ends(rule: Rule, relation: int) -> Ends | None:
    """If the rule is exactly `R a b → R b c → R a c`, with any other arguments fixed."""
    atoms = [p.atom for p in rule.premises if p.atom and p.atom.relation == relation]
    terms = [*rule.conclusion, *(arg for atom in atoms for arg in atom.args)]
    if not (len(atoms) == len(rule.premises) == 2 and all(isinstance(t, Var) for t in terms)):
        return None
    columns = list(zip(atoms[0].args, atoms[1].args, rule.conclusion, strict=True))
    varying = [index for index, column in enumerate(columns) if len(set(column)) > 1]
    if len(varying) != 2 or len(set(terms)) != len(rule.conclusion) + 1:
        return None
    for left, right in (varying, varying[::-1]):
        (a, b, start), (middle, c, end) = columns[left], columns[right]
        if (a, b, c) == (start, middle, end):
            return left, right
    return None


def _in_context(rule: Rule, relation: int, ends: Ends) -> Premise | None:
    """The premise `R a b` of a rule that concludes `R C[a] C[b]` and asks no more of them."""
    recursive = [p for p in rule.premises if p.atom and p.atom.relation == relation]
    if len(recursive) != 1 or not (atom := recursive[0].atom):
        return None
    a, b = (atom.args[end] for end in ends)
    if not (isinstance(a, Var) and isinstance(b, Var)) or a == b:
        return None
    before, after = (rule.conclusion[end] for end in ends)
    others = [
        *(premise for premise in rule.premises if premise is not recursive[0]),
        *(
            arg
            for args in (atom.args, rule.conclusion)
            for i, arg in enumerate(args)
            if i not in ends
        ),
    ]
    is_free = all(part.code.uses.isdisjoint((a.name, b.name)) for part in others)
    is_same_context = (
        b.name not in before.code.uses and Substitution({a.name: b}).term(before) == after
    )
    return recursive[0] if is_free and is_same_context else None
