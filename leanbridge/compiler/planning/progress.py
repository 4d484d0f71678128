"""A rule part of the way through being planned: what is known, and which premises are left."""

from collections.abc import Iterable, Sequence
from copy import replace
from dataclasses import dataclass, field

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Extract, Premise
from leanbridge.compiler.ir.terms import (
    Ctor,
    Lit,
    Offset,
    Term,
    Var,
    fresh,
    pattern_variables,
)
from leanbridge.compiler.planning.combine import equation
from leanbridge.compiler.planning.linear import Constraint, constraint
from leanbridge.compiler.planning.plan import Density, Match, Refill, Spread, Step

LARGEST_NUMBER_PATTERN = 8
"""Lean matches numbers in unary, so larger ones are compared or subtracted."""

MISMATCH_COST = {Spread.ONE: 0.0, Spread.FINITE: 2.0, Spread.UNBOUNDED: 8.0}


@dataclass
class Progress:
    extract: Extract
    variables: list[Var]
    pending: list[Premise]
    known: dict[str, Spread]
    steps: list[Step] = field(default_factory=list)
    densities: list[Density] = field(default_factory=list)
    aliases: dict[str, Code] = field(default_factory=dict)
    casts: list[str] = field(default_factory=list)
    late: set[str] = field(default_factory=set)
    """Variables that come out of a recursive call."""
    stand_ins: dict[Term, Term] = field(default_factory=dict)
    """Numbers that were chosen as the results of calls whose arguments are still to be found."""
    deferred: dict[str, Refill] = field(default_factory=dict)
    """Steps that are taken when the pending premise of that name has no unknowns left."""
    cost: float = 0
    worst: float = 0
    guesses: bool = False

    def copy(self) -> Progress:
        return replace(
            self,
            pending=self.pending.copy(),
            known=self.known.copy(),
            steps=self.steps.copy(),
            densities=self.densities.copy(),
            aliases=self.aliases.copy(),
            casts=self.casts.copy(),
            late=self.late.copy(),
            deferred=self.deferred.copy(),
            stand_ins=self.stand_ins.copy(),
        )

    def unknowns(self, code: Code) -> frozenset[str]:
        return code.uses.difference(self.known)

    def open_variables(self) -> list[Var]:
        return [variable for variable in self.variables if variable.name not in self.known]

    def constraints(self, premises: Iterable[Premise]) -> list[tuple[Premise, Constraint]]:
        """The linear premises, with each stand-in in the place of its call."""
        return [
            (premise, replace(c, form=c.form.renamed(self.stand_ins)))
            for premise in premises
            if (c := constraint(premise, self.extract))
        ]

    def knows(self, term: Term) -> bool:
        return self.known.keys() >= term.code.uses

    def spread(self, codes: Iterable[Code]) -> Spread:
        spreads = (self.known.get(name, Spread.ONE) for code in codes for name in code.uses)
        return max(spreads, default=Spread.ONE)

    def add(self, step: Step, cost: float = 0, density: Density = Density.TOTAL) -> None:
        self.steps.append(step)
        self.densities.append(density)
        self.cost += cost
        self.worst = max(self.worst, cost)

    def settle(self, premise: Premise, proof: Code | None = None) -> None:
        """Takes a premise off the list, as proved by its own name or by `proof`."""
        self.pending = [other for other in self.pending if other.name != premise.name]
        self.known[premise.name] = Spread.ONE
        if proof:
            self.aliases[premise.name] = proof

    def imply(self, premises: Iterable[Premise]) -> None:
        names = {premise.name for premise in premises}
        self.pending = [replace(p, implied=True) if p.name in names else p for p in self.pending]

    def receivers(self, terms: Iterable[Term], hints: Iterable[str] = ()) -> list[Var]:
        """A variable to take a value for each term: the term itself, where it is a new variable."""
        found: list[Var] = []
        hints = iter(hints)
        for term in terms:
            hint = next(hints, "")
            if isinstance(term, Var) and term.name not in self.known and term not in found:
                found.append(term)
            else:
                hint = term.name if isinstance(term, Var) else hint if hint.isidentifier() else "v"
                found.append(fresh(hint, term.type))
        return found

    def receive(self, terms: Sequence[Term], values: Sequence[Var], spread: Spread) -> None:
        """Makes `terms` known from the variables that hold their values."""
        self.known |= dict.fromkeys((value.name for value in values), spread)
        for term, value in zip(terms, values, strict=True):
            if term != value:
                self.match(term, value)

    def match(self, term: Term, value: Var) -> None:
        """Takes `value` apart as far as `term` is a pattern, and leaves equations for the rest."""
        spread = self.known[value.name]
        pattern: Term
        match term:
            case Var() if term.name not in self.known:
                self.aliases[term.name] = value.code
                self.known[term.name] = spread
                return
            case Ctor():
                parts, hints = term.args, term.fields
                pattern = replace(term, args=tuple(receivers := self.receivers(parts, hints)))
            case Offset() if term.by <= LARGEST_NUMBER_PATTERN:
                parts = (term.base,)
                pattern = replace(term, base=(receivers := self.receivers(parts, "n"))[0])
            case Lit(int(n)) if (
                n <= LARGEST_NUMBER_PATTERN and self.extract.kind_of(term.type) == "nat"
            ):
                parts, receivers, pattern = (), [], term
            case _:
                same = equation(term, value, spelled_out=self.extract.has_alias(term.type))
                self.pending.append(same)
                self.casts.append(same.name)
                return
        if self.extract.constructor_count(term) == 1:
            self.add(Match((value,), (pattern,)))
        else:
            density = Density.BACKTRACKING if spread else Density.PARTIAL
            self.add(Match((value,), (pattern,)), MISMATCH_COST[spread], density)
        self.receive(parts, receivers, spread)

    def match_inputs(self, terms: Sequence[Term], inputs: Sequence[Var]) -> None:
        pairs = list(zip(terms, inputs, strict=True))
        for term, value in self._match_families(pairs):
            if term != value:
                self.match(term, value)

    def _match_families(self, pairs: list[tuple[Term, Var]]) -> list[tuple[Term, Var]]:
        """Matches a value of an indexed family together with its indices, which that refines."""
        for term, value in pairs:
            if not isinstance(term, Ctor):
                continue
            fields = pattern_variables(term.args)
            indices = [
                (index, variable)
                for index, variable in pairs
                if variable.name in value.type.code.uses
                and index != variable
                and index.code.uses <= fields
            ]
            if not indices:
                continue
            # An implicit field that the type fixes needs no test.
            receivers = self.receivers(term.args, term.fields)
            forced = [
                receiver
                for receiver, part in zip(receivers, term.args, strict=True)
                if receiver != part
                and any(part.code.uses & other.type.code.uses for other in term.args)
            ]
            subjects = (*(variable for _, variable in indices), value)
            patterns = (*(None for _ in indices), replace(term, args=tuple(receivers)))
            self.add(
                Match(subjects, patterns, frozenset(v.name for v in forced)), 0, Density.PARTIAL
            )
            kept = [(p, r) for p, r in zip(term.args, receivers, strict=True) if r not in forced]
            self.receive([part for part, _ in kept], [r for _, r in kept], Spread.ONE)
            return self._match_families([pair for pair in pairs if pair[1] not in subjects])
        return pairs
