from hypothesis import given, settings
from hypothesis import strategies as st

from leanbridge.analyses.testing.shrinking import Shrinker
from leanbridge.runtime.values import (
    CONSTRUCTOR,
    SEQUENCE,
    Input,
    Value,
    from_wire,
    listed,
    number,
    string,
)

VALUES = st.recursive(
    st.integers().map(number) | st.text().map(string),
    lambda parts: (
        st.lists(parts).map(listed)
        | st.builds(
            Value, st.just(CONSTRUCTOR), st.sampled_from(["T.a _", "1"]), st.lists(parts).map(tuple)
        )
    ),
    max_leaves=8,
)


def shrunk(numbers, fails):
    def judge(candidates):
        for position, candidate in enumerate(candidates):
            if fails([int(item.label) for item in candidate.parts[0].parts]):
                return position, Input(candidate, ())
        return None

    start = Input(Value(SEQUENCE, "(", (listed(map(number, numbers)),)), ())
    return [int(item.label) for item in Shrinker([], [], judge).shrink(start).value.parts[0].parts]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(VALUES)
def test_a_value_comes_back_from_the_wire(value):
    assert from_wire(value.wire) == value


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(), max_size=20), st.integers())
def test_a_repeat_shrinks_to_two_zeros(rest, repeated):
    assert shrunk([repeated, *rest, repeated], lambda xs: len(set(xs)) < len(xs)) == [0, 0]


def test_a_threshold_is_found_by_halving():
    assert shrunk([5, 10**30, -3], lambda xs: max(xs, default=0) >= 123_456_789) == [123_456_789]


def test_a_stored_length_shrinks_with_its_list():
    assert shrunk([5, 9, 8, 7, 6, 5], lambda xs: len(xs) > 2 and xs[0] == len(xs) - 1) == [2, 0, 0]
