"""Running the search with unknowns, and replaying what it finds to get a proof."""

from leanbridge.compiler.emit.clauses import Program, is_replayed, listed
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.encoding import TERM, decoded_part, decoder, encoder
from leanbridge.compiler.emit.functions import declare, declare_search, describe
from leanbridge.compiler.emit.naming import comment_text, localised
from leanbridge.compiler.emit.signatures import answer_type, argument_hints, binders, tuple_of
from leanbridge.compiler.emit.steps import continued, substituting
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import Rule
from leanbridge.compiler.ir.terms import Var
from leanbridge.compiler.planning.combine import equation
from leanbridge.compiler.planning.plan import Mode, Plan, Refill


def replay(emitter: Emitter, unit: Unit, id: int) -> None:
    relation = emitter.extract.relations[id]
    derivation = Code.variable(fresh_name("derivation"))
    unit.subject, unit.position, unit.keyword = relation.label, relation.position, "partial def"
    unit.doc = comment_text(cat("Passes if `", derivation, "` proves `", relation.code, "`."))
    unit.hints, unit.binders = argument_hints(relation), binders(relation.args)
    unit.last_binder = cat("(", derivation, f" : {TERM})")
    unit.result = apply("LeanBridge.Test", relation.code)
    shared = derivation.uses.union(variable.name for variable in relation.variables)
    cases = [
        cat(
            f"| {index} =>\n",
            localised(
                _rule(emitter, unit, relation.variables, rule, derivation), shared
            ).indented(),
        )
        for index, rule in enumerate(relation.rules)
    ]
    unit.body = join("\n", [cat("match ", derivation, ".tag with"), *cases, "| _ => .fail"])


def _rule(
    emitter: Emitter, unit: Unit, args: tuple[Var, ...], rule: Rule, derivation: Code
) -> Code:
    assert rule.proof
    lines = [
        continued(
            apply(".read", decoded_part(emitter, unit, variable.type, derivation, index)),
            variable.code,
        )
        for index, variable in enumerate(rule.variables)
    ]
    equations = [equation(term, arg) for term, arg in zip(rule.conclusion, args, strict=True)]
    child = len(rule.variables)
    for premise in (*equations, *rule.premises):
        if premise.atom and is_replayed(emitter, premise):
            inner = emitter.use(unit, ("replay", premise.atom.relation), None)
            step = apply(
                ".test",
                apply(
                    inner,
                    *(arg.code for arg in premise.atom.args),
                    cat(derivation, f".arg {child}"),
                ),
            )
            child += 1
        else:
            step = apply(".require", emitter.decide(unit, premise))
        lines.append(continued(step, premise.name))
    return join(
        "\n", [*lines, apply(".done", substituting([e.name for e in equations], rule.proof))]
    )


def _solving(emitter: Emitter, unit: Unit, plan: Plan, method: str) -> Code:
    id, outputs = plan.mode.relation, plan.outputs
    sorts = Program(emitter, Unit(unit.key), id)
    args = [
        Code(f".hole {outputs.index(v)}")
        if v in outputs
        else apply(encoder(emitter, unit, v.type), v.code)
        for v in plan.relation.variables
    ]
    question = cat(f"⟨0, #{[sorts.sort(v.type) for v in outputs]}, ", listed(args), "⟩")
    answer, proof = Code.variable(fresh_name("answer")), Code.variable(fresh_name("h"))
    reads = [
        continued(cat(decoded_part(emitter, unit, v.type, answer, index).atomic(), ".bind"), v.code)
        for index, v in enumerate(outputs)
    ]
    replayed = apply(
        emitter.use(unit, ("replay", id), None),
        *(v.code for v in plan.relation.variables),
        cat(answer, f".arg {len(outputs)}"),
    )
    result = apply("LeanBridge.Unify.testing", replayed)
    if outputs:
        result = cat(
            result.atomic(),
            ".map fun ",
            proof,
            " => ⟨",
            tuple_of([v.code for v in outputs]),
            ", ",
            proof,
            ".down⟩",
        )
    heading = cat(emitter.use(unit, ("program", id), None), f".{method} ", question)
    return join("\n", [continued(heading, answer), join("\n", [*reads, result]).indented()])


def search(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    plan = emitter.planner.plan(mode)
    declare_search(unit, plan, emitter.planner.backends.group(mode))
    unit.body = _solving(emitter, unit, plan, "search")


def generator(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    plan = emitter.planner.plan(mode)
    declare(unit, plan)
    unit.doc = describe("Draws", plan, emitter.planner.backends.group(mode))
    unit.result = cat("LeanBridge.Gen ", answer_type(plan.outputs, plan.relation.code))
    unit.body = _solving(emitter, unit, plan, "generate")


def refill(emitter: Emitter, unit: Unit, step: Refill) -> Code:
    known = [apply(encoder(emitter, unit, arg.type), arg.code) for arg in step.atom.args[:-1]]
    return apply(
        cat(emitter.use(unit, ("program", step.atom.relation), None), ".refill 0"),
        listed(known),
        apply(encoder(emitter, unit, step.source.type), step.source.code),
        decoder(emitter, unit, step.target.type),
    )
