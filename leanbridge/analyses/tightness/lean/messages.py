"""The questions about a specification, and Lean's answers.

Terms and formulas are those of `tightness/formulas.py`, but with types that have no number yet.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Extract, Position, Premise
from leanbridge.compiler.ir.record import Case, Record
from leanbridge.compiler.ir.terms import Type, Var
from leanbridge.errors import Diagnostic
from leanbridge.lean.bridge.questions import Impossible, Question


class _Term(Case, frozen=True):
    sort: Type
    label: str


class Variable(_Term, frozen=True):
    name: str


class Number(_Term, frozen=True):
    value: int


class Call(_Term, frozen=True):
    symbol: int
    args: tuple[Term, ...]


class Apply(_Term, frozen=True):
    operation: int
    args: tuple[Term, ...]


Term = Variable | Number | Call | Apply


class _Formula(Case, frozen=True, kw_only=True):
    label: str | None = None
    """The call of a definition, if the formula is that definition written out."""


class Truth(_Formula, frozen=True):
    value: bool


class Holds(_Formula, frozen=True):
    term: Term


class Compare(_Formula, frozen=True):
    relation: Literal["=", "<", "≤"]
    left: Term
    right: Term


class Not(_Formula, frozen=True):
    inner: Formula


class Join(_Formula, frozen=True):
    kind: Literal["and", "or", "implies", "iff"]
    left: Formula
    right: Formula


class Quantifier(_Formula, frozen=True):
    kind: Literal["all", "any"]
    var: str
    name: str
    sort: Type
    type: str
    body: Formula
    exact: Holds | None


Formula = Truth | Holds | Compare | Not | Join | Quantifier


class Operation(Record, frozen=True):
    """It has either a `premise` or `code`."""

    variables: tuple[Var, ...]
    sorts: tuple[Type, ...]
    sort: Type
    consults: bool
    premise: Premise | None = None
    code: Code | None = None


class Symbol(Case, frozen=True):
    """An unknown function."""

    name: str
    variables: tuple[str, ...]
    names: tuple[str, ...]
    inputs: tuple[Type, ...]
    output: Type
    conditions: tuple[Formula, ...]
    condition_labels: tuple[str, ...]


class Statement(Case, frozen=True):
    name: str
    position: Position | None
    formula: Formula
    signature: str


class Undescribed(Case, frozen=True):
    """A symbol or a statement that Lean could not describe."""

    name: str
    problem: str
    position: Position | None = None


class Specification(Record, frozen=True):
    operations: tuple[Operation, ...]
    statements: tuple[Statement | Undescribed, ...]
    symbols: tuple[Symbol | Undescribed, ...]
    """The target comes first."""
    oracles: int
    """For how many of the first symbols compiled code asks an oracle."""
    numbers: tuple[int, ...]
    words: tuple[str, ...]
    """These two hold the literals that the statements reach."""
    body: int | None
    """The operation that runs the target's own code."""
    definitions: tuple[str, ...]
    """Those that a proof about the statements may unfold."""
    theorems: tuple[str, ...]
    """The names of all the file's theorems."""
    is_relation: bool
    has_body: bool
    terms: tuple[int | None, ...]
    """For each text of a `Terms` question, its operation, unless Lean rejects the text."""


class Specified(Case, frozen=True):
    extract: Extract
    specification: Specification


class SpoiledTheorem(Record, frozen=True):
    name: str
    position: Position
    reason: str

    def diagnostic(self, path: Path) -> Diagnostic:
        message = f"`{self.name}` has to be mended first: {self.reason}."
        return Diagnostic(path, self.position.line, self.position.column, "error", message)


class Spoiled(Case, frozen=True):
    """Errors in the file touch these theorems about the target."""

    theorems: list[SpoiledTheorem]


class Specify(Question[Specified | Spoiled | Impossible], frozen=True, tag="specification"):
    target: str
    pre: str | None
    theorems: Sequence[str]


class Terms(Question[Specified], frozen=True):
    """Asks for functions as the operations of a specification that has no statement."""

    texts: Sequence[str]
