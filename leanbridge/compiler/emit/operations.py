"""The job that evaluates a specification's operations, in terms of `LeanBridge.Tables`."""

from collections.abc import Mapping, Sequence

from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.properties import outcome
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import Atom, Premise
from leanbridge.compiler.ir.specification import Operation, Sort
from leanbridge.compiler.planning.datatypes import ENUM, OF_VALUE, TO_VALUE

_TABLES = "LeanBridge.Tables"
_DIRECT = {"nat": "Nat", "int": "Int", "bool": "Bool"}


def _domain(sort: int) -> Code:
    return Code.variable(f"domain#{sort}")


def _used(operation: Operation) -> list[int]:
    return list(
        dict.fromkeys([*operation.sorts, *[operation.sort] * isinstance(operation.meaning, Code)])
    )


def _type(sort: Sort) -> Code:
    return Code(_DIRECT[sort.kind]) if sort.kind in _DIRECT else sort.type.code


def operation_of(
    emitter: Emitter,
    number: int,
    operation: Operation,
    sorts: Sequence[Sort],
    relation: int | None,
    fuel: int,
) -> Unit:
    """`relation` says what the operation does, if that is a proposition."""
    unit = Unit((f"operation{number}", None), f"operation {number}", name=f"operation{number}")
    emitter.units[unit.key] = unit
    for sort in _used(operation):
        emitter.instance(unit, TO_VALUE, sorts[sort].type)
    row = Code.variable(fresh_name("row"))
    domains = (
        cat("(", _domain(s), " : ", apply(f"{_TABLES}.Domain", _type(sorts[s])), ")")
        for s in _used(operation)
    )
    unit.binders = join(" ", [*domains, cat("(", row, " : Array Int)")])
    unit.result = Code("IO (Option Int)")
    lines = [
        cat(
            _domain(sort),
            ".take ",
            row,
            f" {index} fun (",
            variable.code,
            " : ",
            variable.type.code,
            ") =>",
        )
        for index, (variable, sort) in enumerate(
            zip(operation.variables, operation.sorts, strict=True)
        )
    ]
    if isinstance(operation.meaning, Premise):
        assert relation is not None
        decide = outcome(emitter, unit, operation.meaning, Atom(relation, operation.variables))
        lines.append(
            cat(f"{_TABLES}.verdict ((", decide, f" : UInt64 → LeanBridge.Testing.Outcome) {fuel})")
        )
    else:
        lines += [
            cat("if ", Code.variable(p.name), " : ", p.code, " then") for p in operation.conditions
        ]
        lines.append(
            cat(
                apply(cat(_domain(operation.sort), ".give"), operation.meaning),
                " else pure none" * len(operation.conditions),
            )
        )
    unit.body = join("\n", lines)
    return unit


def serving(
    emitter: Emitter,
    sorts: Sequence[Sort],
    operations: Sequence[Operation],
    units: Mapping[int, Unit],
    oracles: Sequence[tuple[Sequence[int], int]],
) -> Unit:
    """`oracles` gives the types of the arguments and the result of each unknown function that
    compiled code calls.
    """
    unit = Unit(
        ("job", "tables"),
        "the specification",
        name="run",
        binders=Code("(_ : List String)"),
        result=Code("IO Unit"),
    )
    unit.uses = {(each.key, None): None for each in units.values()}
    dialogue, lines, kinds = Code.variable(fresh_name("dialogue")), [], []
    for number, sort in enumerate(sorts):
        if not emitter.types.supports(TO_VALUE, sort.type):
            kinds.append(Code("{ view := fun _ => pure .function, read := fun _ => pure none }"))
            continue
        emitter.instance(unit, TO_VALUE, sort.type)
        make = (
            f"{_TABLES}.Domain.{sort.kind}"
            if sort.kind in _DIRECT
            else apply(f"{_TABLES}.Domain.interned", sort.type.code)
        )
        lines.append(cat(make, " >>= fun ", _domain(number), " =>"))
        kind = cat(_domain(number), ".kind")
        if not sort.problem:
            emitter.instance(unit, OF_VALUE, sort.type)
            kind = cat(kind, " LeanBridge.ofValue")
        if sort.is_listed:
            emitter.instance(unit, ENUM, sort.type)
            kind = cat(kind, " (all := LeanBridge.Enum.all)")
        if sort.kind == "made":
            kind = cat(kind, " (extremes := LeanBridge.MadeFrom.extremes)")
        kinds.append(kind)
    for symbol, (inputs, output) in enumerate(oracles):
        arguments = Code.variable(fresh_name("arguments"))
        type = join(" × ", [*(_type(sorts[sort]).atomic() for sort in inputs), "Unit"])
        numbered = (
            cat(_domain(sort), ".number ", arguments, ".2" * i, ".1")
            for i, sort in enumerate(inputs)
        )
        consult = cat(
            f"{_TABLES}.consult ",
            dialogue,
            f" {symbol} ",
            _domain(output),
            " [",
            join(", ", numbered),
            "]",
        )
        lines.append(
            cat(
                f"LeanBridge.Variant.setOracle {symbol} (fun (",
                arguments,
                " : ",
                type,
                ") => ",
                consult,
                ") >>= fun _ =>",
            )
        )
    listed = [
        cat(f"({len(each.variables)}, ", apply(units[n].name, *map(_domain, _used(each))), ")")
        if n in units
        else Code("(0, fun _ => pure none)")
        for n, each in enumerate(operations)
    ]
    serve = cat(
        f"{_TABLES}.serve ", dialogue, " #[", join(", ", kinds), "] #[", join(", ", listed), "]"
    )
    unit.body = join(
        "\n",
        [cat(f"IO.mkRef ({{}} : {_TABLES}.Dialogue) >>= fun ", dialogue, " =>"), *lines, serve],
    )
    return unit
