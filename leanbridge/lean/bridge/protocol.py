"""The worker's requests and replies. `lean/LeanBridgeWorker/Messages.lean` is the other side."""

import json
from pathlib import Path
from types import get_original_bases
from typing import Any, Literal, get_args

import msgspec

from leanbridge.compiler.ir.record import Case, Record
from leanbridge.errors import Diagnostic, InputError, InternalError
from leanbridge.lean.toolchain.formats import ModuleFiles, Setup


def encode(message: object) -> bytes:
    """Text from the command line may hold lone surrogates, which msgspec would refuse to write."""
    return json.dumps(msgspec.to_builtins(message), ensure_ascii=False).encode(errors="replace")


def decode[T](data: bytes | msgspec.Raw, expected: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=expected)
    except msgspec.DecodeError as error:
        raise InternalError(f"internal error: Lean sent a malformed message: {error}") from error


def type_argument(message: object) -> Any:
    """The `R` of a message whose class derives from `Base[R]`."""
    return get_args(get_original_bases(type(message))[0])[0]


class Refusal(Case, frozen=True):
    """The user's code does not allow the request."""

    reason: str


class Failure(Case, frozen=True):
    """The request was malformed, or the worker has a bug."""

    reason: str


class Request[R](Case, frozen=True):
    """A request whose reply has the type `R`."""

    def read_reply(self, data: bytes | msgspec.Raw) -> R:
        reply: R | Refusal | Failure = decode(data, type_argument(self) | Refusal | Failure)
        if isinstance(reply, Failure):
            raise InternalError(f"internal error in the Lean worker: {reply.reason}")
        if isinstance(reply, Refusal):
            raise InputError(reply.reason)
        return reply


class Message(Record, frozen=True):
    """A `Diagnostic` without its path, which only the asker knows."""

    line: int
    column: int
    severity: Literal["error", "warning"]
    message: str
    reports_sorry: bool


class Diagnosed(Case, frozen=True):
    messages: list[Message]

    def diagnostics(self, path: Path) -> list[Diagnostic]:
        return [Diagnostic(path, *msgspec.structs.astuple(each)) for each in self.messages]


class Module(Record, frozen=True):
    """A module's text, and all that is needed to find its imports."""

    path: str
    text: str
    setup: Setup
    search_path: list[str]
    extra_modules: dict[str, ModuleFiles]
    """Our own modules, for imports that Lake has not resolved."""


class Held(Diagnosed, frozen=True):
    """The worker now holds the file, which may have errors below its imports."""

    module: list[str]
    header: str
    is_module: bool
    has_initializers: bool
    provider: list[str] | None
    """The imported module that holds a runtime."""
    dependencies: list[list[str]]


class OtherHeader(Case, frozen=True):
    """The file's header is not the expected one, so its set-up is out of date."""


class OtherImports(Case, frozen=True):
    """This process has read other imports, and cannot unload them."""


class Load(Request[Held | Diagnosed | OtherHeader | OtherImports], frozen=True):
    """The reply is `Diagnosed` if the header or an import fails."""

    source: Module
    runtime_library: str
    expected_header: str | None


class Spelled(Case, frozen=True):
    name: str


class Spell(Request[Spelled], frozen=True):
    """Asks how an `import` must write a module's name."""

    name: str


class Extracted(Case, frozen=True):
    answer: msgspec.Raw


class Extraction(Request[Extracted], frozen=True, tag="extract"):
    """Asks a question as if the `assumed` theorems stood at the end of the file."""

    beside: str | None
    """The definition in whose namespace those theorems are read."""
    assumed: tuple[str, ...]
    question: Case


class Elaborate(Request[Diagnosed], frozen=True):
    text: str
    mode: Literal["replace", "extend", "aside"]
    """What becomes of the commands that were elaborated before. `aside` leaves them as they are,
    and compiles nothing."""


class Proved(Case, frozen=True):
    axioms: list[str]


class Prove(Request[Proved | Diagnosed], frozen=True):
    """Elaborates `text` aside, and asks which axioms its theorem `name` rests on."""

    text: str
    name: str


class Saved(Case, frozen=True):
    pass


class Save(Request[Saved], frozen=True):
    """Writes the file's `.olean`."""

    path: str


class Check(Request[Diagnosed], frozen=True):
    """Elaborates a whole module that imports the file."""

    source: Module
    lint: bool


class Ran(Case, frozen=True):
    thrown: str | None


class Run(Request[Ran], frozen=True):
    entry: str
    arguments: list[str]


class Emitted(Case, frozen=True):
    code: str
    links_runtime: bool


class NotEmitted(Case, frozen=True):
    reason: str


class Emit(Request[Emitted | NotEmitted], frozen=True):
    """Asks for a job as C code."""

    entry: str
    links_runtime: bool
