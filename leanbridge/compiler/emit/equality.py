"""`DecidableEq`: Lean's own `deriving` where it works, and a proved function elsewhere."""

from collections.abc import Iterator

from leanbridge.compiler.emit.data import constructor_pattern, constructors, declare, helper
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.naming import localised
from leanbridge.compiler.emit.steps import continued, substituting
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import DataType
from leanbridge.compiler.ir.terms import Var, fresh
from leanbridge.compiler.planning.datatypes import EQUALITY


def instance(emitter: Emitter, unit: Unit, id: int) -> None:
    data, type = declare(emitter, unit, id, "{}"), emitter.types.whole(id)
    # `deriving` cannot name a private type of another plain file.
    if not data.is_nested and not (data.shape.code.is_private and not data.shape.args):
        # One command serves the whole family at every type; this unit only orders what it needs.
        unit.command = Code("")
        for field in (*data.parts, *emitter.types.fields(id)):
            if field.id not in emitter.types.group(id):
                emitter.instance(unit, EQUALITY, field)
        emitter.use(unit, ("deriving", data.family), None)
        return
    test, complete = (
        helper(emitter, unit, "same", type),
        helper(emitter, unit, "same complete", type),
    )
    left, right, equal = (Code.variable(fresh_name(hint)) for hint in "abh")
    unit.keyword, unit.name = "instance", ""
    unit.result = apply("DecidableEq", type.code)
    decision = cat(
        apply(test, left, right).atomic(),
        ".decide fun ",
        equal,
        " => ",
        equal,
        " ▸ ",
        apply(complete, left),
    )
    unit.body = cat("fun ", left, " ", right, " => ", decision)


def deriving(emitter: Emitter, unit: Unit, family: tuple[Code, ...]) -> None:
    members = [id for id, data in emitter.extract.types.items() if data.family == family]
    unit.subject = family[0].text
    for field in (field for id in members for field in emitter.types.fields(id)):
        # Fields of the user's other types, however those are applied here.
        for inner in emitter.types.within(field.id) if field.id is not None else ():
            data = emitter.extract.types[inner]
            is_declared_part = any(
                inner in emitter.types.within(p.id)
                for m in members
                for p in emitter.extract.types[m].parts
                if p.id is not None
            )
            if (
                data.kind == "data"
                and inner not in members
                and not is_declared_part
                and not emitter.types.has(EQUALITY, inner)
            ):
                emitter.use(unit, (EQUALITY, inner), None)
    unit.command = cat("deriving instance DecidableEq for ", join(", ", family))


def _declare(emitter: Emitter, unit: Unit, id: int, *values: Var) -> DataType:
    data = declare(emitter, unit, id)
    compared = cat(
        "(", join(" ", (value.code for value in values)), " : ", values[0].type.code, ")"
    )
    unit.binders = join(" ", [*[unit.binders] * bool(data.shape.args), compared])
    if emitter.types.is_recursive(id):
        unit.footer = cat("termination_by structural ", values[0].code)
    return data


def _variables(
    fields: list[tuple[object, Var | None]] | Iterator[tuple[object, Var | None]],
) -> list[Var]:
    return [variable for _, variable in fields if variable]


def test(emitter: Emitter, unit: Unit, id: int) -> None:
    left, right = (fresh(hint, emitter.types.whole(id)) for hint in "ab")
    data = _declare(emitter, unit, id, left, right)
    unit.exposed = True
    unit.result = cat("LeanBridge.Test (", left.code, " = ", right.code, ")")
    cases = []
    for (layout, mine), (_, theirs) in zip(constructors(data), constructors(data), strict=True):
        lines, proofs = [], []
        for x, y in zip(_variables(iter(mine)), _variables(iter(theirs)), strict=True):
            proofs.append(fresh_name("h"))
            if x.type.id in emitter.types.group(id):
                step = apply(".test", apply(helper(emitter, unit, "same", x.type), x.code, y.code))
            else:
                emitter.instance(unit, EQUALITY, x.type)
                step = cat(".require (", x.code, " = ", y.code, ")")
            lines.append(continued(step, proofs[-1]))
        body = join("\n", [*lines, apply(".done", substituting(proofs, Code("rfl")))])
        patterns = cat(constructor_pattern(layout, mine), ", ", constructor_pattern(layout, theirs))
        cases.append(
            localised(
                cat("| ", patterns, " =>\n", body.indented()), [v.name for v in unit.parameters]
            )
        )
    otherwise = ["| _, _ => .fail"] * (len(cases) != 1)
    unit.body = join(
        "\n", [cat("match ", left.code, ", ", right.code, " with"), *cases, *otherwise]
    )


def completeness(emitter: Emitter, unit: Unit, id: int) -> None:
    value = fresh("a", emitter.types.whole(id))
    data = _declare(emitter, unit, id, value)
    unit.keyword = "theorem"
    unit.result = cat(
        apply(helper(emitter, unit, "same", value.type), value.code, value.code).atomic(), ".Passes"
    )
    cases = []
    for layout, fields in constructors(data):
        lemmas = [
            apply(".test", apply(helper(emitter, unit, "same complete", x.type), x.code))
            if x.type.id in emitter.types.group(id)
            else Code(".require rfl")
            for x in _variables(iter(fields))
        ]
        cases.append(
            cat("| ", constructor_pattern(layout, fields), " => ", join(" <| ", [*lemmas, ".done"]))
        )
    unit.body = join("\n", [cat("match ", value.code, " with"), *cases])
