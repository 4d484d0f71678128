"""Relations, their rules, data types and theorems, in the shape in which Lean sends them."""

from collections.abc import Hashable, Iterable, Iterator
from copy import replace
from functools import cached_property
from itertools import count
from typing import Any, Literal

from msgspec import field

from leanbridge.compiler.ir.code import Code, fresh_name
from leanbridge.compiler.ir.record import NameParts, Record
from leanbridge.compiler.ir.terms import Ctor, Substitution, Term, Type, Var, fresh

RULE_SEPARATOR = "\t"
"""Between the names of the rules that the planner has joined into one."""


class Position(Record, frozen=True):
    module: str | None
    """None for the file itself."""
    line: int
    column: int


class Atom(Record, frozen=True):
    """A relation applied to arguments."""

    relation: int
    args: tuple[Term, ...]

    def substitute(self, by: Substitution) -> Atom:
        return Atom(self.relation, by.each(self.args))


class Shape(Record, frozen=True):
    """A premise that can give values directly. For `member`, `left` is in the list `right`."""

    kind: Literal["less", "atMost", "equal", "differ", "member"]
    left: Term
    right: Term


class Needs(Record, frozen=True):
    """What Lean lacks to decide a premise."""

    equalities: tuple[Type, ...] = ()
    relations: tuple[Atom, ...] = ()
    assumptions: tuple[Code, ...] = ()
    """Instances about a type variable, which become arguments of the derived code."""
    by_cases: bool = False
    """It is a `match`, and has an instance only case by case."""


class Premise(Record, frozen=True):
    name: str
    """The variable that stands for its proof."""
    code: Code
    needs: Needs | None = None
    """None if no `Decidable` instance could decide it as a whole."""
    shape: Shape | None = None
    atom: Atom | None = None
    opposite: Atom | None = None
    """It holds exactly when this does not."""
    obstacle: str | None = None
    implied: bool = False
    """Other premises ensure it, and it is there for its proof."""
    hint: bool = False
    """It helps to find values, and its proof is not needed."""

    def substitute(self, by: Substitution) -> Premise:
        needs, shape = self.needs, self.shape
        return replace(
            self,
            name=next(iter(by.codes[self.name].uses)) if self.name in by.codes else self.name,
            code=by.code(self.code),
            needs=needs
            and Needs(
                tuple(map(by.type, needs.equalities)),
                tuple(atom.substitute(by) for atom in needs.relations),
                tuple(map(by.code, needs.assumptions)),
                needs.by_cases,
            ),
            shape=shape and Shape(shape.kind, by.term(shape.left), by.term(shape.right)),
            atom=self.atom and self.atom.substitute(by),
            opposite=self.opposite and self.opposite.substitute(by),
        )


class Rule(Record, frozen=True):
    name: str
    position: Position | None
    variables: tuple[Var, ...]
    premises: tuple[Premise, ...]
    conclusion: tuple[Term, ...]
    proof: Code | None = None
    """Of the conclusion, from the premises. A function's cases have none."""
    pattern: Code | None = None
    """The proof as a pattern that a derivation can be matched against."""
    refines: bool = False
    """Matching `pattern` does not by itself give the arguments the form of `conclusion`."""
    fields: Code | None = None
    """The binders of its case in an `induction`, as long as it is one constructor unchanged."""
    stand_ins: tuple[tuple[Term, Term], ...] = ()
    """Calls, each with a variable that the premises make equal to it."""
    problem: str | None = None
    """Why Lean could not describe it."""

    def substitute(self, by: Substitution) -> Rule:
        kept = by.each(self.variables)
        return replace(
            self,
            variables=tuple(dict.fromkeys(term for term in kept if isinstance(term, Var))),
            premises=tuple(premise.substitute(by) for premise in self.premises),
            conclusion=by.each(self.conclusion),
            stand_ins=tuple((by.term(call), by.term(value)) for call, value in self.stand_ins),
            fields=self.fields and by.code(self.fields),
            proof=self.proof and by.code(self.proof),
            pattern=self.pattern and by.code(self.pattern),
        )

    def renamed(self, shared: dict[str, Term] | None = None) -> Rule:
        """A copy with variables of its own; `shared` gives the relation's static arguments."""
        terms: dict[str, Term] = dict(shared or {})
        for variable in self.variables:
            type = (
                Substitution(terms).type(variable.type)
                if variable.type.code.uses
                else variable.type
            )
            terms[variable.name] = fresh(variable.name, type)
        proofs = {p.name: Code.variable(fresh_name(p.name)) for p in self.premises}
        return self.substitute(Substitution(terms, proofs))


class Argument(Record, frozen=True):
    variable: Var
    role: Literal["data", "static", "instance"]


class Instance(Record, frozen=True):
    """One that exists already. `author` is `library`, `derived` or `user`."""

    kind: str
    outputs: frozenset[int]
    author: str


class Relation(Record, frozen=True, eq=False, dict=True):
    """Any proposition with rules, with its types, instances and functions fixed.

    The kind is `inductive`, `definition` (a `def` into `Prop`), `connective` (`∧`, `∀ x ∈ xs`,
    `match` and the like), `test` (`f xs = true`), `graph` (`f xs = r`), `spec`, `combined` (made
    by the planner) or `data` (the values of a type).
    """

    kind: str
    name: str | None
    stem: str
    """What to name its derived functions after."""
    position: Position | None
    args: tuple[Argument, ...]
    code: Code
    rules: tuple[Rule, ...]
    instances: tuple[Instance, ...]
    problem: str | None = None

    @cached_property
    def variables(self) -> tuple[Var, ...]:
        return tuple(arg.variable for arg in self.args)

    @cached_property
    def has_proofs(self) -> bool:
        return self.kind not in ("test", "graph", "data") and all(
            rule.proof or rule.problem for rule in self.rules
        )

    @property
    def label(self) -> str:
        return self.name if self.name and self.kind != "connective" else self.code.render()

    def at(self, args: Iterable[Term]) -> Substitution:
        return Substitution({v.name: arg for v, arg in zip(self.variables, args, strict=True)})

    def rules_at(self, args: tuple[Term, ...]) -> Iterator[Rule]:
        """Fresh copies of the rules, with the static arguments of a call."""
        for rule in self.rules:
            own = {variable.name for variable in rule.variables}
            shared = {
                term.name: arg
                for term, arg in zip(rule.conclusion, args, strict=True)
                if isinstance(term, Var) and term.name not in own
            }
            yield rule.renamed(shared)

    def existing(self, kind: str, outputs: frozenset[int] = frozenset()) -> Instance | None:
        return next((i for i in self.instances if (i.kind, i.outputs) == (kind, outputs)), None)


class Field(Record, frozen=True):
    name: str
    style: Literal["positional", "named", "hidden"]
    is_proof: bool


class Layout(Record, frozen=True):
    """How a constructor is written."""

    name: Code
    parameters: int
    blanks: int
    """Its explicit parameters, which are written `_`."""
    fields: tuple[Field, ...]


class DataType(Record, frozen=True, eq=False):
    """The kind is `nat`, `int`, `ordinal`, `data`, `made` (by an instance of `MadeFrom`),
    `variable`, `function`, `opaque` or `large`.
    """

    kind: str
    shape: Relation
    """Its arguments, and a rule for each constructor that concludes with them and the value."""
    instances: dict[str, str]
    """The author of each class's instance, given that the `parts` have one."""
    parts: tuple[Type, ...]
    layouts: tuple[Layout, ...]
    parameters: int
    """How many of its arguments are the same in every constructor."""
    is_record: bool
    is_nested: bool
    family: tuple[Code, ...]
    """The types that were declared together with it."""
    target: Type | None
    """What it stands for, if it is a `def`."""


class Observation(Record, frozen=True):
    """A term of a conclusion whose value is worth showing."""

    label: Code
    code: Code
    type: Type


class Obligation(Record, frozen=True):
    """A hypothesis or a conclusion, with what a tactic may need to settle it."""

    name: str
    """The variable that stands for its proof."""
    code: Code
    is_decidable: bool
    relations: tuple[str, ...]
    definitions: tuple[str, ...]


class Stated(Record, frozen=True):
    """A statement with the user's own functions, where the tested one has tables."""

    claim: Premise
    use: Code
    """Proves the conclusion from `claim`, the variables and the hypotheses."""
    variables: tuple[Var, ...]
    predicates: frozenset[str]
    """The variables into `Bool` that stand for predicates."""
    hypotheses: tuple[Obligation, ...]
    conclusion: Obligation


class Claim(Record, frozen=True):
    """A proposition about the variables that are in scope."""

    variables: tuple[Var, ...]
    premise: Premise


class Piece(Record, frozen=True):
    """A conclusion, or a part of one."""

    kind: Literal["plain", "named", "and", "or", "iff", "not", "implies", "all", "some"]
    label: Code
    claim: Claim
    observed: tuple[Observation, ...]
    parts: tuple[Piece, ...]
    bound: tuple[Var, ...] = ()
    witness: Claim | None = None
    """Holds of the `bound` variables where an `all` fails, or a `some` holds."""


class Statement(Record, frozen=True):
    """A theorem with its types chosen and its quantifiers in front."""

    variables: tuple[Argument, ...]
    arities: tuple[int, ...]
    """Of the function that each variable is a table for; 0 if it is not one."""
    hypotheses: tuple[Premise, ...]
    """Their names and text only."""
    rule: Rule
    """The hypotheses as premises, concluding with the variables."""
    conclusion: Premise
    observed: tuple[Observation, ...]
    has_sides: bool
    """`observed` is the two sides of a comparison."""
    stated: Stated
    choices: tuple[tuple[str, str], ...]
    """Each type variable, and the type that stands for it."""
    literals: tuple[int | str, ...]
    reaches: frozenset[str]
    may_loop: bool
    """It reaches code that Lean has not proved to terminate."""
    own_hypotheses: int
    """How many of the hypotheses it states; the others were found inside its conclusion."""
    is_general: bool
    """No type or instance had to be chosen, and nothing depends on the platform or is `opaque`."""
    degenerate: tuple[str, ...]
    """The type variables whose choice has at most one value."""
    cause: Piece | None
    """The parts of the conclusion, if it has any and they were asked for."""


class Declaration(Record, frozen=True):
    """A `type`, `relation`, `definition` or `theorem` of the file."""

    kind: str
    name: str
    position: Position | None
    signature: str
    entry: int | None = None
    statement: Statement | None = None
    problem: str | None = None
    is_unreached: bool = False
    """It is a theorem that reaches none of the functions with variants."""


class Goal(Record, frozen=True):
    """A spec as a relation whose last `outputs` arguments are to be produced."""

    relation: int
    outputs: int


class PrivateName(Record, frozen=True):
    name: str
    parts: NameParts


class Extract(Record, frozen=True):
    """Everything that one request to Lean returned. The planner adds relations of its own."""

    relations: dict[int, Relation]
    types: dict[int, DataType]
    goals: list[Goal]
    outline: list[Declaration]
    private_names: list[PrivateName]
    names: frozenset[str]
    """Every name that the code in it mentions."""
    comparisons: list[Declaration]
    """For each function with variants, the statement that it is unchanged."""
    named_types: list[int | None]
    """The entry of each name that was asked for as a data type."""
    added: dict[Any, int] = field(default_factory=dict)
    """The numbers of the relations that planners have added. All copies share it."""

    def __post_init__(self) -> None:
        """Puts the entries in the order of their numbers, which Lean sends sorted as text."""
        for entries in (self.relations, self.types):
            for id in sorted(entries):
                entries[id] = entries.pop(id)  # type: ignore[assignment]

    def copy(self) -> Extract:
        """One that a planner may add to, while this one stays as Lean sent it."""
        return replace(self, relations=dict(self.relations))

    def add(self, relation: Relation, origin: Hashable) -> int:
        """`origin` says what it was made from. It then has the same number in every copy, so what
        Lean rejected in one try can be recognised in the next.
        """
        last = next(reversed(self.added.values()), len(self.relations) + len(self.types) - 1)
        ids = (self.added.setdefault((origin, repeat), last + 1) for repeat in count())
        id = next(id for id in ids if id not in self.relations)
        self.relations[id] = relation
        return id

    def add_once(self, relation: Relation, origin: Hashable) -> int:
        """The same relation, made again in another branch of a search, keeps its number."""
        alike = (
            id
            for id, other in self.relations.items()
            if (other.kind, other.code, other.variables)
            == (relation.kind, relation.code, relation.variables)
        )
        return next(alike, None) or self.add(relation, origin)

    def constructor_count(self, pattern: Term) -> int:
        """Of the pattern's type. A number is zero or a successor."""
        id = pattern.type.id
        return len(self.types[id].layouts) if isinstance(pattern, Ctor) and id is not None else 2

    def has_alias(self, type: Type) -> bool:
        """Whether some `def` is another name for the type."""
        return any(data.target and data.target.id == type.id for data in self.types.values())

    def kind_of(self, type: Type) -> str:
        return "large" if type.id is None else self.types[type.id].kind
