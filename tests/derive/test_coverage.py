from itertools import product
from types import SimpleNamespace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from leanbridge.compiler.ir.terms import Lit, Offset, Var, number, offset
from leanbridge.compiler.planning.coverage import covers

from ..support import NAT

NUMBERS = SimpleNamespace(constructor_count=lambda _: 2)


def exactly(n):
    return number(n, NAT)


def at_least(n):
    return offset(Var("n", NAT), n)


patterns = (
    st.none() | st.builds(exactly, st.integers(0, 2)) | st.builds(at_least, st.integers(0, 3))
)


def matches(pattern, n):
    if isinstance(pattern, Lit):
        return pattern.value == n
    return not isinstance(pattern, Offset) or n >= pattern.by


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(patterns, patterns), max_size=6))
@example([(exactly(0), None), (exactly(1), None), (at_least(2), None)])
@example([(exactly(0), None), (None, exactly(0)), (at_least(1), at_least(2))])
def test_rows_cover_exactly_when_every_input_matches_one(rows):
    inputs = product(range(5), repeat=2)
    expected = all(
        any(all(map(matches, row, pair, strict=False)) for row in rows) for pair in inputs
    )
    assert covers(rows, NUMBERS) == expected
