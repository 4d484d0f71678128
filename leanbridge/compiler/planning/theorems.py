"""A theorem as relations to plan: its hypotheses, in independent parts, and its conclusion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import networkx as nx

from leanbridge.compiler.ir.code import Code, cat, join
from leanbridge.compiler.ir.model import (
    Argument,
    Atom,
    Declaration,
    Extract,
    Piece,
    Premise,
    Relation,
    Rule,
    Statement,
)
from leanbridge.compiler.ir.terms import Var
from leanbridge.compiler.planning.linear import NUMERIC
from leanbridge.compiler.planning.plan import Draw, GiveUp, Mode, Plan, Refill, Refute, Underivable
from leanbridge.compiler.planning.planner import Planner


@dataclass(frozen=True)
class Part:
    """Variables that hypotheses or types tie together, and the relation that gives them.

    A variable that nothing constrains has no relation.
    """

    variables: tuple[Var, ...]
    mode: Mode | None = None
    atom: Atom | None = None


@dataclass(frozen=True)
class Probe:
    """A piece of a conclusion, with the relations that say what it comes to."""

    piece: Piece
    atom: Atom
    witnesses: tuple[Part, ...]
    """Give the variables that the quantifiers around it bind."""
    parts: tuple[Probe, ...]

    def walk(self) -> Iterator[Probe]:
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(frozen=True)
class Theorem:
    declaration: Declaration
    statement: Statement
    parts: tuple[Part, ...]
    """In the order of making."""
    hypotheses: int
    """The relation that holds of the variables when all the hypotheses do."""
    conclusion: int
    prefixes: tuple[tuple[Part, ...], ...]
    """The parts under no hypothesis, the first alone, the first two, and so on."""
    probe: Probe | None

    @property
    def variables(self) -> tuple[Var, ...]:
        return tuple(argument.variable for argument in self.statement.variables)


class Theorems:
    """Adds relations to an extract, so it must come before the planner does."""

    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._known: dict[str, int] = {}

    def of(self, declaration: Declaration) -> Theorem:
        statement = declaration.statement
        if statement is None or statement.rule.problem:
            problem = statement.rule.problem if statement else declaration.problem
            raise Underivable(problem or "it was not asked for")
        count, variables = len(statement.hypotheses), [a.variable for a in statement.variables]
        prefixes = [self._parts(statement, end) for end in range(count + 1)]
        return Theorem(
            declaration,
            statement,
            prefixes[-1],
            self._conjunction(statement, variables, range(count)),
            self.claim(variables, statement.conclusion),
            tuple(prefixes),
            self._probe(statement.cause, ()) if statement.cause else None,
        )

    def _probe(self, piece: Piece, witnesses: tuple[Part, ...]) -> Probe:
        inside = witnesses
        if piece.witness:
            given = [v for v in piece.witness.variables if v not in piece.bound]
            variables = (*given, *piece.bound)
            relation = self.claim(variables, piece.witness.premise)
            mode = Mode(relation, frozenset(range(len(given), len(variables))))
            inside += (Part(piece.bound, mode, Atom(relation, variables)),)
        own = piece.claim
        atom = Atom(self.claim(own.variables, own.premise), own.variables)
        return Probe(piece, atom, witnesses, tuple(self._probe(p, inside) for p in piece.parts))

    def claim(self, variables: Sequence[Var], premise: Premise) -> int:
        """The relation that holds of the variables when the premise does."""
        proof, arguments = Code.variable(premise.name), tuple(variables)
        rule = Rule("", None, arguments, (premise,), arguments, proof, proof, True)
        return self._add(list(variables), premise.code, rule.renamed())

    def _parts(self, statement: Statement, count: int) -> tuple[Part, ...]:
        """Tables are made first and given to the other parts, which they do not tie together."""
        variables = [argument.variable for argument in statement.variables]
        hypotheses = statement.hypotheses[:count]
        tables = {
            variable.name
            for variable, arity in zip(variables, statement.arities, strict=True)
            if arity and not variable.type.code.uses
        }
        uses = {v.name: v.type.code.uses for v in variables} | {
            h.name: h.code.uses for h in hypotheses
        }
        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from(uses)
        for name, used in uses.items():
            is_about_tables = used <= tables and name not in {v.name for v in variables}
            graph.add_edges_from(
                (name, other) for other in (used if is_about_tables else used - tables)
            )
        parts = []
        for names in nx.connected_components(graph):
            made = [v for v in variables if v.name in names]
            given = [
                v
                for v in variables
                if v.name not in names and any(v.name in uses[n] for n in names)
            ]
            if len(names) == 1 and made and not given:
                parts.append(Part(tuple(made)))
                continue
            chosen = [i for i, hypothesis in enumerate(hypotheses) if hypothesis.name in names]
            relation = self._conjunction(statement, given + made, chosen)
            outputs = frozenset(range(len(given), len(given) + len(made)))
            parts.append(
                Part(tuple(made), Mode(relation, outputs), Atom(relation, (*given, *made)))
            )

        def turn(part: Part) -> tuple[bool, bool, bool]:
            """Plain numbers come last, when there are others for them to collide with."""
            are_numbers = all(self._extract.kind_of(v.type) in NUMERIC for v in part.variables)
            return tables.isdisjoint(v.name for v in part.variables), are_numbers, not part.mode

        return tuple(sorted(parts, key=turn))

    def _conjunction(
        self, statement: Statement, variables: list[Var], chosen: Sequence[int]
    ) -> int:
        whole = statement.rule
        terms = dict(zip((a.variable for a in statement.variables), whole.conclusion, strict=True))
        conclusion = tuple(terms[variable] for variable in variables)
        used = frozenset[str]().union(*(term.code.uses for term in conclusion))
        premises = tuple(whole.premises[i] for i in chosen)
        proofs = [Code.variable(premise.name) for premise in premises] or [Code("trivial")]
        proof = cat("⟨", join(", ", proofs), "⟩") if proofs[1:] else proofs[0]
        own = tuple(variable for variable in whole.variables if variable.name in used)
        rule = Rule(
            "", None, own, premises, conclusion, proof, proof if premises else Code("_"), True
        )
        return self._add(variables, _all_of([statement.hypotheses[i] for i in chosen]), rule)

    def _add(self, variables: list[Var], code: Code, rule: Rule) -> int:
        """Theorems that assume the same share one relation, and so its code."""
        whole = join("\n", [*(cat(v.code, " : ", v.type.code) for v in variables), code])
        key = whole.render({hole: f"\x01{i}" for i, hole in enumerate(dict.fromkeys(whole.holes))})
        if key not in self._known:
            arguments = tuple(Argument(variable, "data") for variable in variables)
            self._known[key] = self._extract.add(
                Relation("spec", None, "", None, arguments, code, (rule,), ()), "claim"
            )
        return self._known[key]


def _all_of(hypotheses: Sequence[Premise]) -> Code:
    if len(hypotheses) < 2:
        return hypotheses[0].code if hypotheses else Code("True")
    first, rest = hypotheses[0], _all_of(hypotheses[1:]).atomic()
    if first.name in rest.uses:
        both = cat("∃ ", Code.variable(first.name), " : ", first.code, ", ", rest)
        return Code(both.text, both.uses - {first.name}, both.names)
    return cat(first.code.atomic(), " ∧ ", rest)


def obstacle(planner: Planner, mode: Mode) -> Underivable | None:
    """Why the mode may miss what the user's text allows: a rule that is not tried, or an endless
    search.
    """
    for reached in planner.backends.reachable(mode):
        for step in planner.plan(reached).steps():
            if isinstance(step, GiveUp):
                return step.reason
            if isinstance(step, Refute) and planner.exhaustive.is_endless(step.mode):
                return Underivable(
                    "it speaks of all values of an infinite type, which no search can go through",
                    "Bound them, as in `∀ i < n` or `∀ x ∈ xs`.",
                )
    return None


def refuse_hopeless(plan: Plan) -> None:
    """Raises if no rule at all can be tried."""
    failures = [step.reason for step in plan.steps() if isinstance(step, GiveUp)]
    if failures and len(failures) == len(plan.rules):
        raise failures[0]


def mending_mode(planner: Planner, theorem: Theorem) -> Mode | None:
    """The variables that follow from the others, as a tree's height does, made outputs."""
    variables, mode = theorem.variables, Mode(theorem.hypotheses)
    tied = {v for part in theorem.parts if len(part.variables) > 1 for v in part.variables}
    for index in reversed(range(len(variables))):
        if variables[index] not in tied or any(
            variables[index].name in v.type.code.uses for v in variables
        ):
            continue
        wider = Mode(mode.relation, mode.outputs | {index})
        try:
            plans = [planner.plan(m) for m in planner.backends.reachable(wider) if m.outputs]
        except Underivable:
            continue
        if not any(isinstance(s, Draw | Refill | GiveUp) for plan in plans for s in plan.steps()):
            mode = wider
    return mode if mode.outputs else None
