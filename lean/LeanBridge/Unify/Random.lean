module

public import LeanBridge.Unify.Solve

/-! Random solutions: the rules fix a value's shape, and its numbers are then chosen together. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Unify

structure Constraint where
  terms : List (Int × Nat)
  constant : Int
  /-- It says `≠ 0`, not `≥ 0`. -/
  excludes : Bool := false

def Store.constraints (store : Store) (waiting : List Goal) : List Constraint :=
  waiting.flatMap fun
    | .linear terms constant comparison =>
      let (terms, constant) := store.simplify terms constant
      let opposite := { terms := terms.map fun (k, hole) => (-k, hole), constant := -constant }
      { terms, constant, excludes := comparison == .nonZero } :: if comparison == .zero then [opposite] else []
    | _ => []

/-- What is known of one hole. -/
structure Interval where
  lo : Option Int := none
  hi : Option Int := none
  /-- The inequalities that it is part of. -/
  links : Nat := 0
  deriving Inhabited, BEq

/-- Narrows each hole of `c` to what the most helpful values of the others allow. -/
def Constraint.narrow (c : Constraint) (intervals : Array Interval) : Array Interval :=
  c.terms.foldl (init := intervals) fun intervals (k, hole) =>
    let most := c.terms.foldlM (init := c.constant) fun total (j, other) =>
      if other == hole then some total else (total + j * ·) <$> if j > 0 then intervals[other]!.hi else intervals[other]!.lo
    most.elim intervals fun most => intervals.modify hole fun i =>
      if k > 0 then { i with lo := Option.merge max i.lo (some (-(most / k))) }
      else { i with hi := Option.merge min i.hi (some (most / -k)) }

def narrowAll (constraints : List Constraint) (intervals : Array Interval) : Nat → Array Interval
  | 0 => intervals
  | passes + 1 =>
    let next := constraints.foldr (·.narrow) (constraints.foldl (fun intervals c => c.narrow intervals) intervals)
    if next == intervals then next else narrowAll constraints next passes

/-- The least value and the number of values to draw from. -/
def Interval.span (i : Interval) (scale : Nat) : Int × Nat :=
  let lo := i.lo.getD (min (i.hi.getD 0) 0 - scale)
  (lo, (i.hi.getD (max lo 0 + scale) + 1 - lo).toNat)

/-- A distance that leaves room for the holes that it is ordered against. -/
def Interval.gap (i : Interval) (scale : Nat) : Gen Nat := Gen.below (2 * (i.span scale).2 / (i.links + 1) + 2)

def Interval.clamp (i : Interval) (n : Int) : Int := (i.lo.elim id max) (i.hi.elim n (min n))

/--
Moves one hole to mend `c`, upwards if it can. Orderings between holes are then sure to settle:
values only rise, and narrowing has left each enough room above.
-/
def Constraint.mend (c : Constraint) (intervals : Array Interval) (scale : Nat) (generous : Bool)
    (values : Array Int) : Gen (Option (Array Int)) := do
  let total := c.terms.foldl (fun total (k, hole) => total + k * values[hole]!) c.constant
  if (if c.excludes then total != 0 else total ≥ 0) then return none
  for (k, hole) in c.terms.mergeSort (·.1 ≥ ·.1) do
    let gap ← if generous then intervals[hole]!.gap scale else pure 0
    let distance := (if c.excludes then 1 else -(total / k.natAbs)) + gap
    let moved := intervals[hole]!.clamp (values[hole]! + k.sign * distance)
    if moved != values[hole]! then return values.set! hole moved
  Gen.giveUp

/-- Gives each hole of the `waiting` linear goals a value such that they all hold. -/
def Store.chooseNumbers (store : Store) (waiting : List Goal) : Gen Store := do
  let constraints := store.constraints waiting
  let holes := (constraints.flatMap (·.terms.map (·.2))).mergeSort.eraseReps.toArray
  let index := holes.zipIdx.foldl (fun (index : Trie Nat) (hole, i) => index.set hole i) .empty
  let constraints := constraints.map fun c => { c with terms := c.terms.map fun (k, hole) => (k, (index.get? hole).getD 0) }
  let ordering := constraints.filter (!·.excludes)
  let start := holes.map fun hole => ({ lo := if store.sortOf hole == intSort then none else some 0 } : Interval)
  let linked := (ordering.flatMap (·.terms)).foldl (fun all (_, i) => all.modify i fun i => { i with links := i.links + 1 }) start
  let intervals := narrowAll ordering linked (holes.size + 1)
  let scale ← Gen.getScale
  let mut values ← intervals.mapM fun i => do
    let (lo, count) := i.span scale
    let anywhere := (← Gen.below (i.links + 1)) == 0
    return i.clamp (lo + (← if anywhere || count == 0 then Gen.uniform 0 count else i.gap scale))
  for pass in [0 : 2 * holes.size + 8] do
    let mut settled := true
    for c in constraints do
      if let some mended ← c.mend intervals scale (pass < 3) values then (values, settled) := (mended, false)
    if settled then
      values.forM Gen.remember
      return (holes.zip values).foldl (fun store (hole, n) => store.bind hole (.number n (store.sortOf hole))) store
  Gen.giveUp

partial def Program.fillRandomly (program : Program) (store : Store) (t : Term) : Gen Store :=
  match store.walk t with
  | .hole hole => store.bind hole <$> Gen.aside (program.domain store hole).random
  | .node _ args false => args.foldlM program.fillRandomly store
  | _ => pure store

/-- The work allowed for one random solution. -/
def solutionSteps : UInt64 := 5000000

/-- A store in which `goal` holds and `outputs` have no holes. -/
def Program.solveRandomly (program : Program) (store : Store) (goal : Goal) (outputs : List Term) : Gen Store := do
  let seed := (← Gen.bits) ||| 1
  let solved (labels : Bool) (store : Store) (goals : List Goal) : Gen (Store × List Goal) :=
    ((program.solve { seed, labels } store goals [] false).firstFrom
      { stride := 4096, lastWork := 10000, steps := solutionSteps, maxBudget := Search.maxBudget }).1.toOption.elim .giveUp pure
  let (store, waiting) ← solved false store [goal]
  let store ← outputs.foldlM program.fillRandomly (← store.chooseNumbers waiting)
  return (← solved true store waiting).1

def Program.generate (program : Program) (question : Question) (replay : Term → Option α) : Gen α := do
  let store ← program.solveRandomly question.store question.goal question.holes
  ((program.answer? question store).bind replay).elim .giveUp pure

/-- A value with the shape of `source`, whose numbers make `relation` hold of `args` and it. -/
def Program.refill (program : Program) (relation : Nat) (args : List Term) (source : Term)
    (decode : Term → Option α) : Gen α := do
  if ← (fun s => .found (s.goals > s.mostGoals : Bool) s : Gen Bool) then Gen.giveUp
  let (value, store) := (Store.blank source).run (Store.reserve {} #[natSort])
  let store ← program.solveRandomly store (.call relation (args ++ [value, .hole 0])) [value]
  (decode (store.resolve value)).elim .giveUp pure

end LeanBridge.Unify
end
