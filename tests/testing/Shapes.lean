class Semi (α : Type) where
  op : α → α → α
inductive Turn | left | right deriving DecidableEq
instance : Semi Turn := ⟨fun a _ => a⟩
theorem own_instance {α} [Semi α] (a b : α) : Semi.op a b = Semi.op b a := sorry
theorem reverse_append {α : Type u} (xs ys : List α) : (xs ++ ys).reverse = xs.reverse ++ ys.reverse := sorry
theorem max_left {α} [Max α] (a b : α) : max a b = a := sorry
theorem fold_flip (f : Nat → Nat → Nat) (z : Nat) (xs : List Nat) : xs.foldl f z = xs.foldr f z := sorry
theorem filter_all (p : α → Prop) [DecidablePred p] (xs : List α) : xs.filter p = xs := sorry
theorem converse (p q : Prop) (h : p → q) : q → p := sorry
theorem symmetric (r : α → α → Prop) (t : ∀ a b c, r a b → r b c → r a c) (a b : α) (h : r a b) : r b a := sorry
theorem sort_sorted (le : α → α → Bool) (t : ∀ a b c, le a b → le b c → le a c) (total : ∀ a b, le a b || le b a) (xs : List α) : (xs.mergeSort le).Pairwise (le · ·) := sorry
theorem index_small (xs : List Nat) (i : Nat) (h : i < xs.length) : xs[i] < 3 := sorry
theorem fin_small (n : Nat) (i : Fin n) : i.val < 2 := sorry
theorem vector_head (n : Nat) (v : Vector Nat (n + 1)) : v[0] = v[n] := sorry
theorem closed_false : 2 + 2 = 5 := sorry
theorem closed_true : 2 + 2 = 4 := rfl
theorem de_morgan (a b : Bool) : (!(a && b)) = (!a || !b) := sorry
theorem never_bad (n : Nat) : ¬ n * n = 2 := sorry
theorem to_false (n : Nat) (h : n * n = 49) : False := sorry
theorem no_root : ¬ ∃ n : Nat, n * n = 144 := sorry
def double (n : Nat) := 2 * n
theorem injective : Function.Injective (fun n : Nat => n / 2) := sorry
theorem functions_equal : double = fun n => n * n := sorry
theorem inner_forall (n : Nat) : n ≤ n ∧ ∀ m : Nat, n ≤ m + 1 := sorry
def price (n : Nat) := if n = 86400 then 0 else n
theorem literal (n : Nat) : price n = n := sorry
def isAdmin (s : String) := s == "root"
theorem string_literal (s : String) : isAdmin s = false := sorry
theorem byte_grows (b : UInt8) : b < b + 1 := sorry
theorem abs_sub (a b : Int) : (a - b).natAbs ≤ a.natAbs := sorry
theorem half (n : Nat) : ∃ m, n = 2 * m := sorry
theorem bigger (n : Nat) : ∃ m, n < m := sorry
theorem square (n : Nat) : ∃ m, m * m = n := sorry
theorem impossible (n : Nat) (a : n < 3) (b : 5 < n) : n = 0 := sorry
theorem empty_type (i : Fin 0) : i.val = 7 := sorry
theorem rare (n : Nat) (h : n * n % 4 = 2) : n = 0 := sorry
theorem monotone (f : Nat → Nat) (h : ∀ a b, a ≤ b → f a ≤ f b) : f 0 ≤ f 1 := sorry
def todo (n : Nat) : Nat := sorry
axiom secret : Nat
opaque hidden : Nat → Nat
inductive Uses : Nat → Prop | easy : Uses 0 | hard : todo n = 1 → Uses n
theorem reaches_sorry (n : Nat) : todo n = n := sorry
theorem reaches_axiom : secret = 1 := sorry
theorem reaches_opaque (n : Nat) : hidden n = 1 := sorry
theorem through_rule (n : Nat) (h : Uses n) : n = 1 := sorry
noncomputable def pick (n : Nat) : Nat := Classical.choose (⟨n, rfl⟩ : ∃ m, m = n)
theorem classical (n : Nat) : pick n = 0 := sorry
def quick (n : Nat) := n + 1
@[implemented_by quick] def slow (n : Nat) := n
theorem mismatch (n : Nat) : slow n = n := rfl
theorem panics_true (xs : List Nat) : xs[0]! = xs.headD 0 := sorry
theorem panics_false (xs : List Nat) : xs.head! ∈ xs := sorry
structure Pos where
  n : Nat
  positive : 0 < n
theorem subtype (p : Pos) (q : {n : Nat // n % 2 = 1}) : p.n + q.1 < 6 := sorry
inductive Rose | node (n : Nat) (kids : List Rose)
partial def Rose.size : Rose → Nat | .node _ ks => 1 + (ks.map size).sum
theorem rose_small (r : Rose) : r.size < 4 := sorry
inductive Vec : Nat → Type | nil : Vec 0 | cons (x : Nat) : Vec n → Vec (n + 1)
def Vec.sum : Vec n → Nat | .nil => 0 | .cons x v => x + v.sum
theorem vec_sum (v : Vec n) : v.sum ≤ n := sorry
theorem monadic {m} [Monad m] (x : Nat) (f : Nat → m Nat) : (pure x >>= f) = f x := sorry
theorem references (x : IO.Ref Nat) : x = x := sorry
private theorem private_one (c : Char) : c.toUpper = c := sorry
theorem nodup_sorted (xs : List Nat) : xs.Nodup ↔ xs.Pairwise (· < ·) := sorry
theorem perm_eq (xs ys : List Nat) (h : xs.Perm ys) : xs.head? = ys.head? := sorry
inductive Set' : (String → Nat) → String → (String → Nat) → Prop | mk : Set' σ x (fun y => if y = x then 1 else σ y)
theorem state (σ σ' : String → Nat) (x y) (h : Set' σ x σ') : σ' y = σ y := sorry
theorem arrays (a : Array Int) (o : Option (Nat ⊕ Bool)) : a.size < 2 ∨ o.isNone := sorry
theorem no_witness (n : Nat) : ∃ xs : List Nat, xs.foldl (· * ·) 2 % 2 = n % 2 := sorry
def Disjoint (xs ys : List Nat) : Prop := ∀ x y, x ∈ xs → y ∈ ys → x ≠ y
theorem empty_guard (ys : List Nat) : Disjoint [] ys := sorry
inductive Anything : Nat → Prop | zero : Anything 0 | typed (α : Type) (a : α) : Anything 1
theorem undescribed_rule (n : Nat) (h : Anything n) : n < 2 := sorry
structure Cache where
  cap : Nat
  items : List (Nat × Nat)
def Cache.Valid (c : Cache) : Prop := (c.items.map (·.1)).Nodup ∧ c.items.length ≤ c.cap
theorem field_under_a_binder (c : Cache) (_ : c.Valid) : Cache.Valid { c with items := c.items.tail } := sorry
