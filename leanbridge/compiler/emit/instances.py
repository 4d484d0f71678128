"""The instances that a derived module exists to provide."""

from dataclasses import dataclass
from typing import Literal

from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.signatures import (
    argument_hints,
    binders,
    input_arguments,
    predicate,
    tuple_type,
)
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat
from leanbridge.compiler.ir.model import Atom, Extract, Relation
from leanbridge.compiler.ir.terms import Var
from leanbridge.compiler.planning.backends import Backend
from leanbridge.compiler.planning.datatypes import ARBITRARY, ENUM, EQUALITY, REPR, TO_VALUE
from leanbridge.compiler.planning.plan import Mode
from leanbridge.compiler.planning.planner import Planner

Kind = Literal["generator", "enumerator", "checker"]


@dataclass(frozen=True)
class Target:
    kind: Kind
    mode: Mode

    def planner(self, emitter: Emitter) -> Planner:
        return emitter.random if self.kind == "generator" else emitter.planner


def simplified(mode: Mode, extract: Extract) -> Mode:
    """A spec that only names a relation and its outputs is that relation's own mode."""
    relation = extract.relations[mode.relation]
    if relation.kind != "spec" or relation.problem or relation.rules[0].problem:
        return mode
    (rule,) = relation.rules
    atom = rule.premises[0].atom if len(rule.premises) == 1 else None
    if not atom or extract.relations[atom.relation].kind not in ("inductive", "definition"):
        return mode
    is_plain = all(isinstance(arg, Var) for arg in atom.args) and len(set(atom.args)) == len(
        atom.args
    )
    outputs = mode.outputs_of(rule.conclusion)
    if (
        not is_plain
        or set(atom.args) != set(rule.conclusion)
        or tuple(a for a in atom.args if a in outputs) != outputs
    ):
        return mode
    return Mode(atom.relation, frozenset(i for i, arg in enumerate(atom.args) if arg in outputs))


def existing_author(target: Target, relation: Relation) -> str | None:
    kinds = ["decidable", "checker"] if target.kind == "checker" else [target.kind]
    return next(
        (i.author for kind in kinds if (i := relation.existing(kind, target.mode.outputs))), None
    )


def is_proved(emitter: Emitter, target: Target) -> bool:
    return target.planner(emitter).backends.group(target.mode).is_proved


def instance(emitter: Emitter, target: Target) -> Unit:
    mode = target.mode
    relation = emitter.extract.relations[mode.relation]
    arguments = input_arguments(relation, mode)
    outputs = [v for i, v in enumerate(relation.variables) if i in mode.outputs]
    unit = Unit((target.kind, mode), relation.label, relation.position, keyword="instance")
    unit.parameters = tuple(argument.variable for argument in arguments)
    unit.hints, unit.binders = argument_hints(relation), binders(arguments, "{}")
    atom = Atom(mode.relation, relation.variables)
    make = ".of" if is_proved(emitter, target) else ".unproved"
    if target.kind == "checker":
        unit.result = apply("LeanBridge.DecOpt", relation.code)
        if emitter.planner.backends.of(mode) is Backend.EXACT:
            emitter.use(unit, ("decidable", mode), relation.variables)
            unit.body = Code("inferInstance")
        else:
            unit.body = apply(make, emitter.as_search(unit, mode, atom))
        return unit
    cls = "ArbitrarySizedSuchThat" if target.kind == "generator" else "EnumSizedSuchThat"
    unit.result = apply(f"LeanBridge.{cls}", tuple_type(outputs), predicate(outputs, relation.code))
    if target.kind == "generator":
        unit.body = apply(make, emitter.as_generator(unit, mode, atom))
    else:
        unit.body = apply(make, emitter.as_search(unit, mode, atom))
        if emitter.planner.backends.is_unambiguous(mode):
            unit.body = cat(unit.body, " (unambiguous := true)")
        for variable in outputs:
            emitter.instance(unit, TO_VALUE, variable.type)
    return unit


def data_instances(emitter: Emitter, relation: Relation) -> list[Unit]:
    """An instance of each class for each type in the relation's arguments that lacks it."""
    types = emitter.types
    ids = [
        id for v in relation.variables if v.type.id is not None for id in types.within(v.type.id)
    ]
    wanted = [
        (cls, id)
        for id in dict.fromkeys(ids)
        for cls in (EQUALITY, REPR, ARBITRARY, ENUM)
        if emitter.extract.types[id].kind == "data"
        and not types.has(cls, id)
        and types.supports(cls, types.whole(id))
    ]
    return [data_instance(emitter, *key) for key in wanted]


def data_instance(emitter: Emitter, cls: str, type_id: int) -> Unit:
    emitter.use(Unit((cls, type_id)), (cls, type_id), None)
    return emitter.units[cls, type_id]
