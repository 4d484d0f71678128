"""Rules as the clauses of a program for the search with unknowns."""

from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.encoding import decoded_part, encoder
from leanbridge.compiler.emit.naming import comment_text, localised, string_literal
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import Atom, Premise, Rule
from leanbridge.compiler.ir.terms import Call, Ctor, Lit, Term, Type, Var
from leanbridge.compiler.planning.datatypes import ARBITRARY, ENUM
from leanbridge.compiler.planning.linear import Constraint, Linear, constraint, linear

_COMPARISONS = {"≥": ".atLeastZero", "=": ".zero", "≠": ".nonZero"}
_NOTHING = Code(".ctor 0 []")


def listed(items: list[Code]) -> Code:
    return cat("[", join(", ", items), "]")


def is_replayed(emitter: Emitter, premise: Premise) -> bool:
    """Whether the premise's proof comes from a derivation of its own, not from deciding it."""
    return not emitter.planner.can_decide(premise) and emitter.planner.clauses.can_call(premise)


class Program:
    """A relation and all that it calls. The relation itself is number 0."""

    def __init__(self, emitter: Emitter, unit: Unit, root: int) -> None:
        self.emitter = emitter
        self.unit = unit
        self.relations = [root]
        self.sorts: list[Type] = []
        for variable in emitter.extract.relations[root].variables:
            self.sort(variable.type)

    def number(self, relation: int) -> int:
        if relation not in self.relations:
            self.relations.append(relation)
        return self.relations.index(relation)

    def sort(self, type: Type) -> int:
        kind = self.emitter.extract.kind_of(type)
        if kind in ("nat", "int"):
            return int(kind == "int")
        if type not in self.sorts:
            self.sorts.append(type)
        return 2 + self.sorts.index(type)

    def code(self) -> Code:
        blocks = []
        for id in self.relations:
            relation = self.emitter.extract.relations[id]
            clauses = [_Clause(self, rule).code(index) for index, rule in enumerate(relation.rules)]
            label = " ".join(relation.code.render().split())
            blocks.append(cat(f"-- {label}\n[", join(",\n ", clauses), "]"))
        domains = [Code(".of LeanBridge.Unify.Term.nat"), Code(".of LeanBridge.Unify.Term.int")]
        for type in self.sorts:
            for cls in (ARBITRARY, ENUM):
                self.emitter.instance(self.unit, cls, type)
            domains.append(apply(".of", encoder(self.emitter, self.unit, type)))
        return cat(
            "{ clauses := #[\n",
            join(",\n", blocks).indented().indented(),
            "]\n  domains := #",
            listed(domains),
            " }",
        )


class _Clause:
    """The rule's variables are its first holes. Its head ends with a derivation that lists them."""

    def __init__(self, program: Program, rule: Rule) -> None:
        self.program = program
        self.emitter = program.emitter
        self.clauses = program.emitter.planner.clauses
        self.rule = rule
        self.sorts = [program.sort(variable.type) for variable in rule.variables]
        self.goals: list[Code] = []

    def code(self, index: int) -> Code:
        derivation = [self.term(variable) for variable in self.rule.variables]
        head = [self.term(term) for term in self.rule.conclusion]
        for premise in self.rule.premises:
            derivation += self.premise(premise)
        head.append(apply(f".ctor {index}", listed(derivation)))
        body = cat(
            "[",
            *(
                cat("\n    ", goal, "," * (i < len(self.goals)))
                for i, goal in enumerate(self.goals, 1)
            ),
            "]",
        )
        return localised(cat(f"⟨#{self.sorts}, ", listed(head), ", ", body, "⟩"), ())

    def hole(self, type: Type | None = None) -> Code:
        self.sorts.append(self.program.sort(type) if type else 0)
        return Code(f".hole {len(self.sorts) - 1}")

    def term(self, term: Term) -> Code:
        extract = self.emitter.extract
        match term:
            case Var():
                return Code(f".hole {self.rule.variables.index(term)}")
            case Lit(str(text)):
                return Code(f".text {string_literal(text)}")
            case Lit(number):
                return Code(f".number ({number}) {self.program.sort(term.type)}")
            case Ctor():
                names = [rule.conclusion[-1] for rule in self.emitter.types[term.type].shape.rules]
                tag = [ctor.name for ctor in names if isinstance(ctor, Ctor)].index(term.name)
                return apply(f".ctor {tag}", listed([self.term(arg) for arg in term.args]))
        result = self.hole(term.type)
        form = linear(term, extract)
        if form.unknowns != [term] and all(map(self.clauses.accepts_term, form.unknowns)):
            self.linear(Constraint(form, "="), [cat("(-1, ", result, ")")])
        else:
            is_open = isinstance(term, Call) and self.clauses.can_run_backwards(term)
            graph = (
                Atom(term.graph, term.args)
                if isinstance(term, Call) and term.graph is not None and is_open
                else None
            )
            value = apply(
                "Option.some", apply(encoder(self.emitter, self.program.unit, term.type), term.code)
            )
            self.run(term.code, value, result, graph, [result])
        return result

    def linear(self, c: Constraint, extra: list[Code]) -> None:
        form: Linear = c.form
        terms = [cat(f"({k}, ", self.term(unknown), ")") for unknown, k in form.terms]
        self.goals.append(
            cat(".linear ", listed(terms + extra), f" ({form.constant}) {_COMPARISONS[c.kind]}")
        )

    def run(
        self, about: Code, value: Code, result: Code, fallback: Atom | None, extra: list[Code]
    ) -> None:
        """`value` is Lean code in the variables of `about`."""
        inputs = [v for v in self.rule.variables if v.name in about.uses]
        known = Code.variable(fresh_name("known"))
        reads = [
            cat(
                decoded_part(self.emitter, self.program.unit, v.type, known, i).atomic(),
                ".bind fun ",
                v.code,
                " => ",
            )
            for i, v in enumerate(inputs)
        ]
        function = cat("fun ", known, " => ", *reads, value)
        graph = Code("Option.none")
        if fallback:
            args = [*map(self.term, fallback.args), *extra, self.hole()]
            graph = cat(
                f"Option.some ({self.program.number(fallback.relation)}, ", listed(args), ")"
            )
        self.goals.append(
            apply(".run", listed([self.term(v) for v in inputs]), function, result, graph)
        )

    def premise(self, premise: Premise) -> list[Code]:
        """Adds the premise's goals, and gives the hole for its derivation if it needs one."""
        shape, c = premise.shape, constraint(premise, self.emitter.extract)
        can_call = self.clauses.can_call(premise)
        if premise.atom and is_replayed(self.emitter, premise):
            args = [*map(self.term, premise.atom.args), self.hole()]
            self.goals.append(
                apply(f".call {self.program.number(premise.atom.relation)}", listed(args))
            )
            return args[-1:]
        if c and all(map(self.clauses.accepts_term, c.form.unknowns)):
            self.linear(c, [])
        elif (
            shape
            and shape.kind == "equal"
            and not can_call
            and self.clauses.accepts_term(shape.left)
            and self.clauses.accepts_term(shape.right)
        ):
            self.goals.append(apply(".equal", self.term(shape.left), self.term(shape.right)))
        else:
            condition = self.emitter.decide(self.program.unit, premise)
            test = cat("if ", condition, " then Option.some (", _NOTHING, ") else Option.none")
            self.run(premise.code, test, _NOTHING, premise.atom if can_call else None, [])
        return []


def program(emitter: Emitter, unit: Unit, root: int) -> None:
    relation = emitter.extract.relations[root]
    unit.subject, unit.position = relation.label, relation.position
    unit.doc = comment_text(
        Code(
            f"The rules of `{relation.label}`, for a search with unknowns. Its results are checked."
        )
    )
    unit.result = Code("LeanBridge.Unify.Program")
    unit.body = Program(emitter, unit, root).code()
