inductive Tree where
  | leaf
  | node (left : Tree) (label : Nat) (right : Tree)

def labels : Tree → List Nat
  | .leaf => []
  | .node l x r => labels l ++ x :: labels r

def mirror : Tree → Tree
  | .leaf => .leaf
  | .node l x r => .node (mirror r) x (mirror l)

theorem mirror_length (t : Tree) : (labels (mirror t)).length = (labels t).length := sorry
