"""Random small relations get the answers that a naive fixed point gives.

`LEANBRIDGE_DIFFERENTIAL_SEEDS=10-99` chooses the seeds, both ends included. With `pytest -s`, each
finding is printed when it is made, with the call and the relations that it needs.
"""

import os

import pytest

from .comparison import Comparison, Report

SEEDS = os.environ.get("LEANBRIDGE_DIFFERENTIAL_SEEDS", "3-4")


@pytest.fixture(scope="module")
def report(toolchain, tmp_path_factory):
    first, _, last = SEEDS.partition("-")
    report = Report()
    for seed in range(int(first), int(last or first) + 1):
        Comparison(seed, report).run(tmp_path_factory.mktemp(f"seed{seed}-"))
    return report


def require_at_most(report, topic, most):
    found = report.findings.get(topic, [])
    if len(found) > most:
        pytest.fail("\n".join([f"{topic}: {len(found)} times", *found[:10]]), pytrace=False)


def test_every_question_is_answered(report, capsys):
    with capsys.disabled():
        print(f"\nseeds {SEEDS}: {report}")
    require_at_most(report, "error", 0)
    assert report.totals["verdicts"] > report.totals["relations"] > 0


@pytest.mark.parametrize(
    "fault", ["wrong verdict", "wrong enumeration", "wrong sample", "unreached", "not derived"]
)
def test_never(report, fault):
    require_at_most(report, fault, 0)


@pytest.mark.parametrize(
    ("outcome", "total", "share"),
    [
        ("unknown", "verdicts", 0.15),
        ("short enumeration", "modes", 0.15),
        ("gave up", "modes", 0.15),
        ("endless", "modes", 0.15),
    ],
)
def test_rarely(report, outcome, total, share):
    """About a tenth of the searches of each kind end at a limit."""
    require_at_most(report, outcome, share * report.totals[total])
