"""What the extractor can be asked. `lean/LeanBridgeExtract/Questions.lean` is the other side.

A question that serves one analysis is defined there: in `mutation/variants.py`,
`tightness/lean/{messages,targets}.py` and `discovery/{additions,vocabulary}.py`.
"""

from collections.abc import Sequence

from msgspec import Raw

from leanbridge.compiler.ir.model import Extract
from leanbridge.compiler.ir.record import Case, NameParts, Record
from leanbridge.errors import InputError, NoTarget, suggestion
from leanbridge.lean.bridge.protocol import decode, type_argument


class Unresolved(Case, frozen=True):
    """A name in the question means several definitions, or none."""

    name: str
    candidates: list[str]
    known: list[str]

    def error(self) -> InputError:
        if self.candidates:
            meanings = " or ".join(f"`{each}`" for each in self.candidates)
            return InputError(f"`{self.name}` may mean {meanings}. Write its full name.")
        hint = suggestion(self.name, self.known)
        return NoTarget(f"there is no definition `{self.name}` in the file or the project.{hint}")


class Question[A](Case, frozen=True):
    """A question whose answer has the type `A`."""

    def read_answer(self, data: Raw) -> A:
        answer: A | Unresolved = decode(data, type_argument(self) | Unresolved)
        if isinstance(answer, Unresolved):
            raise answer.error()
        return answer


class Impossible(Case, frozen=True):
    reason: str


class Described(Case, frozen=True):
    extract: Extract


class Declarations(Question[Described], frozen=True):
    """Asks for all that the file declares."""


class Spec(Record, frozen=True):
    text: str
    arguments: Sequence[str] | None
    """The terms that fill its `fun` variables. With None, the variables stay inputs."""
    produces: bool
    """A leading `∃` binds outputs, and is not part of a proposition to check."""


class Rejected(Case, frozen=True):
    spec: int
    """The index of the first spec that does not elaborate."""
    reason: str


class Relations(Question[Described | Rejected], frozen=True):
    specs: Sequence[Spec]
    natural: bool = False
    """Whether to describe the file's own relations as well."""
    types: Sequence[NameParts] = ()
    is_for_export: bool = False
    """The derived code will stand in the user's project, and not only in a job."""


class Theorems(Question[Described], frozen=True):
    """Lists all theorems, with the statements of the named ones, or of all if none is named."""

    names: Sequence[str]
    explains: bool = False
    """Whether to describe the parts of each conclusion, so that a report can say which fails."""
    elements: int = 3
    """The size of the type that is chosen for a type variable over which a hypothesis ranges."""


class Contradictory(Case, frozen=True):
    names: list[str]


class Contradictions(Question[Contradictory], frozen=True):
    """Asks which of the theorems have hypotheses that provably contradict each other."""

    names: Sequence[str]
