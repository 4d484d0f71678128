"""Which terms are worth trying. Without these limits, the few good laws drown in true oddities."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import product

from leanbridge.analyses.discovery.terms import STATEMENT, Kind, Symbol, Term
from leanbridge.analyses.discovery.vocabulary import LeanType

MOST_CALLS, MOST_CLUTTER = 3, 2


def _splits(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    if parts == 0:
        yield from [()] * (total == 0)
        return
    for first in range(1, total - parts + 2):
        yield from ((first, *rest) for rest in _splits(total - first, parts - 1))


def calls_in(term: Term) -> list[Term]:
    return [part for part in term.parts() if part.symbol.role == "target"]


def _is_fit_for(predicate: Symbol, term: Term) -> bool:
    """It has at most one call, on distinct variables. Only an order compares sums or constants."""
    if term.calls > 1 or any(c.size - 1 != len(c.variables) for c in calls_in(term)):
        return False
    if predicate.meaning is None:
        return term.clutter == 0 and bool(term.variables)
    return all(part.symbol.clutter < 2 or part.symbol.is_librarys("mul") for part in term.parts())


def _is_idle(term: Term) -> bool:
    """Such as `xs ++ []`, or `b * a` beside `a * b`, which only give the library's own laws."""
    symbol, args = term.symbol, term.args
    if symbol.role != "library":
        return False
    if symbol.name == "Perm":
        return args[0].calls < args[1].calls
    if symbol.name in ("cons", "push", "snoc", "take", "drop"):
        return any(arg.args for arg in args if arg.kind != term.kind)
    if {*symbol.inputs} != {term.kind}:
        return False
    keys = [(arg.size, arg.text({})) for arg in args]
    return (
        not all(arg.variables for arg in args)
        or (symbol.name in ("add", "mul", "max", "min") and keys[0] < keys[1])
        or (symbol.name in ("or", "and", "max", "min") and keys[0] == keys[1])
        or (symbol.name in ("max", "min") and any(arg.args and not arg.calls for arg in args))
    )


def _is_contrived(term: Term) -> bool:
    """Numbers that go through much arithmetic agree by chance, on more inputs than can be tried."""
    numbers = [arg for arg in term.args if arg.kind.type.is_number]
    if term.symbol.role != "target":
        return bool(numbers) and term.calls > 2
    return any(arg.clutter + arg.calls > 1 and not arg.symbol.is_librarys("mul") for arg in numbers)


def _strays(term: Term, constrained: Set[LeanType]) -> bool:
    """Whether it may give a target an input that breaks an invariant."""
    return term.symbol.role == "target" and any(
        arg.args and arg.symbol.role != "target" and arg.kind.type in constrained
        for arg in term.args
    )


def applications(
    symbol: Symbol,
    size: int,
    smaller: Mapping[tuple[Kind, int], Sequence[Term]],
    constrained: Set[LeanType],
) -> Iterator[Term]:
    """Those of this size, to the `smaller` terms. The `constrained` types have an invariant."""
    is_statement = symbol.output == STATEMENT
    most_calls = 1 if is_statement else MOST_CALLS
    for sizes in _splits(size - 1, len(symbol.inputs)):
        choices = [
            [each for each in smaller.get(key, ()) if not is_statement or _is_fit_for(symbol, each)]
            for key in zip(symbol.inputs, sizes, strict=True)
        ]
        for term in (symbol(*args) for args in product(*choices)):
            is_small = term.calls <= most_calls and term.clutter <= MOST_CLUTTER
            if is_small and not (
                _is_idle(term) or _is_contrived(term) or _strays(term, constrained)
            ):
                yield term
