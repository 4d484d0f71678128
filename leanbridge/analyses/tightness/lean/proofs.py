"""Asking Lean to prove what evaluation within bounds can only suggest."""

from collections.abc import Sequence

from leanbridge.analyses.tightness.formulas import (
    Apply,
    Call,
    Compare,
    Formula,
    Holds,
    Join,
    Named,
    Not,
    Number,
    Quantifier,
    Term,
    Truth,
    Variable,
)
from leanbridge.analyses.tightness.instances import calls_of
from leanbridge.analyses.tightness.lean.bounded import Setting
from leanbridge.compiler.emit.naming import name_variables
from leanbridge.compiler.ir.code import Code, apply, cat, join
from leanbridge.compiler.ir.model import Premise
from leanbridge.errors import TimeLimitError
from leanbridge.lean.bridge.session import Session

SECONDS = 30
HEARTBEATS = 20_000
"""For one attempt. They count work, so that the answer is the same on every machine."""
_SIGNS = {"and": "∧", "or": "∨", "implies": "→", "iff": "↔"}
_LEANS_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
_NAME = "LeanBridgeJob.claim"


class Writer:
    """Formulas as Lean propositions, in which each unknown function is a variable."""

    def __init__(self, setting: Setting) -> None:
        self._reading, self._evaluation = setting.reading, setting.evaluation

    def _type(self, sort: int) -> Code:
        return self._reading.sorts[sort].type.code.atomic()

    def _applied(self, term: Apply) -> Code:
        operation = self._reading.operations[term.operation]
        meaning, pairs = operation.meaning, zip(operation.variables, term.args, strict=True)
        code = meaning.code if isinstance(meaning, Premise) else meaning
        return code.substitute({each.name: self._term(arg) for each, arg in pairs}).atomic()

    def _term(self, term: Term) -> Code:
        match term:
            case Variable(name):
                return Code.variable(name)
            case Number(value, sort):
                return cat(f"({self._evaluation.text(sort, value)} : ", self._type(sort), ")")
            case Call(symbol, args):
                return apply(Code.variable(f"f#{symbol}"), *map(self._term, args)).atomic()
            case Apply(sort=sort):
                return cat("(", self._applied(term), " : ", self._type(sort), ")")

    def _proposition(self, formula: Formula) -> Code:
        match formula:
            case Truth(value):
                return Code(str(value))
            case Holds(Apply() as term):
                return self._applied(term)
            case Holds(term):
                return cat("(", self._term(term), " = true)")
            case Compare(relation, left, right):
                return cat("(", self._term(left), f" {relation} ", self._term(right), ")")
            case Not(inner):
                return cat("(¬", self._proposition(inner), ")")
            case Named(_, inner) | Quantifier(exact=Holds() as inner):
                return self._proposition(inner)
            case Join(kind, left, right):
                sides = map(self._proposition, (left, right))
                return cat("(", join(f" {_SIGNS[kind]} ", sides), ")")
            case Quantifier(kind, variable, body=body):
                binder = cat(Code.variable(variable.name), " : ", self._type(variable.sort))
                sign = "∀" if kind == "all" else "∃"
                return cat(f"({sign} ", binder, ", ", self._proposition(body), ")")

    def implication(self, hypotheses: Sequence[Formula], conclusion: Formula) -> str:
        """Commands that prove it, if Lean's automation can.

        The worker drops plain messages, so `#guard_msgs` turns the list of axioms into an error.
        """
        binders = []
        for symbol in sorted({call.symbol for each in hypotheses for call in calls_of(each)}):
            unknown = self._reading.unknowns[symbol]
            type = join(" → ", map(self._type, (*unknown.inputs, unknown.output)))
            binders.append(cat("∀ ", Code.variable(f"f#{symbol}"), " : ", type, ", "))
        code = cat(*binders, join(" →\n    ", map(self._proposition, (*hypotheses, conclusion))))
        definitions = ", ".join(self._reading.described.definitions)
        simplify = f"simp_all [{definitions}]"
        attempts = ("omega", f"({simplify} <;> omega)", "grind", f"grind [{definitions}]")
        return (
            f"set_option maxHeartbeats {HEARTBEATS} in\n"
            f"theorem {_NAME} : {code.render(name_variables(code, {}))} := by\n"
            f"  intros\n  first | {' | '.join(attempts)}\n"
        )


def is_proved(session: Session, commands: str) -> bool:
    """A `simp` lemma of the user's may be false and rest on `sorry`, which the axioms show."""
    try:
        axioms = session.worker.axioms(commands, _NAME, SECONDS)
    except TimeLimitError:
        return False
    return axioms is not None and _LEANS_AXIOMS.issuperset(axioms)
