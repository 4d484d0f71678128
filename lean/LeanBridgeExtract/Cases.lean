import LeanBridgeExtract.Calls
import LeanBridgeExtract.Instances

/-! Taking variables apart. They are metavariables here, so refining one is assigning it. -/

namespace LeanBridge.Extract
open Lean Meta

/-- Assigns `x` the constructor applied to fresh variables; false if its indices rule that out. -/
def refineWith (x : MVarId) (ctor : Name) : MetaM Bool := do
  let type ← whnfD (← x.getType)
  let info ← getConstInfoCtor ctor
  let head := mkAppN (.const ctor type.getAppFn.constLevels!) (type.getAppArgs.extract 0 info.numParams)
  let (fields, _, result) ← forallMetaTelescope (← inferType head)
  unless ← isDefEq result type do
    for a in result.getAppArgs, b in type.getAppArgs do
      if let (some c, some d) := (← isConstructorApp'? a, ← isConstructorApp'? b) then
        if c.name != d.name then return false
    throwError "cannot tell whether `{ctor}` builds a `{type}`"
  x.assign <|
    if ctor == ``Nat.zero then mkNatLit 0
    else if ctor == ``Nat.succ then mkNatAdd fields[0]! (mkNatLit 1)
    else mkAppN head fields
  return true

/-- The structure that `e` takes a field of. -/
def projected? (e : Expr) : MetaM (Option Expr) := do
  if let .proj _ _ value := e then return some value
  let some info ← e.getAppFn.constName?.bindM getProjectionFnInfo? | return none
  return if !info.fromClass && e.getAppNumArgs == info.numParams + 1 then some e.appArg! else none

/-- Reduces each field of a structure that is written out. -/
def reduceFields (e : Expr) : MetaM Expr := do
  transform (← instantiateMVars e) (usedLetOnly := true) (post := fun e => do
    let some value ← projected? e | return .done e
    let some ctor ← isConstructorAppCore? value | return .done e
    let index ← match e with
      | .proj _ index _ => pure index
      | _ => pure ((← getProjectionFnInfo? e.getAppFn.constName!).map (·.i)).get!
    return .done (value.getArg! (ctor.numParams + index)))
    (pre := fun e => return if let .letE _ _ value body _ := e then .visit (body.instantiate1 value) else .continue)

/-- Replaces each variable whose fields `parts` use by its fields, which can then be solved apart. -/
partial def expandStructures (parts : Array Expr) : MetaM Unit := do
  for part in parts do
    let found ← IO.mkRef none
    forEachExpr' (← reduceFields part) fun e => do
      if let some (.mvar x) ← projected? e then
        if let some ctor ← plainStructure? (← x.getType) then
          unless ← hasOwnProducer (← x.getType) do found.set (some (x, ctor.name))
      return (← found.get).isNone
    if let some (x, ctor) ← found.get then
      discard <| refineWith x ctor
      return ← expandStructures parts

/-- The variable that must be refined before `value` can be compared with `pattern`. -/
partial def blocking? (pattern value : Expr) : MetaM (Option MVarId) := do
  if pattern.isAppOfArity ``namedPattern 4 then return ← blocking? (pattern.getArg! 2) value
  let some (ctor, patterns) ← constructorApp'? pattern | return none
  if let .mvar x := value then
    let isSmallNat := ctor.induct == ``Nat && (pattern.nat?.all (· ≤ 8))
    return if (← isPrimitive ctor.induct) && !isSmallNat then none else some x
  let some (other, values) ← constructorApp'? value | return none
  if ctor.name != other.name then return none
  (patterns.zip values).extract ctor.numParams |>.findSomeM? fun (p, v) => blocking? p v

def blockingVariable? (e : Expr) : MetaM (Option MVarId) := do
  let some app ← matchMatcherApp? e | return none
  let withMotive := mkAppN (.const app.matcherName app.matcherLevels.toList) app.params
  forallBoundedTelescope (← inferType withMotive) (1 + app.discrs.size + app.alts.size) fun binders _ =>
    (binders.extract (1 + app.discrs.size)).findSomeM? fun alternative => do
      forallTelescope (← inferType alternative) fun _ result =>
        (result.getAppArgs.zip app.discrs).findSomeM? fun (pattern, value) => blocking? pattern value

/-- A function with more cases than this is called but not run backwards. -/
def maxCases : Nat := 300

/-- Runs `k` on each case of the `match` at the top of `body`, with its variables refined to fit. -/
partial def forEachCase (body : Expr) (k : Expr → ExtractM (Array α)) (isTop := false) : ExtractM (Array α) := do
  let body := tidy (← reduceFields body)
  if let .reduced next ← withReducible (reduceMatcher? body) then return ← forEachCase next k
  let some x ← blockingVariable? body
    | if isTop then throwError "it has a `match` on literals with a case that is not decidable" else k body
  let some (.inductInfo type) := (← whnfD (← x.getType)).getAppFn.constName?.bind (← getEnv).find? | k body
  type.ctors.foldlM (init := #[]) fun results ctor => do
    if results.size > maxCases then throwError "it has more than {maxCases} cases"
    let saved ← getMCtx
    try if ← refineWith x ctor then return results ++ (← forEachCase body k isTop) else return results
    finally setMCtx saved

/-- The body of the definition that `call` applies, with its recursive calls as the user wrote them. -/
def definitionBody (call : Expr) : MetaM (Expr × Bool) := do
  let .const name levels := call.getAppFn | throwError "`{call}` is not a definition"
  let env ← getEnv
  let exposed ← exposeFunction call
  if exposed != call then return (exposed, false)
  let info ← getConstInfo name
  let some value := recursiveBody? env name <|> info.value? | throwError "`{name}` cannot be unfolded"
  let needsEquation := isWellFounded env name || (← isIrreducible name)
  return ((value.instantiateLevelParams info.levelParams levels).beta call.getAppArgs, needsEquation)

end LeanBridge.Extract
