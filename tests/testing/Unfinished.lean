/-! A file as it is while one works on it. -/

def twice (n : Nat) : Nat := n + n

theorem unknown_lemma (n : Nat) : twice n % 2 = 0 := by exact Nat.no_such_lemma n
theorem failed_tactic (n : Nat) : n - 1 + 1 = n := by omega
theorem half_typed (n : Nat) : twice n = n := by
  rw [twice,
theorem empty_proof (n : Nat) : twice n ≥ n := by

theorem cut_short (n : Nat) : n = 0 ) ∨ n > 0 := sorry
theorem ill_typed (n : Nat) : twice n = "two" := sorry
theorem failed_tactic : 1 = 1 := rfl

def wrongType (n : Nat) : Nat := n ++ "s"
theorem on_wrong_type (n : Nat) : wrongType n = 0 := sorry

def missingCase : List Nat → Nat
  | [] => 0
theorem on_missing_case (xs : List Nat) : missingCase xs = 0 := sorry

def forever (n : Nat) : Nat := forever (n + 1)
theorem on_forever (n : Nat) : forever n = 1 := sorry

def truncated (n : Nat) : Nat := n + 1 ) * 0
theorem on_truncated (n : Nat) : truncated n = 0 := sorry

def limit : := 5
theorem on_dropped : limit > 0 := sorry

inductive Colour where
  | red
  | (green
theorem on_cut_type (a b : Colour) : a = b := sorry

inductive Small : Nat → Prop
  | zero : Small 0
  | one : Small (1 +
theorem on_cut_relation : Small 1 := sorry

def half (n : Nat) : Nat := if n < 2 then 0 else half (n - 2) + 1
decreasing_by exact no_such_proof
theorem on_failed_termination_proof (n : Nat) : half n = n / 2 := sorry

def first (a : Array Nat) (_ : a.size ≠ 0) : Nat := a[0]'sorry
theorem on_open_bound (a h) : first a h = 0 := sorry

def third (a : Array Nat) : Nat := a[2]
theorem on_false_bound (a : Array Nat) : third a ≥ 0 := sorry

def next (n : Nat) : { m : Nat // n < m } := ⟨n + 1, sorry⟩
theorem on_open_subtype (n : Nat) : (next n).val = n + 1 := sorry

theorem bound_in_statement (a : Array Nat) (i : Nat) : a[i]'sorry ∈ a := sorry

def IsEven (n : Nat) : Prop := n % 2 = 0
instance (n : Nat) : Decidable (IsEven n) := if n < 5 then isTrue sorry else isFalse sorry
theorem on_false_instance (n : Nat) : IsEven (twice n) := sorry

example (a b : Nat) : a - b + b = a := by omega
example : Nat := 3
example (n : Nat) : twice n = nonsense n 1 := sorry

namespace Inner
variable (n : Nat) (positive : 0 < n)
example : n - 1 + 1 = n := by omega
open Nat in
example : succ n ≠ 0 := by simp
end Inner

structure Coin where
  side : Nat
instance : BEq Coin := ⟨fun a b => a.side % 2 == b.side % 2⟩
instance lawful : LawfulBEq Coin where
  rfl := sorry
  eq_of_beq := sorry

def as_definition (n : Nat) : twice n > n := sorry
theorem at_the_end (xs : List Nat) : xs.reverse.reverse = xs := by
  induction xs with
  | nil =>
