"""Linear constraints, and the range that they leave a number."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import gcd

from leanbridge.compiler.ir.model import Extract, Premise
from leanbridge.compiler.ir.terms import Call, Lit, Offset, Term

NUMERIC = ("nat", "int", "ordinal")

MAX_CONSTRAINTS = 64
"""Eliminating a variable can square their number; beyond this the rest are left to the checks."""


@dataclass(frozen=True)
class Linear:
    """A sum of unknowns with coefficients, plus a constant. An unknown is any non-linear term."""

    terms: tuple[tuple[Term, int], ...] = ()
    constant: int = 0

    def __add__(self, other: Linear) -> Linear:
        sums = dict(self.terms)
        for term, coefficient in other.terms:
            sums[term] = sums.get(term, 0) + coefficient
        return Linear(
            tuple(item for item in sums.items() if item[1]), self.constant + other.constant
        )

    def __mul__(self, factor: int) -> Linear:
        terms = tuple((term, coefficient * factor) for term, coefficient in self.terms if factor)
        return Linear(terms, self.constant * factor)

    def __sub__(self, other: Linear) -> Linear:
        return self + other * -1

    def coefficient(self, unknown: Term) -> int:
        return dict(self.terms).get(unknown, 0)

    def without(self, unknown: Term) -> Linear:
        return Linear(tuple(item for item in self.terms if item[0] != unknown), self.constant)

    def renamed(self, names: Mapping[Term, Term]) -> Linear:
        total = Linear(constant=self.constant)
        for unknown, coefficient in self.terms:
            while unknown in names:
                unknown = names[unknown]
            total += Linear(((unknown, coefficient),))
        return total

    @property
    def unknowns(self) -> list[Term]:
        return [term for term, _ in self.terms]


@dataclass(frozen=True)
class Bound:
    """`numerator / divisor`, rounded down. A range holds its lower bound but not its upper."""

    numerator: Linear
    divisor: int = 1


@dataclass(frozen=True)
class Constraint:
    """`form ≥ 0`, `form = 0` or `form ≠ 0`."""

    form: Linear
    kind: str

    def inequalities(self) -> list[Linear]:
        return {"≥": [self.form], "=": [self.form, self.form * -1]}.get(self.kind, [])


def linear(term: Term, extract: Extract) -> Linear:
    match term:
        case Lit(int(value)):
            return Linear(constant=value)
        case Offset():
            return linear(term.base, extract) + Linear(constant=term.by)
        case Call(op="ordinal", args=[value]):
            return linear(value, extract)
        case Call(op=str(op)):
            parts = [linear(arg, extract) for arg in term.args]
            # Subtraction on `Nat` stops at zero, so it is not linear.
            if op == "sub" and extract.kind_of(term.type) == "int":
                return parts[0] - parts[1]
            if op == "add":
                return parts[0] + parts[1]
            if op in ("neg", "cast"):
                return parts[0] * (-1 if op == "neg" else 1)
            for factor, other in (parts, parts[::-1]) if op == "mul" else ():
                if not factor.terms:
                    return other * factor.constant
    return Linear(((term, 1),))


def facts(forms: Iterable[Linear], extract: Extract) -> list[Linear]:
    """Inequalities that tie the non-linear unknowns of `forms` to their operands."""
    found: list[Linear] = []
    for unknown in dict.fromkeys(u for form in forms for u in form.unknowns):
        if not isinstance(unknown, Call) or not unknown.op:
            continue
        whole, (first, *rest) = Linear(((unknown, 1),)), (linear(a, extract) for a in unknown.args)
        divisor = rest[0].constant if rest and not rest[0].terms else 0
        if unknown.op == "sub":
            found += [whole - first + rest[0], first - whole]
        elif unknown.op == "abs" or (unknown.op == "mul" and first == rest[0]):
            found += [whole - first, whole + first]
        elif unknown.op == "div" and divisor > 0:
            found += [
                first - whole * divisor,
                whole * divisor - first + Linear(constant=divisor - 1),
            ]
        elif unknown.op == "mod" and divisor > 0:
            found += [whole, Linear(constant=divisor - 1) - whole]
    return found


def constraint(premise: Premise, extract: Extract) -> Constraint | None:
    shape = premise.shape
    if not shape or shape.kind == "member" or extract.kind_of(shape.left.type) not in NUMERIC:
        return None
    gap = linear(shape.right, extract) - linear(shape.left, extract)
    if shape.kind == "less":
        return Constraint(gap - Linear(constant=1), "≥")
    return Constraint(gap, {"atMost": "≥", "equal": "=", "differ": "≠"}[shape.kind])


def bounds(
    target: Term,
    inequalities: Iterable[Linear],
    is_known: Callable[[Term], bool],
    is_natural: Callable[[Term], bool],
) -> tuple[list[Bound], list[Bound]]:
    """The lower and upper bounds on `target`, whatever the other unknowns turn out to be."""
    forms = list(inequalities)
    others = [u for form in forms for u in form.unknowns if u != target and not is_known(u)]
    for other in dict.fromkeys(others):
        forms = _eliminate(other, [*forms, Linear(((other, 1),))] if is_natural(other) else forms)
    lows, highs = [], []
    for form in dict.fromkeys(forms):
        coefficient, rest = form.coefficient(target), form.without(target)
        if coefficient > 0:
            low = Linear(constant=coefficient - 1) - rest
            trivial = low.constant <= 0 and all(c < 0 and is_natural(u) for u, c in low.terms)
            if not (trivial and is_natural(target)):
                lows.append(Bound(low, coefficient))
        elif coefficient < 0:
            highs.append(Bound(rest - Linear(constant=coefficient), -coefficient))
    return lows, highs


def _eliminate(unknown: Term, forms: list[Linear]) -> list[Linear]:
    """One step of Fourier–Motzkin elimination."""
    below = [form for form in forms if form.coefficient(unknown) > 0]
    above = [form for form in forms if form.coefficient(unknown) < 0]
    pairs = [
        _reduced(low * -high.coefficient(unknown) + high * low.coefficient(unknown))
        for low in below
        for high in above
    ]
    kept = [form for form in forms if not form.coefficient(unknown)]
    return kept + [form for form in dict.fromkeys(pairs) if form.terms][:MAX_CONSTRAINTS]


def _reduced(form: Linear) -> Linear:
    common = gcd(*(coefficient for _, coefficient in form.terms)) or 1
    return Linear(tuple((u, c // common) for u, c in form.terms), form.constant // common)
