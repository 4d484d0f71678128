"""Lean files and projects of any size, which no other benchmark or test uses."""

from tests.conftest import LakeProject

_PART = """
inductive Shelf# where
  | empty
  | box (weight : Nat) (rest : Shelf#)
  | pair (left right : Shelf#)

/-- No box is heavier than the limit, nor than the one before it. -/
inductive Stable# : Nat → Shelf# → Prop where
  | empty : Stable# limit .empty
  | box : weight ≤ limit + # → Stable# weight rest → Stable# limit (.box weight rest)
  | pair : Stable# limit left → Stable# limit right → Stable# limit (.pair left right)

def weights# : Shelf# → List Nat
  | .empty => []
  | .box weight rest => weight :: weights# rest
  | .pair left right => weights# left ++ weights# right

def turn# : Shelf# → Shelf#
  | .empty => .empty
  | .box weight rest => .box weight (turn# rest)
  | .pair left right => .pair (turn# right) (turn# left)

def cap# (most : Nat) : List Nat → List Nat
  | [] => []
  | x :: xs => (if x ≤ most then x else most) :: cap# most xs

theorem turn#_stable (limit : Nat) (s : Shelf#) (h : Stable# limit s) :
    Stable# limit (turn# s) := sorry

theorem turn#_sum (s : Shelf#) :
    (weights# (turn# s)).sum = (weights# s).sum := sorry

theorem cap#_length (most : Nat) (xs : List Nat) :
    (cap# most xs).length = xs.length := sorry

theorem cap#_le (most : Nat) (xs : List Nat) :
    ∀ x ∈ cap# most xs, x ≤ most := sorry


"""

SPEC, PROP, TARGET = "fun limit => ∃ s, Stable0 limit s", "Stable0 5 (.box 3 .empty)", "cap0"


def text(parts: int, first: int = 0) -> str:
    """Each part has 40 lines, with one relation and four theorems."""
    return "".join(_PART.replace("#", str(n)) for n in range(first, first + parts))


def add_modules(project: LakeProject, count: int) -> list[str]:
    """Each has one part, and imports the one with half its number."""
    for n in range(count):
        project.write(f"Demo/M{n}.lean", f"import Demo.M{n // 2}\n" * bool(n) + text(1, n))
    return [f"Demo.M{n}" for n in range(count)]
