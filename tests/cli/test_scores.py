"""`tightness` from the command line, and its page in a browser."""

import json
from xml.etree import ElementTree

import pytest

from leanbridge.analyses.tightness.report import figure

from ..support import copy_examples, example, run


@pytest.fixture
def specs(tmp_path):
    return copy_examples(tmp_path)


def test_min_gates(specs):
    statuses = [run("analyze", specs / "Doors.fol", "--min", x).returncode for x in (0.5, 0.9)]
    assert statuses == [0, 1]


def test_several_files_show_the_change_and_a_bad_one_costs_only_itself(specs):
    member = "theorem member (xs : List Nat) (h : xs ≠ []) : maximum xs ∈ xs := sorry"
    (specs / "Tight.lean").write_text(example("Maximum") + member, "utf-8")
    (specs / "Bad.lean").write_text("theorem t : := sorry", "utf-8")
    result = run("compare", "Maximum.lean", "Bad.lean", "Tight.lean", "-f", "json", cwd=specs)
    document = json.loads(result.stdout)
    (loose,), (tight,) = (each["targets"] for each in document["results"])
    assert (result.returncode, document["format"]) == (2, 1)
    assert "Bad.lean:1:" in result.stderr
    assert (tight["tightness"], tight["change"]) == (1, 1 - loose["tightness"])


def test_a_score_is_never_rounded_to_an_end():
    assert list(map(figure, (0, 0.001, 0.5, 0.9999, 1))) == ["0", "<0.01", "0.50", "0.99", "1"]


def test_plots(specs):
    for name in ("plot.svg", "plot.png"):
        assert run("tightness", "Doors.fol", "-o", name, cwd=specs).returncode == 0
    assert "key_for(Door0)" in "".join(ElementTree.parse(specs / "plot.svg").getroot().itertext())
    assert (specs / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_page(specs, view):
    name = "«<img src=x onerror=document.title=1> $x$»"
    text = example("Maximum").replace("le_maximum", name)
    (specs / "Odd.lean").write_text(text, "utf-8")
    assert run("tightness", "Odd.lean", "--lean-full", "-o", "page.html", cwd=specs).returncode == 0
    page = view(specs / "page.html")
    assert "maximum [1, 1] may be 1 or 2" in page.text(".witness")
    assert "-n 3: 40 inputs" in page.text(".bounds")
    assert "x + maximum xs" in page.text(".wrong")
    assert name in page.text(".theorems")
    assert page.all("img") == []
    assert page.all("svg")[0].rect["height"] > 100
