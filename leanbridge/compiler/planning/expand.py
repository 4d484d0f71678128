"""Replacing a compound premise by its own rules, so that its parts are planned with the others."""

from collections.abc import Callable
from copy import replace

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Extract, Premise, Relation, Rule
from leanbridge.compiler.ir.terms import (
    Call,
    Substitution,
    Term,
    Var,
    pattern_parts,
    pattern_variables,
)
from leanbridge.compiler.ir.unify import Unifier

MAX_ALTERNATIVES = 24
"""A premise whose cases would turn one rule into more than this stays a call."""

MAX_PREMISES = 60


def expand(rule: Rule, extract: Extract, wanted: Callable[[Rule, Premise], bool]) -> list[Rule]:
    """Rules that together say what `rule` says, with each `wanted` premise written out."""
    finished: list[Rule] = []
    waiting = [rule]
    while waiting:
        rule = waiting.pop(0)
        room = MAX_ALTERNATIVES - len(finished) - len(waiting)
        for premise in rule.premises if len(rule.premises) < MAX_PREMISES else ():
            if premise.atom and not premise.implied and wanted(rule, premise):
                cases = resolve(rule, premise, extract.relations[premise.atom.relation])
                if cases is not None and len(cases) <= room:
                    waiting[:0] = cases
                    break
        else:
            finished.append(rule)
    return finished


def resolve(
    rule: Rule, premise: Premise, relation: Relation, *, any_terms: bool = False
) -> list[Rule] | None:
    """One rule for each way to prove `premise`, or None if the ways cannot all be written out."""
    assert premise.atom
    if relation.problem or any(case.problem for case in relation.rules):
        return None
    resolved = []
    for case in relation.rules_at(premise.atom.args):
        own = {variable.name for variable in rule.variables + case.variables}
        unifier = Unifier(rigid=premise.code.uses - own)
        if not unifier.unify_all(premise.atom.args, case.conclusion):
            continue
        refined = {
            variable.name: value
            for variable in rule.variables
            if (value := unifier.bindings.get(variable.name))
        }
        # A variable that becomes a call could no longer be matched or produced.
        if unifier.residue or not (any_terms or all(map(_is_pattern, refined.values()))):
            return None
        resolved.append(_splice(rule, premise, case, refined).substitute(unifier.substitution))
    return resolved


def _is_pattern(term: Term) -> bool:
    return not isinstance(term, Call) and all(map(_is_pattern, pattern_parts(term)))


def _splice(rule: Rule, premise: Premise, case: Rule, refined: dict[str, Term]) -> Rule:
    rule = replace(rule, fields=None)
    index = rule.premises.index(premise)
    before, after = rule.premises[:index], rule.premises[index + 1 :]
    variables = rule.variables + case.variables
    if case.proof is None or premise.hint:
        hints = tuple(replace(part, hint=True) for part in case.premises)
        kept = () if premise.hint else (replace(premise, implied=True),)
        return replace(
            rule, variables=variables, premises=before + hints + kept + after, pattern=None
        )
    proved = Substitution({}, {premise.name: case.proof.atomic()})
    pattern: Code | None = None
    # A pattern cannot reach a variable that only the proof holds.
    reachable = pattern_variables(rule.conclusion).issuperset(refined) or not case.refines
    used_in_terms = any(premise.name in part.code.uses for part in (*after, *rule.conclusion))
    if rule.pattern and case.pattern and reachable and not used_in_terms:
        pattern = rule.pattern.substitute({premise.name: case.pattern.atomic()})
    rest = replace(rule, premises=after, pattern=None).substitute(proved)
    return replace(
        rest,
        variables=variables,
        premises=before + case.premises + rest.premises,
        pattern=pattern,
        refines=rule.refines
        or (case.refines and any(not isinstance(v, Var) for v in refined.values())),
    )
