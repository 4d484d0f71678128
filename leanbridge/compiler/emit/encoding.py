"""Turning values into the untyped terms of the search with unknowns, and back."""

from leanbridge.compiler.emit.data import constructor_pattern, constructors, declare, helper
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.naming import localised
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.terms import Type, fresh

TERM = "LeanBridge.Unify.Term"


def _primitive(emitter: Emitter, type: Type) -> str | None:
    kind = emitter.extract.kind_of(type)
    return None if kind == "data" else "text" if kind == "opaque" else kind


def encoder(emitter: Emitter, unit: Unit, type: Type) -> Code:
    if primitive := _primitive(emitter, type):
        return (
            cat(f"({TERM}.{primitive} : ", type.code, " → _)")
            if primitive == "ordinal"
            else Code(f"{TERM}.{primitive}")
        )
    return helper(emitter, unit, "encode", type)


def decoder(emitter: Emitter, unit: Unit, type: Type) -> Code:
    if primitive := _primitive(emitter, type):
        return (
            cat(f"({TERM}.ordinal? (α := ", type.code, "))")
            if primitive == "ordinal"
            else Code(f"{TERM}.{primitive}?")
        )
    return helper(emitter, unit, "decode", type)


def decoded_part(emitter: Emitter, unit: Unit, type: Type, whole: Code, index: int) -> Code:
    return apply(decoder(emitter, unit, type), cat(whole, f".arg {index}"))


def encode(emitter: Emitter, unit: Unit, id: int) -> None:
    data = declare(emitter, unit, id)
    value = fresh("value", emitter.types.whole(id))
    unit.keyword = "partial def" if emitter.types.is_recursive(id) else "def"
    unit.binders, unit.result = cat("(", value.code, " : ", value.type.code, ")"), Code(TERM)
    cases = []
    for tag, (layout, fields) in enumerate(constructors(data)):
        parts = [apply(encoder(emitter, unit, v.type), v.code) for _, v in fields if v]
        cases.append(
            localised(
                cat(
                    "| ",
                    constructor_pattern(layout, fields),
                    f" => .ctor {tag} [",
                    join(", ", parts),
                    "]",
                ),
                (),
            )
        )
    unit.body = (
        join("\n", [cat("match ", value.code, " with"), *cases])
        if cases
        else cat("nomatch ", value.code)
    )


def decode(emitter: Emitter, unit: Unit, id: int) -> None:
    data = declare(emitter, unit, id)
    term = Code.variable(fresh_name("term"))
    unit.keyword = "partial def" if emitter.types.is_recursive(id) else "def"
    unit.binders = cat("(", term, f" : {TERM})")
    unit.result = apply("Option", emitter.types.whole(id).code)
    cases = []
    for tag, (layout, fields) in enumerate(constructors(data)):
        reads = [
            cat(
                decoded_part(emitter, unit, v.type, term, index).atomic(),
                ".bind fun ",
                v.code,
                " =>\n    ",
            )
            for index, (_, v) in enumerate(fields)
            if v
        ]
        cases.append(
            cat(f"| {tag} => ", *reads, apply("Option.some", constructor_pattern(layout, fields)))
        )
    unit.body = join("\n", [cat("match ", term, ".tag with"), *cases, "| _ => Option.none"])
