"""The questions about a specification, and Lean's answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from leanbridge.bridge.questions import Impossible, Question
from leanbridge.errors import Diagnostic
from leanbridge.ir.model import Extract, Position
from leanbridge.ir.record import Case, Record


class Specified(Case, frozen=True):
    extract: Extract
    specification: dict[str, Any]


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


class Specification(Question[Specified | Spoiled | Impossible], frozen=True):
    target: str
    pre: str | None
    theorems: Sequence[str]


class Terms(Question[Specified], frozen=True):
    """Asks for functions as the operations of a specification that has no statement."""

    texts: Sequence[str]
