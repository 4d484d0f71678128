/-! A table of high scores. Its theorems are true, and say too little. -/

/-- The best score comes first. -/
inductive Falling : List Nat → Prop where
  | nil : Falling []
  | one : Falling [a]
  | cons : b ≤ a → Falling (b :: rest) → Falling (a :: b :: rest)

def enter (new : Nat) : List Nat → List Nat
  | [] => [new]
  | best :: rest => if best ≤ new then new :: best :: rest else best :: enter new rest

theorem enter_falling (new : Nat) (table : List Nat) (h : Falling table) :
    Falling (enter new table) := sorry

theorem enter_has (new : Nat) (table : List Nat) (h : Falling table) :
    new ∈ enter new table := sorry
