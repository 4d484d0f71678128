/-! Binary search trees whose keys lie strictly between two bounds. -/

inductive Tree where
  | leaf
  | node (left : Tree) (key : Nat) (right : Tree)

inductive Bst : Nat → Nat → Tree → Prop where
  | leaf : Bst lo hi .leaf
  | node : lo < key → key < hi → Bst lo key left → Bst key hi right →
      Bst lo hi (.node left key right)
