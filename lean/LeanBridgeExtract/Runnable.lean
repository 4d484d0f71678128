import LeanBridgeExtract.Basic

/-! Finding out, without running it, whether code would give a result that means nothing. -/

namespace LeanBridge.Extract
open Lean Meta

/-- `opaque f : T` with no body evaluates to a default that the user never chose. -/
def isBodiless (env : Environment) (info : OpaqueVal) : Bool :=
  let rec body : Expr → Expr
    | .lam _ _ e _ => body e
    | e => e
  let implemented := (Compiler.getImplementedBy? env info.name).isSome || isExtern env info.name
    || env.contains (Compiler.mkUnsafeRecName info.name)
  !implemented && [``Inhabited.default, ``Classical.ofNonempty].any (body info.value).isAppOf

/-- What `name` reaches that has no value of its own, if anything. -/
partial def obstacleIn (name : Name) : ExtractM (Option String) := do
  if name == ``sorryAx then return "`sorry`"
  let env ← getEnv
  if isFromLeanItself env name then return none
  if let some known := (← get).obstacles.find? name then return known
  modify fun s => { s with obstacles := s.obstacles.insert name none }
  let through (value : Expr) := do
    let implementation := [Compiler.mkUnsafeRecName name].filter env.contains
    (value.getUsedConstants.toList ++ implementation).findSomeM? fun used => do
      if used == ``sorryAx then return some s!"`{userName name}`, which has a `sorry`"
      obstacleIn used
  let obstacle ← match env.find? name with
    | some (.axiomInfo info) =>
      -- A `module` shows a definition that it does not expose as an axiom, but with its code.
      if (← isProp info.type) || (IR.findEnvDecl env name).isSome then pure none
      else pure (some s!"the axiom `{userName name}`")
    | some (.opaqueInfo info) =>
      if isBodiless env info then pure (some s!"`{userName name}`, which is `opaque` with no body")
      else through info.value
    | some (.defnInfo info) => through info.value
    | some (.thmInfo info) => through info.value
    | _ => pure none
  modify fun s => { s with obstacles := s.obstacles.insert name obstacle }
  return obstacle

/-- Why `e` must not be run, if it must not. Types and proofs are erased, so they may be classical. -/
def obstacleTo (e : Expr) : ExtractM (Option String) := do
  if let some obstacle ← e.getUsedConstants.findSomeM? obstacleIn then return s!"it reaches {obstacle}"
  let env ← getEnv
  let isReplaced (name : Name) :=
    (Compiler.CSimp.ext.getState env).map.contains name || (Compiler.getImplementedBy? env name).isSome
  let lacksCode (name : Name) := name == ``Classical.choice || isNoncomputable env name && !isReplaced name
  if !e.getUsedConstants.any lacksCode then return none
  let found ← IO.mkRef none
  forEachExpr' e fun part => do
    if ← isProof part <||> isTypeFormer part then return false
    if let .const name _ := part then
      if lacksCode name then found.set (some s!"`{userName name}` is noncomputable")
    return true
  found.get

end LeanBridge.Extract
