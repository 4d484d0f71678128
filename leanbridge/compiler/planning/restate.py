"""Further forms of a rule, from which values can be solved for where the first form must guess."""

from collections.abc import Iterator, Sequence
from copy import replace

from leanbridge.compiler.ir.model import RULE_SEPARATOR, Extract, Relation, Rule
from leanbridge.compiler.ir.terms import Call, fresh, pattern_variables, subterms
from leanbridge.compiler.planning.combine import graph_premise
from leanbridge.compiler.planning.expand import resolve
from leanbridge.compiler.planning.linear import NUMERIC
from leanbridge.compiler.planning.plan import Draw, Invoke, Mode, RulePlan
from leanbridge.compiler.planning.shapes import Shapes


def with_piecewise_results(rule: Rule, mode: Mode, extract: Extract, shapes: Shapes) -> Rule:
    """Names the result of each call such as `max a b`, whose cases are linear though it is not."""
    given = pattern_variables(mode.inputs_of(rule.conclusion))
    sides = [side for p in rule.premises if p.shape for side in (p.shape.left, p.shape.right)]
    for call in dict.fromkeys(
        part for term in (*mode.inputs_of(rule.conclusion), *sides) for part in subterms(term)
    ):
        if (
            isinstance(call, Call)
            and call.graph is not None
            and not call.code.uses <= given
            and not extract.relations[call.graph].problem
            and not shapes.is_recursive(call.graph)
            and all(extract.kind_of(term.type) in NUMERIC for term in (call, *call.args))
        ):
            result = fresh("n", call.type)
            rule = replace(
                rule,
                variables=(*rule.variables, result),
                premises=(graph_premise(call, result), *rule.premises),
                stand_ins=(*rule.stand_ins, (call, result)),
            )
    return rule


def last_steps(
    planned: Sequence[RulePlan], mode: Mode, relation: Relation, extract: Extract
) -> Iterator[Rule]:
    """Each rule that draws a number for its one recursive call, followed by a rule that stops.

    Where stopping needs an exact total, the last number is then solved for and not hit by luck.
    """
    stopping = replace(relation, rules=tuple(r for r in relation.rules if not _recursive(r, mode)))
    for rule in planned:
        calls = [step for step in rule.steps if isinstance(step, Invoke) and step.mode == mode]
        drawn = {
            s.target.name
            for s in rule.steps
            if isinstance(s, Draw) and extract.kind_of(s.target.type) in NUMERIC
        }
        if len(calls) != 1 or all(
            drawn.isdisjoint(arg.code.uses) for arg in mode.inputs_of(calls[0].atom.args)
        ):
            continue
        for premise in rule.rule.premises:
            if premise.atom and premise.atom.relation == mode.relation:
                for case in stopping.rules:
                    for joined in (
                        resolve(
                            rule.rule, premise, replace(stopping, rules=(case,)), any_terms=True
                        )
                        or ()
                    ):
                        yield replace(
                            joined,
                            name=RULE_SEPARATOR.join(filter(None, [rule.rule.name, case.name])),
                        )


def _recursive(rule: Rule, mode: Mode) -> bool:
    return any(premise.atom and premise.atom.relation == mode.relation for premise in rule.premises)
