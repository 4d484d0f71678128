"""Which instances a data type has, which can be derived, and its values as a relation."""

from copy import replace
from functools import cached_property

import networkx as nx

from leanbridge.compiler.ir.code import Code, fresh_name
from leanbridge.compiler.ir.model import Argument, Atom, DataType, Extract, Needs, Premise, Rule
from leanbridge.compiler.ir.terms import Type, Var, fresh

ARBITRARY, ENUM, TO_VALUE = "Arbitrary", "Enum", "ToValue"
EQUALITY, HASH, REPR = "DecidableEq", "Hashable", "Repr"
OF_VALUE = "OfValue"
CLASSES = (ARBITRARY, ENUM, TO_VALUE, OF_VALUE, EQUALITY, HASH, REPR)

_TABLE = "LeanBridge.Fun"
_TABLE_CLASSES = (ARBITRARY, ENUM, TO_VALUE, OF_VALUE)


class DataTypes:
    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._relations: dict[int, int] = {}
        self._supported: dict[tuple[str, int], bool] = {}

    def __getitem__(self, type: Type) -> DataType:
        assert type.id is not None
        return self._extract.types[type.id]

    def fields(self, id: int) -> list[Type]:
        if target := self._extract.types[id].target:
            return [target]
        return [v.type for rule in self._extract.types[id].shape.rules for v in _fields(rule)]

    @cached_property
    def _graph(self) -> nx.DiGraph[int]:
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(self._extract.types)
        for id in self._extract.types:
            graph.add_edges_from((id, f.id) for f in self.fields(id) if f.id is not None)
        return graph

    @cached_property
    def _groups(self) -> dict[int, frozenset[int]]:
        components = map(frozenset, nx.strongly_connected_components(self._graph))
        return {id: component for component in components for id in component}

    def group(self, id: int) -> frozenset[int]:
        """The types that are defined in terms of each other, `List Rose` along with `Rose`."""
        return self._groups[id]

    def is_recursive(self, id: int) -> bool:
        return len(self.group(id)) > 1 or self._graph.has_edge(id, id)

    def within(self, id: int) -> list[int]:
        """The type and all that its values contain."""
        return sorted({id} | nx.descendants(self._graph, id))

    def is_sized(self, type: Type) -> bool:
        """Whether its values can have any number of constructors."""
        return type.id is not None and any(map(self.is_recursive, self.within(type.id)))

    def is_finite(self, type: Type) -> bool:
        return type.id is not None and all(
            self._extract.types[id].kind in ("ordinal", "data") and not self.is_recursive(id)
            for id in self.within(type.id)
        )

    def parts(self, cls: str, type: Type) -> list[tuple[str, Type]]:
        """The instances that the existing instance of `cls` for `type` takes."""
        data = self[type]
        parts = [data.shape.at(type.args).type(part) for part in data.parts]
        if data.shape.name == _TABLE:
            return [(cls, part) for part in parts] + [(EQUALITY, parts[0])] * (cls != TO_VALUE)
        if data.kind != "function":
            return [(cls, part) for part in parts]
        if cls == TO_VALUE:
            return []
        return [(cls, parts[1])] + ([(TO_VALUE, parts[0])] if cls == ARBITRARY else [])

    def has(self, cls: str, id: int) -> bool:
        data = self._extract.types[id]
        if data.kind == "function":
            return cls in (ARBITRARY, ENUM, TO_VALUE) and len(data.parts) == 2
        return cls in (_TABLE_CLASSES if data.shape.name == _TABLE else data.instances)

    def has_own_enum(self, type: Type) -> bool:
        """Whether the user has said how to list its values."""
        return self[type].instances.get(ENUM) == "user" and self.supports(ENUM, type)

    def supports(self, cls: str, type: Type) -> bool:
        """Whether the instance exists, can be derived, or can be asked of the caller."""
        type = type.alias or type
        if type.id is None:
            return False
        key = (cls, type.id)
        if key not in self._supported:
            before = dict(self._supported)
            self._supported[key] = True
            if not self._could_support(cls, type, type.id):
                self._supported = before | {key: False}
        return self._supported[key]

    def _could_support(self, cls: str, type: Type, id: int) -> bool:
        data = self[type]
        if self.has(cls, id):
            return all(self.supports(*part) for part in self.parts(cls, type))
        if data.target:
            return self.supports(cls, data.target)
        if data.kind != "data" or any(rule.problem for rule in data.shape.rules):
            return data.kind == "variable"
        if cls == REPR:
            return self.supports(TO_VALUE, type)
        if cls == OF_VALUE and not _is_readable(data):
            return False
        return all(self.supports(cls, field) for field in self.fields(id))

    def relation(self, id: int) -> int:
        """The relation that holds of a type's arguments and each of its values."""
        if id not in self._relations:
            shape = self._extract.types[id].shape
            value = fresh(
                shape.stem[:1].lower() if shape.stem[:1].isalpha() else "x", self.whole(id)
            )
            self._relations[id] = self._extract.add(shape, ("values", id))
            self._extract.relations[self._relations[id]] = replace(
                shape,
                args=(*shape.args, Argument(value, "data")),
                code=Code("True"),
                rules=tuple(self._recursing(rule, id) for rule in shape.rules),
            )
        return self._relations[id]

    def whole(self, id: int) -> Type:
        """The type with its own arguments."""
        shape = self._extract.types[id].shape
        return Type(shape.code, id, shape.variables)

    def _recursing(self, rule: Rule, id: int) -> Rule:
        """Fields of the same group come from their own relations, as no instance exists yet."""
        recursive = [
            Premise(
                fresh_name("h"),
                Code("True", field.code.uses | field.type.code.uses),
                atom=Atom(self.relation(field.type.id), (*field.type.args, field)),
                hint=True,
            )
            for field in _fields(rule)
            if field.type.id in self.group(id)
        ]
        return replace(rule, premises=(*recursive, *rule.premises))


def _is_readable(data: DataType) -> bool:
    """Whether a value can be built from the fields that it shows."""
    return (
        data.parameters == len(data.shape.args)
        and all(field.style != "hidden" for layout in data.layouts for field in layout.fields)
        and all(p.needs == Needs() for rule in data.shape.rules for p in rule.premises)
    )


def _fields(rule: Rule) -> list[Var]:
    return [v for v in rule.variables if v.name in rule.conclusion[-1].code.uses]
