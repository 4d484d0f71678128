"""The generator and the search of a mode."""

from math import prod

from leanbridge.compiler.emit.branches import Leaf, branch
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.naming import comment_text, string_literal
from leanbridge.compiler.emit.signatures import (
    answer_type,
    argument_hints,
    function_binders,
    input_arguments,
)
from leanbridge.compiler.emit.steps import GeneratorWriter, Writer
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, cat, join
from leanbridge.compiler.ir.model import RULE_SEPARATOR
from leanbridge.compiler.planning.backends import Group
from leanbridge.compiler.planning.plan import Mode, Plan, RulePlan
from leanbridge.compiler.planning.recursion import must_end

UNPROVED_NOTE = " It rests on a negation that a search established, so it carries no proof."


def declare(unit: Unit, plan: Plan) -> None:
    """Fills in what every declaration about a mode has."""
    relation = plan.relation
    unit.subject, unit.position = relation.label, relation.position
    unit.parameters = plan.inputs
    unit.hints = {
        name: hint
        for name, hint in argument_hints(relation).items()
        if len(plan.outputs) < 2 or name not in {v.name for v in plan.outputs}
    }
    unit.binders = function_binders(input_arguments(relation, plan.mode))


def claim(plan: Plan, group: Group) -> Code:
    return plan.relation.code if plan.relation.has_proofs and group.is_proved else Code("True")


def describe(verb: str, plan: Plan, group: Group) -> Code:
    relation = plan.relation
    if relation.kind == "data":
        return comment_text(cat(verb, " values of `", plan.outputs[0].type.code, "`."))
    outputs = join(", ", (cat("`", v.code, "`") for v in plan.outputs))
    sentence = cat(
        verb, " ", outputs, " such that " if plan.outputs else "", "`", relation.code, "`."
    )
    note = "" if group.is_proved else UNPROVED_NOTE
    note += "" if relation.has_proofs else " Its caller checks what it finds."
    return comment_text(cat(sentence, note))


def rule_name(plan: Plan, rule: RulePlan) -> str:
    """The rule's name in statistics and weights. Cases of a connective or a function have none."""
    if plan.relation.kind == "combined":
        return rule.rule.name
    parts = (
        rule.rule.name.split(RULE_SEPARATOR)
        if plan.relation.kind == "inductive" and rule.rule.name
        else []
    )
    return RULE_SEPARATOR.join(f"{plan.relation.name}.{part}" for part in parts)


def generator(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    plan, group = emitter.random.plan(mode), emitter.random.backends.group(mode)
    declare(unit, plan)
    unit.doc = describe("Draws", plan, group)
    unit.keyword = "partial def" if group.is_recursive else "def"
    unit.result = cat("LeanBridge.Gen ", answer_type(plan.outputs, claim(plan, group)))
    writer = GeneratorWriter(emitter, unit, plan, group)
    bodies = [writer.leaf(Leaf(rule, rule.steps)) for rule in plan.rules]
    if (
        len(bodies) < 2
        and not group.is_recursive
        and not any(rule_name(plan, r) for r in plan.rules)
    ):
        unit.body = bodies[0] if bodies else Code(".fail")
        return
    numbers = [*map(str, range(len(bodies) - 1)), "_"]
    cases = [
        cat(f"| {n} =>\n", body.indented())
        for n, body in zip(numbers, bodies or [Code(".fail")], strict=True)
    ]
    unit.body = join(
        "\n", [cat(".oneOf ", emitter.use(unit, ("menu", mode), None), " fun"), *cases]
    )


def menu(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    plan, group = emitter.random.plan(mode), emitter.random.backends.group(mode)

    plans = {member: emitter.random.plan(member) for member in group.principals}

    def growth(rule: RulePlan) -> str:
        calls = [call for call in rule.calls if emitter.is_recursive(plan, group, call)]
        own = [call for call in calls if call.mode in group.principals]
        if all(must_end(plans, plan, rule, call, group.principals) for call in own):
            # Even where it does not recur, a rule that builds a large value is the one for a large
            # budget.
            is_large = not group.is_recursive and any(
                emitter.builds_part(plan, call) for call in rule.calls
            )
            return ".shrinks" if calls or is_large else ".stops"
        return ".grows"

    names = [rule_name(plan, rule) for rule in plan.rules]
    emitter.rule_names.update(
        dict.fromkeys(part for name in names if name for part in name.split(RULE_SEPARATOR))
    )
    entries = [
        f"({string_literal(name)}, {growth(rule)})"
        for name, rule in zip(names, plan.rules, strict=True)
    ]
    weights = [
        prod(emitter.planner.options.weights.get(part, 1) for part in name.split(RULE_SEPARATOR))
        for name in names
    ]
    listed = ", ".join(entries) if len(entries) < 3 else "\n  " + ",\n  ".join(entries)
    unit.subject, unit.result = plan.relation.label, Code("LeanBridge.Menu")
    growths = set(map(growth, plan.rules))
    options = f" {weights}" * bool(set(weights) - {1})
    if not group.is_recursive:
        options += " (once := true)" * (len(growths) > 1)
    elif ".grows" not in growths or not emitter.planner.shapes.builds_outputs(mode):
        options += " (bounded := true)"
    unit.body = Code(f".of [{listed}]{options}")


def search(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    plan, group = emitter.planner.plan(mode), emitter.planner.backends.group(mode)
    declare_search(unit, plan, group)
    unit.keyword = "partial def" if group.is_recursive else "def"
    writer = Writer(emitter, unit, plan, group)
    recurring = [
        rule
        for rule in plan.rules
        if any(c.mode.outputs and c.mode in group.principals for c in rule.calls)
    ]
    stopping = [rule for rule in plan.rules if not any(rule is other for other in recurring)]
    if recurring and stopping and mode.outputs:
        first = cat(".either (\n", writer.branches(branch(stopping)).indented(), ") <|")
        unit.body = join("\n", [first, ".deeper <|", writer.branches(branch(recurring))])
    else:
        unit.body = writer.branches(branch(plan.rules))
    # Each call costs 1, as `share` expects. Specs and records are never called that way.
    if group.is_recursive or plan.relation.kind not in ("spec", "data"):
        unit.body = cat(".rules <|\n", unit.body)


def declare_search(unit: Unit, plan: Plan, group: Group) -> None:
    declare(unit, plan)
    unit.doc = describe("Lists the" if plan.outputs else "Searches for a proof of", plan, group)
    unit.result = cat("LeanBridge.Search ", answer_type(plan.outputs, claim(plan, group)))
