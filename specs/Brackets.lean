/-! Invariants written as ordinary recursive functions. -/

inductive Bracket where
  | opening
  | closing

/-- Whether the brackets close `depth` open ones, and leave none open. -/
def closes : Nat → List Bracket → Bool
  | depth, [] => depth == 0
  | depth, .opening :: rest => closes (depth + 1) rest
  | 0, .closing :: _ => false
  | depth + 1, .closing :: rest => closes depth rest

def ascending : List Nat → Bool
  | a :: b :: rest => a < b && ascending (b :: rest)
  | _ => true
