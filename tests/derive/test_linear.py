from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from leanbridge.compiler.ir.terms import Var
from leanbridge.compiler.planning.linear import Linear, bounds

from ..support import INT

TARGET, KNOWN, OTHER = UNKNOWNS = [Var(name, INT) for name in ("x", "k", "y")]


def form(coefficients, constant):
    pairs = zip(UNKNOWNS, coefficients, strict=True)
    return Linear(tuple(pair for pair in pairs if pair[1]), constant)


forms = st.builds(form, st.tuples(*[st.integers(-3, 3)] * 3), st.integers(-8, 8))


def value(linear, values):
    return linear.constant + sum(factor * values[unknown] for unknown, factor in linear.terms)


def admits(inequalities, natural):
    lows, highs = bounds(TARGET, inequalities, lambda term: term == KNOWN, lambda _: natural)
    return lambda x, k: (
        all(value(low.numerator, {KNOWN: k}) // low.divisor <= x for low in lows)
        and all(x < value(high.numerator, {KNOWN: k}) // high.divisor for high in highs)
    )


def holds(inequalities, *point):
    values = dict(zip(UNKNOWNS, point, strict=True))
    return all(value(inequality, values) >= 0 for inequality in inequalities)


@settings(derandomize=True, deadline=None)
@given(st.lists(forms, max_size=4), st.booleans())
def test_bounds_lose_no_solution(inequalities, natural):
    within = admits(inequalities, natural)
    for x, k, y in product(range(0 if natural else -4, 5), repeat=3):
        assert within(x, k) or not holds(inequalities, x, k, y)


@settings(derandomize=True, deadline=None)
@given(st.lists(forms, max_size=4), st.booleans())
def test_bounds_are_exact_when_all_else_is_known(candidates, natural):
    inequalities = [f.without(OTHER) for f in candidates if f.coefficient(TARGET)]
    within = admits(inequalities, natural)
    for x, k in product(range(0 if natural else -9, 10), repeat=2):
        assert within(x, k) == holds(inequalities, x, k, 0)


def test_a_bound_passes_through_another_unknown():
    within = admits([form((-1, 0, 1), -1), form((0, 1, -1), -1)], natural=True)  # x < y < k
    assert [x for x in range(20) if within(x, 5)] == [0, 1, 2, 3]
