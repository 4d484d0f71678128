"""A large size is not wasted on the few small values."""

from ..support import example, opened


def test_a_rule_for_one_small_value_is_rare_under_a_large_budget(tmp_path_factory):
    with opened(tmp_path_factory, example("Sorting")) as file:
        small, large = (
            file.sample("∃ xs, Sorted xs", count=500, size=size, seed=1).values.count("[]")
            for size in (20, 600)
        )
    assert small > 10 >= large
