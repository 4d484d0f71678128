"""Instances for the data types that lack them."""

from collections.abc import Callable, Iterator

from leanbridge.compiler.emit.classes import class_name
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.naming import comment_text, localised, string_literal
from leanbridge.compiler.emit.signatures import binders, explicit
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import Atom, DataType, Field, Layout, Premise, Rule
from leanbridge.compiler.ir.terms import Substitution, Type, Var, fresh
from leanbridge.compiler.planning.datatypes import ARBITRARY, HASH, OF_VALUE, REPR, TO_VALUE
from leanbridge.compiler.planning.plan import Mode


def declare(emitter: Emitter, unit: Unit, id: int, brackets: str = "()") -> DataType:
    data = emitter.extract.types[id]
    unit.subject, unit.position = data.shape.label, data.shape.position
    unit.parameters = data.shape.variables
    unit.binders = binders(data.shape.args, brackets)
    return data


def helper(emitter: Emitter, unit: Unit, kind: str, type: Type) -> Code:
    """The function of this kind for `type`, applied to the type's arguments."""
    name = emitter.use(unit, (kind, type.id), type.args)
    return apply(name, *explicit(emitter.types[type].shape.args, type.args))


def instance(emitter: Emitter, unit: Unit, cls: str, id: int) -> None:
    data, type = declare(emitter, unit, id, "{}"), emitter.types.whole(id)
    unit.keyword, unit.name = "instance", ""
    unit.result = apply(class_name(cls), type.code)
    if cls == REPR:
        emitter.instance(unit, TO_VALUE, type)
        unit.body = Code("⟨fun value => (LeanBridge.toValue value).reprPrec⟩")
    elif cls == TO_VALUE:
        view = helper(emitter, unit, "view", type)
        is_custom = data.instances.get(REPR) == "user" and not data.parts
        unit.body = apply(".keepingRepr", view) if is_custom else cat("⟨", view, "⟩")
    elif cls in (HASH, OF_VALUE):
        unit.body = cat("⟨", helper(emitter, unit, "hash" if cls == HASH else "read", type), "⟩")
    else:
        relation = emitter.types.relation(id)
        mode = Mode(relation, frozenset([len(type.args)]))
        atom = Atom(relation, emitter.extract.relations[relation].variables)
        call = emitter.call(unit, "gen" if cls == ARBITRARY else "search", mode, atom)
        recursive = [Code("(recursive := true)")] if emitter.types.is_recursive(id) else []
        unit.body = apply(".of", call, *recursive) if cls == ARBITRARY else apply(".ofRules", call)


def bridge(emitter: Emitter, unit: Unit, cls: str, id: int) -> None:
    """Instance search does not look behind a type that a `def` names."""
    declare(emitter, unit, id, "{}")
    (target,) = emitter.types.fields(id)
    emitter.instance(unit, cls, target)
    unit.keyword, unit.name = "instance", ""
    unit.result = apply(class_name(cls), emitter.types.whole(id).code)
    unit.body = apply("inferInstanceAs", apply(class_name(cls), target.code))


def constructors(data: DataType) -> Iterator[tuple[Layout, list[tuple[Field, Var | None]]]]:
    """Each constructor's fields, with a fresh variable for those that are not proofs."""
    for layout, rule in zip(data.layouts, data.shape.rules, strict=True):
        variables = iter(_field_variables(data, layout, rule.renamed()))
        yield (
            layout,
            [(field, None if field.is_proof else next(variables)) for field in layout.fields],
        )


def _own_parameters(data: DataType, rule: Rule) -> Substitution:
    pairs = zip(rule.conclusion[: data.parameters], data.shape.variables, strict=False)
    return Substitution({term.name: argument for term, argument in pairs if isinstance(term, Var)})


def _field_variables(data: DataType, layout: Layout, rule: Rule) -> list[Var]:
    """The rule's variables other than the type's parameters, with types in terms of those."""
    count = sum(not field.is_proof for field in layout.fields)
    in_value = rule.conclusion[-1].code.uses
    by = _own_parameters(data, rule)
    fields = [v for v in rule.variables if v.name in in_value and v.name not in by.terms]
    return [Var(v.name, by.type(v.type)) for v in fields[:count]]


def builders(data: DataType, type: Type) -> Iterator[tuple[list[Var], tuple[Premise, ...], Code]]:
    """For each constructor at this type: its fields, the proofs that it needs, and the value."""
    at = data.shape.at(type.args)
    for layout, source in zip(data.layouts, data.shape.rules, strict=True):
        rule = source.renamed()
        fields = [Var(v.name, at.type(v.type)) for v in _field_variables(data, layout, rule)]
        rule = rule.substitute(_own_parameters(data, rule)).substitute(at)
        yield fields, rule.premises, rule.conclusion[-1].code


def constructor_pattern(layout: Layout, fields: list[tuple[Field, Var | None]]) -> Code:
    parts = [variable.code if variable else Code("_") for _, variable in fields]
    if all(field.style == "positional" for field, _ in fields):
        return apply(layout.name, *[Code("_")] * layout.blanks, *parts)
    return apply(cat("@", layout.name), *[Code("_")] * layout.parameters, *parts)


def _is_being_defined(emitter: Emitter, cls: str, id: int, type: Type) -> bool:
    return type.id in emitter.types.group(id) and not emitter.types.has(cls, type.id)


def _local_instances(
    emitter: Emitter, unit: Unit, cls: str, kind: str, id: int, type: Type
) -> list[Code]:
    """A container's instance needs that of its elements, which is being defined with `id`'s."""
    if _is_being_defined(emitter, cls, id, type):
        function = helper(emitter, unit, kind, type)
        return [cat("have : ", apply(class_name(cls), type.code), " := ⟨", function, "⟩")]
    if type.id not in emitter.types.group(id):
        emitter.instance(unit, cls, type)
        return []
    parts = emitter.types.parts(cls, type)
    return [
        line for _, part in parts for line in _local_instances(emitter, unit, cls, kind, id, part)
    ]


def constructor_label(layout: Layout) -> str:
    """The constructor's name in a `Value`."""
    return layout.name.text + " _" * layout.blanks


def _fold(
    emitter: Emitter, unit: Unit, id: int, cls: str, kind: str,
    combine: Callable[[int, Layout, list[tuple[Field, Code | None]]], Code],
) -> None:  # fmt: skip
    """A function that takes a value apart and combines what `cls` gives for each field."""
    data, types = declare(emitter, unit, id), emitter.types
    method = "LeanBridge.toValue" if cls == TO_VALUE else "hash"
    value = fresh("value", types.whole(id))
    unit.keyword = "partial def" if types.is_recursive(id) else "def"
    unit.last_binder = cat("(", value.code, " : ", value.type.code, ")")

    cases = []
    for index, (layout, fields) in enumerate(constructors(data)):
        lines: list[Code] = []
        parts: list[tuple[Field, Code | None]] = []
        for field, variable in fields:
            if variable and field.style == "hidden":
                continue
            if variable and _is_being_defined(emitter, cls, id, variable.type):
                name = emitter.use(unit, (kind, variable.type.id), variable.type.args)
                blanks = [Code("_")] * len(
                    explicit(types[variable.type].shape.args, variable.type.args)
                )
                parts.append((field, apply(name, *blanks, variable.code)))
            else:
                lines += (
                    _local_instances(emitter, unit, cls, kind, id, variable.type)
                    if variable
                    else []
                )
                parts.append((field, apply(method, variable.code) if variable else None))
        body = join("\n", [*dict.fromkeys(lines), combine(index, layout, parts)])
        case = cat(
            "| ",
            constructor_pattern(layout, fields),
            " =>",
            cat("\n", body.indented()) if lines else cat(" ", body),
        )
        cases.append(localised(case, [v.name for v in unit.parameters]))
    unit.body = (
        join("\n", [cat("match ", value.code, " with"), *cases])
        if cases
        else cat("nomatch ", value.code)
    )


def view(emitter: Emitter, unit: Unit, id: int) -> None:
    is_record = emitter.extract.types[id].is_record

    def combine(_: int, layout: Layout, parts: list[tuple[Field, Code | None]]) -> Code:
        values = [
            apply(f".named {string_literal(field.name)}", code or Code(".proof"))
            if is_record or field.style == "named"
            else code or Code(".proof")
            for field, code in parts
        ]
        listed = cat("[", join(", ", values), "]")
        name = string_literal(constructor_label(layout))
        return cat(".record ", listed) if is_record and values else cat(f".ctor {name} ", listed)

    _fold(emitter, unit, id, TO_VALUE, "view", combine)
    unit.doc = comment_text(
        cat("A `", emitter.types.whole(id).code, "` as the term that builds it.")
    )
    unit.result = Code("LeanBridge.Value")


def digest(emitter: Emitter, unit: Unit, id: int) -> None:
    def combine(index: int, _: Layout, parts: list[tuple[Field, Code | None]]) -> Code:
        total = Code(str(index))
        for code in filter(None, (code for _, code in parts)):
            total = apply("mixHash", total, code)
        return total

    _fold(emitter, unit, id, HASH, "hash", combine)
    unit.result = Code("UInt64")


def reader(emitter: Emitter, unit: Unit, id: int) -> None:
    """The inverse of `view`. Proofs are made afresh by deciding them."""
    data, value = declare(emitter, unit, id), Code.variable(fresh_name("value"))
    unit.keyword = "partial def" if emitter.types.is_recursive(id) else "def"
    unit.last_binder = cat("(", value, " : LeanBridge.Value)")
    unit.result = apply("Option", emitter.types.whole(id).code)
    instances: list[Code] = []
    cases = []
    for layout, source in zip(data.layouts, data.shape.rules, strict=True):
        rule, field = source.renamed(), Code.variable(fresh_name("field"))
        label = "" if data.is_record and layout.fields else constructor_label(layout)
        lines = [
            cat(
                "(",
                value,
                f".fields? {string_literal(label)} {len(layout.fields)}).bind fun ",
                field,
                " =>",
            )
        ]
        positions = [i for i, each in enumerate(layout.fields) if not each.is_proof]
        for position, variable in zip(positions, _field_variables(data, layout, rule), strict=True):
            instances += _local_instances(emitter, unit, OF_VALUE, "read", id, variable.type)
            read = cat(
                "(LeanBridge.ofValue (",
                field,
                f" {position}) : ",
                apply("Option", variable.type.code),
                ")",
            )
            lines.append(cat(read, ".bind fun ", variable.code, " =>"))
        lines += [cat("if ", Code.variable(p.name), " : ", p.code, " then") for p in rule.premises]
        lines.append(
            cat(apply("some", rule.conclusion[-1].code), " else none" * len(rule.premises))
        )
        case = _own_parameters(data, rule).code(cat("(", join("\n  ", lines), ")"))
        cases.append(localised(case, [*value.uses, *(v.name for v in unit.parameters)]))
    unit.body = join("\n", [*dict.fromkeys(instances), join(" <|>\n", cases or ["none"])])
