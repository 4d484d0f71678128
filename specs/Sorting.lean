/-! Insertion sort, with theorems that say too little and one that is false. -/

def insertSorted (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: insertSorted x ys

def sort : List Nat → List Nat
  | [] => []
  | x :: xs => insertSorted x (sort xs)

inductive Sorted : List Nat → Prop where
  | nil : Sorted []
  | one : Sorted [x]
  | cons : x ≤ y → Sorted (y :: rest) → Sorted (x :: y :: rest)

theorem sort_sorted (xs : List Nat) : Sorted (sort xs) := sorry

theorem sort_length (xs : List Nat) : (sort xs).length = xs.length := sorry

theorem insert_last (x : Nat) (xs : List Nat) (h : Sorted xs) : insertSorted x xs = xs ++ [x] := sorry
