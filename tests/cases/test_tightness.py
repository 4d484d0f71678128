"""Each file in `tightness` starts with comments that name its target and say what to expect."""

import re
from itertools import pairwise
from math import log
from pathlib import Path

import pytest

from leanbridge import score_tightness
from leanbridge.errors import LeanError

HERE = Path(__file__).parent


def cases(pattern):
    return pytest.mark.parametrize("path", sorted(HERE.glob(pattern)), ids=lambda path: path.stem)


def heading(path):
    return dict(re.findall(r"^-- (target|pre|expect): (.+)$", path.read_text("utf-8"), re.M))


def scored(path, **options):
    said = heading(path)
    (target,) = score_tightness(path, said["target"], pre=said.get("pre"), **options).targets
    return target


@cases("tightness/ladders/*")
def test_a_ladder_rises_from_0_to_1(path):
    steps = [scored(step) for step in sorted(path.glob("*.lean"))]
    scores = [step.tightness for step in steps]
    assert (scores[0], scores[-1]) == (0, 1)
    assert all(lower < higher for lower, higher in pairwise(scores))
    assert [step.witness is None for step in steps] == [step.is_complete for step in steps]
    assert not any(step.is_lower_bound for step in steps)


@cases("tightness/traps/*.lean")
def test_a_trap(path):
    expected = heading(path)["expect"]
    if expected == "error":
        with pytest.raises(LeanError):
            scored(path)
        return
    target = scored(path)
    found = {
        "contradictory": target.status == "contradictory",
        "zero": target.tightness == 0 and target.rules_out_nothing,
        "one": target.tightness == 1,
        "loose": target.tightness not in (None, 1) and not target.rules_out_nothing,
    }
    assert [kind for kind, is_so in found.items() if is_so] == [expected]


@cases("fol/*.fol")
def test_a_fol_file(path):
    # Of 12 interpretations of `lockers`, up to renaming, 2 give one of three guests two lockers.
    expected = {
        "corners": 1,
        "larger": 1,
        "upper_bound": pytest.approx(0.68, abs=0.005),
        "lockers": pytest.approx(1 - 2 / 12 * log(2) / log(3) / 3),
    }
    target = scored(path)
    assert (target.tightness, target.interval) == (expected[path.stem], None)
