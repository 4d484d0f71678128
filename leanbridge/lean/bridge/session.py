"""One file and its Lean process, which starts only when something needs it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from leanbridge.errors import InputError, LeanError
from leanbridge.lean.bridge.client import Client
from leanbridge.lean.bridge.flaws import note_errors
from leanbridge.lean.bridge.loading import Loaded
from leanbridge.lean.bridge.source import Source
from leanbridge.lean.bridge.worker import Worker
lazy from leanbridge.compiler.ir.model import Extract
lazy from leanbridge.lean.bridge.questions import Question, Rejected, Relations

Progress = Callable[[str, int, int | None], None]
"""Told what is being done, how much of it is done, and how much there is if that is known."""

MAX_TEXT_CHARACTERS = 1_000_000


class Session:
    def __init__(
        self,
        source: Source,
        time_limit: float | None,
        progress: Progress | None,
        worker: Client | None = None,
    ) -> None:
        self.source = source
        self.time_limit = time_limit
        self.progress: Progress = progress or (lambda *_: None)
        self._worker = worker
        self.beside: str | None = None
        """The definition in whose namespace the assumed theorems are read."""
        self.assumed: tuple[str, ...] = ()
        """Theorems that every extraction takes to stand at the end of the file."""

    @property
    def worker(self) -> Client:
        return self.start()

    def start(self) -> Client:
        """Lean begins to load the file, while Python goes on to load the planner."""
        if self._worker is None:
            self.progress(f"Loading {self.source.path}", 0, None)
            self._worker = Worker(self.source, self.time_limit)
        return self._worker

    def load(self) -> Loaded:
        loaded = self.worker.load()
        if loaded.errors:
            note_errors(self.source, loaded.errors)
        return loaded

    def raise_errors(self) -> None:
        """For a command that has found nothing to work on: the file's errors may be why."""
        if errors := self.load().errors:
            raise LeanError(errors)

    def extract[A](self, question: Question[A], seconds: float | None = None) -> A:
        self.load()
        return self.worker.extract(question, seconds, beside=self.beside, assumed=self.assumed)

    def relations(self, question: Relations) -> Extract:
        """Lean's description of the specs. One that Lean rejects is the user's error."""
        specs = question.specs
        for text in (text for spec in specs for text in (spec.text, *(spec.arguments or ()))):
            if len(text) > MAX_TEXT_CHARACTERS:
                raise InputError(
                    f"a term may have {MAX_TEXT_CHARACTERS:,} characters. Define it in the file "
                    "instead."
                )
            if any("\ud800" <= character <= "\udfff" for character in text):
                raise InputError(f"{text!a} is not valid UTF-8 text.")
        answer = self.extract(question)
        if isinstance(answer, Rejected):
            spec = specs[answer.spec]
            arguments = (f" --arg `{abridged(each)}`" for each in spec.arguments or ())
            shown = f"`{abridged(spec.text)}`{''.join(arguments)}"
            raise RejectedSpec(f"in {shown}: {answer.reason}", spec.text).at(self.source.path)
        return answer.extract

    @contextmanager
    def assuming(self, theorems: Iterable[str]) -> Iterator[None]:
        before, self.assumed = self.assumed, (*self.assumed, *theorems)
        try:
            yield
        finally:
            self.assumed = before

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None


class RejectedSpec(InputError):
    def __init__(self, message: str, text: str = "") -> None:
        """`text` is the spec. It has a default so that the error can be unpickled."""
        super().__init__(message)
        self.text = text


def abridged(text: str) -> str:
    return text if len(text) <= 120 else text[:117] + "..."
