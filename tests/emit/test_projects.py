"""Derived modules as Lean users meet them: built by Lake, imported, and run from `#eval`."""

import re

import pytest

from leanbridge import LeanFile

from ..conftest import LAKEFILES, LakeProject
from ..support import REPOSITORY, example

STRICT = "\n[leanOptions]\nautoImplicit = false\n"

SOURCES = {
    "Trees": "set_option autoImplicit true\n" + example("SearchTree"),
    "Graph": "set_option autoImplicit true\n" + example("Graph"),
    "Spines": """
import Demo.Trees
inductive Spine : Tree → Prop where
  | leaf : Spine .leaf
  | node {k r} : Spine r → Spine (.node .leaf k r)
""",
    "Imported": "import Demo.Trees\n",
    "Types": """
mutual
inductive Expr where
  | lit (n : Nat)
  | block (s : Stmt)
inductive Stmt where
  | skip
  | eval (e : Expr)
end
inductive Rose where
  | node (kids : List Rose)
inductive Stack (α : Type) where
  | empty
  | push (top : α) (rest : Stack α)
inductive Bits : Nat → Type where
  | nil : Bits 0
  | cons {n} (b : Bool) (rest : Bits n) : Bits (n + 1)
structure Shown where
  n : Nat
instance : Repr Shown := ⟨fun _ _ => "mine"⟩

inductive Literal : Expr → Prop where
  | mk {n} : Literal (.lit n)
inductive Bare : Rose → Prop where
  | mk : Bare (.node [])
inductive Sorted {α : Type} [LE α] : Stack α → Prop where
  | empty : Sorted .empty
  | one {x} : Sorted (.push x .empty)
  | push {x y s} : x ≤ y → Sorted (.push y s) → Sorted (.push x (.push y s))
inductive Clear : {n : Nat} → Bits n → Prop where
  | nil : Clear .nil
  | cons {n} {bs : Bits n} : Clear bs → Clear (.cons false bs)
inductive Zero' : Shown → Prop where
  | mk : Zero' ⟨0⟩
""",
    "Private": """
private def limit : Nat := 3
private inductive Small : Nat → Prop where
  | mk {n} : n < limit → Small n
inductive Pair : Nat × Nat → Prop where
  | mk {n} : Small n → Pair (n, n)
""",
    "Modular": """
module
private def limit : Nat := 3
public def fits (n : Nat) : Bool := n < limit
private inductive Hidden : Nat → Prop where
  | mk {n} : n < limit → Hidden n
public inductive Fits : Nat → Prop where
  | mk {n} : fits n → Fits n
public inductive Even : Nat → Prop where
  | zero : Even 0
  | more {n} : Even n → Even (n + 2)
""",
}

SPECS = {
    "Imported": [
        "fun hi t => ∃ lo, Bst lo hi t",
        "fun (ys : List Nat) => ∃ xs, List.Sublist xs ys",
    ]
}


def make_project(root, toolchain, kind, extra, names):
    project = LakeProject(root, toolchain)
    project.write(f"lakefile.{kind}", LAKEFILES[kind] + extra)
    project.write("lean-toolchain", f"leanprover/lean4:v{toolchain.version}\n")
    project.write("Demo.lean", "")
    for name in names:
        with LeanFile(project.write(f"Demo/{name}.lean", SOURCES[name])) as file:
            file.derive(SPECS.get(name, ()))
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory, toolchain):
    project = make_project(tmp_path_factory.mktemp("demo"), toolchain, "toml", STRICT, SOURCES)
    assert "warning" not in project.lake("build", *(f"+Demo.{name}.Derived" for name in SOURCES))
    return project


def lean(project, names, text, header="import Demo.{}.Derived\n"):
    """The lines that Lean prints for `text` under the derived modules of `names`."""
    imports = "".join(map(header.format, names.split()))
    project.write("Use.lean", f"{imports}open LeanBridge\n{text}")
    return project.lake("env", "lean", "Use.lean").splitlines()


@pytest.mark.parametrize("name", SOURCES)
def test_nothing_is_skipped(project, name):
    with LeanFile(project.root / f"Demo/{name}.lean") as file:
        derivation = file.derive(check=True)
    assert [entry.reason for entry in derivation.skipped] == []
    assert derivation.status == "unchanged"


def test_by_decide_proves_and_refutes_with_standard_axioms(project):
    printed = lean(
        project,
        "Trees",
        """
theorem yes : Bst 0 9 (.node (.node .leaf 2 .leaf) 4 .leaf) := by decide
theorem no : ¬ Bst 0 9 (.node (.node .leaf 5 .leaf) 4 .leaf) := by decide
#print axioms yes
#print axioms no
#print axioms Derived.Demo.Trees.genBstT
#print axioms Derived.Demo.Trees.enumBstT
""",
    )
    assert len(printed) == 4
    axioms = {name for line in printed for name in re.findall(r"[\w.]+(?=[,\]])", line)}
    assert axioms <= {"propext", "Classical.choice", "Quot.sound"}


def test_generator_classes_and_helpers(project):
    assert lean(
        project,
        "Trees",
        """
def varied (draw : IO Tree) (valid : Tree → Bool) : IO Bool := do
  let trees ← (List.range 50).mapM fun _ => draw
  return trees.all valid && trees.eraseDups.length > 20
#eval IO.setRandSeed 1
#eval varied (runSizedGen (ArbitrarySizedSuchThat.arbitrarySizedST (Bst 0 99 ·)) 20) (Bst 0 99 ·)
#eval varied (Gen.run (ArbitrarySuchThat.arbitraryST (fun t => Bst 0 99 t)) 20) (Bst 0 99 ·)
#eval varied (runArbitrary (α := Tree) 20) fun _ => true
#eval Gen.run (Subtype.val <$> Gen.chooseNatLt 4 5 (by decide)) 10
""",
    ) == ["true", "true", "true", "4"]


def test_enumerator_classes_and_helpers(project):
    assert lean(
        project,
        "Trees",
        """
#eval runSizedEnum (EnumSizedSuchThat.enumSizedST (fun t => Bst 0 2 t)) 10
#eval (EnumSuchThat.enumST (fun t => Bst 0 5 t)).toArray.size
#eval ((EnumSuchThat.enumST (fun t => Bst 0 5 t)).take 7).1.size
#eval runEnum (α := Tree) 5 (limit := 2)
""",
    ) == [
        "[Tree.leaf, Tree.node Tree.leaf 1 Tree.leaf]",
        "51",
        "7",
        "[Tree.leaf, Tree.node Tree.leaf 0 Tree.leaf]",
    ]


def test_dec_opt_has_three_answers(project):
    assert lean(
        project,
        "Graph",
        """
#eval (DecOpt.decOpt (DependsOn packages "app" "time") 100).toOption
#eval (DecOpt.decOpt (DependsOn packages "log" "app") 100).toOption
def chain : Graph := (List.range 300).map fun n => (toString n, toString (n + 1))
#eval (DecOpt.decOpt (DependsOn chain "0" "300") 0).toOption
""",
    ) == ["some true", "some false", "none"]


@pytest.mark.parametrize(
    ("type", "first", "second"),
    [
        ("Expr", "Expr.lit 0", "Expr.block Stmt.skip"),
        ("Stmt", "Stmt.skip", "Stmt.eval (Expr.lit 0)"),
        ("Rose", "Rose.node []", "Rose.node [Rose.node []]"),
        ("Stack Bool", "Stack.empty", "Stack.push true Stack.empty"),
        ("Bits 1", "Bits.cons false Bits.nil", "Bits.cons true Bits.nil"),
    ],
    ids=["mutual", "mutual partner", "nested", "polymorphic", "indexed"],
)
def test_data_types_get_their_instances(project, type, first, second):
    *printed, shown = lean(
        project,
        "Types",
        f"""
def pair : List ({type}) := [{first}, {second}]
example : ({first} : {type}) ≠ {second} := by decide
#eval IO.setRandSeed 1
#eval do
  let values ← runEnum (α := {type}) 8 (limit := 200)
  return pair.all values.contains && values.eraseDups == values
#eval do
  let values ← (List.range 2000).mapM fun _ => runArbitrary (α := {type}) 4
  return pair.all values.contains
#eval ({second} : {type})
""",
    )
    assert printed == ["true", "true"]
    assert re.findall(r"\w+\.\w+", shown) == re.findall(r"\w+\.\w+", second)


def test_the_users_repr_wins(project):
    assert lean(project, "Types", "#eval Shown.mk 1") == ["mine"]


def test_a_type_parameter_with_an_instance_argument(project):
    assert lean(
        project,
        "Types",
        """
example : Sorted (.push (-1 : Int) (.push 2 .empty)) := by decide
example : ¬ Sorted (.push 'b' (.push 'a' .empty)) := by decide
#eval do
  let s ← runSizedGen (ArbitrarySizedSuchThat.arbitrarySizedST (fun s : Stack Int => Sorted s)) 9
  return decide (Sorted s)
""",
    ) == ["true"]


def test_relations_from_imports(project):
    assert lean(
        project,
        "Imported",
        """
#eval runSizedEnum (EnumSizedSuchThat.enumSizedST (fun lo => Bst lo 9 (.node .leaf 2 .leaf))) 9
#eval List.length <$> runSizedEnum (EnumSizedSuchThat.enumSizedST (List.Sublist · [1, 2, 3])) 9
""",
    ) == ["[0, 1]", "8"]


def test_modules_that_share_a_type_are_imported_together(project):
    assert lean(
        project,
        " ".join(SOURCES),
        """
example : Spine (.node .leaf 1 .leaf) ∧ Bst 0 2 (.node .leaf 1 .leaf) := by decide
#eval runEnum (α := Tree) 1
""",
    ) == ["[Tree.leaf]"]


def test_private_names_in_a_plain_file(project):
    assert lean(
        project,
        "Private",
        """
example : Pair (2, 2) ∧ ¬ Pair (3, 3) := by decide
#eval runSizedEnum (EnumSizedSuchThat.enumSizedST (fun p => Pair p)) 9
""",
    ) == ["[(0, 0), (1, 1), (2, 2)]"]


@pytest.mark.parametrize(
    "header",
    ["import Demo.{}.Derived\n", "module\nimport Demo.{0}.Derived\nmeta import Demo.{0}.Derived\n"],
    ids=["from a plain file", "from a module"],
)
def test_a_module_file(project, header):
    text = """
example : Even 4 ∧ ¬ Even 3 := by decide
#eval runSizedEnum (EnumSizedSuchThat.enumSizedST (fun n => Even n)) 9 (limit := 3)
#eval (decide (Fits 2), decide (Fits 3))
"""
    assert lean(project, "Modular", text, header) == ["[0, 2, 4]", "(true, false)"]


def test_a_file_that_imports_a_derived_module_reuses_its_instances(project):
    path = project.write(
        "Demo/Later.lean",
        """
import Demo.Trees.Derived
inductive Digits : Tree → Prop where
  | mk {t} : Bst 0 10 t → Digits t
""",
    )
    with LeanFile(path) as file:
        assert "Arbitrary Tree :=" not in file.derive().text
        assert file.enumerate("∃ t, Digits t", count=1).values == ("Tree.leaf",)
    project.lake("build", "+Demo.Later.Derived")
    assert lean(project, "Later", "#eval decide (Digits (.node .leaf 10 .leaf))") == ["false"]


def test_the_examples_of_the_manual(project):
    page = (REPOSITORY / "docs/derived-code.md").read_text("utf-8")
    usage, own, made = re.findall(r"```lean\n(.*?)```", page, re.DOTALL)
    project.write("Use.lean", usage)
    printed = project.lake("env", "lean", "Use.lean").splitlines()
    assert set(re.findall(r"-- prints (.+)", usage)) <= set(printed)
    with LeanFile(project.write("Demo/Ports.lean", own)) as file:
        assert len(set(file.sample("∃ ports, Listens ports", seed=1).values)) == 2
    with LeanFile(project.write("Demo/Evens.lean", made)) as file:
        assert file.enumerate("∃ e : Even, 2 < e.val", count=1).values == ("Even.twice 2",)


def test_a_lakefile_written_in_lean(tmp_path, toolchain):
    project = make_project(tmp_path, toolchain, "lean", "", ["Trees"])
    project.write(
        "Demo.lean",
        """import Demo.Trees.Derived
open LeanBridge
#eval runSizedGen (ArbitrarySizedSuchThat.arbitrarySizedST (fun t => Bst 0 1 t)) 5
""",
    )
    assert "Demo.lean:3:0: Tree.leaf" in project.lake("build")
