module

/-! Exhaustive search within a budget: what enumerators and general checkers are made of. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- A search was exhaustive when it ends with `stopped`, `cutOff` and `incomplete` all false. -/
structure Search.State (σ : Type) where
  found : σ
  /-- Work left; the search stops when there is none. -/
  steps : UInt64
  stopped : Bool := false
  /-- Something was too large for the budget, so a larger one may find more. -/
  cutOff : Bool := false
  /-- Values came from an enumerator that may miss some or repeat some. -/
  incomplete : Bool := false

/--
Passes each value that fits the budget to a continuation, with the budget that it leaves. Applying
a rule costs 1. The stack grows with the size of one value, never with the number of values.
-/
def Search (α : Type) : Type 1 :=
  (σ : Type) → (α → Nat → Search.State σ → Search.State σ) → Nat → Search.State σ → Search.State σ

namespace Search

def State.cut (s : State σ) : State σ := { s with cutOff := true }

def State.step (s : State σ) : State σ :=
  if s.steps == 0 then { s with stopped := true } else { s with steps := s.steps - 1 }

@[inline] protected def pure (a : α) : Search α := fun _ yield budget s => yield a budget s

@[inline] protected def bind (search : Search α) (next : α → Search β) : Search β :=
  fun σ yield budget s => search σ (fun a budget s => next a σ yield budget s) budget s

@[inline] def fail : Search α := fun _ _ _ s => s

@[inline] def either (first second : Search α) : Search α := fun σ yield budget s =>
  let s := first σ yield budget s
  if s.stopped then s else second σ yield budget s

instance : Inhabited (Search α) := ⟨fail⟩

@[always_inline] instance : Monad Search where
  pure := Search.pure
  bind := Search.bind

instance : Alternative Search where
  failure := fail
  orElse first second := either first (second ())

/-- Pays for the rule that `search` applies. -/
@[inline] def rules (search : Search α) : Search α := fun σ yield budget s =>
  if budget == 0 then s.cut
  else
    let s := s.step
    if s.stopped then s else search σ yield (budget - 1) s

/-- Marks `search` as one that may miss values or repeat them. -/
def untrusted (search : Search α) : Search α := fun σ yield budget s =>
  search σ yield budget { s with incomplete := true }

/-- The items in order, at no cost. -/
def ofList : List α → Search α
  | [], _, _, _, s => s
  | item :: rest, σ, yield, budget, s =>
    let s := yield item budget s.step
    if s.stopped then s else ofList rest σ yield budget s

/-- The numbers from `n` on, below `count` if there is one. A number costs its binary digits. -/
@[specialize] partial def countFrom (value : Nat → α) (count : Option Nat) (n digits limit : Nat) :
    Search α := fun σ yield budget s =>
  if count.any (· ≤ n) then s
  else if limit ≤ n then countFrom value count n (digits + 1) (2 * limit) σ yield budget s
  else if budget < digits then s.cut
  else
    let s := yield (value n) (budget - digits) s.step
    if s.stopped then s else countFrom value count (n + 1) digits limit σ yield budget s

/-- Ranges up to this long cost nothing, so that size counts constructors alone. -/
@[inline] def shortRange : Nat := 32

@[inline] def counting (value : Nat → α) (count : Option Nat) : Search α :=
  countFrom value count 0 0 (if count.any (· ≤ shortRange) then shortRange else 1)

/-- The numbers from `lo` up to but not including `hi`. -/
def natRange (lo hi : Nat) : Search Nat := counting (lo + ·) (some (hi - lo))

def natFrom (lo : Nat) : Search Nat := counting (lo + ·) none

/-- Outwards from zero, or from the bound nearest to it. -/
def intBetween (lo hi : Option Int) : Search Int :=
  let start := lo.elim 0 (max · 0)
  let top := hi.elim 0 (min · 0)
  either (counting (start + ·) (hi.map fun hi => (hi - start).toNat))
    (match lo.map fun lo => (top - lo).toNat with
      | some count => counting (top - 1 - ·) (some count)
      | none => countFrom (fun n => if top == 0 then -n else top - 1 - n) none (if top == 0 then 1 else 0) 0 1)

def intRange (lo hi : Int) : Search Int := intBetween (some lo) (some hi)
def intFrom (lo : Int) : Search Int := intBetween (some lo) none
def intBelow (hi : Int) : Search Int := intBetween none (some hi)

end Search
end LeanBridge
end
