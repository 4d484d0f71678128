"""`leanbridge.yaml`, `--watch` and shell completion."""

import json
import os
import subprocess

import pytest

from ..support import COMMAND, copy_examples, run


@pytest.fixture
def specs(tmp_path):
    return copy_examples(tmp_path)


def configure(specs, text):
    (specs / "leanbridge.yaml").write_text(text, "utf-8", newline="")


def test_a_flag_beats_the_files_entry_which_beats_the_general_one(specs):
    text = (
        "tightness: {model-bound: 1, min: 0.9}\nfiles:\n  Doors.fol:\n    tightness: "
        "{model-bound: 2}\n"
    )
    configure(specs, "\ufeff" + text.replace("\n", "\r\n"))

    def bound(*arguments):
        result = run("tightness", "-f", "json", *arguments, cwd=specs)
        return json.loads(result.stdout)["targets"][0]["bounds"]["n"], result.returncode

    assert bound() == (2, 1)
    assert bound("-n", "3", "--min", "0") == (3, 0)
    assert bound("Maximum.lean")[0] == 1


def test_specs_and_weights(specs):
    configure(
        specs,
        "files:\n  SearchTree.lean:\n    derive:\n      spec: 'generator ∃ t, Bst 0 9 t'\n    "
        "  weight: {Bst.node: 3}\n",
    )
    assert run("derive", cwd=specs).returncode == 0
    header = (specs / "SearchTree/Derived.lean").read_text("utf-8").split("\n")[1]
    assert '"specs": ["generator ∃ t, Bst 0 9 t"], "weights": {"Bst.node": 3}' in header


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tightness:\n  epsilom: 1", ":2:2: error: unknown key `epsilom`. Did you mean `epsilon`?"),
        ("\ntightnes: {}", ":2:0: error: unknown key `tightnes`. Did you mean `tightness`?"),
        ("tightness:\n  epsilon: 7", ":2:11: error: `epsilon`: 7.0 is not in the range"),
        ("tightness: {pre: [a, b]}", "`pre` takes a single value"),
        ("tightness: {pre: a, pre: b}", "`pre` is given twice"),
        ("files: {Dors.fol: {}}", "there is no file `Dors.fol`"),
        ("format: 2", "Upgrade"),
        ("test:\n\tcount: 1", ":2:0: error: found character"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_faults(specs, text, message):
    configure(specs, text)
    result = run("tightness", "Doors.fol", cwd=specs)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_watch_answers_each_edit_even_a_bad_one(tmp_path):
    path = tmp_path / "Claim.lean"
    path.write_text("theorem t (n : Nat) : n < 3 := sorry", "utf-8")
    with subprocess.Popen(
        [*COMMAND, "test", path, "--watch", "--count=50"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:

        def answer():
            return "".join(iter(process.stdout.readline, "Waiting for an edit.\n"))

        try:
            assert "n := 3" in answer()
            for text, expected in (
                ("n <", "an error here: unexpected"),
                ("n < n + 1", "passed 50 tests"),
            ):
                (tmp_path / "draft").write_text(f"theorem t (n : Nat) : {text} := sorry", "utf-8")
                (tmp_path / "draft").replace(path)
                assert expected in answer()
        finally:
            process.terminate()
        assert process.wait(30) == 130


def test_completion():
    asking = {"_LEANBRIDGE_COMPLETE": "bash_complete", "COMP_CWORD": "2"}
    result = run(env=os.environ | asking | {"COMP_WORDS": "leanbridge tightness --lean"})
    assert result.stdout == "plain,--lean-full\n"
