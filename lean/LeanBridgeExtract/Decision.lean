import LeanBridgeExtract.Calls

/-! Whether Lean can decide a premise, and which instances must be derived or assumed first. -/

namespace LeanBridge.Extract
open Lean Meta

def decidableInstance? (p : Expr) : MetaM (Option Expr) := do
  try synthInstance? (.app (.const ``Decidable []) p) catch _ => return none

/-- The environment in which instance search falls back on `Classical.propDecidable`. -/
def lenientEnvironment : MetaM Environment := withoutModifyingEnv do
  addInstance ``Classical.propDecidable .global 1
  getEnv

/-- `p` is about a type or relation that is a variable, so its caller can supply the instance. -/
def assumption? (p : Expr) : ExtractM (Option Code) := do
  let isAbstract (e : Expr) := do return e.isFVar && (← isStaticType (← inferType e))
  unless ← isAbstract p.getAppFn <||> p.getAppArgs.anyM isAbstract do return none
  let split ← splitApplication p
  let statics ← split.args.toList.takeWhile (·.isFVar) |>.toArray.filterM isAbstract
  unless statics == split.args.extract 0 statics.size do return none
  lambdaTelescope (split.head.beta statics) fun values body => do
    code (← mkForallFVars values (.app (.const ``Decidable []) body))

/-- What Lean lacks to decide a premise. -/
structure Needs where
  equalities : Array Json := #[]
  relations : Array Json := #[]
  assumptions : Array Code := #[]
  byCases : Bool := false
  deriving ToJson

/-- Adds what would make `p`, a part of a premise that has no instance, decidable. -/
def need (p : Expr) (needs : Needs) : ExtractM (Option Needs) := do
  let p := tidy p
  if let some (type, _, _) := p.eq? then return some { needs with equalities := needs.equalities.push (← typeJson type) }
  if ← isMatcherApp p then return none
  if let some (split, origin) ← namedCall? p then
    if [``And, ``Or, ``Exists].any p.isAppOf then return none
    return some { needs with relations := needs.relations.push (← callJson split origin) }
  return (← assumption? p).map fun assumed => { needs with assumptions := needs.assumptions.push assumed }

/-- Whether `p` is a `match` with a decidable proposition in each case. -/
def isDecidableByCases (p : Expr) : ExtractM Bool := do
  let some app ← matchMatcherApp? p | return false
  app.alts.allM fun alternative => lambdaTelescope alternative fun _ body => do
    let some inst ← decidableInstance? body | return false
    return (← obstacleToInstance inst body).isNone

/-- `needs` lists what deciding `p` takes. It is missing where `p` cannot be decided as a whole. -/
def decisionFields (p : Expr) : ExtractM (List (String × Json)) := do
  let found (inst : Expr) (needs : Needs) := do
    let usable := inst.replace fun e =>
      if e.isAppOfArity ``Classical.propDecidable 1 then mkApp (.const ``lcUnreachable [.one]) (.app (.const ``Decidable []) e.appArg!) else none
    match ← obstacleToInstance usable p with
    | some obstacle => return [("obstacle", Json.str obstacle)]
    | none => return [("needs", toJson needs)]
  if let some inst ← decidableInstance? p then
    unless inst.getUsedConstants.contains ``Classical.propDecidable do return ← found inst {}
  if ← isDecidableByCases p then return ← found p { byCases := true }
  let some inst ← withEnv (← read).lenient (decidableInstance? p) | return []
  let needs ← IO.mkRef (some ({} : Needs))
  let collect (e : Expr) : ExtractM Bool := do
    unless e.isAppOfArity ``Classical.propDecidable 1 do return true
    let known : Option Needs ← needs.get
    let next ← try need e.appArg! (known.getD {}) catch _ => pure none
    needs.set (if known.isSome then next else none)
    return false
  forEachExpr' inst collect
  match ← needs.get with
  | some needs => found inst needs
  | none => return []

end LeanBridge.Extract
