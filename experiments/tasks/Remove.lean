def remove (x : Nat) : List Nat → List Nat
  | [] => []
  | y :: ys => if x = y then remove x ys else y :: remove x ys

theorem remove_removes (x : Nat) (xs : List Nat) : x ∉ remove x xs := sorry
