"""Ranges of numbers as Lean terms."""

from collections.abc import Sequence

from leanbridge.compiler.ir.code import Code, apply, cat, join
from leanbridge.compiler.ir.model import Extract
from leanbridge.compiler.ir.terms import Term, typed
from leanbridge.compiler.planning.linear import Bound, Linear
from leanbridge.compiler.planning.plan import Draw


def bound_code(bound: Bound, kind: str, extract: Extract) -> Code:
    """As an `Int` if `kind` is `int`. Otherwise as a `Nat`, with what is negative taken to be 0."""
    in_integers = kind == "int" or any(
        extract.kind_of(u.type) == "int" for u in bound.numerator.unknowns
    )
    code = _sum(bound.numerator, in_integers, extract)
    if bound.divisor != 1:
        code = cat(code.atomic(), f" / {bound.divisor}")
    return cat("Int.toNat ", code.atomic()) if in_integers and kind != "int" else code


def _sum(form: Linear, in_integers: bool, extract: Extract) -> Code:
    """Everything is added before anything is subtracted, since `Nat` has no negative numbers."""

    def summand(term: Term, factor: int) -> Code:
        kind = extract.kind_of(term.type)
        code = cat(typed(term), ".toNat") if kind == "ordinal" else typed(term)
        if in_integers and kind != "int":
            code = apply("Int.ofNat", code)
        return code if factor == 1 else cat(f"{factor} * ", code)

    def side(sign: int) -> list[Code]:
        terms = [summand(term, k * sign) for term, k in form.terms if k * sign > 0]
        return terms + [Code(str(form.constant * sign))] * (form.constant * sign > 0)

    added, subtracted = side(1), side(-1)
    if not added:
        if not in_integers or not subtracted:
            return Code("0")
        added = [cat("-", subtracted.pop(0).atomic())]
    return join(" - ", [join(" + ", added), *subtracted])


def _extreme(function: str, bounds: Sequence[Bound], kind: str, extract: Extract) -> Code:
    first, *rest = dict.fromkeys(bound_code(bound, kind, extract) for bound in bounds)
    for code in rest:
        first = apply(function, first, code)
    return first


def range_source(draw: Draw, extract: Extract, *, skips: bool) -> Code | None:
    """The combinator that draws the number. One that `skips` leaves the excluded numbers out."""
    kind = extract.kind_of(draw.target.type)
    excluded = (
        [cat("[", join(", ", (term.code for term in draw.excluded)), "]")]
        if skips and draw.excluded
        else []
    )
    if not (draw.lows or draw.highs or (excluded and kind == "nat")):
        return None
    low = _extreme("max", draw.lows, kind, extract) if draw.lows else Code("0")
    if not draw.highs:
        excluded = excluded if kind == "nat" else []
        return apply(f".{kind}From" + "Except" * len(excluded), low, *excluded)
    high = _extreme("min", draw.highs, kind, extract)
    if kind == "int" and not draw.lows:
        return apply(".intBelow", high)
    return apply(f".{kind}Range" + "Except" * len(excluded), low, high, *excluded)
