"""Having Lean evaluate operations on numbered values, each once for the same arguments."""

from collections.abc import Callable, Sequence
from itertools import batched

from msgspec.json import encode

from leanbridge.errors import JobCrashed
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.operations import Apply, Explore, Extremes, First, Offer, Print, Read
from leanbridge.runtime.runner import Dialogue
from leanbridge.runtime.values import Row, Value, Wanted, from_wire

# A request that takes seconds counts as a loop, so each is kept small.
_ITEMS_PER_REQUEST, _BYTES_PER_REQUEST = 500, 40_000


class OperationCrashed(Exception):
    def __init__(self, operation: int, reason: str) -> None:
        self.operation, self.reason = operation, reason


def _in_batches[T, A](items: Sequence[T], ask: Callable[[Sequence[T]], list[A]]) -> list[A]:
    longest = max(map(len, map(encode, items)), default=1)
    size = max(1, min(_ITEMS_PER_REQUEST, _BYTES_PER_REQUEST // longest))
    return [answer for batch in batched(items, size, strict=False) for answer in ask(batch)]


class Evaluation:
    """Values keep their numbers until this is closed. Nothing else may use the session before."""

    def __init__(self, session: Session) -> None:
        self._job = Dialogue(session)
        self._results: dict[int, dict[Row, int | None]] = {}
        self._texts: dict[tuple[int, int], str] = {}
        self._trees: dict[tuple[int, int], Value] = {}
        self._numbers: dict[tuple[int, Value], int | None] = {}
        self.undecided: set[int] = set()
        """The operations that have had no result for some arguments."""

    def close(self) -> None:
        self._job.close()

    def _run[A](
        self, operation: int, rows: Sequence[Row], ask: Callable[[Sequence[Row]], list[A]]
    ) -> list[A]:
        try:
            answers = _in_batches(rows, ask)
        except JobCrashed as crash:
            raise OperationCrashed(operation, f"evaluating it gave no result: {crash}") from None
        if None in answers:
            self.undecided.add(operation)
        return answers

    def apply(self, operation: int, rows: Sequence[Row]) -> list[int | None]:
        known = self._results.setdefault(operation, {})
        if new := [row for row in rows if row not in known]:
            answers = self._run(
                operation, new, lambda b: self._job.ask(Apply(operation, b)).answers
            )
            known.update(zip(new, answers, strict=True))
        return [known[row] for row in rows]

    def explore(self, operation: int, rows: Sequence[Row]) -> list[int | Wanted | None]:
        answers = self._run(operation, rows, lambda b: self._job.ask(Explore(operation, b)).answers)
        return [Wanted(a[0], tuple(a[1:])) if isinstance(a, list) else a for a in answers]

    def offer_spares(self, results: Sequence[int]) -> None:
        """Compiled code cannot stop at a call whose result it wants, so it goes on with a spare.

        There is one for each unknown function.
        """
        self._job.ask(Offer(results))

    def read(self, sort: int, values: Sequence[Value]) -> list[int]:
        """The numbers of the values, leaving out any that is not of the type."""
        new = [each for each in dict.fromkeys(values) if (sort, each) not in self._numbers]
        numbers = _in_batches([v.wire for v in new], lambda b: self._job.ask(Read(sort, b)).answers)
        self._numbers.update(zip(((sort, each) for each in new), numbers, strict=True))
        return [number for each in values if (number := self._numbers[sort, each]) is not None]

    def first(self, sort: int, count: int) -> list[int]:
        return [n for n in self._job.ask(First(sort, count)).answers if n is not None]

    def extremes(self, sort: int) -> list[int]:
        return [n for n in self._job.ask(Extremes(sort)).answers if n is not None]

    def trees(self, sort: int, values: Sequence[int]) -> list[Value]:
        new = [each for each in dict.fromkeys(values) if (sort, each) not in self._trees]
        wires = _in_batches(new, lambda b: self._job.ask(Print(sort, b, as_wire=True)).answers)
        self._trees.update(zip(((sort, each) for each in new), map(from_wire, wires), strict=True))
        return [self._trees[sort, each] for each in values]

    def text(self, sort: int, value: int) -> str:
        if (sort, value) not in self._texts:
            (self._texts[sort, value],) = self._job.ask(Print(sort, [value], as_wire=False)).answers
        return self._texts[sort, value]
