"""The editor commands in the language server: the package from git, the tool from a wheel."""

import json
import re
import subprocess
import time
from contextlib import closing

import psutil
import pytest

from leanbridge.lean.toolchain.sources import package_files

from ..conftest import Folder, LakeProject
from ..support import run
from .client import Editor

TREES = """\
import LeanBridge.Specimen
inductive Tree where
  | leaf
  | node (left : Tree) (key : Nat) (right : Tree)
inductive Bst : Nat → Nat → Tree → Prop where
  | leaf : Bst lo hi .leaf
  | node : lo < x → x < hi → Bst lo x l → Bst x hi r → Bst lo hi (.node l x r)
def Tree.insert (k : Nat) : Tree → Tree
  | .leaf => .node .leaf k .leaf
  | .node l x r => if k < x then .node (l.insert k) x r else .node l x (r.insert k)
"""
NEXT = TREES.count("\n") + 1
BST = "(fun lo hi => ∃ t, Bst lo hi t)"
COUNT = (
    "#eval List.length <$> runSizedEnum (EnumSizedSuchThat.enumSizedST (fun t => Bst 0 3 t)) 9\n"
)


@pytest.fixture(scope="module")
def project(tmp_path_factory, toolchain, wheel, lend_build):
    package = Folder(tmp_path_factory.mktemp("package"))
    for name, text in package_files().items():
        package.write(name, text)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "The package"]):
        subprocess.run(["git", *command], cwd=package.root, check=True)
    made = LakeProject.new(tmp_path_factory.mktemp("editor") / "demo", toolchain, wheel=wheel)
    assert run("init", "--git", package.root.as_uri(), cwd=made.root).returncode == 0
    assert "warning" not in made.lake("update")
    lend_build(made.root / ".lake/packages/leanbridge")
    assert "warning" not in made.lake("build", "LeanBridge.Specimen")
    return made


@pytest.fixture(scope="module")
def editor(project):
    with closing(Editor(project, "Demo.lean")) as opened:
        yield opened


def texts(editor, more):
    return [text for _, _, text in editor.messages(TREES + more)]


def test_an_edit_of_the_relation_changes_the_instances(editor):
    text = f"{TREES}derive_enumerator {BST}\n{COUNT}"
    assert editor.messages(text) == [(NEXT + 1, "info", "5")]
    assert editor.messages(text.replace("x < hi", "x + 1 < hi")) == [(NEXT + 1, "info", "2")]


def test_each_kind_of_entry_and_the_options_of_specimen(editor):
    assert texts(
        editor,
        f"""
set_option specimen.autoDeriveDeps true
set_option specimen.multiOutput true
set_option specimen.scoreType "Scoring.DensityScore"
derive_mutual {BST}, checker (fun lo hi t => Bst lo hi t), enumerator {BST}
derive_generator (∃ lo hi t, Bst lo hi t)
example : Bst 0 2 (.node .leaf 1 .leaf) := by decide
#eval DecOpt.decOpt (Bst 0 1 (.node .leaf 1 .leaf)) 9
#eval show IO Bool from do
  let key ← Gen.run (Subtype.val <$> Gen.chooseNatLt 20 30 (by decide)) 5
  let t ← runSizedGen (ArbitrarySizedSuchThat.arbitrarySizedST (fun t => Bst 0 20 t)) 9
  let (lo, hi, u) ← Gen.run (ArbitrarySuchThat.arbitraryST fun (lo, hi, t) => Bst lo hi t) 9
  return Bst 0 30 (t.insert key) ∧ Bst lo hi u
""",
    ) == ["Except.ok false", "true"]


def test_deriving_for_mutual_and_polymorphic_types(editor):
    assert texts(
        editor,
        """
mutual
inductive Even | zero | next (n : Odd) deriving Repr
inductive Odd | next (n : Even) deriving Repr
end
deriving instance Enum, Arbitrary for Even, Odd
inductive Box (α : Type) | full (a : α) deriving Arbitrary, Enum, Repr
#eval List.take 2 <$> runEnum (α := Even) 4
#eval runEnum (α := Box Bool) 4
#eval (fun _ => 1) <$> runArbitrary (α := Box Odd) 4
""",
    ) == ["[Even.zero, Even.next (Odd.next (Even.zero))]", "[Box.full false, Box.full true]", "1"]


TYPING = """
inductive Ty | nat | fn (a b : Ty)
inductive Tm | lit (n : Nat) | var (i : Nat) | app (f x : Tm) | lam (a : Ty) (body : Tm)
inductive Lookup : List Ty → Nat → Ty → Prop
  | here : Lookup (a :: Γ) 0 a
  | there : Lookup Γ i a → Lookup (b :: Γ) (i + 1) a
inductive Typed : List Ty → Tm → Ty → Prop
  | lit : Typed Γ (.lit n) .nat
  | var : Lookup Γ i a → Typed Γ (.var i) a
  | lam : Typed (a :: Γ) e b → Typed Γ (.lam a e) (.fn a b)
  | app : Typed Γ x a → Typed Γ f (.fn a b) → Typed Γ (.app f x) b
"""
TYPED = "derive_mutual (fun Γ a => ∃ e, Typed Γ e a)"


def test_dependencies_are_derived_unless_that_is_turned_off(editor):
    use = """, checker (fun Γ e a => Typed Γ e a)
#eval show IO _ from do
  let e ← runSizedGen (ArbitrarySizedSuchThat.arbitrarySizedST (Typed [.nat] · .nat)) 9
  return DecOpt.decOpt (Typed [.nat] e .nat) 100"""
    assert texts(editor, TYPING + TYPED + use) == ["Except.ok true"]
    (text,) = texts(editor, f"{TYPING}set_option leanbridge.autoDeriveDeps false\n{TYPED}")
    assert "this needs an instance for" in text
    assert "Lookup" in text


def test_several_outputs_can_be_turned_off(editor):
    shown = f"set_option leanbridge.textOutput 3\n{TYPED}"
    (usual,), (single,) = (
        texts(editor, f"{TYPING}set_option leanbridge.multiOutput {is_on}\n{shown}")
        for is_on in ("true", "false")
    )
    assert re.search(r"produce \w+, \w+ such", usual)
    assert not re.search(r"produce \w+, \w+ such", single)


def test_local_and_scoped(editor):
    text = f"""{TREES}section
local derive_enumerator {BST}
{COUNT}end
{COUNT}namespace Small
scoped derive_enumerator {BST}
end Small
{COUNT}open Small
{COUNT}"""
    assert [kind for _, kind, _ in editor.messages(text)] == ["info", "error", "error", "info"]


def test_an_error_is_reported_at_its_rule(editor):
    ((line, kind, text),) = editor.messages(f"""{TREES}inductive Hard : Nat → Prop where
  | easy : Hard 0
  | hard : (∀ g : Nat → Nat, g n = g (n * n)) → Hard n
derive_checker (fun n => Hard n)""")
    assert (line, kind) == (NEXT + 2, "error")
    assert "infinitely many values" in text


def test_the_plan_as_a_widget_and_as_text(editor):
    (plan,) = texts(editor, f"set_option leanbridge.textOutput 3 in\nderive_generator {BST}")
    assert "rule node" in plan
    position = {"line": NEXT, "character": 1}
    (widget,) = editor.call("Lean.Widget.getWidgets", NEXT + 1, position)["widgets"]
    (mode,) = widget["props"]["modes"]
    assert mode["title"] == "generator: fun lo hi => ∃ t, Bst lo hi t"
    assert "draw x : Nat" in json.dumps([line for line in mode["lines"] if line["tag"]])


def test_the_tactic(editor, project):
    false, true, admitted = editor.messages(f"""{TREES}\
theorem wrong (h : Bst 0 9 t) (_ : 0 < k) (_ : k < 9) : Bst 0 9 (t.insert k) := by
  leanbridge_test
theorem right (xs : List α) : xs.reverse.reverse = xs := by
  cases xs
  · rfl
  · leanbridge_test""")
    assert false[:2] == (NEXT + 1, "error")
    assert "t := Tree.node Tree.leaf 1 Tree.leaf\n  k := 1" in false[2]
    assert "confirmed by Lean's kernel" in false[2]
    assert "passed 1,000 tests" in true[2] + admitted[2]
    assert "sorry" in true[2] + admitted[2]
    assert not (project.root / ".leanbridge").exists()


def test_plausible_is_the_tactic_where_that_library_is_not_imported(editor):
    (text,) = texts(editor, "example (t : Tree) : t.insert 0 = t := by plausible")
    assert "t := Tree.leaf" in text


def test_sample_and_tightness(editor):
    trees, truths, _, loose, tight = texts(
        editor,
        """
#sample ∃ t, Bst 0 2 t ∧ t ≠ .leaf
#sample Bool
opaque half : Nat → Nat
def even (n : Nat) := n % 2 = 0
theorem twice (n : Nat) : half (2 * n) = n := sorry
#tightness
#tightness half given even""",
    )
    assert set(trees.split("\n")) == {"Tree.node Tree.leaf 1 Tree.leaf"}
    assert set(truths.split("\n")) == {"false", "true"}
    assert loose.startswith("half 1 may be 0 or 1")
    assert tight.startswith("half: tightness 1, complete")


def script(project, text):
    path = project.write("tool", f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return f'set_option leanbridge.command "{path}"\nderive_generator {BST}'


def test_without_the_tool_it_says_what_to_install(editor):
    (text,) = texts(editor, f'set_option leanbridge.command "absent"\nderive_generator {BST}')
    assert "Install the Python package leanbridge" in text


def test_a_tool_of_another_version_says_so(editor, project):
    older = (
        "import leanbridge; leanbridge.__version__ = '0.0.1'; import leanbridge.cli as c; c.main()"
    )
    (text,) = texts(editor, script(project, f'exec python -c "{older}" "$@"'))
    assert "the tool has version 0.0.1" in text


def test_a_cancelled_elaboration_ends_the_tool(editor, project, survivors):
    assert texts(editor, "") == []
    editor.type(TREES + script(project, "exec sleep 600"))
    end, waiting = time.monotonic() + 30, []
    while not waiting and time.monotonic() < end:
        time.sleep(0.1)
        waiting = [p for p in psutil.Process(editor.pid).children(True) if p.name() == "sleep"]
    assert waiting
    assert texts(editor, "") == []
    assert survivors(waiting) == []


def test_the_command_line_reads_a_file_that_uses_the_commands(project):
    theorem = "theorem empty (h : Bst 0 9 t) : t = .leaf := sorry"
    project.write("Demo/Both.lean", f"{TREES}derive_generator {BST}\n{theorem}")
    result = run("test", "Demo/Both.lean", cwd=project.root, env=project.environment())
    assert "t := Tree.node Tree.leaf 1 Tree.leaf" in result.stdout, result.stderr
