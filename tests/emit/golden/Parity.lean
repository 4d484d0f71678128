module

mutual
public inductive Even : Nat → Prop where
  | zero : Even 0
  | next : Odd n → Even (n + 1)
public inductive Odd : Nat → Prop where
  | next : Even n → Odd (n + 1)
end
