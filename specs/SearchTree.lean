/-! Binary search trees whose keys lie strictly between two bounds. -/

inductive Tree where
  | leaf
  | node (left : Tree) (key : Nat) (right : Tree)

inductive Bst : Nat → Nat → Tree → Prop where
  | leaf : Bst lo hi .leaf
  | node : lo < key → key < hi → Bst lo key left → Bst key hi right →
      Bst lo hi (.node left key right)

def Tree.insert (new : Nat) : Tree → Tree
  | .leaf => .node .leaf new .leaf
  | .node left key right =>
    if new < key then .node (left.insert new) key right
    else if key < new then .node left key (right.insert new)
    else .node left key right
