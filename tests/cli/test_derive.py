import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ..support import run
from .conftest import SMALL

BELOW = "fun k => ∃ n, Small n ∧ n < k"

UNSUPPORTED = """\
opaque Approved : Nat → Prop
inductive Signed (n : Nat) : Prop where
  | mk : Approved n → Signed n
"""


def record(derived):
    return json.loads(derived.read_text("utf-8").splitlines()[1].removeprefix("-- leanbridge: "))


def test_json_names_what_was_derived(source, derived):
    result = run("derive", source, "-f", "json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["written"], report["skipped"]) == (0, [str(derived)], [])
    assert [(entry["relation"], entry["kind"], entry["spec"]) for entry in report["derived"]] == [
        ("Small", "checker", "fun n => Small n"),
        ("Small", "generator", "∃ n, Small n"),
        ("Small", "enumerator", "∃ n, Small n"),
    ]
    assert record(derived) == {"format": 1, "natural": True, "specs": []}


def test_check_tells_missing_fresh_and_stale_apart(source, derived):
    assert run("derive", source, "--check").returncode == 1
    assert not derived.parent.exists()
    run("derive", source)
    before = derived.stat().st_mtime_ns
    assert run("derive", source, "--check").returncode == 0
    assert "unchanged" in run("derive", source).stdout
    source.write_text(SMALL.replace("3", "4"), "utf-8")
    stale = run("derive", source, "--check")
    assert (stale.returncode, "stale" in stale.stdout) == (1, True)
    assert derived.stat().st_mtime_ns == before


def test_specs_add_up_until_a_reset(source, derived):
    run("derive", source, "--spec", f"generator {BELOW}")
    run("derive", source, "--spec", "fun n => Small n")
    assert record(derived)["specs"] == [f"generator {BELOW}", "fun n => Small n"]
    assert "EnumSizedSuchThat" not in derived.read_text("utf-8")
    assert run("derive", source, "--check").returncode == 0
    run("derive", source, "--reset")
    assert record(derived) == {"format": 1, "natural": True, "specs": []}


def test_one_option_does_not_erase_another(source, derived):
    run("derive", source, "--weight", "Small.mk=3")
    run("derive", source, "--score", "density")
    assert record(derived).get("scoring") == "density"
    assert record(derived).get("weights") == {"Small.mk": 3}


def test_a_recorded_spec_that_no_longer_elaborates_points_to_reset(source):
    run("derive", source, "--spec", BELOW)
    source.write_text(SMALL.replace("Small", "Tiny"), "utf-8")
    result = run("derive", source)
    assert (result.returncode, "--reset" in result.stderr) == (2, True)


def test_a_recorded_spec_is_kept_while_it_cannot_be_derived(folder, derived):
    text = "def cap : Nat := {}\n" + SMALL.replace("3", "cap")
    source = folder.write("Small.lean", text.format(3))
    run("derive", source, "--spec", BELOW)
    folder.write("Small.lean", text.format("sorry"))
    assert run("derive", source).returncode == 2
    assert record(derived)["specs"] == [BELOW]


def test_explain_shows_steps_and_warns_of_a_filter(folder):
    text = SMALL + "inductive Rare : Nat → Prop where\n  | mk : n * n % 97 = 1 → Rare n\n"
    small, rare = run("derive", folder.write("Two.lean", text), "--explain").stdout.split("Rare", 1)
    assert " : Nat below 3" in small
    assert "checking" not in small
    assert "checking     check " in rare
    assert "slow" in rare


def test_explain_keeps_the_names_of_a_rule(folder):
    text = "inductive Small : Nat → Prop where\n  | mk : count < 3 → Small count\n"
    result = run("derive", folder.write("Small.lean", text), "--explain")
    assert "draw count : Nat below 3" in result.stdout


def test_an_error_elsewhere_is_a_note(folder, derived):
    folder.write("Small.lean", SMALL + "\ndef wrong : Nat := true\n")
    result = run("derive", "Small.lean", cwd=folder.root)
    assert (result.returncode, derived.exists()) == (0, True)
    assert result.stderr.startswith("Small.lean:4:19: note: Lean has an error here: Type mismatch")


def test_an_error_that_leaves_nothing_to_derive_keeps_the_module(folder, source, derived):
    run("derive", source)
    before = derived.read_bytes()
    folder.write("Small.lean", SMALL.replace("Prop", "Prop )"))
    result = run("derive", "Small.lean", cwd=folder.root)
    assert (result.returncode, derived.read_bytes()) == (2, before)
    assert ": error: unexpected token ')'" in result.stderr


def test_an_unsupported_rule_is_named_and_the_rest_is_derived(folder):
    source = folder.write("Small.lean", SMALL + UNSUPPORTED)
    result = run("derive", source, "-f", "json")
    report = json.loads(result.stdout)
    assert result.returncode == 0
    assert {entry["relation"] for entry in report["derived"]} == {"Small"}
    assert {entry["relation"] for entry in report["skipped"]} == {"Signed"}
    assert f"{source}:5:" in result.stderr
    assert "rule `Signed.mk`" in result.stderr
    assert "`Approved n`" in result.stderr
    assert run("derive", source, "--spec", "fun n => Signed n").returncode == 2


@pytest.mark.parametrize("edit", [lambda _: "def mine := 1\n", lambda text: text + "-- mine\n"])
def test_a_foreign_or_edited_file_is_left_alone(source, derived, edit):
    run("derive", source)
    text = edit(derived.read_text("utf-8"))
    derived.write_text(text, "utf-8")
    result = run("derive", source, "--reset")
    assert (result.returncode, "left as it is" in result.stderr) == (2, True)
    assert derived.read_text("utf-8") == text


def test_a_checkout_with_crlf_is_still_ours(source, derived):
    run("derive", source)
    derived.write_bytes(derived.read_bytes().replace(b"\n", b"\r\n"))
    assert run("derive", source, "--check").returncode == 0
    assert run("derive", source, "--spec", BELOW).returncode == 0
    assert record(derived)["specs"] == [BELOW]


def test_one_bad_file_does_not_stop_the_others(folder, source, derived):
    result = run("derive", folder.write("Bad.lean", "def"), "Missing.lean", source, "-f", "json")
    assert result.returncode == 2
    assert json.loads(result.stdout)["written"] == [str(derived)]
    assert "Bad.lean:1:" in result.stderr
    assert "Missing.lean" in result.stderr


def test_one_slow_file_does_not_stop_the_others(folder, source, derived):
    slow = folder.write("Slow.lean", "#eval IO.sleep 60000")
    assert run("derive", slow, source, "--time", "4").returncode == 2
    assert derived.exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("my specs/Café crème.lean", SMALL),
        ("01-first.v2.lean", SMALL),
        ("Windows.lean", "\ufeff" + SMALL.replace("\n", "\r\n")),
    ],
    ids=["spaces and accents", "leading digit", "BOM and CRLF"],
)
def test_files_as_people_save_them(folder, name, text):
    path = folder.write(name, text)
    assert run("derive", path).returncode == 0
    assert "Decidable (Small n)" in (path.with_suffix("") / "Derived.lean").read_text("utf-8")
    assert run("enumerate", path, "--spec", "∃ n, Small n").stdout == "0\n1\n2\n"


def test_two_runs_at_once_keep_the_specs_and_options_of_both(folder, derived):
    # Neither load ends before the other has begun, so both runs have read the same record.
    arrived = folder.root / "arrived"
    arrived.mkdir()
    barrier = f"""#eval show IO Unit from do
  IO.FS.writeFile s!"{arrived}/{{← IO.Process.getPID}}" ""
  while (← System.FilePath.readDir "{arrived}").size < 2 do IO.sleep 20
"""
    source = folder.write("Small.lean", SMALL + barrier)
    flags = [(BELOW, "--weight", "Small.mk=3"), ("fun n => Small n", "--score", "density")]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda each: run("derive", source, "--spec", *each), flags))
    assert [result.returncode for result in results] == [0, 0]
    found = record(derived)
    assert sorted(found["specs"]) == [BELOW, "fun n => Small n"]
    assert (found["weights"], found["scoring"]) == ({"Small.mk": 3}, "density")
