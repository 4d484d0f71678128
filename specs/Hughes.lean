/-!
The finite map of John Hughes's *How to Specify It!* (Trends in Functional Programming 2019), with its
eight bugs and its properties by family. The design is his; this Lean text is ours. His two properties
of a hand-written shrinker have no counterpart.

    leanbridge hunt specs/Hughes.lean --target insert --target delete --target union
-/
namespace Hughes

inductive Tree where
  | leaf
  | node (left : Tree) (key value : Int) (right : Tree)
  deriving DecidableEq

abbrev Pairs := List (Int × Int)

def toList : Tree → Pairs
  | .leaf => []
  | .node l k v r => toList l ++ (k, v) :: toList r

def preorder : Tree → Pairs
  | .leaf => []
  | .node l k v r => (k, v) :: (preorder l ++ preorder r)

def size (t : Tree) : Nat := (toList t).length

/-- A search tree whose keys lie strictly between the bounds. -/
inductive Between : Int → Int → Tree → Prop where
  | leaf : Between lo hi .leaf
  | node : lo < k → k < hi → Between lo k l → Between k hi r → Between lo hi (.node l k v r)

inductive Below : Int → Tree → Prop where
  | leaf : Below hi .leaf
  | node : k < hi → Below k l → Between k hi r → Below hi (.node l k v r)

inductive Above : Int → Tree → Prop where
  | leaf : Above lo .leaf
  | node : lo < k → Between lo k l → Above k r → Above lo (.node l k v r)

/-- At every node, the keys on the left are smaller and those on the right are larger. -/
inductive Valid : Tree → Prop where
  | leaf : Valid .leaf
  | node : Below k l → Above k r → Valid (.node l k v r)

/-- The same contents, perhaps in another shape. -/
def Equivalent (t u : Tree) : Prop := toList t = toList u

scoped infix:50 " ≈ₘ " => Equivalent

/-! ## The operations -/

def find (k : Int) : Tree → Option Int
  | .leaf => none
  | .node l x w r => if k < x then find k l else if k > x then find k r else some w

def insert (k v : Int) : Tree → Tree
  | .leaf => .node .leaf k v .leaf
  | .node l x w r =>
    if k < x then .node (insert k v l) x w r
    else if k > x then .node l x w (insert k v r)
    else .node l x v r

def glue : Tree → Tree → Tree
  | .leaf, u => u
  | t, .leaf => t
  | .node l x w r, .node l' x' w' r' => .node l x w (.node (glue r l') x' w' r')

def delete (k : Int) : Tree → Tree
  | .leaf => .leaf
  | .node l x w r =>
    if k < x then .node (delete k l) x w r
    else if k > x then .node l x w (delete k r)
    else glue l r

def below (k : Int) : Tree → Tree
  | .leaf => .leaf
  | .node l x w r => if k ≤ x then below k l else .node l x w (below k r)

def above (k : Int) : Tree → Tree
  | .leaf => .leaf
  | .node l x w r => if k ≥ x then above k r else .node (above k l) x w r

/-- Where both have a key, the left one's value wins. -/
def union : Tree → Tree → Tree
  | .leaf, u => u
  | t, .leaf => t
  | .node l x w r, u => .node (union l (below x u)) x w (union r (above x u))

/-! ## The bugs -/

def insertBug1 (k v : Int) (_ : Tree) : Tree := .node .leaf k v .leaf

def insertBug2 (k v : Int) : Tree → Tree
  | .leaf => .node .leaf k v .leaf
  | .node l x w r =>
    if k < x then .node (insertBug2 k v l) x w r else .node l x w (insertBug2 k v r)

def insertBug3 (k v : Int) : Tree → Tree
  | .leaf => .node .leaf k v .leaf
  | .node l x w r =>
    if k < x then .node (insertBug3 k v l) x w r
    else if k > x then .node l x w (insertBug3 k v r)
    else .node l x w r

def deleteBug4 (k : Int) : Tree → Tree
  | .leaf => .leaf
  | .node l x _ r => if k < x then deleteBug4 k l else if k > x then deleteBug4 k r else glue l r

def deleteBug5 (k : Int) : Tree → Tree
  | .leaf => .leaf
  | .node l x w r =>
    if k > x then .node (deleteBug5 k l) x w r
    else if k < x then .node l x w (deleteBug5 k r)
    else glue l r

def unionBug6 (t u : Tree) : Tree := glue t u

partial def unionBug7 : Tree → Tree → Tree
  | .leaf, u => u
  | t, .leaf => t
  | t@(.node l x w r), u@(.node l' x' w' r') =>
    if x = x' then .node (unionBug7 l l') x w (unionBug7 r r')
    else if x < x' then .node l x w (.node (unionBug7 r l') x' w' r')
    else unionBug7 u t

partial def unionBug8 : Tree → Tree → Tree
  | .leaf, u => u
  | t, .leaf => t
  | t@(.node l x w r), u@(.node l' x' w' r') =>
    if x = x' then .node (unionBug8 l l') x w (unionBug8 r r')
    else if x < x' then .node (unionBug8 l (below x l')) x w (unionBug8 r (.node (above x l') x' w' r'))
    else unionBug8 u t

/-! ## The model: sorted lists of pairs -/

def build (pairs : Pairs) : Tree := pairs.foldl (fun t (k, v) => insert k v t) .leaf

def atMost (p q : Int × Int) : Bool := p.1 < q.1 || (p.1 == q.1 && p.2 ≤ q.2)

def place (p : Int × Int) : Pairs → Pairs
  | [] => [p]
  | q :: rest => if atMost p q then p :: q :: rest else q :: place p rest

def drop (k : Int) (pairs : Pairs) : Pairs := pairs.filter (·.1 != k)

/-- The first pair of `qs` for each key that `ps` lacks. -/
def fresh (qs ps : Pairs) : Pairs :=
  (qs.eraseDupsBy (·.1 == ·.1)).filter fun q => !ps.any (·.1 == q.1)

variable (k j v w : Int) (t t' u u' s : Tree)

/-! ## Validity -/

theorem ArbitraryValid (_ : Valid t) : Valid t := sorry
theorem NilValid : Valid .leaf := sorry
theorem InsertValid (_ : Valid t) : Valid (insert k v t) := sorry
theorem DeleteValid (_ : Valid t) : Valid (delete k t) := sorry
theorem UnionValid (_ : Valid t) (_ : Valid u) : Valid (union t u) := sorry

/-! ## Postconditions -/

theorem InsertPost (_ : Valid t) :
    find j (insert k v t) = (if k = j then some v else find j t) := sorry
theorem DeletePost (_ : Valid t) : find j (delete k t) = (if k = j then none else find j t) := sorry
theorem FindPostPresent (_ : Valid t) : find k (insert k v t) = some v := sorry
theorem FindPostAbsent (_ : Valid t) : find k (delete k t) = none := sorry
theorem InsertDeleteComplete (_ : Valid t) :
    t = (find k t).elim (delete k t) (insert k · t) := sorry
theorem UnionPost (_ : Valid t) (_ : Valid u) :
    find k (union t u) = (find k t).or (find k u) := sorry

/-! ## Metamorphic properties -/

theorem SizeInsert (_ : Valid t) : size (insert k v t) ≥ size t := sorry
theorem InsertInsertWeak (_ : Valid t) (_ : k ≠ j) :
    insert k v (insert j w t) ≈ₘ insert j w (insert k v t) := sorry
theorem InsertInsert (_ : Valid t) :
    insert k v (insert j w t) ≈ₘ (if k = j then insert k v t else insert j w (insert k v t)) := sorry
theorem InsertDeleteWeak (_ : Valid t) (_ : k ≠ j) :
    insert k v (delete j t) ≈ₘ delete j (insert k v t) := sorry
theorem InsertDelete (_ : Valid t) :
    insert k v (delete j t) ≈ₘ (if k = j then insert k v t else delete j (insert k v t)) := sorry
theorem InsertUnion (_ : Valid t) (_ : Valid u) :
    insert k v (union t u) ≈ₘ union (insert k v t) u := sorry
theorem DeleteNil : delete k .leaf = .leaf := sorry
theorem DeleteInsertWeak (_ : Valid t) (_ : k ≠ j) :
    delete k (insert j w t) ≈ₘ insert j w (delete k t) := sorry
theorem DeleteInsert (_ : Valid t) :
    delete k (insert j w t) ≈ₘ (if k = j then delete k t else insert j w (delete k t)) := sorry
theorem DeleteDelete (_ : Valid t) : delete k (delete j t) ≈ₘ delete j (delete k t) := sorry
theorem DeleteUnion (_ : Valid t) (_ : Valid u) :
    delete k (union t u) ≈ₘ union (delete k t) (delete k u) := sorry
theorem UnionInsert (_ : Valid t) (_ : Valid u) :
    union (insert k v t) u ≈ₘ insert k v (union t u) := sorry
theorem UnionNil1 (_ : Valid t) : union .leaf t = t := sorry
theorem UnionNil2 (_ : Valid t) : union t .leaf = t := sorry
theorem UnionDeleteInsert (_ : Valid t) (_ : Valid u) :
    union (delete k t) (insert k v u) ≈ₘ insert k v (union t u) := sorry
theorem UnionDeleteDelete (_ : Valid t) (_ : Valid u) :
    union (delete k t) (delete k u) ≈ₘ delete k (union t u) := sorry
theorem UnionUnionIdem (_ : Valid t) : union t t ≈ₘ t := sorry
theorem UnionUnionAssoc (_ : Valid t) (_ : Valid u) (_ : Valid s) :
    union (union t u) s = union t (union u s) := sorry
theorem FindNil : find k .leaf = none := sorry
theorem FindInsert (_ : Valid t) :
    find k (insert j w t) = (if k = j then some w else find k t) := sorry
theorem FindDelete (_ : Valid t) : find k (delete j t) = (if k = j then none else find k t) := sorry
theorem FindUnion (_ : Valid t) (_ : Valid u) :
    find k (union t u) = (find k t).or (find k u) := sorry

/-! ## Preservation of equivalence -/

theorem Equivs (_ : Valid t) (_ : Valid t') (_ : t ≈ₘ t') : t ≈ₘ t' := sorry
theorem InsertPreservesEquiv (_ : Valid t) (_ : Valid t') (_ : t ≈ₘ t') :
    insert k v t ≈ₘ insert k v t' := sorry
theorem DeletePreservesEquiv (_ : Valid t) (_ : Valid t') (_ : t ≈ₘ t') :
    delete k t ≈ₘ delete k t' := sorry
theorem UnionPreservesEquiv (_ : Valid t) (_ : Valid t') (_ : Valid u) (_ : Valid u') (_ : t ≈ₘ t') (_ : u ≈ₘ u') :
    union t u ≈ₘ union t' u' := sorry
theorem FindPreservesEquiv (_ : Valid t) (_ : Valid t') (_ : t ≈ₘ t') :
    find k t = find k t' := sorry

/-! ## Inductive properties -/

theorem InsertComplete (_ : Valid t) : t = build (preorder t) := sorry
theorem InsertCompleteForDelete (_ : Valid t) : delete k t = build (preorder (delete k t)) := sorry
theorem InsertCompleteForUnion (_ : Valid t) (_ : Valid u) :
    union t u = build (preorder (union t u)) := sorry

/-! ## Model-based properties -/

theorem NilModel : toList .leaf = [] := sorry
theorem InsertModel (_ : Valid t) :
    toList (insert k v t) = place (k, v) (drop k (toList t)) := sorry
theorem DeleteModel (_ : Valid t) : toList (delete k t) = drop k (toList t) := sorry
theorem UnionModel (_ : Valid t) (_ : Valid u) :
    toList (union t u) = (toList t ++ fresh (toList u) (toList t)).mergeSort atMost := sorry
theorem FindModel (_ : Valid t) : find k t = (toList t).lookup k := sorry

/-! ## Laws that QuickSpec discovered -/

theorem qs_1 (_ : Valid t) : union t t ≈ₘ t := sorry
theorem qs_2 : delete k .leaf ≈ₘ .leaf := sorry
theorem qs_3 : find k .leaf = none := sorry
theorem qs_4 (_ : Valid t) : union t .leaf ≈ₘ t := sorry
theorem qs_5 (_ : Valid t) : union .leaf t ≈ₘ t := sorry
theorem qs_6 (_ : Valid t) : delete k (delete j t) ≈ₘ delete j (delete k t) := sorry
theorem qs_7 (_ : Valid t) : delete k (delete k t) ≈ₘ delete k t := sorry
theorem qs_8 (_ : Valid t) : find k (delete k t) = none := sorry
theorem qs_9 (_ : Valid t) (_ : k ≠ j) : find k (delete j t) = find k t := sorry
theorem qs_10 (_ : Valid t) : union t (delete k t) ≈ₘ t := sorry
theorem qs_11 (_ : Valid t) (_ : Valid u) : union t (union t u) ≈ₘ union t u := sorry
theorem qs_12 (_ : Valid t) (_ : Valid u) : union t (union u t) ≈ₘ union t u := sorry
theorem qs_13 (_ : Valid t) : union (delete k t) t ≈ₘ t := sorry
theorem qs_14 (_ : Valid t) (_ : Valid u) (_ : Valid s) :
    union (union t u) s ≈ₘ union t (union u s) := sorry
theorem qs_15 (_ : Valid t) : delete k (insert k v t) ≈ₘ delete k t := sorry
theorem qs_16 (_ : Valid t) : find k (insert k v t) = some v := sorry
theorem qs_17 (_ : Valid t) : insert k v (delete k t) ≈ₘ insert k v t := sorry
theorem qs_18 (_ : Valid t) (_ : k ≠ j) :
    insert k v (delete j t) ≈ₘ delete j (insert k v t) := sorry
theorem qs_19 (_ : Valid t) (_ : Valid u) :
    union (insert k v t) u ≈ₘ insert k v (union t u) := sorry
theorem qs_20 : find k (insert j v .leaf) = find j (insert k v .leaf) := sorry
theorem qs_21 (_ : Valid t) : union t (insert k v t) ≈ₘ union t (insert k v .leaf) := sorry
theorem qs_22 (_ : Valid t) : insert k v (insert j v t) ≈ₘ insert j v (insert k v t) := sorry
theorem qs_23 (_ : Valid t) (_ : Valid u) :
    delete k (union t (delete k u)) ≈ₘ delete k (union t u) := sorry
theorem qs_24 (_ : Valid t) (_ : Valid u) :
    delete k (union (delete k t) u) ≈ₘ delete k (union t u) := sorry
theorem qs_25 (_ : Valid t) (_ : Valid u) : find k (union t (delete k u)) = find k t := sorry
theorem qs_26 (_ : Valid t) (_ : Valid u) :
    find k (union (delete k t) u) = find k (union u u) := sorry
theorem qs_27 (_ : Valid t) (_ : Valid u) :
    union t (delete k (union t u)) ≈ₘ union t (delete k u) := sorry
theorem qs_28 (_ : Valid t) (_ : Valid u) :
    union (delete k t) (delete k u) ≈ₘ delete k (union t u) := sorry
theorem qs_29 (_ : Valid t) :
    union (delete k t) (delete j t) ≈ₘ union (delete j t) (delete k t) := sorry
theorem qs_30 (_ : Valid t) (_ : Valid u) :
    union (delete k (union t u)) t ≈ₘ union t (delete k u) := sorry
theorem qs_31 (_ : Valid t) (_ : Valid u) :
    union (delete k (union t u)) u ≈ₘ union (delete k t) u := sorry

end Hughes
