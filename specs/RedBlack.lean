/-! Red-black trees: the shape is an inductive relation, and the order is stated by a function. -/

inductive Colour where
  | red
  | black

inductive Tree where
  | leaf
  | node (colour : Colour) (left : Tree) (key : Nat) (right : Tree)

def Tree.keys : Tree → List Nat
  | .leaf => []
  | .node _ left key right => left.keys ++ key :: right.keys

/-- The root's colour, and the number of black nodes on every path. -/
inductive Balanced : Colour → Nat → Tree → Prop where
  | leaf : Balanced .black 0 .leaf
  | red : Balanced .black h l → Balanced .black h r → Balanced .red h (.node .red l key r)
  | black : Balanced c h l → Balanced c' h r → Balanced .black (h + 1) (.node .black l key r)

def RedBlack (height : Nat) (t : Tree) : Prop :=
  Balanced .black height t ∧ t.keys.Pairwise (· < ·)
