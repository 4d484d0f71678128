"""Reading the JSON that `LeanBridge.Extract.respond` sends."""

from typing import Any

from leanbridge.ir.code import Code
from leanbridge.ir.model import (
    Argument,
    Atom,
    Claim,
    DataType,
    Declaration,
    Extract,
    Field,
    Goal,
    Instance,
    Layout,
    Needs,
    Obligation,
    Observation,
    Piece,
    Position,
    Premise,
    PrivateName,
    Relation,
    Rule,
    Shape,
    Stated,
    Statement,
)
from leanbridge.ir.terms import Call, Ctor, Lit, Term, Type, Var, offset

Json = dict[str, Any]


def decode(reply: Json) -> Extract:
    return Decoder(reply["entries"]).extract(reply)


def _position(json: Json | None) -> Position | None:
    return Position(json["module"], json["line"], json["column"]) if json else None


class Decoder:
    def __init__(self, entries: list[Json]) -> None:
        self.entries = entries
        self.names: set[str] = set()

    def extract(self, reply: Json) -> Extract:
        entries = list(enumerate(self.entries))
        return Extract(
            relations={id: self.relation(entry) for id, entry in entries if not entry["type"]},
            types={id: self.data_type(entry) for id, entry in entries if entry["type"]},
            goals=[
                Goal(error=goal["error"]) if "error" in goal else Goal(goal["id"], goal["outputs"])
                for goal in reply["goals"]
            ],
            outline=[self.declaration(declaration) for declaration in reply["outline"]],
            private_names=[PrivateName(p["name"], tuple(p["parts"])) for p in reply["private"]],
            comparisons=list(map(self.declaration, reply.get("comparisons", ()))),
            names=frozenset(self.names),
        )

    def code(self, json: list[Any]) -> Code:
        text, uses, names = json
        self.names.update(names)
        return Code(text, frozenset(uses), frozenset(names))

    def type(self, json: Json) -> Type:
        alias = self.type(json["alias"]) if "alias" in json else None
        return Type(
            self.code(json["code"]), json.get("id"), self.terms(json.get("args", ())), alias
        )

    def terms(self, json: list[Json]) -> tuple[Term, ...]:
        return tuple(map(self.term, json))

    def term(self, json: Json) -> Term:
        type = self.type(json["type"])
        if "var" in json:
            return Var(json["var"], type)
        args = self.terms(json.get("args", ()))
        if "ctor" in json:
            return Ctor(json["ctor"], args, self.code(json["head"]), tuple(json["fields"]), type)
        code = self.code(json["code"])
        if "literal" in json:
            return Lit(json["literal"], code, type)
        if (
            json.get("op") == "add"
            and type.id is not None
            and self.entries[type.id]["kind"] == "nat"
        ):
            base, by = args
            if isinstance(by, Lit) and isinstance(by.value, int) and by.value > 0:
                return offset(base, by.value)
        return Call(code, type, args, json.get("op"), json.get("graph"), json["obstacle"])

    def argument(self, json: Json) -> Argument:
        return Argument(Var(json["var"], self.type(json["type"])), json["role"])

    def atom(self, json: Json) -> Atom:
        return Atom(json["id"], self.terms(json["args"]))

    def needs(self, json: list[Json], *, by_cases: bool) -> Needs:
        return Needs(
            tuple(self.type(need["equality"]) for need in json if "equality" in need),
            tuple(self.atom(need["relation"]) for need in json if "relation" in need),
            tuple(self.code(need["assumption"]) for need in json if "assumption" in need),
            by_cases,
        )

    def premise(self, json: Json) -> Premise:
        shape = json["shape"]
        return Premise(
            json["id"],
            self.code(json["code"]),
            self.needs(json["needs"], by_cases="byCases" in json) if "needs" in json else None,
            shape and Shape(shape["kind"], self.term(shape["left"]), self.term(shape["right"])),
            json["call"] and self.atom(json["call"]),
            json["opposite"] and self.atom(json["opposite"]),
            json.get("obstacle"),
        )

    def rule(self, json: Json, *, refines: bool) -> Rule:
        name, position = json["name"], _position(json["position"])
        if "problem" in json:
            return Rule(name, position, problem=json["problem"])
        return Rule(
            name,
            position,
            self.variables(json["variables"]),
            tuple(map(self.premise, json["premises"])),
            self.terms(json["conclusion"]),
            json["proof"] and self.code(json["proof"]),
            json["pattern"] and self.code(json["pattern"]),
            refines,
            json["fields"] and self.code(json["fields"]),
        )

    def relation(self, json: Json) -> Relation:
        kind = "data" if json["type"] else json["kind"]
        heading = (kind, json["name"], json["stem"] or "", _position(json["position"]))
        if "problem" in json:
            return Relation(*heading, problem=json["problem"])
        instances = () if json["type"] else json["instances"]
        return Relation(
            *heading,
            tuple(map(self.argument, json["args"])),
            self.code(json["code"]),
            tuple(self.rule(rule, refines=not rule["name"]) for rule in json["rules"]),
            tuple(Instance(i["kind"], frozenset(i["outputs"]), i["author"]) for i in instances),
        )

    def layout(self, json: Json) -> Layout:
        fields = tuple(Field(f["name"], f["style"], f["proof"]) for f in json["fields"])
        return Layout(self.code(json["name"]), json["parameters"], json["blanks"], fields)

    def data_type(self, json: Json) -> DataType:
        return DataType(
            "opaque" if "problem" in json else json["kind"],
            self.relation(json),
            json.get("instances", {}),
            tuple(map(self.type, json.get("parts", ()))),
            tuple(map(self.layout, json.get("layouts", ()))),
            len(json.get("args", ())) - json.get("indices", 0),
            json.get("record", False),
            json.get("nested", False),
            tuple(map(self.code, json.get("family", ()))),
            self.type(json["target"]) if "target" in json else None,
        )

    def obligation(self, json: Json) -> Obligation:
        names = (tuple(json["relations"]), tuple(json["definitions"]))
        return Obligation(self.code(json["code"]), json["decidable"], *names)

    def stated(self, json: Json) -> Stated:
        return Stated(
            Premise(json["claimName"], self.code(json["claim"])),
            self.code(json["use"]),
            tuple(Var(v["var"], Type(self.code(v["type"]))) for v in json["variables"]),
            frozenset(v["var"] for v in json["variables"] if v["predicate"]),
            dict(zip(json["proofs"], map(self.obligation, json["hypotheses"]), strict=True)),
            self.obligation(json["conclusion"]),
        )

    def observations(self, json: list[Json]) -> tuple[Observation, ...]:
        return tuple(
            Observation(self.code(o["label"]), self.code(o["code"]), self.type(o["type"]))
            for o in json
        )

    def variables(self, json: list[Json]) -> tuple[Var, ...]:
        return tuple(self.argument(variable).variable for variable in json)

    def claim(self, json: Json) -> Claim:
        return Claim(self.variables(json["variables"]), self.premise(json["premise"]))

    def piece(self, json: Json) -> Piece:
        return Piece(
            json["kind"],
            self.code(json["label"]),
            self.claim(json["claim"]),
            self.observations(json["observed"]),
            tuple(map(self.piece, json["parts"])),
            self.variables(json.get("bound", [])),
            self.claim(json["witness"]) if "witness" in json else None,
        )

    def statement(self, json: Json) -> Statement:
        return Statement(
            tuple(map(self.argument, json["variables"])),
            tuple(json["arities"]),
            tuple(map(Premise, json["proofs"], map(self.code, json["hypotheses"]), strict=False)),
            self.rule(json["rule"], refines=True),
            self.premise(json["conclusion"]),
            self.observations(json["observed"]),
            json["sides"],
            self.stated(json["stated"]),
            dict(json["choices"]),
            (*json["numbers"], *json["words"]),
            frozenset(json["reaches"]),
            json["partial"],
            json["own"],
            json["general"],
            tuple(json["degenerate"]),
            json["cause"] and self.piece(json["cause"]),
        )

    def declaration(self, json: Json) -> Declaration:
        return Declaration(
            json["kind"],
            json["name"],
            _position(json["position"]),
            json["signature"],
            json.get("entry"),
            self.statement(json["statement"]) if "statement" in json else None,
            json.get("problem"),
        )
