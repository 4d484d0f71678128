"""The finite setting of a score: each unknown function as a table with a cell for each input."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from leanbridge.runtime.values import Row, Wanted


@dataclass
class Symbol:
    name: str
    parameters: tuple[str, ...]
    input_sorts: tuple[int, ...]
    output_sort: int
    candidates: tuple[int, ...] = ()
    """From small to large. A set of them is a mask, whose bit `i` stands for the one at `i`."""
    cells: dict[Row, int] = field(default_factory=dict)
    """The inputs, from small to large."""
    known: Mapping[Row, int] = field(default_factory=dict)
    """The results at some inputs that have no cell."""


class World(ABC):
    is_lean: bool

    def __init__(self) -> None:
        self.symbols: list[Symbol] = []
        self.cells: list[tuple[Symbol, Row]] = []

    def add_inputs(self, symbol: Symbol, inputs: Sequence[Row]) -> None:
        for row in inputs:
            symbol.cells[row] = len(self.cells)
            self.cells.append((symbol, row))

    def everything(self) -> list[int]:
        """For each cell, the mask of all its candidates."""
        return [(1 << len(symbol.candidates)) - 1 for symbol, _ in self.cells]

    def input_of(self, cell: int) -> dict[str, str]:
        symbol, row = self.cells[cell]
        return dict(
            zip(
                symbol.parameters,
                map(self.text, symbol.input_sorts, row, strict=False),
                strict=True,
            )
        )

    @abstractmethod
    def range(self, sort: int, *, is_narrow: bool = False) -> Sequence[int]:
        """What a quantifier goes through. A narrow range has only values as small as the inputs."""

    @abstractmethod
    def text(self, sort: int, value: int) -> str: ...

    def apply(self, operation: int, rows: Sequence[Row]) -> list[int | None]:
        """None where the result is not known."""
        raise NotImplementedError

    def consults(self, operation: int) -> bool:
        """Whether the operation calls unknown functions itself, and so must be explored."""
        return False

    def explore(self, operation: int, rows: Sequence[Row]) -> list[int | Wanted | None]:
        """Each row goes on with the results of the calls, in the order in which they are wanted."""
        raise NotImplementedError
