module

/-!
Facts that let a compound premise be read as rules. An `↔` restates a premise; a pair of
implications gives all the ways to prove it. Where Lean's own library has the fact, that is used.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Rewrite
open Classical in
theorem implies {a b : Prop} : (a → b) ↔ ¬a ∨ a ∧ b := by by_cases a <;> simp [*]

open Classical in
theorem iff {a b : Prop} : (a ↔ b) ↔ a ∧ b ∨ ¬a ∧ ¬b := by by_cases a <;> simp [*]

open Classical in
theorem not_iff {a b : Prop} : ¬(a ↔ b) ↔ a ∧ ¬b ∨ ¬a ∧ b := by by_cases a <;> simp [*]

open Classical in
theorem not_and {a b : Prop} : ¬(a ∧ b) ↔ ¬a ∨ a ∧ ¬b := by by_cases a <;> simp [*]

theorem not_implies {a b : Prop} : ¬(a → b) ↔ a ∧ ¬b := Classical.not_imp

theorem ite {c a b : Prop} [Decidable c] : (if c then a else b) ↔ c ∧ a ∨ ¬c ∧ b := by
  split <;> simp [*]

theorem not_ite {c a b : Prop} [Decidable c] : ¬(if c then a else b) ↔ c ∧ ¬a ∨ ¬c ∧ ¬b := by
  split <;> simp [*]

theorem dite {c : Prop} [Decidable c] {a : c → Prop} {b : ¬c → Prop} :
    (if h : c then a h else b h) ↔ (∃ h, a h) ∨ ∃ h, b h := by
  split <;> simp [*]

theorem ite_eq {α : Type} {c : Prop} [Decidable c] {a b r : α} :
    (if c then a else b) = r ↔ c ∧ a = r ∨ ¬c ∧ b = r := by
  split <;> simp [*]

theorem cond_eq {α : Type} {c : Bool} {a b r : α} :
    (bif c then a else b) = r ↔ c = true ∧ a = r ∨ c = false ∧ b = r := by
  cases c <;> simp

theorem or_true {a b : Bool} : (a || b) = true ↔ a = true ∨ a = false ∧ b = true := by
  cases a <;> simp

theorem and_false {a b : Bool} : (a && b) = false ↔ a = false ∨ a = true ∧ b = false := by
  cases a <;> simp

theorem not_true {a : Bool} : (!a) = true ↔ a = false := by simp

theorem not_false {a : Bool} : (!a) = false ↔ a = true := by simp

theorem all_false {α : Type} {xs : List α} {p : α → Bool} :
    xs.all p = false ↔ ∃ x, x ∈ xs ∧ p x = false := by simp

theorem any_false {α : Type} {xs : List α} {p : α → Bool} :
    xs.any p = false ↔ ∀ x, x ∈ xs → p x = false := by simp

theorem contains_false {α : Type} [BEq α] [LawfulBEq α] {xs : List α} {a : α} :
    xs.contains a = false ↔ ¬a ∈ xs := by simp

theorem not_mem {α : Type} {xs : List α} {a : α} : ¬a ∈ xs ↔ ∀ x, x ∈ xs → a ≠ x :=
  List.forall_mem_ne.symm

theorem not_exists_mem {α : Type} {xs : List α} {p : α → Prop} :
    (¬∃ x, x ∈ xs ∧ p x) ↔ ∀ x, x ∈ xs → ¬p x := by simp

theorem forall_array {α : Type} {xs : Array α} {p : α → Prop} :
    (∀ x, x ∈ xs → p x) ↔ ∀ x, x ∈ xs.toList → p x := by simp

theorem forall_option {α : Type} {o : Option α} {p : α → Prop} :
    (∀ x, o = some x → p x) ↔ o = none ∨ ∃ x, o = some x ∧ p x := by cases o <;> simp

theorem forall_le {n : Nat} {p : Nat → Prop} : (∀ i, i ≤ n → p i) ↔ ∀ i, i < n + 1 → p i := by
  simp [Nat.lt_succ_iff]

theorem forall_nil {α : Type} {p : α → Prop} : ∀ x, x ∈ ([] : List α) → p x := nofun

theorem forall_cons {α : Type} {p : α → Prop} {x : α} {xs : List α} (head : p x)
    (tail : ∀ y, y ∈ xs → p y) : ∀ y, y ∈ x :: xs → p y := List.forall_mem_cons.mpr ⟨head, tail⟩

theorem forall_zero {p : Nat → Prop} : ∀ i, i < 0 → p i := nofun

theorem forall_succ {p : Nat → Prop} {n : Nat} (last : p n) (rest : ∀ i, i < n → p i) :
    ∀ i, i < n + 1 → p i := Nat.forall_lt_succ_right.mpr ⟨rest, last⟩

/-- For such an order, `Pairwise` need only compare neighbours. -/
class Transitive {α : Type} (r : α → α → Prop) : Prop where
  chain {a b c : α} : r a b → r b c → r a c

instance {α : Type} {r : α → α → Prop} [Trans r r r] : Transitive r := ⟨Trans.trans⟩
-- Not on `Nat`: a list that descends step by step would reach 0 after a few elements.
instance : Transitive (α := Int) (· > ·) := ⟨by omega⟩
instance : Transitive (α := Int) (· ≥ ·) := ⟨by omega⟩

theorem pairwise_nil {α : Type} {r : α → α → Prop} : [].Pairwise r := .nil

theorem pairwise_one {α : Type} {r : α → α → Prop} {x : α} : [x].Pairwise r := List.pairwise_singleton r x

theorem pairwise_cons {α : Type} {r : α → α → Prop} [Transitive r] {x y : α} {rest : List α} (first : r x y)
    (later : (y :: rest).Pairwise r) : (x :: y :: rest).Pairwise r :=
  .cons (List.forall_mem_cons.mpr ⟨first, fun _ h => Transitive.chain first (List.rel_of_pairwise_cons later h)⟩) later

end LeanBridge.Rewrite
end
