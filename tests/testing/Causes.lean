/-! False theorems whose conclusions have parts. -/

inductive Sorted : List Nat → Prop
  | nil : Sorted []
  | one : Sorted [x]
  | cons : x ≤ y → Sorted (y :: rest) → Sorted (x :: y :: rest)

def largest (xs : List Nat) (_ : xs ≠ []) : Nat := xs.foldl max 1
def IsLargest (xs : List Nat) (result : Nat) (_ : xs ≠ []) : Prop := (∀ x ∈ xs, x ≤ result) ∧ result ∈ xs
theorem postcondition (xs) (h : xs ≠ []) : IsLargest xs (largest xs h) h := sorry

theorem second_conjunct : (∀ n : Nat, n + 0 = n) ∧ (∀ b : Bool, b = true) := sorry
theorem behind_iff : True ↔ ∀ n : Nat, n < n * n + 1 ∧ n ≠ 7 := sorry
theorem with_a_relation (xs : List Nat) : xs.reverse.length = xs.length ∧ Sorted xs.reverse := sorry
theorem at_an_index (a : Array Nat) : a.size ≥ 0 ∧ ∀ i (h : i < a.size), a[i] ≤ i := sorry

structure Valid (xs : List Nat) : Prop where
  short : xs.length < 100
  positive : ∀ x ∈ xs, 0 < x
theorem field (xs : List Nat) : Valid (xs.take 3) := sorry

theorem of_booleans (a b : Nat) : (a ≤ a + b && b ≤ a) = true := sorry
theorem with_a_function (f : Nat → Nat) (n : Nat) : f n = f n ∧ (f n = 0 ∨ f n = 1) := sorry
theorem no_parts (a b : Nat) : a - b + b = a := sorry
theorem one_byte_each (s : String) : s.utf8ByteSize = s.length := sorry
