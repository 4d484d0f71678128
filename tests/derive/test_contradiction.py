import operator
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Premise, Shape
from leanbridge.compiler.ir.terms import Var, number, offset
from leanbridge.compiler.planning.contradiction import contradictory

from ..support import INT, NAT

NUMBERS = SimpleNamespace(kind_of=lambda type: "int" if type == INT else "nat")
TESTS = {"less": operator.lt, "atMost": operator.le, "equal": operator.eq, "differ": operator.ne}

sides = st.tuples(st.sampled_from(["x", "y", None]), st.integers(0, 3))
comparisons = st.tuples(st.sampled_from(list(TESTS)), sides, sides)


def premise(kind, *sides, type=NAT):
    terms = (offset(Var(name, type), n) if name else number(n, type) for name, n in sides)
    return Premise("h", Code("?"), shape=Shape(kind, *terms))


def is_satisfied(comparisons, values):
    return all(TESTS[kind](values[a] + m, values[b] + n) for kind, (a, m), (b, n) in comparisons)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(comparisons, max_size=4))
def test_premises_contradict_exactly_when_nothing_satisfies_them(comparisons):
    points = ({"x": x, "y": y, None: 0} for x, y in product(range(16), repeat=2))
    expected = not any(is_satisfied(comparisons, point) for point in points)
    assert contradictory([premise(*each) for each in comparisons], NUMBERS) == expected


@pytest.mark.parametrize(("type", "expected"), [(NAT, True), (INT, False)])
def test_only_an_integer_can_be_negative(type, expected):
    assert contradictory([premise("less", ("x", 0), (None, 0), type=type)], NUMBERS) == expected
