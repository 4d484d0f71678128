"""The file's definitions and theorems, as they are written at its end."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from leanbridge.bridge.questions import Question
from leanbridge.bridge.session import Session
from leanbridge.errors import InputError
from leanbridge.ir.record import Case
from leanbridge.mutation.variants import is_named_as_a_fault_of

Json = dict[str, Any]
_MARKER = "Ϟ0Ϟ"


@dataclass(frozen=True)
class LeanType:
    text: str
    head: str
    args: tuple[LeanType, ...] = ()
    is_users: bool = False

    @property
    def is_number(self) -> bool:
        return self.head in ("Nat", "Int")

    @property
    def is_atom(self) -> bool:
        return not (self.args or self.is_users)

    @property
    def element(self) -> LeanType | None:
        return self.args[0] if self.head in ("List", "Array", "Option") else None


NAT, BOOL, PROP = LeanType("Nat", "Nat"), LeanType("Bool", "Bool"), LeanType("Prop", "Prop")


@dataclass(frozen=True)
class Invariant:
    """What every variable of a type is assumed to meet."""

    type: LeanType
    template: str
    """The text, with `{0}` for the variable."""
    name: str

    def at(self, term: str) -> str:
        return self.template.replace("{0}", term)


@dataclass(frozen=True)
class Requirement:
    """A proof that a function takes."""

    position: int
    """Among all its arguments."""
    template: str
    """What is to be proved, with `{0}`, `{1}` and so on for the other arguments."""
    conjuncts: tuple[Invariant, ...]
    """Those that are about one argument."""


@dataclass(frozen=True)
class Definition:
    name: str
    source: str
    reaches: frozenset[str]
    is_constructor: bool
    is_field: bool
    is_mentioned: bool
    """By one of the file's theorems."""
    obstacle: str | None
    """Why it cannot be run."""
    problem: str | None
    """Why it has none of the following."""
    text: str = ""
    parameters: tuple[str | None, ...] = ()
    inputs: tuple[LeanType, ...] = ()
    output: LeanType = PROP
    conjuncts: tuple[Invariant, ...] = ()
    requirements: tuple[Requirement, ...] = ()

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def invariants(self) -> tuple[Invariant, ...]:
        """What it says, as a precondition, about single arguments."""
        if len(self.inputs) != 1:
            return self.conjuncts
        text = f"{self.text} {{0}}" + " = true" * (self.output == BOOL)
        return (Invariant(self.inputs[0], text, self.short_name),)


@dataclass(frozen=True)
class Vocabulary:
    definitions: dict[str, Definition]
    """Without the faulty variants that are meant for `hunt`."""
    theorems: dict[str, str]
    named: dict[str, Definition]
    """By the user's words for them."""
    namespace: str | None
    """What has to be opened for the texts to mean what they should."""


class Listed(Case, frozen=True):
    vocabulary: Json
    space: str | None


class Listing(Question[Listed], frozen=True, tag="vocabulary"):
    names: Sequence[str]


def _type(json: Json) -> LeanType:
    if json["text"] == PROP.text:
        return PROP
    return LeanType(json["text"], json["head"], tuple(map(_type, json["args"])), json["isUsers"])


def _head(text: str) -> str:
    """The name of the predicate that a conjunct applies, if that is all it does."""
    word = text.removesuffix(f" {_MARKER}").rpartition(".")[2]
    return word if word.isidentifier() else "pre"


def _template(text: str) -> str:
    return re.sub(r"Ϟ(\d+)Ϟ", r"{\1}", text)


def _conjuncts(json: Json) -> tuple[Invariant, ...]:
    return tuple(
        Invariant(_type(each["type"]), _template(each["text"]), _head(each["text"]))
        for each in json.get("conjuncts", ())
    )


def _definition(json: Json) -> Definition:
    parameters = json.get("parameters", ())
    return Definition(
        json["name"],
        json["source"],
        frozenset(json["reaches"]),
        json["isConstructor"],
        json["isField"],
        json["isMentioned"],
        json["obstacle"],
        json.get("problem"),
        json.get("text", ""),
        tuple(each["name"] for each in parameters),
        tuple(_type(each["type"]) for each in parameters),
        _type(json["result"]) if "result" in json else PROP,
        _conjuncts(json),
        tuple(
            Requirement(each["position"], _template(each["text"]), _conjuncts(each))
            for each in json.get("requirements", ())
        ),
    )


def read_vocabulary(session: Session, names: Sequence[str]) -> Vocabulary:
    """From now on, the session reads theorems in the namespace of the first name."""
    session.beside = names[0] if names else None
    answer = session.extract(Listing(names))
    json = answer.vocabulary
    found = {each["name"]: _definition(each) for each in json["functions"]}
    for name, full in zip(names, json["named"], strict=True):
        if full not in found:
            raise InputError(f"`{name}` is not a definition.")
    return Vocabulary(
        {
            name: each
            for name, each in found.items()
            if name in json["named"] or not any(is_named_as_a_fault_of(name, f) for f in found)
        },
        {each["name"]: each["text"] for each in json["theorems"]},
        {name: found[full] for name, full in zip(names, json["named"], strict=True)},
        answer.space,
    )
