module

public import LeanBridge.Search
public import LeanBridge.Value

/-! Running a search with growing budgets: to list values from small to large, or to decide. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- How a search came to an end. Only `exhausted` means that nothing more is to be found. -/
inductive Ending where
  | exhausted
  /-- It found as much as was asked for. -/
  | satisfied
  | sizeLimit
  | stepLimit
  /-- It relied on an enumerator that is not known to list everything. -/
  | incomplete
  deriving BEq, Repr, Inhabited

namespace Search

/-- The greatest budget. It keeps the stack within what Lean gives a thread. -/
def maxBudget : Nat := 100000

def State.ending (s : State σ) : Ending :=
  if s.stopped then (if s.steps == 0 then .stepLimit else .satisfied)
  else if s.cutOff then .sizeLimit
  else if s.incomplete then .incomplete
  else .exhausted

/--
The next pass of a search whose budget grows. The stride widens while passes stay cheap, so a deep,
narrow search takes few passes; a wide stride is tried on few steps and narrowed if they run out.
-/
structure Pass where
  /-- Everything cheaper than this has been seen. -/
  floor : Nat := 0
  stride : Nat
  lastWork : UInt64 := 0
  steps : UInt64
  maxBudget : Nat

namespace Pass

def budget (pass : Pass) : Nat := min (pass.floor + pass.stride - 1) pass.maxBudget

def isNarrow (pass : Pass) : Bool := pass.budget ≤ pass.floor

def allowance (pass : Pass) : UInt64 :=
  if pass.isNarrow then pass.steps else min pass.steps (16 * pass.lastWork + 2000)

/-- The pass to run after this one ended in `s`, or how the whole search ends. -/
def after (pass : Pass) (s : State σ) : Pass ⊕ Ending :=
  let work := pass.allowance - s.steps
  let steps := pass.steps - work
  match s.ending with
  | .stepLimit =>
    if steps == 0 then .inr .stepLimit else .inl { pass with steps, stride := max 1 (pass.stride / 4) }
  | .sizeLimit =>
    if pass.budget ≥ pass.maxBudget then .inr .sizeLimit
    else
      let stride := if work ≤ 3 * pass.lastWork + 200 then 2 * pass.stride else max 1 (pass.stride / 2)
      .inl { pass with steps, stride, floor := pass.budget + 1, lastWork := work }
  | ending => .inr ending

end Pass

/-- Runs `search` until its first value. -/
@[inline] def firstWithin (search : Search α) (budget : Nat) (steps : UInt64) : State (Option α) :=
  search _ (fun a _ s => { s with found := some a, stopped := true }) budget { found := none, steps }

/-- The first value at any budget, or why there is none; and the steps that are left. -/
partial def firstFrom (search : Search α) (pass : Pass) : Except Ending α × UInt64 :=
  let s := search.firstWithin pass.budget pass.allowance
  let left := pass.steps - (pass.allowance - s.steps)
  match s.found, pass.after s with
  | some a, _ => (.ok a, left)
  | none, .inr ending => (.error ending, left)
  | none, .inl next => firstFrom search next

def first (search : Search α) (steps : UInt64) (maxBudget := maxBudget) : Except Ending α × UInt64 :=
  search.firstFrom { stride := 64, steps, maxBudget := min maxBudget Search.maxBudget }

/-- What a pass gathers: the values by their cost above `Pass.floor`. -/
structure Harvest (α : Type) where
  levels : Array (Array α)
  /-- Of a narrow pass, which spots repeats as it goes so that it can stop when it has enough. -/
  seen : ValueSet
  wanted : Nat

def Harvest.add (h : Harvest α) (level : Nat) (a : α) : Harvest α :=
  let levels := if level < h.levels.size then h.levels else h.levels.rightpad (level + 1) #[]
  { h with levels := levels.modify level (·.push a) }

end Search

/-- The values of a search up to a size, from small to large. -/
structure Enumerator (α : Type) where
  search : Search α
  size : Nat
  /-- Tells values apart, where one might be found twice. -/
  view : Option (α → Value) := none
  /-- The search finds each value once and at its own size, unless it turns out to be `incomplete`. -/
  unambiguous : Bool := false

namespace Enumerator
open Search

/-- The default limit on the work of finding the next value. -/
def defaultSteps : Nat := 20000000

def repeatsIn (e : Enumerator α) (s : State σ) : Option (α → Value) :=
  if e.unambiguous && !s.incomplete then none else e.view

/-- A value may turn up after its size has passed, if a check on it needed the larger budget. -/
def isLate (e : Enumerator α) (seen : ValueSet) (a : α) : Bool :=
  !e.unambiguous && e.view.any fun view =>
    let value := view a
    !seen.any value.digest value.same && !value.hasFunction

def gather (e : Enumerator α) (floor budget : Nat) (steps : UInt64) (seen : ValueSet) (wanted : Nat) :
    State (Harvest α) :=
  let yield a left (s : State (Harvest α)) :=
    if budget - left < floor && !e.isLate s.found.seen a then s
    else if floor < budget then { s with found := s.found.add (budget - left - floor) a }
    else
      let view := e.repeatsIn s
      let { found := { levels, seen, wanted }, steps, cutOff, incomplete, stopped } := s
      let (isNew, seen) := match view with
        | some view => seen.insert (view a)
        | none => (true, seen)
      let found : Harvest α := { levels, seen, wanted := if isNew then wanted - 1 else wanted }
      { found := if isNew then found.add 0 a else found
        steps, cutOff, incomplete, stopped := stopped || found.wanted == 0 }
  e.search _ yield budget { found := { levels := #[], seen, wanted }, steps }

/-- The values of a wide pass in order, without those met before. -/
def sift (view : Option (α → Value)) (levels : Array (Array α)) (seen : ValueSet) : Array α × ValueSet :=
  match view with
  | none => (levels.flatten, seen)
  | some view => levels.flatten.foldl (init := (#[], seen)) fun (fresh, seen) a =>
    let (isNew, seen) := seen.insert (view a)
    (if isNew then fresh.push a else fresh, seen)

/-- Hands `emit` up to `count` values, in batches. `steps` bounds the work between two batches, or all of it. -/
@[specialize] partial def forBatches [Monad m] (e : Enumerator α) (count : Nat) (emit : Array α → m Unit)
    (steps := defaultSteps) (inAll := false) : m Ending :=
  if count == 0 then pure .satisfied
  else go { stride := 1, steps := steps.toUInt64, maxBudget := min e.size maxBudget } {} count
where
  @[specialize] go (pass : Pass) (seen : ValueSet) (wanted : Nat) : m Ending := do
    let s := e.gather pass.floor pass.budget pass.allowance seen wanted
    let next := pass.after s
    let (fresh, seen) :=
      if pass.isNarrow then (s.found.levels.flatten, s.found.seen)
      else if s.stopped then (#[], s.found.seen)
      else sift (e.repeatsIn s) s.found.levels s.found.seen
    emit (fresh.take wanted)
    match next with
    | .inr ending => return if wanted < fresh.size then .satisfied else ending
    | .inl next =>
      if wanted ≤ fresh.size then return .satisfied
      -- Each pass repeats the work of the last, which must not count against the next value.
      let next := if fresh.isEmpty || inAll then next else { next with steps := steps.toUInt64 + 16 * next.lastWork }
      go next seen (wanted - fresh.size)

/-- The first `count` values, and how the search ended. -/
def take (e : Enumerator α) (count : Nat) (steps := defaultSteps) (inAll := false) : Array α × Ending :=
  ((e.forBatches count (fun batch => modify (· ++ batch)) steps inAll : StateM (Array α) Ending).run #[]).swap

/-- Every value up to the size, in one pass. -/
def toArray (e : Enumerator α) : Array α :=
  let s := e.gather 0 (min e.size maxBudget) 0xffffffffffffffff {} 0x7fffffffffffffff
  let values := if h : s.found.levels.size = 1 then s.found.levels[0] else s.found.levels.flatten
  if e.size == 0 || values.size ≤ 1 then values else (sift (e.repeatsIn s) #[values] {}).1

end Enumerator
end LeanBridge
end
