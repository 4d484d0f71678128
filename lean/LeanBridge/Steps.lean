module

public import LeanBridge.Menu
public import LeanBridge.Arbitrary
public import LeanBridge.Enum
public import LeanBridge.Exact
public import LeanBridge.Ordinal

/-!
The steps that derived rules are written in. `Gen` and `Search` give them the same names, so a
generator and an enumerator read alike. Each step hands what it found, with its proof, to the next.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge
variable {α β : Type} {p : α → Prop} {q : Prop}

/-- The work that a generator spends on checking one premise by search. -/
def premiseSteps : UInt64 := 20000

namespace Gen

@[inline] def done (a : α) (h : p a) : Gen { a // p a } := .pure ⟨a, h⟩

@[inline] def require (q : Prop) [Decidable q] (next : q → Gen β) : Gen β := fun s =>
  if h : q then next h s else .missed s

@[inline] def test (premise : Test q) (next : q → Gen β) : Gen β := fun s =>
  if h : premise.1 = true then next (premise.2 h) s else .missed s

@[inline] def compute (a : α) (next : (b : α) → a = b → Gen β) : Gen β := next a rfl

@[inline] def draw (source : Gen α) (next : α → Gen β) : Gen β := source.bind next

@[inline] def call (premise : Gen { a // p a }) (next : (a : α) → p a → Gen β) : Gen β :=
  premise.bind fun a => next a.1 a.2

/-- Tries the items in a random order, for as long as `next` turns them down at a glance. -/
@[specialize] partial def tryEach (items : Array α) (next : α → Gen β) : Gen β := fun s =>
  let seed := nextSeed s.seed
  let index := (scaleBits (mix seed) items.size.toUInt64).toNat
  match items[index]? with
  | none => .missed s
  | some item =>
    let goals := s.goals
    match next item { s with seed } with
    | .missed s =>
      if s.goals != goals then .missed { s with exhaustive := s.exhaustive && items.size == 1 }
      else tryEach (items.swapIfInBounds index (items.size - 1)).pop next s
    | .found b s => .found b { s with exhaustive := false }

@[inline] def each (answers : Answers p) (next : (a : α) → p a → Gen β) : Gen β :=
  tryEach (List.toArray answers) fun a : Subtype p => next a.1 a.2

def proofOf (premise : Search (PLift q)) : Gen (PLift q) :=
  match (premise.first premiseSteps).1 with
  | .ok h => .pure h
  | .error .exhausted => fail
  | .error _ => giveUp

/-- Checks a premise by search. -/
@[inline] def verify (premise : Search (PLift q)) (next : q → Gen β) : Gen β :=
  (proofOf premise).bind fun h => next h.down

/-- The state for one of `parts` premises: a random part of the size, and patience to match. -/
def State.lend (s : State) (size : Int32) (parts : UInt32) : State :=
  let seed := nextSeed s.seed
  let r := mix seed
  let spendable := if size > 0 then size.toUInt32 else 0
  let share := (scaleBits r (spendable.toUInt64 + 1)).toUInt32
  let share := if parts == 2 then share else min (2 * share / parts + (r.toUInt32 &&& 1)) spendable
  { s with seed, size := if size > 0 then share.toInt32 else size
           patience := max (s.patience / 2) (min s.patience (s.grit + 4 * share)) }

/-- Takes back what a premise did not use; `size` and `patience` are what was held back. -/
def State.settle (s : State) (size : Int32) (patience : UInt32) (before : Int32) : State :=
  { s with size := if before > 0 then max (size + s.size) 0 else before, patience := patience + s.patience }

/-- The first of `parts` premises that share what is left of the size. It pays for the next one. -/
@[inline] def share (parts : UInt32) (premise : Gen α) : Gen α := fun s =>
  let before := if s.size > 0 then s.size - 1 else s.size
  let patience := s.patience
  let s := s.lend before parts
  let size := before - s.size
  let patience := patience - s.patience
  match premise s with
  | .found a s => .found a (s.settle size patience before)
  | .missed s => .missed (s.settle size patience before)

/--
A side condition of a recursive rule. It gets a budget of its own, whatever is left: a small one,
or one of any order of magnitude if it only `walks` its input and so cannot grow large.
-/
def aside (premise : Gen α) (walks := false) : Gen α := fun s =>
  let { size, patience, .. } := s
  let seed := nextSeed s.seed
  let r := mix seed
  let digits := s.scale.log2.toUInt64
  let most := if walks then (2 : UInt64) <<< scaleBits (r <<< 32) (digits + 1) else digits + 3
  let budget := (scaleBits r most).toUInt32
  match premise { s with seed, size := budget.toInt32, patience := 4 * s.grit } with
  | .found a s => .found a { s with size, patience }
  | .missed s => .missed { s with size, patience }

/-- For a number that sets the depth of a branching value, and so must be about the size's logarithm. -/
def shallow (source : Gen α) : Gen α := fun s =>
  let { scale, echo, .. } := s
  match source { s with scale := s.spendable.log2 * 2 / 3 + 1, echo := 0 } with
  | .found a s => .found a { s with scale, echo }
  | .missed s => .missed { s with scale, echo }

/-- Draws again, with larger numbers, until the value passes; that is cheaper than backing out. -/
def suchThat (source : Gen α) (p : α → Prop) [DecidablePred p] : Gen { a // p a } := fun s =>
  go s.scale 24 s
where
  go (scale : UInt32) : Nat → Gen { a // p a }
    | 0, s => giveUp { s with scale }
    | tries + 1, s =>
      match source s with
      | .missed s => .missed { s with scale }
      | .found a s =>
        if h : p a then .found ⟨a, h⟩ { s with scale }
        else go scale tries { s with scale := s.scale + 1, size := s.size + if s.size < 2 then 1 else 0 }

/-- A number from `lo` up to but not including `hi`, other than the `excluded` ones. -/
def natRangeExcept (lo hi : Nat) (excluded : List Nat) : Gen Nat := do
  let holes := (excluded.filter fun n => lo ≤ n && n < hi).mergeSort.eraseReps
  let n ← natRange lo (hi - holes.length)
  return holes.foldl (fun n hole => if hole ≤ n then n + 1 else n) n

def natFromExcept (lo : Nat) (excluded : List Nat) : Gen Nat := do
  natRangeExcept lo (lo + (← getScale) + 1 + excluded.length) excluded

def intRangeExcept (lo hi : Int) (excluded : List Int) : Gen Int := do
  return lo + (← natRangeExcept 0 (hi - lo).toNat (excluded.filterMap fun n => (n - lo).toNat?))

/-- The instance need not reach every value, so what misses after this proves nothing. -/
@[inline] def any [Arbitrary α] : Gen α := fun s => arbitrary { s with exhaustive := false }

def ordinalRange [Ordinal α] (lo hi : Nat) : Gen α := do
  (Ordinal.ofNat? (← natRange lo (min hi (Ordinal.count α)))).elim fail pure

def ordinalFrom [Ordinal α] (lo : Nat) : Gen α := do
  let hi := if lo < Ordinal.usual α && (← below 16) != 0 then Ordinal.usual α else Ordinal.count α
  (Ordinal.ofNat? (lo + (← word (hi - lo)))).elim fail pure

/-- Goes on only if the search for a proof was exhausted. No proof of the negation comes of that. -/
def refute (premise : Search (PLift q)) (next : Gen β) : Gen β := fun s =>
  match (premise.first premiseSteps).1 with
  | .ok _ => .missed s
  | .error .exhausted => next s
  | .error _ => giveUp s

end Gen

namespace Search

@[inline] def done (a : α) (h : p a) : Search { a // p a } := .pure ⟨a, h⟩

@[inline] def proved (h : q) : Search (PLift q) := .pure ⟨h⟩

@[inline] def require (q : Prop) [Decidable q] (next : q → Search β) : Search β :=
  fun σ yield budget s => if h : q then next h σ yield budget s else s

@[inline] def test (premise : Test q) (next : q → Search β) : Search β :=
  fun σ yield budget s => if h : premise.1 = true then next (premise.2 h) σ yield budget s else s

@[inline] def compute (a : α) (next : (b : α) → a = b → Search β) : Search β := next a rfl

@[inline] def draw (source : Search α) (next : α → Search β) : Search β := source.bind next

@[inline] def call (premise : Search { a // p a }) (next : (a : α) → p a → Search β) : Search β :=
  premise.bind fun a => next a.1 a.2

@[inline] def each (answers : Answers p) (next : (a : α) → p a → Search β) : Search β :=
  call (ofList answers) next

/-- The first of `parts` premises, which must leave enough for the others to apply one rule each. -/
@[inline] def share (parts : Nat) (premise : Search α) : Search α := fun σ yield budget s =>
  if budget < parts then s.cut
  else premise σ (fun a left s => yield a (left + (parts - 1)) s) (budget - (parts - 1)) s

/-- The rules that recur, which need not even be looked at when the budget is spent. -/
@[inline] def deeper (rules : Search α) : Search α := fun σ yield budget s =>
  if budget == 0 then s.cut else rules σ yield budget s

/-- A premise that has no outputs and belongs to the same recursion: one proof of it is enough. -/
def once (premise : Search (PLift q)) (next : q → Search β) : Search β := fun σ yield budget s =>
  let inner := premise.firstWithin budget s.steps
  match inner.found with
  | some h => next h.down σ yield budget { s with steps := inner.steps }
  | none => { s with
    steps := inner.steps, stopped := inner.stopped
    cutOff := s.cutOff || inner.cutOff, incomplete := s.incomplete || inner.incomplete }

/-- Decides a premise by a search of its own, which may take longer as the budget grows. -/
def settle (premise : Search (PLift q)) (holds : q → Search β) (fails : Search β)
    (undecided : Search β → Search β := id) : Search β := fun σ yield budget s =>
  let steps := min s.steps (premiseSteps * (budget.toUInt64 + 1))
  let (outcome, left) := premise.first steps
  let s := { s with steps := s.steps - (steps - left) }
  match outcome with
  | .ok h => holds h.down σ yield budget s
  | .error .exhausted => fails σ yield budget s
  | .error .incomplete => undecided (untrusted fail) σ yield budget s
  | .error _ => undecided (fun _ _ _ s => s.cut.step) σ yield budget s

def verify (premise : Search (PLift q)) (next : q → Search β) : Search β := settle premise next fail

/-- `verify` for a premise that `others` follow: if it stays undecided, one of them may still fail. -/
def verifyBefore (premise : Search (PLift q)) (others : List (Search Unit)) (next : q → Search β) : Search β :=
  settle premise next fail fun undecided =>
    others.foldr (init := undecided) fun other rest =>
      settle (other.bind fun _ => proved trivial) (fun _ => rest) fail fun _ => rest

/-- Goes on only if the search for a proof was exhausted. No proof of the negation comes of that. -/
def refute (premise : Search (PLift q)) (next : Search β) : Search β := settle premise (fun _ => fail) next

/-- A rule that could not be derived. -/
def giveUp : Search α := untrusted fail

@[inline] def any [Enum α] : Search α := Enum.all

def ordinalRange [Ordinal α] (lo hi : Nat) : Search α := do
  (Ordinal.ofNat? (← natRange lo (min hi (Ordinal.count α)))).elim fail pure

def ordinalFrom [Ordinal α] (lo : Nat) : Search α := ordinalRange lo (Ordinal.count α)

end Search
end LeanBridge
end
