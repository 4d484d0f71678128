"""The rules of a group of modes as one tabled program, and a search for each mode that runs it."""

from collections.abc import Sequence

from leanbridge.compiler.emit.branches import branch
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.exact import own_atom
from leanbridge.compiler.emit.functions import claim, declare_search
from leanbridge.compiler.emit.naming import comment_text, localised
from leanbridge.compiler.emit.signatures import (
    answer_type,
    argument_hints,
    binders,
    explicit,
    over_tuple,
    tuple_of,
    tuple_type,
)
from leanbridge.compiler.emit.steps import TableWriter
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import Argument, Atom, Relation
from leanbridge.compiler.ir.terms import Substitution, Term, Var
from leanbridge.compiler.planning.backends import Group
from leanbridge.compiler.planning.datatypes import EQUALITY, HASH
from leanbridge.compiler.planning.plan import Mode, Plan


def _statics(relation: Relation) -> list[Argument]:
    return [argument for argument in relation.args if argument.role != "data"]


def _data_inputs(relation: Relation, mode: Mode, args: Sequence[Term]) -> list[Term]:
    return [
        arg
        for i, arg in enumerate(args)
        if i not in mode.outputs and relation.args[i].role == "data"
    ]


def query(emitter: Emitter, group: Group, mode: Mode, atom: Atom) -> Code:
    inputs = _data_inputs(emitter.extract.relations[mode.relation], mode, atom.args)
    code = tuple_of([term.code for term in inputs])
    modes = list(group.principals)
    if mode != modes[-1]:
        code = apply(".this", code)
    for _ in range(modes.index(mode)):
        code = apply(".other", code)
    return code


def rules(emitter: Emitter, unit: Unit, first: Mode) -> None:
    group = emitter.planner.backends.group(first)
    plans = [emitter.planner.plan(mode) for mode in group.principals]
    statics = _statics(plans[0].relation)
    unit.subject, unit.position = plans[0].relation.label, plans[0].relation.position
    unit.parameters = tuple(argument.variable for argument in statics)
    keep = {variable.name for variable in unit.parameters}
    cases: list[tuple[Code, Code, Code]] = []
    for plan in plans:
        # Each relation has its own names for the static arguments that they all share.
        own = (argument.variable.name for argument in _statics(plan.relation))
        by = Substitution(dict(zip(own, unit.parameters, strict=True)))
        part = Unit(unit.key)
        inputs, answer, case = (
            localised(by.code(c), keep) for c in _case(emitter, part, plan, group)
        )
        cases.append((inputs, answer, case))
        unit.uses |= {(key, args and by.each(args)): None for key, args in part.uses}
        unit.assumptions |= dict.fromkeys(map(by.code, part.assumptions))
    queries, answers, _ = cases[-1]
    for inputs, answer, _ in reversed(cases[:-1]):
        queries, answers = (
            apply("LeanBridge.Query", inputs, queries),
            apply("LeanBridge.Query.answer", answer, answers),
        )
    asked = Code.variable(fresh_name("query"))
    unit.doc = comment_text(
        Code(f"The rules of `{unit.subject}`, for a search that remembers its goals.")
    )
    unit.binders, unit.last_binder = binders(statics), cat("(", asked, " : ", queries, ")")
    unit.result = cat(
        "LeanBridge.Tabled\n      ",
        answers.atomic(),
        "\n      (",
        answers.atomic(),
        " ",
        asked,
        ")",
    )
    unit.body = join("\n", [cat("match ", asked, " with"), *(case for _, _, case in cases)])


def _case(emitter: Emitter, unit: Unit, plan: Plan, group: Group) -> tuple[Code, Code, Code]:
    """The type of the mode's queries, that of their answers, and its case of the `match`."""
    relation = plan.relation
    inputs = [
        v for v in _data_inputs(relation, plan.mode, relation.variables) if isinstance(v, Var)
    ]
    for variable in (*inputs, *plan.outputs):
        for cls in (EQUALITY, HASH):
            emitter.instance(unit, cls, variable.type)
    whole, answer = over_tuple(inputs, answer_type(plan.outputs, claim(plan, group)))
    body = TableWriter(emitter, unit, plan, group).branches(branch(plan.rules))
    case = cat(
        "| ",
        query(emitter, group, plan.mode, own_atom(plan)),
        " =>\n  show LeanBridge.Tabled _ ",
        answer_type(plan.outputs, claim(plan, group)),
        " from\n",
        body.indented(),
    )
    data = {variable.name for variable in (*inputs, *plan.outputs)}
    named = {
        name: Code.variable(fresh_name(hint))
        for name, hint in argument_hints(relation).items()
        if name in data
    }
    answers = cat("fun (", whole, " : ", tuple_type(inputs), ") => ", answer)
    return tuple_type(inputs), answers.substitute(named), case.substitute(named)


def search(emitter: Emitter, unit: Unit, mode: Mode) -> None:
    plan, group = emitter.planner.plan(mode), emitter.planner.backends.group(mode)
    declare_search(unit, plan, group)
    statics = _statics(plan.relation)
    variables = tuple(argument.variable for argument in statics)
    program = emitter.use(unit, ("table", next(iter(group.principals))), variables)
    asked = query(emitter, group, mode, own_atom(plan))
    answers = Code("fun _ => inferInstance")
    for _ in range(len(group.principals) - 1):
        answers = apply("LeanBridge.Query.answers", Code("fun _ => inferInstance"), answers)
    rules = apply(program, *explicit(statics, variables))
    unit.body = apply("LeanBridge.Tabled.solveWith", rules, answers, asked)
