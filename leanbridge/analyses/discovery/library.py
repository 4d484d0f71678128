"""The parts of Lean's library in which laws about a type are usually stated."""

import operator
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from leanbridge.analyses.discovery.terms import ATOM, RELATION, STATEMENT, Kind, Symbol
from leanbridge.analyses.discovery.vocabulary import BOOL, NAT


@dataclass(frozen=True)
class Uses:
    """Which kinds the targets take and give, and which have variables."""

    inputs: Set[Kind]
    outputs: Set[Kind]
    variables: Set[Kind]
    models: Set[Kind]
    """Those of the observations, in which a target's effect can be described."""
    count: Kind
    """The type given to lengths and counts."""


def _infix(
    name: str, sign: str, level: int, kind: Kind, meaning: Callable[..., Any] | None = None
) -> Symbol:
    levels = (level, level + 1)
    return Symbol(
        name, f"{{0}} {sign} {{1}}", (kind, kind), kind, "library", level, levels, meaning
    )


def _relation(
    name: str, sign: str, left: Kind, right: Kind, meaning: Callable[..., Any] | None = None
) -> Symbol:
    template, levels = f"{{0}} {sign} {{1}}", (RELATION + 1, RELATION + 1)
    return Symbol(name, template, (left, right), STATEMENT, "library", RELATION, levels, meaning)


@cache
def equal(kind: Kind) -> Symbol:
    return _relation("eq", "=", kind, kind, operator.eq)


@cache
def unequal(kind: Kind) -> Symbol:
    return _relation("ne", "≠", kind, kind, operator.ne)


negation = Symbol(
    "not", "¬{0}", (STATEMENT,), STATEMENT, level=40, levels=(40,), meaning=lambda p: p ^ True
)


def _field(name: str, kind: Kind, output: Kind, *, is_observer: bool = False) -> Symbol:
    return Symbol(name, f"{{0}}.{name}", (kind,), output, level=ATOM, is_observer=is_observer)


def _method(name: str, inputs: tuple[Kind, Kind], output: Kind, **more: Any) -> Symbol:
    return Symbol(name, f"{{0}}.{name} {{1}}", inputs, output, **more)


def _sequences(kind: Kind, item: Kind, uses: Uses) -> Iterator[Symbol]:
    is_list, has_items = kind.type.head == "List", item in uses.variables
    yield _field("length" if is_list else "size", kind, uses.count, is_observer=True)
    if has_items:
        yield _relation("mem", "∈", item, kind)
    if kind not in uses.inputs | uses.outputs | uses.models:
        return
    yield Symbol("nil" if is_list else "empty", "[]" if is_list else "#[]", (), kind)
    yield _infix("append", "++", 65, kind)
    yield _field("reverse", kind, kind)
    if has_items:
        cons = Symbol("cons", "{0} :: {1}", (item, kind), kind, level=67, levels=(68, 67))
        yield cons if is_list else _method("push", (kind, item), kind)
    if is_list and kind in uses.models | uses.outputs:
        snoc = Symbol("snoc", "{0} ++ [{1}]", (kind, item), kind, level=65, levels=(65, 0))
        yield from [snoc] * has_items
        if Kind(NAT) in uses.inputs and kind in uses.models:
            yield from (_method(name, (kind, Kind(NAT)), kind) for name in ("take", "drop"))
    if item.type.is_number and item in uses.outputs:
        yield _field("sum", kind, item, is_observer=True)
    if kind not in uses.outputs:
        return
    yield _method("Perm", (kind, kind), STATEMENT, is_comparison=True)
    if has_items:
        yield _method("count", (kind, item), uses.count, is_observer=True)
    as_list = "{0}" if is_list else "{0}.toList"
    yield Symbol("nodup", f"{as_list}.Nodup", (kind,), STATEMENT, level=ATOM)
    if is_list:
        yield _method("Sublist", (kind, kind), STATEMENT, is_comparison=True)
    if item.type.is_number:
        yield Symbol("sorted", f"{as_list}.Pairwise (· ≤ ·)", (kind,), STATEMENT)


def _numbers(kind: Kind, uses: Uses) -> Iterator[Symbol]:
    if not (kind in uses.outputs or kind == uses.count):
        return
    yield Symbol("zero", "0", (), kind, meaning=lambda: 0)
    yield Symbol("succ", "{0} + 1", (kind,), kind, level=65, levels=(65,), meaning=lambda n: n + 1)
    yield _infix("add", "+", 65, kind, operator.add)
    yield replace(_relation("le", "≤", kind, kind, operator.le), is_comparison=True)
    yield replace(_relation("lt", "<", kind, kind, operator.lt), is_comparison=True)
    if kind in uses.inputs:
        yield _infix("mul", "*", 70, kind)
        yield Symbol("sq", "{0} ^ 2", (kind,), kind, level=75, levels=(76,))
    elif kind in uses.outputs:
        yield from (Symbol(f, f"{f} {{0}} {{1}}", (kind, kind), kind) for f in ("max", "min"))


def _arithmetic(kind: Kind, uses: Uses) -> Iterator[Symbol]:
    """Only Lean knows what the operators mean on such a type: they may wrap around, or round."""
    yield from (replace(symbol, meaning=None) for symbol in _numbers(kind, uses))


def library(kind: Kind, uses: Uses) -> Iterator[Symbol]:
    """A kind that the targets neither take nor give is only looked at."""
    item = Kind(element) if (element := kind.type.element) else None
    if item and kind.type.head == "Option":
        yield Symbol("none", "none", (), kind)
        yield from [Symbol("some", "some {0}", (item,), kind)] * (item in uses.variables)
        yield _method("or", (kind, kind), kind)
    elif item:
        yield from _sequences(kind, item, uses)
    elif kind.type.is_number:
        yield from _numbers(kind, uses)
    elif kind.type.has_arithmetic:
        yield from _arithmetic(kind, uses)
    elif kind.type == BOOL:
        yield Symbol("true", "true", (), kind, meaning=lambda: True)
        yield Symbol("false", "false", (), kind, meaning=lambda: False)
        yield _infix("or", "||", 30, kind, operator.or_)
        yield _infix("and", "&&", 35, kind, operator.and_)
    elif kind.type.head == "String" and kind in uses.outputs:
        yield Symbol("empty", '""', (), kind)
        yield _infix("append", "++", 65, kind)
        yield _field("length", kind, uses.count, is_observer=True)
