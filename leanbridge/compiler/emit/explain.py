"""Plans in the user's own names, with where a generator will be slow and why."""

from collections.abc import Iterator, Sequence

from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.instances import Target
from leanbridge.compiler.emit.naming import name_variables
from leanbridge.compiler.emit.numbers import bound_code
from leanbridge.compiler.emit.signatures import argument_hints, binders, input_arguments
from leanbridge.compiler.ir.code import Code, cat, join
from leanbridge.compiler.ir.model import RULE_SEPARATOR, Atom, Extract, Relation
from leanbridge.compiler.ir.record import Record
from leanbridge.compiler.planning.backends import Backend
from leanbridge.compiler.planning.plan import (
    Borrow,
    Compute,
    Density,
    Draw,
    GiveUp,
    Guard,
    Invoke,
    Match,
    Member,
    Mode,
    Plan,
    Refill,
    Refute,
    Require,
    RulePlan,
    Solve,
    Step,
)
from leanbridge.compiler.planning.planner import Planner

SLOW = "slow"
_BREAK = "\x1e"
"""Between the lines of a rule, while their variables are named together."""
_COSTS = {
    Density.CHECKING: "values are chosen first and only then put to",
    Density.BACKTRACKING: "a value of the wrong form is thrown away at",
}
_METHODS = {
    Backend.EXACT: "by structural recursion, proved to miss nothing",
    Backend.SEARCH: "by backtracking search",
    Backend.TABLE: "by search with tables",
    Backend.UNIFY: "by unification, replayed through the rules",
}


def spec_text(relation: Relation, mode: Mode) -> str:
    inputs = input_arguments(relation, mode)
    outputs = [a for i, a in enumerate(relation.args) if i in mode.outputs]
    is_plain = all(argument.role == "data" for argument in relation.args)
    parts = [
        cat(
            opening,
            join(" ", (a.variable.code for a in group)) if is_plain else binders(group),
            closing,
        )
        for opening, group, closing in (("fun ", inputs, " => "), ("∃ ", outputs, ", "))
        if group
    ]
    code = cat(*parts, relation.code)
    return code.render(name_variables(code, argument_hints(relation)))


class Line(Record, frozen=True):
    depth: int
    text: str
    tag: str | None = None
    """A step's density, or `slow`."""

    def __str__(self) -> str:
        label = "slow: " if self.tag == SLOW else f"{self.tag:<13}" if self.tag else ""
        return f"{'  ' * self.depth}{label}{self.text}"


class Explained(Record, frozen=True):
    title: str
    is_helper: bool
    """It was not asked for, but another plan needs it."""
    lines: list[Line]


def explained(emitter: Emitter, targets: Sequence[Target]) -> list[Explained]:
    """Each plan that the targets need."""
    shown: dict[Plan, tuple[Planner, list[str]]] = {}
    for target in targets:
        planner = target.planner(emitter)
        for mode in planner.backends.reachable(target.mode):
            _, kinds = shown.setdefault(planner.plan(mode), (planner, []))
            kinds += [target.kind] * (mode == target.mode)
    return [
        Explained(
            f"{', '.join(kinds) or 'helper'}: {spec_text(plan.relation, plan.mode)}",
            not kinds,
            list(_plan_lines(plan, planner, kinds)),
        )
        for plan, (planner, kinds) in shown.items()
    ]


def explanation(plans: Sequence[Explained]) -> str:
    return "\n\n".join("\n".join([plan.title, *map(str, plan.lines)]) for plan in plans)


def _plan_lines(plan: Plan, planner: Planner, kinds: list[str]) -> Iterator[Line]:
    group = planner.backends.group(plan.mode)
    if kinds != ["generator"]:
        yield Line(1, f"{'listed' if plan.mode.outputs else 'decided'} {_METHODS[group.backend]}")
    if not group.is_proved:
        yield Line(1, "unproved: it rests on a negation that only a search establishes")
    for index, rule in enumerate(plan.rules, 1):
        name = rule.rule.name.replace(RULE_SEPARATOR, " with ")
        yield Line(1, f"rule {name}" if name else f"case {index}")
        yield from _rule_lines(plan, rule, planner.extract)
    for impossible in plan.impossible:
        name = f"rule {impossible.name}" if impossible.name else "a case"
        yield Line(1, f"{name} is left out where its premises contradict each other")


def _rule_lines(plan: Plan, rule: RulePlan, extract: Extract) -> list[Line]:
    steps = [
        (density, _step_text(step, extract))
        for step, density in zip(rule.steps, rule.densities, strict=True)
    ]
    lines = [(density.name.lower(), text) for density, text in steps]
    if outputs := plan.mode.outputs_of(rule.rule.conclusion):
        lines.append(("total", cat("give ", join(", ", (term.code for term in outputs)))))
        lines += [(SLOW, cat(_COSTS[d], " `", text, "`")) for d, text in steps if d in _COSTS]
    if rule.guesses:
        guess = "it guesses a value from an infinite type, so a search may never be exhausted"
        lines.append((SLOW, Code(guess)))
    if not lines:
        return [Line(2, "holds", "total")]
    code = join(_BREAK, (text for _, text in lines)).substitute(rule.aliases)
    inputs = {a.variable.name for a in input_arguments(plan.relation, plan.mode)}
    hints = {name: hint for name, hint in argument_hints(plan.relation).items() if name in inputs}
    # Said twice, so that no variable counts as unused and loses its name.
    texts = code.render(name_variables(cat(code, code), hints)).split(_BREAK)
    return [Line(2, text, tag) for (tag, _), text in zip(lines, texts, strict=True)]


def _claim(atom: Atom, extract: Extract) -> Code:
    relation = extract.relations[atom.relation]
    plain = {
        v.name: arg.code.atomic() for v, arg in zip(relation.variables, atom.args, strict=True)
    }
    return relation.code.substitute(plain)


def _step_text(step: Step, extract: Extract) -> Code:
    match step:
        case Match(subjects, patterns):
            pattern = patterns[-1]
            return cat("match ", subjects[-1].code, " with ", pattern.code if pattern else "_")
        case Require(premise):
            return cat("confirm " if premise.implied else "check ", premise.code)
        case Compute(value, target):
            return cat("let ", target.code, " := ", value.code)
        case Solve(target, value):
            return cat(
                "solve ",
                target.code,
                " := ",
                bound_code(value, extract.kind_of(target.type), extract),
            )
        case Guard(value):
            return cat("check 0 < ", bound_code(value, "nat", extract))
        case Draw(target, lows, highs, excluded):
            kind = "int" if extract.kind_of(target.type) == "int" else "nat"
            limits = [cat(" from ", bound_code(bound, kind, extract)) for bound in lows]
            limits += [cat(" below ", bound_code(bound, kind, extract)) for bound in highs]
            limits += [cat(" except ", term.code) for term in excluded]
            return cat("draw ", target.code, " : ", target.type.code, *limits)
        case Member(target, items):
            return cat("pick ", target.code, " from ", items.code)
        case Invoke(mode, atom) | Borrow(mode, atom) if mode.outputs:
            outputs = join(", ", (term.code for term in mode.outputs_of(atom.args)))
            source = " by your instance" if isinstance(step, Borrow) else ""
            return cat("produce ", outputs, " such that ", _claim(atom, extract), source)
        case Invoke(_, atom) | Borrow(_, atom):
            return cat("check ", _claim(atom, extract))
        case Refute(_, atom):
            return cat("find no proof of ", _claim(atom, extract))
        case Refill(source, target, atom):
            return cat(
                "solve for the numbers of ",
                target.code,
                ", in the shape of ",
                source.code,
                ", such that ",
                _claim(atom, extract),
            )
        case GiveUp(reason):
            return Code(f"give up: {reason}")
