"""A counterexample as a Lean proof that the theorem is false."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.module import commands
from leanbridge.compiler.emit.naming import name_variables
from leanbridge.compiler.emit.units import Key, Unit, assemble
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, hint_of, join
from leanbridge.compiler.ir.model import Obligation, Premise
from leanbridge.compiler.planning.plan import Underivable
from leanbridge.compiler.planning.theorems import Theorem

DECIDE = "decide +kernel"


@dataclass(frozen=True)
class Tactic:
    text: str
    units: Mapping[Key, Unit] = field(default_factory=dict)
    """The instances that must stand before it."""

    @property
    def needs_runtime(self) -> bool:
        return any(unit.command is None for unit in self.units.values())


def stated_values(theorem: Theorem, texts: Sequence[str]) -> dict[str, Code]:
    """Printed values as terms for the variables of the theorem as it is stated."""
    stated, values = theorem.statement.stated, dict[str, Code]()
    for variable, arity, text in zip(
        stated.variables, theorem.statement.arities, texts, strict=True
    ):
        if variable.name in stated.predicates:
            arguments = "".join(f" a{i}" for i in range(arity))
            text = (
                f"fun{arguments} => decide (({text}){arguments})"
                if arity
                else str(text == "True").lower()
            )
        values[variable.name] = cat(f"({text} : ", variable.type.code.substitute(values), ")")
    return values


class Refutation:
    """The theorem at the counterexample's values: a fact to prove for each hypothesis, and one
    against the conclusion.
    """

    def __init__(self, theorem: Theorem, values: Sequence[str]) -> None:
        self._theorem = theorem
        stated = theorem.statement.stated
        self._values = stated_values(theorem, values)
        self._facts = {h.name: h.code.substitute(self._values) for h in stated.hypotheses}
        self._refuted = fresh_name("refuted")
        self._facts[self._refuted] = apply("¬", stated.conclusion.code.substitute(self._values))

    def proposition(self) -> str:
        """All the facts as one closed proposition."""
        *hypotheses, (_, code) = self._facts.items()
        for name, fact in reversed(hypotheses):
            bound = cat("∃ ", Code.variable(name), " : ", fact, ", ")
            code = cat(bound if name in code.uses else cat(fact.atomic(), " ∧ "), code.atomic())
        return code.render(name_variables(code, {}))

    def tactics(self, emitter: Emitter) -> list[Iterator[Tactic]]:
        """For each fact, ways to prove it; those that need no import come first."""
        statement = self._theorem.statement
        pairs = zip(statement.stated.hypotheses, statement.rule.premises, strict=True)
        menus = [
            *(_tactics(emitter, obligation, premise, holds=True) for obligation, premise in pairs),
            _tactics(emitter, statement.stated.conclusion, statement.conclusion, holds=False),
        ]
        return [
            map(_reverting, menu) if fact.uses else menu
            for menu, fact in zip(menus, self._facts.values(), strict=True)
        ]

    def text(self, tactics: Sequence[Tactic]) -> tuple[str, range]:
        """The Lean commands, and the line of each fact."""
        stated = self._theorem.statement.stated
        preamble = _preamble(tactics)
        lines = [
            cat(
                "example : ",
                apply("¬", stated.claim.code),
                " := fun ",
                Code.variable(stated.claim.name),
                " =>",
            ),
            *(
                cat("  have ", Code.variable(name), " : ", fact, f" := by {tactic.text}")
                for (name, fact), tactic in zip(self._facts.items(), tactics, strict=True)
            ),
            cat("  ", apply(Code.variable(self._refuted), stated.use.substitute(self._values))),
        ]
        code = join("\n", lines)
        first = preamble.count("\n") + 2
        names = name_variables(code, {name: hint_of(name) for name in self._facts})
        return preamble + code.render(names) + "\n", range(first, first + len(tactics))

    def denial(self, tactics: Sequence[Tactic], index: int) -> str:
        """Lean commands that are accepted only if the fact at `index` is false."""
        denied = apply("¬", list(self._facts.values())[index])
        statement = denied.render(name_variables(denied, {}))
        return f"{_preamble(tactics)}example : {statement} := by {tactics[index].text}\n"


def _preamble(tactics: Sequence[Tactic]) -> str:
    """The instances that the tactics need."""
    units = {key: unit for tactic in tactics for key, unit in tactic.units.items()}
    if any(tactic.needs_runtime for tactic in tactics):
        return "section\n" + commands(units, "Refutation").text + "end\n"
    return assemble(units, first_line=1, visibility=None).text + "\n" * bool(units)


def _reverting(tactic: Tactic) -> Tactic:
    """`decide` takes no fact that mentions the proof of an earlier one, unless told to."""
    return replace(tactic, text=tactic.text.replace(DECIDE, f"{DECIDE} +revert"))


def _with_instances(emitter: Emitter, premise: Premise) -> Tactic | None:
    if not emitter.planner.can_decide(premise) or (premise.needs and premise.needs.by_cases):
        return None
    user = Unit(("refutation", None))
    try:
        emitter.decide(user, premise)
        units = emitter.closure([user])
    except Underivable:
        return None
    return Tactic(DECIDE, {key: unit for key, unit in units.items() if unit is not user})


def _tactics(
    emitter: Emitter, obligation: Obligation, premise: Premise, *, holds: bool
) -> Iterator[Tactic]:
    definitions, relations = obligation.definitions, obligation.relations
    if obligation.is_decidable:
        yield from (Tactic(DECIDE), Tactic("decide_cbv"))
        return
    derived = _with_instances(emitter, premise)
    if derived and not derived.needs_runtime:
        yield derived
    unfold = f"simp only [{', '.join(definitions)}]"
    if definitions and not relations:
        yield Tactic(f"{unfold} <;> {DECIDE}")
    if holds:
        yield Tactic("repeat' first | decide | constructor")
    else:
        inversions = " | ".join(
            f"cases ‹{form}›"
            for form in (*(f"{r} .." for r in relations), "_ ∨ _", "_ ∧ _", "∃ _, _")
        )
        yield Tactic(f"intro _; repeat' first | contradiction | omega | {inversions}")
    if derived and derived.needs_runtime:
        yield derived
    yield Tactic(f"simp [{', '.join(definitions)}]" if definitions else "simp")
    if relations and holds:
        yield Tactic(f"grind [{', '.join((*relations, *definitions))}]")
