"""Files as people really save them give the clean file's result, or a message with the cause."""

import json
import os

import pytest

from ..support import run

FILES = {
    "Spec.lean": "-- é\ndef f (n : Nat) :=\n  n / 2\ntheorem low (n : Nat) :\n  f n ≤ n := sorry\n",
    "Spec.fol": "-- é\nsort S.\nrel r : S.\naxiom exists x : S .\n  r(x).\n",
    "one.model": "-- é\nmodel S =\n  {a, b}.\nr(a) = true.\n",
    "leanbridge.yaml": "# é\ntightness:\n  model-bound: 2\n  epsilon: 1\n",
}
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mark": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
}


def results(root, *, lean="Spec.lean", env=None, cwd=None):
    found = []
    for arguments in ([root / lean], [root / "Spec.fol", "-i", root / "one.model"]):
        result = run("tightness", *arguments, "-f", "json", cwd=cwd, env=env)
        assert result.returncode == 0, result.stderr
        found.append(json.loads(result.stdout)["targets"])
    return found


def saved(root, change=str):
    root.mkdir(exist_ok=True)
    for name, text in FILES.items():
        (root / name).write_text(change(text), "utf-8", newline="")
    return root


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = results(saved(tmp_path_factory.mktemp("clean")))
    assert [targets[0]["bounds"]["n"] for targets in found] == [2, 2]
    return found


@pytest.mark.parametrize("form", FORMS)
def test_forms(tmp_path, clean, form):
    assert results(saved(tmp_path, FORMS[form])) == clean


def test_tabs(tmp_path, clean):
    def with_tabs(name):
        (saved(tmp_path) / name).write_text(FILES[name].replace("  ", "\t"), "utf-8")
        return tmp_path

    assert results(with_tabs("Spec.fol")) == results(with_tabs("one.model")) == clean
    assert (
        "Spec.lean:3:0: note: Lean has an error here: tabs"
        in run("test", with_tabs("Spec.lean")).stderr
    )
    assert (
        "yaml:3:0: error: found character '\\t'" in run("test", with_tabs("leanbridge.yaml")).stderr
    )


def test_paths_locales_and_working_directories(tmp_path, clean):
    root = saved(tmp_path / "1 dépôt $HOME")
    (root / "Spec.lean").rename(root / "2 é.lean")
    (tmp_path / "link").symlink_to(root)
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert results(tmp_path / "link", lean="2 é.lean", cwd="/") == clean
    assert results(root, lean="2 é.lean", env=ascii_only) == clean
    for command in (["derive"], ["check", "f 4 ≤ 2"], ["test", "--count", "10"]):
        result = run(command[0], "2 é.lean", *command[1:], cwd=root, env=ascii_only)
        assert (result.returncode, result.stderr) == (0, "")
        assert "\\udc" not in result.stdout
    assert run("derive", "--check", "2 é.lean", cwd=root).returncode == 0


def test_a_path_that_begins_like_the_namespace_stays_whole(folder):
    folder.write("Spec.lean", f"namespace Spec\n{FILES['Spec.lean']}")
    assert run("tightness", "Spec.lean", cwd=folder.root).stdout.startswith("Spec.lean:5:0: ")
