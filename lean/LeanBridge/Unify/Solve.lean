module

public import LeanBridge.Unify.Term
public import LeanBridge.Steps

/-!
Resolution over terms with holes. A goal that has a choice, or that needs a value which is still a
hole, waits while any other can go on; so a type is inferred where a plain search would guess it.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Unify

inductive Comparison where
  | atLeastZero | zero | nonZero
  deriving BEq, Inhabited

inductive Goal where
  | call (relation : Nat) (args : List Term)
  | equal (a b : Term)
  | linear (terms : List (Int × Term)) (constant : Int) (comparison : Comparison)
  /-- Lean code, run once `args` have no holes. Until then its `graph` may stand in for it. -/
  | run (args : List Term) (code : Term → Option Term) (result : Term) (graph : Option (Nat × List Term))
  deriving Inhabited

def Goal.shift (base : Nat) : Goal → Goal
  | .call relation args => .call relation (args.map (·.shift base))
  | .equal a b => .equal (a.shift base) (b.shift base)
  | .linear terms constant comparison => .linear (terms.map fun (k, t) => (k, t.shift base)) constant comparison
  | .run args code result graph =>
    .run (args.map (·.shift base)) code (result.shift base) (graph.map fun (r, ts) => (r, ts.map (·.shift base)))

structure Clause where
  sorts : Array Nat
  head : List Term
  body : List Goal

/-- How to fill a hole of one type. -/
structure Domain where
  all : Unit → Search Term
  random : Gen Term

structure Program where
  clauses : Array (List Clause)
  domains : Array Domain

def Domain.of [Enum α] [Arbitrary α] (encode : α → Term) : Domain :=
  ⟨fun _ => encode <$> Enum.all, encode <$> arbitrary⟩

def Program.domain (program : Program) (store : Store) (hole : Nat) : Domain :=
  program.domains.getD (store.sortOf hole) ⟨fun _ => .giveUp, .giveUp⟩

/-- A linear form with its known numbers added up: the open holes with coefficients, and the rest. -/
def Store.simplify (store : Store) (terms : List (Int × Term)) (constant : Int) : List (Int × Nat) × Int :=
  let (holes, constant) := terms.foldl (init := ([], constant)) fun (holes, constant) (k, t) =>
    match store.walk t with
    | .hole id =>
      let (same, others) := holes.partition (·.2 == id)
      ((same.foldl (· + ·.1) k, id) :: others, constant)
    | t => (holes, constant + k * t.int?.getD 0)
  (holes.filter (·.1 != 0), constant)

def Comparison.holds : Comparison → Int → Bool
  | .atLeastZero, n => n ≥ 0
  | .zero, n => n == 0
  | .nonZero, n => n != 0

inductive Outcome where
  | fails
  | waits
  | becomes (store : Store) (goals : List Goal)
  | applies (store : Store) (goals : List Goal)

def Store.unified (store : Store) (a b : Term) : Outcome := (store.unify a b).elim .fails (.becomes · [])

def Store.advanceLinear (store : Store) (terms : List (Int × Term)) (constant : Int) (comparison : Comparison) :
    Outcome :=
  match store.simplify terms constant, comparison with
  | ([], n), _ => if comparison.holds n then .becomes store [] else .fails
  | ([(k, hole)], n), .zero =>
    let sort := store.sortOf hole
    if n % k != 0 || (sort != intSort && -n / k < 0) then .fails
    else store.unified (.hole hole) (.number (-n / k) sort)
  | _, _ => .waits

/-- Settles the arithmetic at the front of a body, since that often rules the clause out. -/
def Store.guarded (store : Store) : List Goal → Option (Store × List Goal)
  | goals@(.linear terms constant comparison :: rest) =>
    match store.advanceLinear terms constant comparison with
    | .fails => none
    | .becomes store _ => store.guarded rest
    | _ => some (store, goals)
  | goals => some (store, goals)

/-- The clauses that fit, each with the store and the goals that it leads to. -/
def Program.matching (program : Program) (store : Store) (relation : Nat) (args : List Term) :
    List (Store × List Goal) :=
  (program.clauses.getD relation []).filterMap fun clause => do
    let base := store.holes
    let store ← (store.reserve clause.sorts).unifyAll (clause.head.map (·.shift base)) args
    store.guarded (clause.body.map (·.shift base))

/-- What can be done about a goal without making a choice. -/
def Program.advance (program : Program) (store : Store) : Goal → Outcome
  | .equal a b => store.unified a b
  | .call relation args =>
    match program.matching store relation args with
    | [] => .fails
    | [(store, goals)] => .applies store goals
    | _ => .waits
  | .linear terms constant comparison => store.advanceLinear terms constant comparison
  | .run args code result graph =>
    if (store.openHole? args).isNone then (code (.ctor 0 (args.map store.resolve))).elim .fails (store.unified result)
    else graph.elim .waits fun (relation, args) => .becomes store [.call relation args]

/-- The numbers that the waiting constraints on `hole` alone leave it. -/
def Store.range (store : Store) (hole : Nat) (waiting : List Goal) : Search Term :=
  let sort := store.sortOf hole
  let (lo, hi) := waiting.foldl (init := (if sort == intSort then none else some 0, none)) fun (lo, hi) goal =>
    match goal with
    | .linear terms constant .atLeastZero =>
      match store.simplify terms constant with
      | ([(k, id)], n) =>
        if id != hole then (lo, hi)
        else if k > 0 then (Option.merge max lo (some (-(n / k))), hi)
        else (lo, Option.merge min hi (some (n / -k + 1)))
      | _ => (lo, hi)
    | _ => (lo, hi)
  (.number · sort) <$> Search.intBetween lo hi

structure Strategy where
  /-- Shuffles the order of clauses, unless it is 0. -/
  seed : UInt64 := 0
  /-- Whether to try values for holes, or to stop with the goals that wait for them. -/
  labels : Bool := true

def Goal.terms : Goal → List Term
  | .call _ args | .run args _ _ _ => args
  | .equal a b => [a, b]
  | .linear terms _ _ => terms.map (·.2)

mutual
/-- `moved` says whether anything has happened since the `waiting` goals were last tried. -/
partial def Program.solve (program : Program) (strategy : Strategy) (store : Store) (goals waiting : List Goal)
    (moved : Bool) : Search (Store × List Goal) := fun σ yield budget s =>
  match goals with
  | goal :: goals =>
    match program.advance store goal with
    | .fails => s
    | .waits => program.solve strategy store goals (goal :: waiting) moved σ yield budget s
    | .becomes store first => program.solve strategy store (first ++ goals) waiting true σ yield budget s
    | .applies store first => Search.rules (program.solve strategy store (first ++ goals) waiting true) σ yield budget s
  | [] =>
    let s := { s with steps := s.steps - min s.steps waiting.length.toUInt64 }
    if moved then program.solve strategy store waiting.reverse [] false σ yield budget s
    else program.choose strategy store waiting.reverse σ yield budget s

/-- Every goal waits, so branch: on the call with the fewest clauses, or else on a hole. -/
partial def Program.choose (program : Program) (strategy : Strategy) (store : Store) (waiting : List Goal) :
    Search (Store × List Goal) :=
  let calls := waiting.zipIdx.filterMap fun
    | (.call relation args, index) => some (index, program.matching store relation args)
    | _ => none
  match (calls.mergeSort (·.2.length ≤ ·.2.length)).head? with
  | some (index, choices) =>
    let turn := if strategy.seed == 0 then 0 else (Gen.mix (strategy.seed + store.holes.toUInt64)).toNat
    (Search.ofList (choices.rotateLeft turn)).bind fun (store, first) =>
      .rules (program.solve strategy store (first ++ waiting.eraseIdx index) [] false)
  | none =>
    match store.openHole? (waiting.flatMap (·.terms)), strategy.labels with
    | some hole, true =>
      let values := if store.sortOf hole ≤ intSort then store.range hole waiting else (program.domain store hole).all ()
      values.bind fun value => program.solve strategy (store.bind hole value) waiting [] false
    | _, _ => pure (store, waiting)
end

/-- Each way to fill the holes of `terms`. -/
partial def Program.fillAll (program : Program) (store : Store) (terms : List Term) : Search Store :=
  match store.openHole? terms with
  | none => pure store
  | some hole => ((program.domain store hole).all ()).bind fun value => program.fillAll (store.bind hole value) terms

/-- One way to fill the holes of `t`, which nothing constrains. -/
partial def Program.fillOnce (program : Program) (store : Store) (t : Term) : Option Store :=
  match store.walk t with
  | .hole hole => (((program.domain store hole).all ()).first premiseSteps).1.toOption.map (store.bind hole)
  | .node _ args false => args.foldlM program.fillOnce store
  | _ => store

/-- A goal. Its holes, from 0 on, are its outputs and then its derivation. -/
structure Question where
  relation : Nat
  outputs : Array Nat
  args : List Term

def Question.store (question : Question) : Store := Store.reserve {} (question.outputs.push natSort)
def Question.holes (question : Question) : List Term := (List.range question.outputs.size).map .hole
def Question.derivation (question : Question) : Term := .hole question.outputs.size
def Question.goal (question : Question) : Goal := .call question.relation (question.args ++ [question.derivation])

/-- The outputs and then the derivation, as the arguments of one node. -/
def Program.answer? (program : Program) (question : Question) (store : Store) : Option Term := do
  let store ← program.fillOnce store question.derivation
  return store.resolve (.ctor 0 (question.holes ++ [question.derivation]))

/-- An answer that `replay` does not accept shows a gap in the search, which then proves nothing. -/
def Program.search (program : Program) (question : Question) (replay : Term → Option α) : Search α := do
  let (store, _) ← program.solve {} question.store [question.goal] [] false
  let store ← program.fillAll store question.holes
  ((program.answer? question store).bind replay).elim .giveUp pure

def testing {p : Prop} (test : Test p) : Option (PLift p) := if h : test.1 = true then some ⟨test.2 h⟩ else none

/-- A step of a replay: a variable of the rule, read from the derivation. -/
@[inline] def _root_.LeanBridge.Test.read {α : Type} {p : Prop} (value : Option α) (next : α → Test p) : Test p :=
  match value with
  | some a => next a
  | none => .fail

instance {p : Prop} : Inhabited (Test p) := ⟨.fail⟩

end LeanBridge.Unify
end
