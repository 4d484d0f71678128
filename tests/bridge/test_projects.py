import shutil
from pathlib import Path

import pytest

from leanbridge import LeanFile
from leanbridge.errors import InputError, LeanError
from leanbridge.lean.bridge import Source, runtime_text

REPOSITORY = Path(__file__).parents[2]
NO_AUTO_IMPLICIT = {
    "toml": "leanOptions = { autoImplicit = false }\n",
    "lean": "  where leanOptions := #[⟨`autoImplicit, false⟩]\n",
}
BASE = "def triangle : Nat → Nat\n  | 0 => {}\n  | n + 1 => triangle n + n + 1\n"


@pytest.mark.parametrize("kind", ["toml", "lean"])
def test_imports_and_options_come_from_lake(make_lake_project, start, evaluate, kind):
    project = make_lake_project(kind, NO_AUTO_IMPLICIT[kind])
    project.write("Demo/Base.lean", BASE.format(0))
    worker = start(project.write("Demo/Top.lean", "import Demo.Base\ndef top := triangle 4"))
    loaded = worker.load()
    assert (loaded.module, loaded.runtime_module) == ("Demo.Top", "Demo.LeanBridge")
    assert loaded.runtime_copy == project.root / "Demo/LeanBridge.lean"
    assert evaluate(worker, "top") == evaluate(worker, "top", native=True) == "10"
    implicit = "def same (a : α) := a"
    assert "`α`" in worker.elaborate(implicit)[0].message
    header = "import Demo.Top\nimport Demo.LeanBridge\n"
    assert worker.check_module(header + "def v := LeanBridge.version") == []
    assert "`α`" in worker.check_module(header + implicit)[0].message
    assert not loaded.runtime_copy.exists()


def test_no_change_to_a_project_goes_unnoticed(lake_project, start, evaluate):
    lake_project.write("Demo/Base.lean", BASE.format(0))
    lake_project.write("Demo/Middle.lean", "import Demo.Base")
    lake_project.write("Demo/Other.lean", "def triangle (n : Nat) := n")
    path = lake_project.write("Demo/Top.lean", "import Demo.Middle")
    worker = start(path)
    seen = set()

    def reloaded():
        assert Source.locate(path).fingerprint() not in seen
        worker.load()
        seen.add(worker.source.fingerprint())
        assert None not in seen and Source.locate(path).fingerprint() in seen
        return evaluate(worker, "triangle 4")

    assert reloaded() == "10"
    lake_project.write("Demo/Base.lean", BASE.format(100))
    assert reloaded() == "110"
    shutil.rmtree(lake_project.root / ".lake/build")
    path.write_text("import Demo.Middle -- edited")
    assert reloaded() == "110"
    path.write_text("import Demo.Other")
    assert reloaded() == "4"
    lakefile = lake_project.root / "lakefile.toml"
    lakefile.write_text(lakefile.read_text() + NO_AUTO_IMPLICIT["toml"])
    assert reloaded() == "4"
    assert worker.elaborate("def same (a : α) := a") != []


def test_an_error_in_an_import_is_shown_at_its_line(lake_project, start):
    base = lake_project.write("Demo/Base.lean", "\ndef a : Nat := true")
    with pytest.raises(LeanError) as caught:
        start(lake_project.write("Demo/Top.lean", "import Demo.Base")).load()
    (error,) = caught.value.diagnostics
    assert (error.path, error.line, error.column) == (base, 2, 15)
    assert error.message.startswith("Type mismatch") and error.message.endswith("Nat")


def test_a_missing_import_and_a_broken_lakefile_are_bad_input(lake_project, start):
    path = lake_project.write("Demo/Top.lean", "import Demo.Gone")
    with pytest.raises(InputError, match=r"Demo\.Gone"):
        start(path).load()
    lake_project.write("lakefile.toml", "name = ")
    with pytest.raises(InputError, match=r"lakefile\.toml"):
        start(path).load()


def test_the_runtime_copy_builds_and_is_then_reused(make_lake_project, start, evaluate):
    extra = NO_AUTO_IMPLICIT["toml"] + '\n[[lean_lib]]\nname = "Second"\n'
    project = make_lake_project("toml", extra)
    copy = project.write("Demo/LeanBridge.lean", runtime_text())
    project.write("Demo.lean", "import Demo.LeanBridge")
    assert "warning" not in project.lake("build")
    for text in ("", "import Demo"):
        worker = start(project.write("Second.lean", text))
        loaded = worker.load()
        assert (loaded.runtime_module, loaded.runtime_copy) == ("Demo.LeanBridge", copy)
        assert evaluate(worker, "LeanBridge.version.isEmpty") == "false"
        assert worker.check_module("import Second\nimport Demo.LeanBridge") == []


def test_an_imported_copy_of_another_version_is_named(lake_project):
    copy = lake_project.write("Demo/LeanBridge.lean", 'def LeanBridge.version := "0.1.0"')
    path = lake_project.write("Demo.lean", "import Demo.LeanBridge")
    with LeanFile(path) as file, pytest.raises(InputError, match="another version") as caught:
        file.check(["True"])
    assert str(copy) in str(caught.value)


def test_a_required_package_needs_no_copy(make_lake_project, start, evaluate, tmp_path, lend_build):
    package = tmp_path / "leanbridge"
    shutil.copytree(REPOSITORY / "lean", package / "lean")
    for name in ("lakefile.lean", "lean-toolchain"):
        shutil.copy(REPOSITORY / name, package)
    lend_build(package)
    project = make_lake_project("toml", f'\n[[require]]\nname = "leanbridge"\npath = "{package}"\n')
    for text in ("", "import LeanBridge"):
        worker = start(project.write("Demo.lean", text))
        loaded = worker.load()
        assert (loaded.runtime_module, loaded.runtime_copy) == ("LeanBridge", None)
        assert evaluate(worker, "LeanBridge.version.isEmpty") == "false"


def test_the_copy_goes_under_a_root_of_several_components(make_lake_project, start):
    project = make_lake_project("toml", 'srcDir = "src"\nroots = ["Acme.Trees"]\n')
    loaded = start(project.write("src/Acme/Trees/Avl.lean", "")).load()
    assert loaded.runtime_copy == project.root / "src/Acme/Trees/LeanBridge.lean"


def test_a_file_outside_any_library_may_import_the_project(lake_project, start, evaluate):
    lake_project.write("Demo.lean", "def a := 3")
    worker = start(lake_project.write("notes/Try.lean", "import Demo"))
    assert (worker.load().module, worker.load().runtime_copy) == ("Try", None)
    assert evaluate(worker, "a") == "3"


def test_a_module_runs_code_that_its_imports_hide(lake_project, start, evaluate):
    lake_project.write("Demo/Base.lean", "module\npublic " + BASE.format(0))
    lake_project.write("Demo/Middle.lean", "module\nimport Demo.Base\npublic def m := triangle")
    worker = start(lake_project.write("Demo/Top.lean", "module\nimport Demo.Middle"))
    assert evaluate(worker, "m 4") == evaluate(worker, "m 4", native=True) == "10"
    text = "module\nimport all Demo.Top\nimport Demo.LeanBridge\ndef n := m 1"
    assert worker.check_module(text) == []


def test_precompiled_imports_and_initializers_stay_interpreted(make_lake_project, start, evaluate):
    project = make_lake_project("toml", "precompileModules = true\n")
    project.write("Demo/Base.lean", "initialize answer : Nat ← pure 42")
    worker = start(project.write("Demo/Top.lean", "import Demo.Base"))
    assert evaluate(worker, "answer", native=None) == "42"
    with pytest.raises(InputError, match="`answer` gets its value from `initialize`"):
        worker.compile("evaluateJob")
