"""One file and its Lean process, which starts only when something needs it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from leanbridge.bridge.client import Client
from leanbridge.bridge.flaws import note_errors
from leanbridge.bridge.loading import Loaded
from leanbridge.bridge.source import Source
from leanbridge.bridge.worker import Worker
from leanbridge.errors import Diagnostic, InputError, LeanError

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

    def _spoiled(self, theorem: dict[str, Any]) -> Diagnostic:
        line, column = (theorem["position"][key] for key in ("line", "column"))
        message = f"`{theorem['name']}` has to be mended first: {theorem['reason']}."
        return Diagnostic(self.source.path, line, column, "error", message)

    def extract(
        self,
        specs: Sequence[dict[str, Any]],
        outline: Sequence[str] = (),
        seconds: float | None = None,
        **more: Any,
    ) -> dict[str, Any]:
        """Lean's description of the specs. One that Lean rejects is the user's error."""
        for text in (text for spec in specs for text in (spec["text"], *(spec["arguments"] or ()))):
            if len(text) > MAX_TEXT_CHARACTERS:
                raise InputError(
                    f"a term may have {MAX_TEXT_CHARACTERS:,} characters. Define it in the file "
                    "instead."
                )
            if any("\ud800" <= character <= "\udfff" for character in text):
                raise InputError(f"{text!a} is not valid UTF-8 text.")
        self.load()
        reply = self.worker.extract(
            {"specs": list(specs), "outline": list(outline)}
            | {"beside": self.beside, "assumed": self.assumed}
            | more,
            seconds,
        )
        if reply["spoiled"]:
            raise LeanError(self._spoiled(each) for each in reply["spoiled"])
        for spec, goal in zip(specs, reply["goals"], strict=True):
            if "error" in goal:
                shown = " ".join(
                    [
                        f"`{abridged(spec['text'])}`",
                        *(f"--arg `{abridged(a)}`" for a in spec["arguments"] or ()),
                    ]
                )
                raise RejectedSpec(
                    spec["text"], f"{self.source.path}: error: in {shown}: {goal['error']}"
                )
        return reply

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
    def __init__(self, text: str, message: str) -> None:
        super().__init__(message)
        self.text = text


def abridged(text: str) -> str:
    return text if len(text) <= 120 else text[:117] + "..."
