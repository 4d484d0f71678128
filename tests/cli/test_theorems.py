import csv
import io
import json
import subprocess
from xml.etree import ElementTree

import pytest

from ..support import COMMAND, run

TRUE = "theorem easy (n : Nat) : n + 0 = n := sorry\n"
FALSE = 'theorem «<b>&» (s : String) : s ≠ "<x>" := sorry\n'
HUNTED = """
def tag (n : Nat) : String := if n < 3 then "<script>alert(1)</script>" else "b"
theorem «=1+1<img src=x>» : tag 0 ≠ tag 3 := sorry
theorem «<i>idle</i>» (n : Nat) : n = n := sorry
"""


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (TRUE, 0),
        (FALSE, 1),
        ("theorem none (n : Nat) (h : n < 0) : n = 1 := sorry", 1),
        ("theorem broken : 1 + := sorry", 2),
        ("", 2),
    ],
    ids=["true", "false", "vacuous", "error", "empty"],
)
def test_exit_status(folder, text, status):
    result = run("test", folder.write("Spec.lean", text), "--count", 50)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False)


def test_a_folder_with_one_bad_file_and_its_junit_report(folder):
    folder.write("a/Café crème.lean", "\ufeff" + (TRUE + FALSE).replace("\n", "\r\n"))
    folder.write("b/Broken.lean", "def x : Nat := true")
    folder.write(".lake/Hidden.lean", FALSE)
    result = run(
        "test",
        folder.root,
        "--count",
        500,
        "--seed",
        1,
        "-f",
        "json",
        "--junit",
        folder.root / "out.xml",
    )
    assert (result.returncode, "Broken.lean:1:15: error" in result.stderr) == (2, True)
    document = json.loads(result.stdout)
    assert [(t["verdict"], t["counterexample"]) for t in document["theorems"]] == [
        ("passed", None),
        ("falsified", {"s": '"<x>"'}),
    ]
    cases = ElementTree.parse(folder.root / "out.xml").findall(".//testcase")
    assert [case[0].tag for case in cases] == ["system-out", "failure", "error"]
    assert (cases[1].get("name"), cases[1].get("line")) == ("«<b>&»", "2")


def test_a_theorem_may_be_in_any_of_the_files(folder):
    files = folder.write("A.lean", TRUE), folder.write("B.lean", FALSE)
    assert run("test", *files, "--theorem", "easy", "--count", 10).returncode == 0
    assert run("test", *files, "--theorem", "neither", "--count", 10).returncode == 2


def test_time_alone_sets_no_count(folder):
    result = run("test", folder.write("A.lean", TRUE), "--time", 1, "-f", "json")
    assert json.loads(result.stdout)["theorems"][0]["tests"] > 10_000


def test_a_spreadsheet_with_decimal_commas_runs_no_name(folder):
    source = folder.write("=Tag.lean", HUNTED)
    result = run(
        "hunt",
        source.name,
        "--target",
        "tag",
        "-f",
        "csv",
        "--decimal-comma",
        "--count",
        50,
        cwd=folder.root,
    )
    rows = list(csv.DictReader(io.StringIO(result.stdout), delimiter=";"))
    assert (result.returncode, {row["file"] for row in rows}) == (1, {"'=Tag.lean"})
    assert {row["mean"] for row in rows} == {"1,00", ""}


def test_the_heat_map_shows_names_as_text(folder, view):
    page = folder.root / "map.html"
    run("hunt", folder.write("Tag.lean", HUNTED), "--target", "tag", "-o", page, "--count", 50)
    shown = view(page)
    assert shown.all("script, img, i") == []
    assert [each.text for each in shown.all(".map tbody th")] == ["«=1+1<img src=x>»"]
    assert "<script>alert(1)</script>" in shown.text(".finding.wrong")
    colours = [
        shown.all(cell)[0].value_of_css_property("background-color")
        for cell in ("td.caught", "td:not(.caught)")
    ]
    assert colours[0] != colours[1]


def test_a_reader_that_goes_away_is_no_bug(folder):
    path = folder.write("One.lean", "theorem one : 1 = 1 := rfl")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "test", path], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
