"""How the recursive calls of a group of plans get smaller, if they do."""

from collections.abc import Mapping, Sequence
from itertools import islice, product

from leanbridge.compiler.ir.terms import Ctor, Var, is_inside, pattern_parts
from leanbridge.compiler.ir.unify import clash
from leanbridge.compiler.planning.plan import Invoke, Mode, Plan, Refute, RulePlan

MAX_ASSIGNMENTS = 512

Principals = Mapping[Mode, int | None]
"""For each mode, the input that its recursion is measured by."""


def recursive_calls(rule: RulePlan, group: Principals) -> list[Invoke | Refute]:
    return [call for call in rule.calls if call.mode in group]


def shrinks(plan: Plan, rule: RulePlan, call: Invoke | Refute, principals: Principals) -> bool:
    own, callee = principals[plan.mode], principals[call.mode]
    if own is None or callee is None:
        return False
    passed = call.atom.args[callee]
    is_part = isinstance(passed, Var) and passed.name in rule.parts_of(plan.relation.variables[own])
    return is_part or is_inside(passed, rule.rule.conclusion[own])


def keeps_size(plan: Plan, rule: RulePlan, call: Invoke | Refute, principals: Principals) -> bool:
    own, callee = principals[plan.mode], principals[call.mode]
    return (
        own is not None
        and callee is not None
        and call.atom.args[callee] == rule.rule.conclusion[own]
    )


def must_end(
    plans: Mapping[Mode, Plan],
    plan: Plan,
    rule: RulePlan,
    call: Invoke | Refute,
    principals: Principals,
) -> bool:
    """Whether the call shrinks, or keeps its size but fits only rules that do."""
    callee = plans[call.mode]
    fitting = [
        next_rule
        for next_rule in callee.rules
        if not any(map(clash, call.atom.args, next_rule.rule.conclusion, strict=False))
    ]
    return shrinks(plan, rule, call, principals) or (
        keeps_size(plan, rule, call, principals)
        and all(
            shrinks(callee, r, c, principals)
            for r in fitting
            for c in recursive_calls(r, principals)
        )
    )


def is_productive(plan: Plan, rule: RulePlan, call: Invoke | Refute) -> bool:
    """Whether the rule's output is larger than the call's, so that no answer can derive itself."""
    results = plan.mode.outputs_of(rule.rule.conclusion)
    return any(
        is_inside(part, whole) for part in call.mode.outputs_of(call.atom.args) for whole in results
    )


def principals(plans: Sequence[Plan]) -> Principals:
    """The choice of inputs under which the most recursive calls shrink; data before numbers."""

    def candidates(plan: Plan) -> list[int | None]:
        matched = [
            i
            for i in range(len(plan.relation.args))
            if i not in plan.mode.outputs
            and any(pattern_parts(rule.rule.conclusion[i]) for rule in plan.rules)
        ]
        matched.sort(key=lambda i: -sum(isinstance(r.rule.conclusion[i], Ctor) for r in plan.rules))
        return [*matched] or [None]

    def shrinking(choice: Principals) -> int:
        return sum(
            shrinks(plan, rule, call, choice)
            for plan in plans
            for rule in plan.rules
            for call in recursive_calls(rule, choice)
        )

    choices = islice(product(*map(candidates, plans)), MAX_ASSIGNMENTS)
    modes = [plan.mode for plan in plans]
    return max((dict(zip(modes, choice, strict=True)) for choice in choices), key=shrinking)
