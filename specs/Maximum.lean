/-! The greatest element of a list, with theorems that allow too large an answer. -/

def maximum : List Nat → Nat
  | [] => 0
  | x :: xs => max x (maximum xs)

theorem maximum_nil : maximum [] = 0 := sorry

theorem le_maximum (xs : List Nat) (x : Nat) (h : x ∈ xs) : x ≤ maximum xs := sorry

theorem maximum_le_sum (xs : List Nat) : maximum xs ≤ xs.sum := sorry

/-- All that there is to say, as a relation between the input and the output. -/
def post (xs : List Nat) (result : Nat) : Prop := result ∈ xs ∧ ∀ x ∈ xs, x ≤ result

def pre (xs : List Nat) : Prop := xs ≠ []
