"""The file's definitions and theorems, as they are written at its end."""

from collections.abc import Sequence
from dataclasses import dataclass

from leanbridge.compiler.ir.record import Case, Record
from leanbridge.errors import InputError
from leanbridge.lean.bridge.questions import Question
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.mutation.variants import is_named_as_a_fault_of


class LeanType(Record, frozen=True):
    text: str
    head: str
    args: tuple[LeanType, ...] = ()
    is_users: bool = False
    has_arithmetic: bool = False

    @property
    def is_number(self) -> bool:
        """Whether Python and Z3 can compute with its values."""
        return self.head in ("Nat", "Int")

    @property
    def is_atom(self) -> bool:
        return not (self.args or self.is_users)

    @property
    def element(self) -> LeanType | None:
        return self.args[0] if self.head in ("List", "Array", "Option") else None


NAT = LeanType("Nat", "Nat", has_arithmetic=True)
BOOL, PROP = LeanType("Bool", "Bool"), LeanType("Prop", "Prop")


class Invariant(Record, frozen=True):
    """What every variable of a type is assumed to meet."""

    type: LeanType
    template: str
    """The text, with `{0}` for the variable."""
    name: str

    def at(self, term: str) -> str:
        return self.template.replace("{0}", term)


class Requirement(Record, frozen=True):
    """A proof that a function takes."""

    position: int
    """Among all its arguments."""
    template: str
    """What is to be proved, with `{0}`, `{1}` and so on for the other arguments."""
    conjuncts: tuple[Invariant, ...]
    """The parts of what is to be proved that are about a single argument."""


class Definition(Record, frozen=True):
    name: str
    source: str
    reaches: frozenset[str]
    is_constructor: bool
    is_field: bool
    is_mentioned: bool
    """One of the file's theorems mentions it."""
    obstacle: str | None
    """Why it cannot be run."""
    problem: str | None = None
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
    """The definitions that the user named, under the names as they were typed."""
    namespace: str | None
    """What has to be opened for the texts to mean what they should."""


class Contents(Record, frozen=True):
    definitions: list[Definition]
    theorems: list[tuple[str, str]]
    named: list[str]
    """The full form of each name that was asked for."""


class Listed(Case, frozen=True):
    vocabulary: Contents
    space: str | None


class Listing(Question[Listed], frozen=True, tag="vocabulary"):
    names: Sequence[str]


def read_vocabulary(session: Session, names: Sequence[str]) -> Vocabulary:
    """From now on, the session reads theorems in the namespace of the first name."""
    session.beside = names[0] if names else None
    answer = session.extract(Listing(names))
    contents = answer.vocabulary
    found = {each.name: each for each in contents.definitions}
    for name, full in zip(names, contents.named, strict=True):
        if full not in found:
            raise InputError(f"`{name}` is not a definition.")
    return Vocabulary(
        {
            name: each
            for name, each in found.items()
            if name in contents.named or not any(is_named_as_a_fault_of(name, f) for f in found)
        },
        dict(contents.theorems),
        {name: found[full] for name, full in zip(names, contents.named, strict=True)},
        answer.space,
    )
