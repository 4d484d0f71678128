module

public import LeanBridge.Ordinal

/-! Untyped terms with holes, and unifying them. Nothing here is trusted: results are checked. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Unify

/-- The sorts that every program has first. -/
@[inline] def natSort : Nat := 0
@[inline] def intSort : Nat := 1

inductive Term where
  | hole (id : Nat)
  /-- `sort` is that of `Nat` or `Int`, and otherwise tells nothing. -/
  | number (n : Int) (sort : Nat)
  | text (s : String)
  /-- A constructor, by its position in its type. -/
  | node (tag : Nat) (args : List Term) (ground : Bool)
  deriving Inhabited

namespace Term

def isGround : Term → Bool
  | .hole _ => false
  | .node _ _ ground => ground
  | _ => true

def ctor (tag : Nat) (args : List Term) : Term := .node tag args (args.all isGround)

def nat (n : Nat) : Term := .number n natSort
def int (n : Int) : Term := .number n intSort
def ordinal [Ordinal α] (a : α) : Term := .number (Ordinal.toNat a) 2

def int? : Term → Option Int
  | .number n _ => some n
  | _ => none

def nat? (t : Term) : Option Nat := t.int?.bind (·.toNat?)

def ordinal? [Ordinal α] (t : Term) : Option α :=
  (t.nat?.filter (· < Ordinal.count α)).bind Ordinal.ofNat?

def text? : Term → Option String
  | .text s => some s
  | _ => none

def tag : Term → Nat
  | .node tag _ _ => tag
  | _ => 0

def arg : Term → Nat → Term
  | .node _ args _, index => args.getD index (.hole 0)
  | _, _ => .hole 0

/-- A copy of a clause's term, whose holes start at `base`. -/
partial def shift (base : Nat) : Term → Term
  | .hole id => .hole (base + id)
  | .node tag args false => .node tag (args.map (shift base)) false
  | t => t

end Term

/-- A persistent map from numbers, so that backtracking costs nothing. -/
inductive Trie (α : Type) where
  | empty
  | node (value : Option α) (even odd : Trie α)

def Trie.get? : Trie α → Nat → Option α
  | .empty, _ => none
  | .node value even odd, key =>
    if key == 0 then value else if key % 2 == 0 then even.get? (key / 2 - 1) else odd.get? (key / 2)

def Trie.set (trie : Trie α) (key : Nat) (a : α) : Trie α :=
  let (value, even, odd) := match trie with
    | .empty => (none, .empty, .empty)
    | .node value even odd => (value, even, odd)
  if key = 0 then .node (some a) even odd
  else if key % 2 == 0 then .node value (even.set (key / 2 - 1) a) odd
  else .node value even (odd.set (key / 2) a)
termination_by key

structure Store where
  values : Trie Term := .empty
  /-- The first hole of each batch and the sorts of its holes, latest first. -/
  batches : List (Nat × Array Nat) := []
  holes : Nat := 0

namespace Store

def reserve (store : Store) (sorts : Array Nat) : Store :=
  { store with batches := (store.holes, sorts) :: store.batches, holes := store.holes + sorts.size }

def sortOf (store : Store) (hole : Nat) : Nat :=
  ((store.batches.find? (·.1 ≤ hole)).map fun (base, sorts) => sorts.getD (hole - base) 0).getD 0

def bind (store : Store) (hole : Nat) (value : Term) : Store :=
  { store with values := store.values.set hole value }

partial def walk (store : Store) : Term → Term
  | t@(.hole id) => (store.values.get? id).elim t store.walk
  | t => t

partial def resolve (store : Store) (t : Term) : Term :=
  match store.walk t with
  | .node tag args false => .ctor tag (args.map store.resolve)
  | t => t

/-- The first open hole in `t` that passes `test`. -/
partial def findHole? (store : Store) (test : Nat → Bool) (t : Term) : Option Nat :=
  match store.walk t with
  | .hole id => if test id then some id else none
  | .node _ args false => args.findSome? (store.findHole? test)
  | _ => none

def openHole? (store : Store) (terms : List Term) : Option Nat :=
  terms.findSome? (store.findHole? fun _ => true)

mutual
partial def unify (store : Store) (a b : Term) : Option Store :=
  match store.walk a, store.walk b with
  | .hole i, .hole j => if i == j then store else store.bind (max i j) (.hole (min i j))
  | .hole i, t | t, .hole i => if (store.findHole? (· == i) t).isSome then none else store.bind i t
  | .number m _, .number n _ => if m == n then store else none
  | .text s, .text t => if s == t then store else none
  | .node f xs _, .node g ys _ => if f == g then unifyAll store xs ys else none
  | _, _ => none

partial def unifyAll (store : Store) : List Term → List Term → Option Store
  | x :: xs, y :: ys => (unify store x y).bind (unifyAll · xs ys)
  | _, _ => store
end

/-- `t` with a hole for each `Nat` and `Int` in it. -/
partial def blank : Term → StateM Store Term
  | t@(.number _ sort) =>
    if sort > intSort then pure t else modifyGet fun store => (.hole store.holes, store.reserve #[sort])
  | .node tag args _ => .ctor tag <$> args.mapM blank
  | t => pure t

end Store
end LeanBridge.Unify
end
