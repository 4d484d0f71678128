module

public import LeanBridge.Steps

/-! A theorem in a form that runs, and the input of each of its tests. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Testing

inductive Outcome where
  | holds
  | fails
  /-- A search for a proof reached its limit. -/
  | undecided
  deriving BEq, Inhabited

@[inline] def Outcome.decide (p : Prop) [Decidable p] : Outcome := if p then .holds else .fails

@[inline] def Outcome.ofTest (test : Test p) (_complete : p → test.Passes) : Outcome :=
  if test.1 then .holds else .fails

def Outcome.ofSearch (search : Search (PLift p)) (steps : UInt64) : Outcome :=
  match (search.first steps).1 with
  | .ok _ => .holds
  | .error .exhausted => .fails
  | .error _ => .undecided

/-- The outcome of `guard → _`. -/
def Outcome.given (guard : Search (PLift p)) (conclude : UInt64 → Outcome) (steps : UInt64) : Outcome :=
  match ofSearch guard steps with
  | .holds => conclude steps
  | .fails => .holds
  | .undecided => .undecided

/-- `α` holds the theorem's variables. Both producers give only values that meet its hypotheses. -/
structure Property (α : Type) where
  generate : Gen α
  enumerate : Search α
  view : α → List Value
  /-- The terms of the conclusion that are worth showing. -/
  observe : α → List Value
  /-- The conclusion, given the steps that a search may take. -/
  conclude : α → UInt64 → Outcome

/-- What shrinking a counterexample takes besides. -/
structure Judge (α : Type) where
  read : (Nat → Value) → Option α
  /-- The inputs that meet the hypotheses: this one, or this one with its dependent parts mended. -/
  admit : α → Search α

/-- `first` if it has a value, and otherwise `second`. -/
def orElse (first second : Search α) : Search α :=
  match (first.first premiseSteps).1 with
  | .ok a => pure a
  | .error _ => second

/-- Attempts at one part of an input, and the goals that they may enter, before it is discarded. -/
def partAttempts : UInt32 := 24
def partGoals : UInt32 := 10000

partial def partFrom (g : Gen α) (size scale start attempt : UInt32) : Gen α := fun s =>
  let s := s.forAttempt size attempt
  match g { s with scale := scale + (s.scale - size), mostGoals := s.goals + (4 * size + 40) * (attempt + 1) } with
  | .found a s => .found a { s with size := size.toInt32, scale }
  | .missed s =>
    if s.exhaustive || attempt ≥ partAttempts || s.goals - start > partGoals then .missed s
    else partFrom g size scale start (attempt + 1) s

/-- Variables that hypotheses tie together. They have a budget of their own, and their own retries. -/
def part (g : Gen α) : Gen α := fun s => partFrom g s.spendable s.scale s.goals 0 s

/-- What decides the input of each test. -/
structure Source where
  seed : UInt64
  /-- The greatest size. -/
  size : Nat
  /-- How many of the smallest inputs to take. -/
  ranks : Nat
  memory : Gen.Memory

/-- Each test draws its size, the range of its numbers, and how often it reuses them. -/
def Source.state (source : @& Source) (index : Nat) : Gen.State :=
  let s := Gen.State.start source.seed index.toUInt64 0
  let r := Gen.mix s.seed
  let most := (min source.size (20 + index)).toUInt64
  let size := (if r &&& 1 == 0 then most else min most (1 + Gen.scaleBits r most)).toUInt32
  let scale := match (r >>> 1) &&& 7 with
    | 0 => min size 2
    | 1 | 2 => size / 4 + 1
    | 3 | 4 => size / 2 + 1
    | 5 | 6 => size
    | _ => 2 * size
  let echo := match (r >>> 4) &&& 7 with
    | 0 => 0
    | 1 | 2 => 128
    | _ => 216
  { s with size := size.toInt32, scale, echo, memory := source.memory }

/-- The smallest inputs, listed in three goes so that an early failure pays for few of them. -/
structure Smallest (α : Type) where
  few : Thunk (Array α × Ending)
  more : Thunk (Array α × Ending)
  many : Thunk (Array α × Ending)

def fewCount : Nat := 32
def moreCount : Nat := 256
def manyCount : Nat := 2500

def Property.smallest (property : Property α) : Smallest α :=
  let enumerator : Enumerator α :=
    { search := property.enumerate, size := Search.maxBudget, view := some (.tuple <| property.view ·) }
  let take count steps : Thunk _ := .mk fun () => enumerator.take count steps (inAll := true)
  let few := take fewCount 20000
  let more := few.bind fun listed => if listed.2 == .exhausted then few else take moreCount 200000
  { few, more, many := more.bind fun listed => if listed.2 == .satisfied then take manyCount 200000 else more }

def Smallest.listing (smallest : @& Smallest α) (rank : Nat) : Array α × Ending :=
  if rank < fewCount then smallest.few.get
  else if rank < moreCount then smallest.more.get
  else if rank < manyCount then smallest.many.get
  else (#[], .satisfied)

inductive Draw (α : Type) where
  | listed (input : α)
  | random (input : α)
  | discarded
  /-- Every input has been tried. -/
  | finished

@[inline] def Draw.input? : Draw α → Option α
  | .listed input | .random input => some input
  | _ => none

/-- Every fourth test takes the next of the smallest inputs; all do, if there are only a few inputs. -/
def Property.draw (property : @& Property α) (smallest : @& Smallest α) (source : @& Source) (index : Nat) : Draw α :=
  let random (_ : Unit) := match property.generate (source.state index) with
    | .found a _ => Draw.random a
    | .missed _ => .discarded
  if smallest.few.get.2 == .exhausted then smallest.few.get.1[index]?.elim .finished .listed
  else if index % 4 != 3 || index / 4 ≥ source.ranks then random ()
  else
    let (inputs, ending) := smallest.listing (index / 4)
    match inputs[index / 4]? with
    | some a => .listed a
    | none => if ending == .exhausted then .finished else random ()

/-- The first random test from `index` on that does not simply pass, or `stop`. Long runs live here. -/
def Property.passing (property : @& Property α) (source : @& Source) (steps : UInt64) (index stop : Nat) : Nat :=
  if index < stop then
    match property.generate (source.state index) with
    | .found a _ => if property.conclude a steps == .holds then property.passing source steps (index + 1) stop else index
    | .missed _ => index
  else index

end LeanBridge.Testing
end
