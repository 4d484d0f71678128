def Ordered (xs : List Nat) : Prop := xs.Pairwise (· ≤ ·)

def place (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: place x ys

theorem place_length (x : Nat) (xs : List Nat) (h : Ordered xs) :
    (place x xs).length = xs.length + 1 := sorry
