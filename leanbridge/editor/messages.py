"""Tasks and their outcomes. `lean/LeanBridge/Editor/Messages.lean` is the other side."""

from typing import Literal

from msgspec import Struct

from leanbridge.compiler.ir.record import Case, NameParts, Record
lazy from leanbridge.compiler.emit.explain import Explained

Severity = Literal["information", "warning", "error"]


class Derive(Case, frozen=True):
    """Instances for the specs, and of the class for the types."""

    specs: tuple[str, ...]
    class_name: Literal["Arbitrary", "Enum"] | None
    types: tuple[NameParts, ...]
    space: str
    """The namespace for the derived code."""
    is_global: bool


class Sample(Case, frozen=True):
    spec: str


class Test(Case, frozen=True):
    name: str


class Score(Case, frozen=True):
    targets: list[str]
    pre: str | None
    is_full: bool


class Settings(Record, frozen=True):
    """The values of the options that `lean/LeanBridge/Editor/Options.lean` describes."""

    score_type: str
    search_limit: int
    text_output: int
    fuel: int
    tests: int
    size: int
    seed: int
    bound: int
    auto_derive_deps: bool
    multi_output: bool
    rich_output: bool
    debug: bool


class Greeting(Struct, frozen=True):
    """The part of an `Opening` that every version of the Lean package sends."""

    version: str
    path: str


class Opening(Record, frozen=True):
    version: str
    path: str
    settings: Settings
    job: Derive | Sample | Test | Score


class Position(Record, frozen=True):
    line: int
    column: int


class Remark(Record, frozen=True):
    severity: Severity
    text: str
    position: Position | None = None
    """Where it belongs, if it is not about the command."""


class Outcome(Record, frozen=True):
    remarks: list[Remark]
    plan: "list[Explained] | None" = None  # noqa: UP037 (msgspec would import the emitter at once)
    """For the widget. With None, nothing that was elaborated is kept."""
