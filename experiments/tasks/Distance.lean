def distance (a b : Nat) : Nat := if a ≤ b then b - a else a - b

theorem distance_comm (a b : Nat) : distance a b = distance b a := sorry
