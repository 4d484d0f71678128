"""Terms and types. What the planner need not understand is a `Call`, known only by its text."""

from collections.abc import Iterable, Iterator, Mapping
from copy import replace
from functools import cached_property

from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name
from leanbridge.compiler.ir.record import Keyed, Record, key_of


class Type(Record, frozen=True):
    code: Code
    id: int | None = None
    """Its entry among the data types. Sorts and classes have none."""
    args: tuple[Term, ...] = ()
    alias: Type | None = None
    """The `def` through which it is named here, which has instances of its own."""


class _Term(Keyed, frozen=True, tag_field="tag", tag=str.lower):
    """In JSON its array begins with the name of its class, as in `["var", name, type]`."""


class Var(_Term, frozen=True, dict=True):
    name: str
    type: Type

    key = key_of("name")

    @cached_property
    def code(self) -> Code:
        return Code.variable(self.name)


class Lit(_Term, frozen=True):
    """A number, a character (by its code point) or a string."""

    value: int | str
    code: Code
    type: Type

    key = key_of("value")


class Ctor(_Term, frozen=True, dict=True):
    name: str
    args: tuple[Term, ...]
    head: Code
    fields: tuple[str, ...]
    type: Type

    key = key_of("name", "args")

    @cached_property
    def code(self) -> Code:
        return self.applied_to([arg.code for arg in self.args])

    def applied_to(self, args: list[Code]) -> Code:
        match self.name, args:
            case "List.nil", []:
                return Code("[]")
            case "List.cons", [head, tail]:
                return cat(head.atomic(), " :: ", tail.atomic())
            case "Prod.mk", [first, second]:
                return cat("(", first, ", ", second, ")")
        return apply(self.head, *args)


class Offset(_Term, frozen=True, dict=True):
    """`base + by` on `Nat`, which can be matched like a constructor."""

    base: Term
    by: int
    type: Type

    key = key_of("base", "by")

    @cached_property
    def code(self) -> Code:
        return cat(self.base.code.atomic(), f" + {self.by}")


class Call(_Term, frozen=True):
    code: Code
    type: Type
    args: tuple[Term, ...]
    op: str | None
    """One of `add sub mul div mod neg abs cast ordinal`, where it is arithmetic on `args`."""
    graph: int | None
    """The relation that holds of `args` and the result, through which it can run backwards."""
    obstacle: str | None
    """Why it must not be run."""

    key = key_of("code", "type")


Term = Var | Lit | Ctor | Offset | Call


def fresh(hint: str, type: Type) -> Var:
    return Var(fresh_name(hint), type)


def number(value: int, type: Type) -> Lit:
    return Lit(value, Code(str(value)), type)


def offset(base: Term, by: int) -> Term:
    if by == 0:
        return base
    if isinstance(base, Lit) and isinstance(base.value, int):
        return number(base.value + by, base.type)
    if isinstance(base, Offset):
        return Offset(base.base, base.by + by, base.type)
    return Offset(base, by, base.type)


def typed(term: Term) -> Code:
    """The term as an atom that elaborates without an expected type."""
    if isinstance(term, Var) or (isinstance(term, Ctor) and " " not in term.type.code.text):
        return term.code.atomic()
    return cat("(", term.code, " : ", term.type.code, ")")


def pattern_parts(term: Term) -> tuple[Term, ...]:
    """What matching `term` as a pattern would expose."""
    if isinstance(term, Ctor):
        return term.args
    return (term.base,) if isinstance(term, Offset) else ()


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for part in term.args if isinstance(term, Call) else pattern_parts(term):
        yield from subterms(part)


def pattern_variables(terms: Iterable[Term]) -> set[str]:
    """The variables whose values follow from the values of `terms` by matching."""
    found: set[str] = set()
    for term in terms:
        found |= {term.name} if isinstance(term, Var) else pattern_variables(pattern_parts(term))
    return found


def is_inside(part: Term, whole: Term) -> bool:
    """Whether `part` is structurally smaller than the pattern `whole`."""
    if isinstance(whole, Offset) and isinstance(part, Offset) and part.base == whole.base:
        return part.by < whole.by
    return any(part == inner or is_inside(part, inner) for inner in pattern_parts(whole))


class Substitution:
    """Replaces variables by terms, and proofs by other proofs, all at once."""

    def __init__(self, terms: Mapping[str, Term], proofs: Mapping[str, Code] | None = None) -> None:
        self.terms = terms
        self.codes = {name: typed(term) for name, term in terms.items()} | dict(proofs or {})

    def code(self, code: Code) -> Code:
        return code.substitute(self.codes)

    def type(self, type: Type) -> Type:
        if type.code.uses.isdisjoint(self.codes):
            return type
        alias = type.alias and self.type(type.alias)
        return Type(self.code(type.code), type.id, self.each(type.args), alias)

    def each(self, terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(self.term(term) for term in terms)

    def term(self, term: Term) -> Term:
        match term:
            case Var() if term.name in self.terms:
                return self.terms[term.name]
            case Var() | Lit():
                type = self.type(term.type)
                return term if type is term.type else term.__replace__(type=type)
            case Ctor():
                return Ctor(
                    term.name, self.each(term.args), term.head, term.fields, self.type(term.type)
                )
            case Offset():
                return offset(self.term(term.base), term.by)
            case Call():
                code, args = self.code(term.code), self.each(term.args)
                return replace(term, code=code, type=self.type(term.type), args=args)
