"""Binders, tuples and result types of derived functions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, hint_of, join
from leanbridge.compiler.ir.model import Argument, Relation
from leanbridge.compiler.ir.terms import Term, Var
from leanbridge.compiler.planning.plan import Mode


def binders(arguments: Iterable[Argument], brackets: str = "()") -> Code:
    groups = []
    for (role, type), same in groupby(arguments, lambda a: (a.role, a.variable.type.code)):
        names = [argument.variable.code for argument in same]
        if role == "instance":
            groups += [cat("[", name, " : ", type, "]") for name in names]
        else:
            groups.append(cat(brackets[0], join(" ", names), " : ", type, brackets[1]))
    return join(" ", groups)


def input_arguments(relation: Relation, mode: Mode) -> list[Argument]:
    return [argument for i, argument in enumerate(relation.args) if i not in mode.outputs]


def explicit(arguments: Iterable[Argument], terms: Iterable[Term]) -> list[Code]:
    """What a call writes out: instances are found by Lean."""
    return [
        term.code
        for argument, term in zip(arguments, terms, strict=True)
        if argument.role != "instance"
    ]


def function_binders(arguments: Sequence[Argument]) -> Code:
    """With no input it takes `()`, so that nothing runs before it is called."""
    return binders(arguments) if arguments else Code("(_ : Unit)")


def call(name: Code, arguments: Sequence[Argument], terms: Iterable[Term]) -> Code:
    return apply(name, *explicit(arguments, terms)) if arguments else cat(name, " ()")


def is_dependent(variables: Sequence[Var]) -> bool:
    names = {variable.name for variable in variables}
    return any(variable.type.code.uses & names for variable in variables)


def tuple_type(variables: Sequence[Var]) -> Code:
    if not variables:
        return Code("Unit")
    *firsts, last = variables
    if not is_dependent(variables):
        return join(" × ", (v.type.code.atomic() for v in variables)) if firsts else last.type.code
    return cat(
        *(cat("(", v.code, " : ", v.type.code, ") × ") for v in firsts), last.type.code.atomic()
    )


def tuple_of(items: Sequence[Code], *, dependent: bool = False) -> Code:
    if len(items) == 1:
        return items[0]
    return cat("⟨" if dependent else "(", join(", ", items), "⟩" if dependent else ")")


def projections(whole: Code, count: int) -> list[Code]:
    return [cat(whole, ".2" * i, ".1" * (i < count - 1)) for i in range(count)]


def over_tuple(variables: Sequence[Var], body: Code) -> tuple[Code, Code]:
    """One variable for the tuple of `variables`, and `body` in terms of it."""
    whole = Code.variable(fresh_name("p")) if len(variables) != 1 else variables[0].code
    parts = projections(whole, len(variables))
    return whole, body.substitute({v.name: part for v, part in zip(variables, parts, strict=True)})


def predicate(variables: Sequence[Var], body: Code) -> Code:
    whole, body = over_tuple(variables, body)
    return cat("(fun (", whole, " : ", tuple_type(variables), ") => ", body, ")")


def answer_type(outputs: Sequence[Var], claim: Code) -> Code:
    """What a search for `outputs` yields: them with a proof of `claim`, or the proof alone."""
    if not outputs:
        return cat("(PLift ", claim.atomic(), ")")
    whole, claim = over_tuple(outputs, claim)
    return cat(
        "{",
        whole if whole.uses & claim.uses else "_value",
        " : ",
        tuple_type(outputs),
        " // ",
        claim,
        "}",
    )


def argument_hints(relation: Relation) -> dict[str, str]:
    """A name for each argument: its own, or the one that the rules give it, or one for its type."""
    hints: dict[str, str] = {}
    for index, variable in enumerate(relation.variables):
        terms = [rule.conclusion[index] for rule in relation.rules if not rule.problem]
        named = Counter(hint_of(term.name) for term in terms if isinstance(term, Var))
        candidates = [name for name, _ in named.most_common() if name not in hints.values()]
        own = hint_of(variable.name)
        hints[variable.name] = own if own != "x" else [*candidates, _initial(variable)][0]
    return hints


def _initial(variable: Var) -> str:
    head = variable.type.code.render().split()[0].rpartition(".")[2]
    initial = head[:1].lower()
    return (
        "xs"
        if head in ("List", "Array")
        else initial
        if initial.isascii() and initial.isalpha()
        else "x"
    )
