"""For each benchmark relation: what to derive, and the Lean terms that the timings use.

In the terms, `a` is the row's argument, `x` the value, and `good` whether the input should hold.
"""

from pathlib import Path
from typing import NamedTuple

RELATIONS = Path(__file__).parent / "relations"


class Workload(NamedTuple):
    producer: str
    checker: str
    goal: str
    constructors: str
    input: str
    """A value for `x` that satisfies the goal exactly when `good` does."""
    setup: str = ""


def _perfect(leaf: str, fork: str) -> str:
    """A perfect tree of height `a`, whose last tip becomes a fork unless it is to be `good`."""
    return f"""
def perfect : Nat → Bool → Tree
  | 0, good => if good then {leaf} else {fork} {leaf} 0 {leaf}
  | h + 1, good => {fork} (perfect h true) 0 (perfect h good)"""


WORKLOADS = {
    "Bst": Workload(
        "fun lo hi => ∃ t, Bst lo hi t",
        "fun lo hi t => Bst lo hi t",
        "Bst 0 a x",
        "x.ctors",
        "between 0 a good",
        """
instance : Inhabited Tree := ⟨.tip⟩
partial def between (lo hi : Nat) (good : Bool) : Tree :=
  let key := (lo + hi) / 2
  if hi ≤ lo + 1 then .tip
  else .fork (between lo key true) (if good || hi > key + 1 then key else 0) (between key hi good)
""",
    ),
    "Balanced": Workload(
        "fun h => ∃ t, Balanced h t",
        "fun h t => Balanced h t",
        "Balanced a x",
        "x.ctors",
        "perfect a good",
        _perfect(".tip", ".fork"),
    ),
    "RedBlack": Workload(
        "fun c h => ∃ t, RedBlack c h t",
        "fun c h t => RedBlack c h t",
        "RedBlack .black a x",
        "x.ctors",
        "perfect a good",
        _perfect(".tip", ".fork .black"),
    ),
    "Stlc": Workload(
        "fun ctx t => ∃ e, HasType ctx e t",
        "fun ctx e t => HasType ctx e t",
        "HasType [] x (.arrow .nat .nat)",
        "x.ctors",
        "Term.lam .nat (a.repeat (Term.app (.lam .nat (.plus (.var 0) (.lit 1))))"
        " (.var (if good then 0 else 1)))",
    ),
    "SortedList": Workload(
        "∃ xs, Sorted xs",
        "fun xs => Sorted xs",
        "Sorted x",
        "x.length + 1",
        "List.range (a - 1) ++ [if good then a - 1 else 0]",
    ),
    "Wide": Workload(
        "fun ctx t => ∃ e, HasType ctx e t",
        "fun ctx e t => HasType ctx e t",
        "HasType [] x .nat",
        "x.ctors",
        "a.repeat (fun e => Term.letIn (.natLit 1) (.add (.var 0) e))"
        " (if good then .natLit 0 else .tt)",
    ),
    "Regex": Workload(
        "fun r => ∃ w, Accepts r w",
        "fun r w => Accepts r w",
        "Accepts sample x",
        "x.length + 1",
        "(List.replicate a [0, 1, 2]).flatten ++ [if good then 3 else 4]",
    ),
    "Perm": Workload(
        "fun xs => ∃ ys, Perm xs ys",
        "fun xs ys => Perm xs ys",
        "Perm (List.range a) x",
        "x.length + 1",
        "(List.range a).reverse.dropLast ++ [if good then 0 else a]",
    ),
}


def source(name: str) -> str:
    """The relation's file, left inside its namespace so that the specs can use short names."""
    text = (RELATIONS / f"{name}.lean").read_text(encoding="utf-8")
    return f"{text}\nopen Bench.{name}\n"


def stress(kind: str, n: int) -> tuple[str, list[str]]:
    """A generated relation, and its specs."""
    if kind == "chain":
        links = " → ".join(f"Step x{i} x{i + 1}" for i in range(n))
        text = f"""
inductive Step : Nat → Nat → Prop | stay (n) : Step n n | up (n) : Step n n.succ
inductive R : Nat → Nat → Prop | chain : {links} → R x0 x{n}
"""
        return text, ["fun x => ∃ y, R x y", "fun x y => R x y"]
    if kind == "rules":
        constructors = "".join(f" | c{i} (x y : Term)" for i in range(1, n))
        rules = "\n  | r0 : R (.c0 m) t" + "".join(
            f"\n  | r{i} : R x .t{i % 3} → R y .t{(i + 1) % 3} → R (.c{i} x y) .t{(i + 2) % 3}"
            for i in range(1, n)
        )
        constructors = " | c0 (m : Nat)" + constructors
    else:
        children = " ".join(f"x{i}" for i in range(n))
        constructors = f" | leaf | node ({children} : Term)"
        premises = " → ".join(f"R x{i} s" for i in range(n))
        rules = f"\n  | leaf : R .leaf t\n  | node : {premises} → R (.node {children}) t"
    text = f"""
inductive Ty | t0 | t1 | t2
inductive Term{constructors}
inductive R : Term → Ty → Prop{rules}
"""
    return text, ["fun t => ∃ e, R e t", "fun e t => R e t"]
