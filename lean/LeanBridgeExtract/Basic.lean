import Lean
import LeanBridgeWorker.Flaws

/-! The state of an extraction: the relations and types found so far, and those still to describe. -/

namespace LeanBridge.Extract
open Lean Meta Elab

export Internals (csimpOf? hasCode implementation? isWellFounded recursiveBody? unsafeTwin?)
export Worker (flawsOf hasGap isOpenProof)

/-- Where a relation's rules come from. -/
inductive Origin where
  | constructors (type : Name)
  /-- Theorems that together give every way to prove it. -/
  | introductions (lemmas : List Name)
  /-- An `↔` with the relation on its left. -/
  | rewrite (lemma : Name)
  /-- The cases of a `Prop`-valued definition or `match`. -/
  | proposition
  /-- The cases of a function, for `f xs = true` or `f xs = false`. -/
  | test
  /-- The cases of a function, for `f xs = r` with `r` the last argument. -/
  | graph
  /-- A spec or a proposition of the user's: one rule, with itself as the premise. -/
  | itself
  | data
  deriving Inhabited

/-- A proposition or type with some of its parts made into arguments. -/
structure Entry where
  /-- A closed `fun` over the arguments. -/
  head : Expr
  arity : Nat
  origin : Origin
  /-- How many functions were unfolded on the way here. -/
  depth : Nat
  deriving Inhabited

structure State where
  entries : Array Entry := #[]
  ids : Std.HashMap Expr Nat := {}
  printed : Std.HashMap Expr (String × Array String) := {}
  obstacles : NameMap (Option String) := {}
  privateNames : NameSet := {}
  /-- The names in all the code that has been printed. -/
  names : Std.HashSet String := {}

structure Context where
  depth : Nat := 0
  /-- The environment in which `Classical.propDecidable` is the instance of last resort. -/
  lenient : Environment
  /-- The code is for the user's project, where Lean compiles it as it does any other. -/
  isForExport : Bool := false
  /-- The size of the type that stands for one over which a hypothesis ranges. -/
  elements : Nat := 3

abbrev ExtractM := ReaderT Context <| StateRefT State TermElabM

/-- Past these limits a function is called but no longer run backwards. -/
def maxUnfoldingDepth : Nat := 6
def maxOptionalEntries : Nat := 1500

/-- A relation that calls itself at ever new types would never end. -/
def maxEntries : Nat := 4000

/-- Whether `e` is far larger as text than in memory, as a type is that has doubled again and again. -/
def hasExploded (e : Expr) : IO Bool := do
  let rec fuelAfter : Expr → Nat → Nat
    | _, 0 => 0
    | .app a b, fuel + 1 | .lam _ a b _, fuel + 1 | .forallE _ a b _, fuel + 1 => fuelAfter b (fuelAfter a fuel)
    | _, fuel + 1 => fuel
  return fuelAfter e 500 == 0 && fuelAfter e (40 * (← e.numObjs)) == 0

def register (head : Expr) (arity : Nat) (origin : Origin) (deeper := false) : ExtractM Nat := do
  let head ← instantiateMVars head
  let head := if origin matches .itself then .mdata {} head else head
  if let some id := (← get).ids[head]? then return id
  let id := (← get).entries.size
  if id ≥ maxEntries || (head.approxDepth ≥ 250 || (← hasExploded head)) && !(origin matches .itself) then
    throwError "it depends on more relations and types than can be followed"
  let entry := { head := head.consumeMData, arity, origin, depth := (← read).depth + deeper.toNat }
  modify fun s => { s with entries := s.entries.push entry, ids := s.ids.insert head id }
  return id

def mayUnfold : ExtractM Bool :=
  return (← read).depth < maxUnfoldingDepth && (← get).entries.size < maxOptionalEntries

def obj (fields : List (String × Json)) : Json := .mkObj fields

def userName (name : Name) : String := Worker.shownName name

def isFromLeanItself (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index =>
    [`Init, `Std, `Lean].contains env.header.modules[index.toNat]!.module.getRoot

def isUsers (env : Environment) (name : Name) : Bool := !isFromLeanItself env name && name.getRoot != `LeanBridge

def positionJson (module : Option String) (start : Position) : Json :=
  obj [("module", toJson module), ("line", start.line), ("column", start.column)]

/-- Where a declaration stands; `module` is null for the file itself. -/
def position (name : Name) : MetaM Json := do
  let some ranges ← findDeclarationRanges? name | return .null
  let env ← getEnv
  let module := (env.getModuleIdxFor? name).map (env.header.modules[·.toNat]!.module.toString)
  return positionJson module ranges.selectionRange.pos

/-- Runs `describe`. If that fails, gives the reason as `problem`, and the `blank` fields in place of the real ones. -/
def orProblem (describe : ExtractM (List (String × Json))) (blank : List (String × Json) := []) : ExtractM (List (String × Json)) :=
  tryCatchRuntimeEx describe fun error => return ("problem", Json.str (← error.toMessageData.toString)) :: blank

def emptyArrays (fields : List String) : List (String × Json) := fields.map (·, .arr #[])

end LeanBridge.Extract
