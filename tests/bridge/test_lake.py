"""Agreeing with `lake build`: the arguments that it gives Lean, and its log."""

import subprocess
import tomllib
from pathlib import Path

import psutil
import pytest

from leanbridge.errors import LeanError, TimeLimitError
from leanbridge.lean.bridge.declared import Declared
from leanbridge.lean.toolchain.cache import digest, locked

LIMITS = """\
import Demo.Base
def limits := by_elab do
  let options ← Lean.getOptions
  let heartbeats := Lean.Core.getMaxHeartbeats options / 1000
  return Lean.toExpr [Lean.maxRecDepth.get options, demo.level.get options, heartbeats]
"""
ARGUMENTS = {
    "toml": """\
weakLeanArgs = ["-D", "maxRecDepth=777", "-Dweak.demo.level=1", "--tstack=65536"]
moreLeanArgs = ["-Dweak.demo.level=2", "-DmaxHeartbeats=1", "-j1", "-DwarningAsError=true"]
leanOptions = { maxHeartbeats = 300000 }
""",
    "lean": """\
  where
  weakLeanArgs := #["-D", s!"maxRecDepth={700 + 77}", "-Dweak.demo.level=1"]
  moreLeanArgs := #["-Dweak.demo.level=2", "-DmaxHeartbeats=1"]
  leanOptions := #[⟨`maxHeartbeats, .ofNat 300000⟩]
""",
}
TARGETS = """\
srcDir = "src"
weakLeanArgs = ["weak"]
moreLeanArgs = ["package"]
lean_lib = [
  { name = "A", moreLeanArgs = ["A"] },
  { name = "Below", globs = ["A.«b c».+"], weakLeanArgs = ["below"] },
  { name = "B", srcDir = "other", moreLeanArgs = ["B"] },
]
lean_exe = [{ name = "tool", root = "Cli.Main", moreLeanArgs = ["tool"] }]
"""


@pytest.mark.parametrize("kind", ["toml", "lean"])
def test_a_file_that_needs_the_lakefiles_arguments_loads(make_lake_project, start, evaluate, kind):
    project = make_lake_project(kind, ARGUMENTS[kind])
    option = "import Lean\nregister_option demo.level : Nat := { defValue := 0 }\n"
    project.write("Demo/Base.lean", option)
    built = project.write("Demo.lean", LIMITS + "#eval limits")
    assert "[777, 2, 300000]" in project.lake("build")
    built.write_text(LIMITS + "theorem unproved : limits ≠ [] := sorry", "utf-8")
    for _ in ("asked", "remembered"):
        assert evaluate(start(built), "limits") == "[777, 2, 300000]"


def test_a_library_from_the_arguments_is_loaded(make_lake_project, start, toolchain):
    project = make_lake_project("toml", 'moreLeanArgs = ["--load-dynlib=./own.so"]\n')
    project.write("own.c", "int seven(void) { return 7; }")
    compiler = [toolchain.program("leanc"), "-shared", "own.c", "-o", "own.so"]
    subprocess.run(compiler, cwd=project.root, env=toolchain.environment(), check=True)
    worker = start(project.write("Demo.lean", ""))
    worker.load()
    maps = (each.path for child in psutil.Process().children() for each in child.memory_maps())
    assert str(project.root / "own.so") in maps


@pytest.mark.parametrize(
    ("file", "arguments"),
    [
        ("src/A/b c.lean", "weak package A"),
        ("src/A/b c/D.lean", "weak below package"),
        ("src/other/B/C.lean", "weak package B"),
        ("src/Cli/Main.lean", "weak package tool"),
        ("src/B.lean", "weak package"),
    ],
)
def test_a_file_has_the_arguments_of_its_own_target(file, arguments):
    declared = Declared(Path("/demo"), tomllib.loads(TARGETS))
    assert declared.lean_arguments(Path("/demo", file)) == arguments.split()


def test_a_failure_keeps_all_of_lakes_log(make_lake_project, start):
    project = make_lake_project("toml", '[[require]]\nname = "other"\npath = "other"\n')
    project.write("other/lakefile.toml", 'name = "other"\n[[lean_lib]]\nname = "Other"\n')
    project.write("other/Other.lean", "def b := elsewhere")
    own = project.write("Demo/Base.lean", '#eval IO.println "a clue"\ndef a := here')
    with pytest.raises(LeanError) as caught:
        start(project.write("Demo.lean", "import Demo.Base\nimport Other")).load()
    text = str(caught.value)
    assert text.startswith(f"{own}:2:9: error: Unknown identifier `here`")
    assert [text.count(part) for part in ("`here`", "`elsewhere`", "a clue")] == [1, 1, 1]


def test_the_time_limit_keeps_lakes_log_and_covers_waiting_for_it(lake_project, start):
    lake_project.write("Demo/Quick.lean", '#eval IO.println "a clue"')
    lake_project.write("Demo/Slow.lean", "import Demo.Quick\n#eval IO.sleep 600000")
    path = lake_project.write("Demo.lean", "import Demo.Slow")
    lake_project.lake("build", "Demo.Quick")
    with pytest.raises(TimeLimitError, match=r"(?s)`--time` raises it.*Demo/Quick.lean.*a clue"):
        start(path, time_limit=6).load()
    with locked(f"lake-{digest(str(lake_project.root))}"), pytest.raises(TimeLimitError):
        start(path, time_limit=1.5).load()
