import random
from itertools import combinations

import pytest

from leanbridge.analyses.hunting.summary import cell, smallest_cover


def test_the_interval_holds_the_true_mean_19_times_in_20():
    chance = random.Random(1)

    def until_failure():
        return next(n for n in range(1, 10**6) if chance.random() < 0.1)

    samples = ([until_failure() for _ in range(100)] for _ in range(1000))
    cells = [cell("t", "v", sum(counts), counts) for counts in samples]
    assert 925 <= sum(each.low <= 10 <= each.high for each in cells) <= 975


def test_runs_that_were_cut_short_count_towards_the_mean():
    assert cell("t", "v", 1000 + 30, [10, 20]).mean == 515


@pytest.mark.parametrize("seed", range(5))
def test_the_cover_is_as_small_as_any(seed):
    chance = random.Random(seed)
    pairs = [(f"t{t}", f"v{v}") for t in range(8) for v in range(10) if chance.random() < 0.3]

    def covers(theorems):
        return {v for t, v in pairs if t in theorems} == {v for _, v in pairs}

    cover, is_certain = smallest_cover(
        [cell(t, v, n := chance.randint(1, 99), [n]) for t, v in pairs]
    )
    assert (covers(cover), is_certain) == (True, True)
    assert not any(map(covers, combinations({t for t, _ in pairs}, len(cover) - 1)))
