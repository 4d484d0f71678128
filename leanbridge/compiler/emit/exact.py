"""Decision procedures: a structurally recursive function, and a proof that it misses nothing."""

from collections.abc import Sequence
from functools import lru_cache

from leanbridge.compiler.emit.branches import Leaf, branch, paths
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.functions import declare, describe
from leanbridge.compiler.emit.naming import localised
from leanbridge.compiler.emit.signatures import binders, is_dependent, predicate, tuple_of
from leanbridge.compiler.emit.steps import ExactWriter
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import Atom
from leanbridge.compiler.ir.terms import Ctor, Lit, Offset, Term
from leanbridge.compiler.planning.plan import (
    Compute,
    Invoke,
    Match,
    Member,
    Mode,
    Plan,
    Require,
    RulePlan,
    Step,
)


def own_atom(plan: Plan) -> Atom:
    return Atom(plan.mode.relation, plan.relation.variables)


def _declare(emitter: Emitter, unit: Unit, mode: Mode) -> ExactWriter:
    plan, group = emitter.planner.plan(mode), emitter.planner.backends.group(mode)
    declare(unit, plan)
    if group.is_recursive and (principal := group.principals[mode]) is not None:
        unit.footer = cat("termination_by structural ", plan.relation.variables[principal].code)
    return ExactWriter(emitter, unit, plan, group)


def function(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    writer = _declare(emitter, unit, mode)
    plan = writer.plan
    unit.doc = describe("Computes every" if mode.outputs else "Decides", plan, writer.group)
    unit.exposed = True
    if mode.outputs:
        unit.result = cat("LeanBridge.Answers ", predicate(plan.outputs, plan.relation.code))
    else:
        unit.result = apply("LeanBridge.Test", plan.relation.code)
    unit.body = writer.branches(branch(plan.rules))


def completeness(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    writer = _declare(emitter, unit, mode)
    plan, relation = writer.plan, writer.plan.relation
    derivation = Code.variable(fresh_name("h"))
    call = emitter.call(unit, "exact", mode, own_atom(plan))
    unit.keyword, unit.hints = (
        "theorem",
        {**dict.fromkeys((v.name for v in plan.outputs), "out"), **unit.hints},
    )
    unit.binders = binders(relation.args, "{}")
    unit.last_binder = cat("(", derivation, " : ", relation.code, ")")
    found = tuple_of([v.code for v in plan.outputs], dependent=is_dependent(plan.outputs))
    unit.result = (
        cat(call.atomic(), ".Has ", found.atomic())
        if mode.outputs
        else cat(call.atomic(), ".Passes")
    )
    leaves = list(paths(branch(plan.rules)))
    if list(writer.group.principals) == [mode] and all(rule.rule.fields for rule in plan.rules):
        # Quicker to elaborate than structural recursion, which serves for everything else.
        unit.footer = None
        cases = [_induction_case(writer, leaf, turns) for leaf, turns in leaves]
        heading = cat("by induction ", derivation, " with")
    else:
        refined = [
            index
            for index, argument in enumerate(relation.args)
            if argument.role == "data"
            and any(
                r.rule.refines and _pattern(r.rule.conclusion[index]) != "_" for r in plan.rules
            )
        ]
        cases = [_match_case(writer, leaf, turns, refined) for leaf, turns in leaves]
        subjects = join(", ", [*(relation.variables[i].code for i in refined), derivation])
        heading = cat("match ", subjects, " with")
    unit.body = join("\n", [heading, *cases]) if cases else cat("nomatch ", derivation)


def _pattern(term: Term) -> Code | str:
    """The constructors of `term`, with `_` for everything else."""
    if isinstance(term, Ctor):
        return term.applied_to([cat(_pattern(arg)) for arg in term.args])
    if isinstance(term, Offset):
        return cat(cat(_pattern(term.base)).atomic(), f" + {term.by}")
    return term.code if isinstance(term, Lit) and term.type.code.text == "Nat" else "_"


def _match_case(writer: ExactWriter, leaf: Leaf, turns: Sequence[str], refined: list[int]) -> Code:
    rule = leaf.rule.rule
    assert rule.pattern
    patterns = [_pattern(rule.conclusion[i]) if rule.refines else "_" for i in refined]
    unfolding, proof = _proof(writer, leaf, turns, {})
    proof = cat("by ", unfolding, "exact ", proof) if unfolding.text else proof
    return localised(cat("| ", join(", ", [*patterns, rule.pattern]), " => ", proof), ())


def _induction_case(writer: ExactWriter, leaf: Leaf, turns: Sequence[str]) -> Code:
    rule = leaf.rule.rule
    assert rule.fields
    hypotheses = {
        premise.name: Code.variable(fresh_name("ih"))
        for premise in rule.premises
        if premise.atom and premise.atom.relation == writer.plan.mode.relation
    }
    unfolding, proof = _proof(writer, leaf, turns, hypotheses)
    case = join(
        " ", [f"| @{rule.name}", *[rule.fields] * bool(rule.fields.text), *hypotheses.values()]
    )
    return localised(cat(case, " => ", unfolding, "exact ", proof), ())


def _proof(
    writer: ExactWriter, leaf: Leaf, turns: Sequence[str], hypotheses: dict[str, Code]
) -> tuple[Code, Code]:
    """A tactic that must come first, if any, and the lemmas that follow the rule's steps."""
    lemmas = [Code(f".{turn}") for turn in turns]
    for index, step in enumerate(leaf.steps):
        if lemma := _lemma(writer, leaf.rule, step, leaf.steps[index + 1 :], hypotheses):
            lemmas.append(lemma)
    if not (leaf.steps and writer.is_tail_call(leaf.steps[-1], ())):
        lemmas.append(Code(".done"))
    mode, unfolding = writer.plan.mode, Code("")
    principal = writer.group.principals[mode] if writer.group.is_recursive else None
    if principal is not None and not _unfolds_by_itself(writer.plan, principal):
        unfolding = cat("unfold ", writer.emitter.use(writer.unit, ("exact", mode), None), "; ")
    return unfolding, join(" <| ", lemmas)


@lru_cache(maxsize=1)
def _unfolds_by_itself(plan: Plan, principal: int) -> bool:
    """Lean unfolds a recursive function only if every `match` on its shrinking argument reduces."""
    argument = plan.relation.variables[principal]
    return len(branch(plan.rules)) == 1 and not any(
        _pattern(other.rule.conclusion[principal]) == "_"
        or any(
            isinstance(step, Match)
            and step.subjects[-1].name in {argument.name, *other.parts_of(argument)}
            for step in other.steps[1:]
        )
        for other in plan.rules
    )


def _lemma(
    writer: ExactWriter,
    rule: RulePlan,
    step: Step,
    rest: Sequence[Step],
    hypotheses: dict[str, Code],
) -> Code | None:
    """The step succeeds, because of the premise that it stands for. A match needs no lemma."""
    match step:
        case Require(premise):
            return apply(
                ".require",
                Code("rfl") if premise.name in rule.casts else Code.variable(premise.name),
            )
        case Compute(proof=proof):
            flipped = next(
                (name for name, code in rule.aliases.items() if proof in code.uses), None
            )
            return apply(
                ".compute",
                cat(Code.variable(flipped), ".symm") if flipped else Code.variable(proof),
            )
        case Member(proof=proof):
            return apply(".each", apply(".members", Code.variable(proof)))
        case Invoke(mode, atom, proof):
            kind = (
                ".last" if writer.is_tail_call(step, rest) else ".each" if mode.outputs else ".test"
            )
            if mode == writer.plan.mode and proof in hypotheses:
                return apply(kind, hypotheses[proof])
            theorem = writer.emitter.use(writer.unit, ("complete", mode), mode.inputs_of(atom.args))
            return apply(kind, apply(theorem, Code.variable(proof)))
    return None


def decidable(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    plan = emitter.planner.plan(mode)
    declare(unit, plan)
    test = emitter.call(unit, "exact", mode, own_atom(plan))
    unit.keyword, unit.name = "instance", ""
    unit.binders = binders(plan.relation.args, "{}")
    unit.result = apply("Decidable", plan.relation.code)
    unit.body = cat(test.atomic(), ".decide ", emitter.use(unit, ("complete", mode), plan.inputs))
