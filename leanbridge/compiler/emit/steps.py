"""The steps of a rule as a chain of the runtime's combinators."""

from collections.abc import Sequence
from functools import cached_property

from leanbridge.compiler.emit.branches import Branches, Leaf, Switch
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.naming import localised, scoped
from leanbridge.compiler.emit.numbers import bound_code, range_source
from leanbridge.compiler.emit.signatures import is_dependent, predicate, projections, tuple_of
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import RULE_SEPARATOR, Atom, Premise
from leanbridge.compiler.ir.terms import Term, Var, subterms, typed
from leanbridge.compiler.planning.backends import Backend, Group
from leanbridge.compiler.planning.datatypes import ARBITRARY, ENUM
from leanbridge.compiler.planning.linear import NUMERIC
from leanbridge.compiler.planning.plan import (
    Borrow,
    Compute,
    Draw,
    GiveUp,
    Guard,
    Invoke,
    Match,
    Member,
    Plan,
    Refill,
    Refute,
    Require,
    RulePlan,
    Solve,
    Step,
)
from leanbridge.compiler.planning.recursion import recursive_calls


def continued(head: Code, *binders: Code | str) -> Code:
    """`head fun x h =>`, where a string is the variable of that name."""
    names = [Code.variable(binder) if isinstance(binder, str) else binder for binder in binders]
    return cat(head, " fun ", join(" ", names), " =>")


def substituting(casts: Sequence[str], term: Code) -> Code:
    if not casts:
        return term
    return cat("by subst ", join(" ", map(Code.variable, casts)), "; exact ", term)


class Writer:
    """Writes rules as a `Search`. The other kinds of code differ in a few steps."""

    draw_class = ENUM

    def __init__(self, emitter: Emitter, unit: Unit, plan: Plan, group: Group) -> None:
        self.emitter = emitter
        self.extract = emitter.extract
        self.unit = unit
        self.plan = plan
        self.group = group
        self.recurs = any(
            emitter.is_recursive(plan, group, call) for rule in plan.rules for call in rule.calls
        )
        self.has_proofs = plan.relation.has_proofs and group.is_proved

    def branches(self, branches: Branches) -> Code:
        *firsts, last = [self._node(node) for node in branches] or [Code(".fail")]
        wrapped = [cat(".either (\n", first.indented(), ") <|") for first in firsts]
        return join("\n", [*wrapped, last])

    def _node(self, node: Leaf | Switch) -> Code:
        if isinstance(node, Leaf):
            return self.leaf(node)
        cases = [
            scoped(cat("| ", p.code, " =>\n", self.branches(inner).indented()))
            for p, inner in node.cases
        ]
        otherwise = (
            []
            if len(cases) == self.extract.constructor_count(node.cases[0][0])
            else ["| _ => .fail"]
        )
        return join("\n", [cat("match ", node.subject, " with"), *cases, *otherwise])

    def leaf(self, leaf: Leaf) -> Code:
        self.aliases = dict(leaf.rule.aliases)
        code = self.chain(leaf.rule, leaf.steps).substitute(self.aliases).substitute(leaf.shared)
        label = (
            ["-- " + leaf.rule.rule.name.replace(RULE_SEPARATOR, " with ")]
            if leaf.rule.rule.name
            else []
        )
        outer = {v.name for v in self.plan.relation.variables}.union(
            *(c.uses for c in leaf.shared.values())
        )
        return join("\n", [*label, localised(code, outer)])

    def chain(self, rule: RulePlan, steps: Sequence[Step]) -> Code:
        lines: list[Code] = []
        while steps:
            step, rest = steps[0], steps[1:]
            if isinstance(step, Match):
                return join("\n", [*lines, self._match(step, self.chain(rule, rest))])
            if isinstance(step, GiveUp):
                return Code(".giveUp")
            if ending := self.ending(rule, step, rest):
                return join("\n", [*lines, ending])
            line, steps = self.line(rule, step, rest)
            lines.append(line)
        return join("\n", [*lines, self.finish(rule)])

    def _match(self, step: Match, body: Code) -> Code:
        blanks = dict.fromkeys(step.forced, Code("_"))
        patterns = [
            pattern.code.substitute(blanks) if pattern else "_" for pattern in step.patterns
        ]
        last = step.patterns[-1]
        is_total = last is not None and self.extract.constructor_count(last) == 1
        otherwise = [] if is_total else [f"| {', '.join('_' * len(patterns))} => .fail"]
        heading = cat("match ", join(", ", (subject.code for subject in step.subjects)), " with")
        return join(
            "\n", [heading, cat("| ", join(", ", patterns), " =>"), body.indented(), *otherwise]
        )

    def ending(self, rule: RulePlan, step: Step, rest: Sequence[Step]) -> Code | None:
        """The step and the end of the rule at once, where that is better."""
        return None

    def line(self, rule: RulePlan, step: Step, rest: Sequence[Step]) -> tuple[Code, Sequence[Step]]:
        """The step's code, and the steps that it leaves to do."""
        match step:
            case Require(premise):
                test = self.emitter.decide(self.unit, premise)
                return continued(apply(".require", test), premise.name), rest
            case Compute(value, target, proof):
                return continued(apply(".compute", typed(value)), target.code, proof), rest
            case Solve(target, value):
                number = bound_code(value, self.extract.kind_of(target.type), self.extract)
                head = cat(".compute (", number, " : ", target.type.code, ")")
                return continued(head, target.code, Code("_")), rest
            case Guard(value):
                test = cat(".require (0 < ", bound_code(value, "nat", self.extract), ")")
                return continued(test, Code("_")), rest
            case Draw():
                return continued(
                    apply(".draw", self.source(step)), self.typed_binder(step.target)
                ), rest
            case Member(target, items, proof):
                return continued(
                    apply(".each", apply(".members", typed(items))), target.code, proof
                ), rest
            case Invoke():
                return self.invoke(step, rest), rest
            case Borrow(mode, atom):
                relation = self.extract.relations[atom.relation]
                outputs = [v for v in mode.outputs_of(atom.args) if isinstance(v, Var)]
                claim = localised(predicate(outputs, relation.at(atom.args).code(relation.code)), {
                    name for term in mode.inputs_of(atom.args) for name in term.code.uses
                })  # fmt: skip
                return continued(
                    apply(".draw", apply(".provided", claim)), self.received(step)
                ), rest
            case Refute(mode, atom):
                return cat(
                    apply(".refute", self.emitter.as_search(self.unit, mode, atom)), " <|"
                ), rest
            case Refill():
                return continued(
                    apply(".draw", self.emitter.refill(self.unit, step)), step.target.code
                ), rest
        raise AssertionError(step)

    def typed_binder(self, variable: Var) -> Code:
        return cat("(", variable.code, " : ", variable.type.code, ")")

    def source(self, draw: Draw) -> Code:
        if source := range_source(draw, self.extract, skips=self.draw_class == ARBITRARY):
            return source
        self.emitter.instance(self.unit, self.draw_class, draw.target.type)
        return Code(".any")

    def received(self, step: Invoke | Borrow) -> Code:
        outputs = step.mode.outputs_of(step.atom.args)
        variables = [v for v in outputs if isinstance(v, Var)]
        return tuple_of([v.code for v in outputs], dependent=is_dependent(variables))

    def invoke(self, step: Invoke, rest: Sequence[Step]) -> Code:
        mode, atom = step.mode, step.atom
        if self.is_exact(step):
            call = self.emitter.call(self.unit, "exact", mode, atom)
            if not mode.outputs:
                return continued(apply(".test", call), step.proof)
            return continued(apply(".each", call), self.received(step), step.proof)
        if not mode.outputs:
            return self.check(step, self.emitter.call(self.unit, "search", mode, atom), rest)
        return continued(apply(".call", self.producer(step, rest)), self.received(step), step.proof)

    def is_exact(self, step: Invoke) -> bool:
        return self.emitter.planner.backends.of(step.mode) is Backend.EXACT

    def check(self, step: Invoke, search: Code, rest: Sequence[Step]) -> Code:
        if step.mode in self.group.principals:
            return continued(apply(".once", search), step.proof)
        others = []
        for later in rest:
            if (
                not isinstance(later, Invoke)
                or later.mode.outputs
                or later.mode in self.group.principals
            ):
                break
            others.append(
                apply("Functor.discard", self.emitter.as_search(self.unit, later.mode, later.atom))
            )
        if not others:
            return continued(apply(".verify", search), step.proof)
        return continued(
            apply(".verifyBefore", search, cat("[", join(", ", others), "]")), step.proof
        )

    def producer(self, step: Invoke, rest: Sequence[Step]) -> Code:
        return self.shared(self.emitter.call(self.unit, "search", step.mode, step.atom), rest)

    def takes_share(self, step: Step) -> bool:
        """Whether the step is one of those among which the size is shared out."""
        if not isinstance(step, Invoke) or not step.mode.outputs or self.is_exact(step):
            return False
        is_part = self.emitter.builds_part(self.plan, step)
        return is_part or self.emitter.is_recursive(self.plan, self.group, step) or not self.recurs

    def shared(self, call: Code, rest: Sequence[Step]) -> Code:
        later = sum(map(self.takes_share, rest))
        return apply(f".share {later + 1}", call) if later else call

    def proof(self, rule: RulePlan) -> Code:
        if not self.has_proofs or rule.rule.proof is None:
            return Code("trivial")
        return substituting(rule.casts, rule.rule.proof)

    def finish(self, rule: RulePlan) -> Code:
        outputs = self.plan.mode.outputs_of(rule.rule.conclusion)
        if not outputs:
            return apply(".proved", self.proof(rule))
        value = tuple_of([term.code for term in outputs], dependent=is_dependent(self.plan.outputs))
        data = {arg.variable.name for arg in self.plan.relation.args if arg.role == "data"}
        if rule.casts and any(v.type.code.uses & data for v in self.plan.outputs):
            proof = rule.rule.proof if self.has_proofs and rule.rule.proof else Code("trivial")
            return substituting(rule.casts, apply(".done", value, proof))
        return apply(".done", value, self.proof(rule))


class GeneratorWriter(Writer):
    draw_class = ARBITRARY

    def is_exact(self, step: Invoke) -> bool:
        return self.emitter.is_computed(step.mode)

    def check(self, step: Invoke, search: Code, rest: Sequence[Step]) -> Code:
        return continued(apply(".verify", search), step.proof)

    def producer(self, step: Invoke, rest: Sequence[Step]) -> Code:
        call = self.emitter.call(self.unit, "gen", step.mode, step.atom)
        if self.takes_share(step):
            return self.shared(call, rest)
        walks = self.emitter.planner.shapes.is_input_driven(step.mode)
        return cat(apply(".aside", call), " (walks := true)" * walks)

    def source(self, draw: Draw) -> Code:
        source, type = super().source(draw), draw.target.type
        if self.extract.kind_of(type) == "nat" and not draw.highs and draw.target in self._depths:
            return apply(".shallow", source)
        is_sized = self.extract.kind_of(type) not in NUMERIC and not self.emitter.types.is_finite(
            type
        )
        return apply(".aside", source) if is_sized and self.recurs else source

    @cached_property
    def _depths(self) -> set[Term]:
        """The numbers by which some callee counts down while it branches."""
        planner, found = self.emitter.random, set[Term]()
        for call in (call for rule in self.plan.rules for call in rule.calls if call.mode.outputs):
            principals = planner.backends.group(call.mode).principals
            index, rules = principals[call.mode], planner.plan(call.mode).rules
            if index is not None and any(len(recursive_calls(r, principals)) > 1 for r in rules):
                found.update(subterms(call.atom.args[index]))
        return found

    def line(self, rule: RulePlan, step: Step, rest: Sequence[Step]) -> tuple[Code, Sequence[Step]]:
        """Tests on a value just drawn go with the draw, which is then repeated until they pass."""
        tests: list[Premise] = []
        for later in rest if isinstance(step, Draw) else ():
            if (
                not isinstance(later, Require)
                or later.premise.implied
                or later.premise.name in rule.casts
            ):
                break
            if any(test.name in later.premise.code.uses for test in tests):
                break
            tests.append(later.premise)
        if not isinstance(step, Draw) or not tests:
            return super().line(rule, step, rest)
        proof = Code.variable(fresh_name("h"))
        for test, part in zip(tests, projections(proof, len(tests)), strict=True):
            self.aliases[test.name] = part
        codes = [self.emitter.decide(self.unit, test) for test in tests]
        conditions = join(" ∧ ", (code.atomic() for code in codes)) if codes[1:] else codes[0]
        passing = cat(
            apply(".suchThat", self.source(step)),
            " fun ",
            self.typed_binder(step.target),
            " => ",
            conditions,
        )
        return continued(apply(".call", passing), step.target.code, proof), rest[len(tests) :]


class ExactWriter(Writer):
    """Writes a `Test`, or `Answers` where there are outputs."""

    def is_exact(self, step: Invoke) -> bool:
        return True

    def is_tail_call(self, step: Step, rest: Sequence[Step]) -> bool:
        return isinstance(step, Invoke) and not (
            rest or step.mode.outputs or self.plan.mode.outputs
        )

    def ending(self, rule: RulePlan, step: Step, rest: Sequence[Step]) -> Code | None:
        if not isinstance(step, Invoke) or not self.is_tail_call(step, rest):
            return None
        call = self.emitter.call(self.unit, "exact", step.mode, step.atom)
        return cat(continued(apply(".last", call), step.proof), "\n", self.proof(rule))

    def finish(self, rule: RulePlan) -> Code:
        return super().finish(rule) if self.plan.mode.outputs else apply(".done", self.proof(rule))


class TableWriter(Writer):
    def query(self, atom: Atom, step: Invoke) -> Code:
        return self.emitter.query(self.group, step.mode, atom)

    def invoke(self, step: Invoke, rest: Sequence[Step]) -> Code:
        if step.mode not in self.group.principals:
            return super().invoke(step, rest)
        parts = [self.received(step)] if step.mode.outputs else []
        answer = cat("⟨", join(", ", [*parts, Code.variable(step.proof)]), "⟩")
        return continued(apply(".ask", self.query(step.atom, step)), answer)

    def check(self, step: Invoke, search: Code, rest: Sequence[Step]) -> Code:
        return super().check(step, search, ())

    def takes_share(self, step: Step) -> bool:
        return False
