def least : List Nat → Option Nat
  | [] => none
  | x :: xs => some ((least xs).elim x (min x))

theorem least_none (xs : List Nat) : least xs = none ↔ xs = [] := sorry
