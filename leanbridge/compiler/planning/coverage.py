"""Whether some rules' patterns leave no input unmatched."""

from collections.abc import Sequence

from leanbridge.compiler.ir.model import Extract
from leanbridge.compiler.ir.terms import Ctor, Lit, Offset, Term, number, offset
from leanbridge.compiler.planning.progress import LARGEST_NUMBER_PATTERN

Row = tuple[Term | None, ...]
"""One pattern for each input. None, like anything that is not a pattern, matches every value."""


def covers(rows: Sequence[Row], extract: Extract) -> bool:
    if not rows or not rows[0]:
        return bool(rows)
    heads = [_head(row[0]) for row in rows]
    arities = {name: len(parts) for name, parts in filter(None, heads)}
    wildcards = [row[1:] for row, head in zip(rows, heads, strict=True) if not head]
    sample = next((row[0] for row, head in zip(rows, heads, strict=True) if head), None)
    constructors = extract.constructor_count(sample) if sample else 1
    if len(arities) < constructors:
        return covers(wildcards, extract)
    return all(
        covers(
            [
                (*head[1], *row[1:])
                for row, head in zip(rows, heads, strict=True)
                if head and head[0] == name
            ]
            + [(*[None] * arity, *row) for row in wildcards],
            extract,
        )
        for name, arity in arities.items()
    )


def _head(term: Term | None) -> tuple[str, Row] | None:
    match term:
        case Ctor():
            return term.name, term.args
        case Offset():
            return "succ", (offset(term.base, term.by - 1),)
        case Lit(0):
            return "zero", ()
        case Lit(int(n)) if 0 < n <= LARGEST_NUMBER_PATTERN:
            return "succ", (number(n - 1, term.type),)
    return None
