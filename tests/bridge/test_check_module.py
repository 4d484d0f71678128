MODULE = """\
module
public def shown := 1
def hidden (n : Nat) := (List.range n).foldl (· + ·) 0
"""


def test_a_derived_module_sees_only_what_it_imports(folder, start, evaluate):
    worker = start(folder.write("A.lean", "private def secret := 1\ndef a := 2"))
    text = "import A\n#check a\n#check secret\n#check LeanBridge.version\ndef f (x : Nat) := a"
    found = worker.check_module(text)
    assert [(d.line, d.severity) for d in found] == [(3, "error"), (4, "error"), (5, "warning")]
    assert found[0].path == folder.root / "A/Derived.lean"
    assert worker.check_module(text, lint=False) == found[:2]
    assert evaluate(worker, "secret") == "1"
    assert [path.name for path in folder.root.iterdir()] == ["A.lean"]


def test_a_module_needs_import_all_for_private_names(folder, start, evaluate):
    worker = start(folder.write("A.lean", MODULE))
    assert worker.load().is_module
    body = "public import LeanBridge\ndef b := shown + hidden 3"
    assert worker.check_module(f"module\nimport all A\n{body}") == []
    assert [d.line for d in worker.check_module(f"module\nimport A\n{body}")] == [4]
    assert evaluate(worker, "hidden 5") == evaluate(worker, "hidden 5", native=True) == "10"


def test_a_module_cannot_import_a_plain_file(folder, start):
    (error,) = start(folder.write("A.lean", "")).check_module("module\nimport A")
    assert "cannot import non-`module` A" in error.message


def test_initializers_run_for_the_importer(folder, start):
    worker = start(folder.write("A.lean", "initialize counter : IO.Ref Nat ← IO.mkRef 4"))
    text = "import A\n/-- info: 4 -/\n#guard_msgs in\n#eval counter.get"
    assert worker.check_module(text) == worker.check_module(text) == []
