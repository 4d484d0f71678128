/-- Keeps the last occurrence of each element. -/
def dedup : List Nat → List Nat
  | [] => []
  | x :: xs => if x ∈ xs then dedup xs else x :: dedup xs

theorem dedup_nodup (xs : List Nat) : (dedup xs).Nodup := sorry
