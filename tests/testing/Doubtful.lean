/-! Theorems on which tests settle nothing, and some that only look so. -/

theorem rare (s : String) (_ : s.hash = 42) : s.length = 0 := sorry
theorem one_input (a b : Nat) (_ : a * a = 2 * b * b) : a = 0 := sorry
theorem forced (n : Nat) (_ : n = 5) : n > 4 := sorry

class Group' (α : Type) where
  mul : α → α → α
structure Trivial where
  unit : Unit
deriving DecidableEq
instance : Group' Unit := ⟨fun _ _ => ()⟩
instance : Group' Trivial := ⟨fun a _ => a⟩
theorem one_element {α : Type} [Group' α] [DecidableEq α] (a b : α) : Group'.mul a b = Group'.mul b a := sorry

class Magma (α : Type) where
  mul : α → α → α
inductive Side | left | right deriving DecidableEq
instance : Magma Unit := ⟨fun _ _ => ()⟩
instance : Magma Side := ⟨fun a _ => a⟩
theorem larger_type_first {α : Type} [Magma α] (a b : α) : Magma.mul a b = Magma.mul b a := sorry

theorem false_beyond_the_small (n : Nat) : n < 40 ∨ ∃ k : Nat, (toString k).length = 0 := sorry
theorem true_with_a_witness (n : Nat) : ∃ k, k * k ≥ n := sorry

theorem impossible (n : Nat) (_ : 5 < n) (_ : n < 6) : n = 0 := sorry
theorem impossible_at_any_type {α : Type} (xs : List α) (_ : xs.length < 0) : xs = [] := sorry
theorem impossible_at_nat {α : Type} [LT α] (a b : α) (_ : a < b) (_ : b < a) : a = b := sorry
theorem impossible_by_proof (xs : List Nat) (_ : xs.reverse.length ≠ xs.length) : xs = [] := sorry
@[simp] theorem false_rule (s : String) : (s.hash = 43) = False := sorry
theorem impossible_by_false_rule (s : String) (_ : s.hash = 43) : s = "" := sorry
theorem needs_four {α : Type} [DecidableEq α] (f : α → α) (_ : ∀ x y, f x = f y → x = y) (xs : List α)
    (_ : xs.Nodup) (_ : xs.length ≥ 4) : (xs.map f).Nodup := sorry

def Guarded (n : Nat) : Prop := ∀ s : String, s.hash = 42 → s.length = n
theorem rare_guard_inside (n : Nat) : Guarded n := sorry

def multiplicity (n p : Nat) : Nat := Id.run do
  let mut (m, e) := (n, 0)
  while m % p == 0 do (m, e) := (m / p, e + 1)
  return e
theorem loops_on_zero (n p : Nat) (_ : 1 < p) : multiplicity n p ≤ n := sorry

inductive Halves : Type → Nat → Prop where
  | pair : Halves (α × α) 2
  | split : Halves (α × α) (n + 1) → Halves α n
theorem growing_type (_ : Halves Nat n) : n = 2 := sorry

theorem on_another_platform (_ : System.Platform.numBits = 32) : USize.size = 2 ^ 32 := sorry
