import json

import pytest

from ..support import run

SPEC = ("--spec", "∃ n, Small n")


def test_sample_as_json(source):
    result = run("sample", source, *SPEC, "--count", 40, "--seed", 5, "--stats", "-f", "json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["seed"], len(report["values"])) == (0, 5, 40)
    assert set(report["values"]) == {"0", "1", "2"}
    assert report["stats"]["rules"] == {"Small.mk": 40}
    assert sorted(path.name for path in source.parent.iterdir()) == ["Small.lean"]


def test_sample_names_the_seed_that_repeats_it(source):
    first = run("sample", source, *SPEC)
    seed = first.stderr.split("--seed ")[1].rstrip(".\n")
    assert len(first.stdout.splitlines()) == 20
    assert run("sample", source, *SPEC, "--seed", seed).stdout == first.stdout


def test_statistics_as_text(source):
    text = run("sample", source, *SPEC, "--count", 50, "--seed", 1, "--stats").stdout
    assert "distinct         3 of 50 (6.0%)" in text
    assert "failed attempts  0 of 50 (0.0%)" in text
    assert "100.0%  Small.mk" in text


def test_enumerate_as_json_with_a_negative_argument(source):
    spec = "fun (lo : Int) => ∃ n, lo < n ∧ n < 0"
    result = run("enumerate", source, "--spec", spec, "--arg", "-2", "-f", "json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["values"], report["exhausted"]) == (0, ["-1"], True)


@pytest.mark.parametrize(
    ("prop", "verdict", "status"),
    [("Small 2", "holds", 0), ("Small 3", "fails", 1), ("∃ n : Nat, n * n % 4 = 2", "unknown", 1)],
)
def test_check_as_json(source, prop, verdict, status):
    result = run("check", source, "Small 0", prop, "--fuel", 1000, "-f", "json")
    assert result.returncode == status
    assert [(r["prop"], r["verdict"]) for r in json.loads(result.stdout)["results"]] == [
        ("Small 0", "holds"),
        (prop, verdict),
    ]


def test_out_takes_the_report(source):
    out = source.parent / "report.txt"
    assert run("check", source, "Small 1", "-o", out).stdout == ""
    assert out.read_text("utf-8") == "holds    Small 1\n"


def test_out_never_replaces_a_lean_file(source):
    before = source.read_bytes()
    assert run("check", source, "Small 1", "-o", source).returncode == 2
    assert source.read_bytes() == before


def test_what_the_file_prints_stays_out_of_the_json(folder):
    path = folder.write(
        "Noisy.lean", '#eval IO.println "noise"\ndef f (n : Nat) := dbgTrace "x" fun _ => n'
    )
    report = json.loads(run("check", path, "f 1 = 1", "-f", "json").stdout)
    assert report["results"][0]["verdict"] == "holds"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample"], "--spec"),
        (["sample", "--spec", "∃ n, Smal n"], "Smal"),
        (["sample", "--spec", "Small 1"], "has no output"),
        (["sample", *SPEC, "--count", "-1"], "--count"),
        (["sample", *SPEC, "--weight", "Small.mk"], "RULE=N"),
        (["sample", *SPEC, "--weight", "Small.mk=101"], "between 0 and 100"),
        (["derive", "--spec", "generator fun n => Small n"], "has no output"),
        (["check", "Small 1", "--time", "nan"], "--time"),
        (["check", "Small 1", "-o", "."], "cannot write"),
    ],
)
def test_bad_usage_exits_with_2(source, arguments, message):
    result = run(arguments[0], source, *arguments[1:], cwd=source.parent)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_missing_toolchain_exits_with_3(folder, source):
    folder.write("lean-toolchain", "leanprover/lean4:v4.0.0\n")
    result = run("check", source, "Small 1")
    assert (result.returncode, "4.0.0" in result.stderr) == (3, True)
