import LeanBridgeExtract.Recompiling

/-! Finding out, without running it, whether code would give a result that means nothing. -/

namespace LeanBridge.Extract
open Lean Meta

/-- What is missing from a definition, given that something is. -/
def gapIn (env : Environment) (name : Name) : String :=
  let owner := (name.components.scanl (· ++ ·) .anonymous).reverse.findSome? fun part => ((flawsOf env).errors.find? part).map (part, ·)
  owner.elim s!"`{userName name}`, which has a `sorry`" fun (part, line) => s!"`{userName part}`, which has an error on line {line}"

/-- What `name` reaches that has no value of its own, if anything. Proofs are never run, so they may be open. -/
partial def obstacleIn (name : Name) : ExtractM (Option String) := do
  let env ← getEnv
  if isFromLeanItself env name then return none
  if let some known := (← get).obstacles.find? name then return known
  modify fun s => { s with obstacles := s.obstacles.insert name none }
  let through (value : Expr) := do
    let values := value :: (codeOf? env name).toList
    if values.any hasGap then return some (gapIn env name)
    values.findSomeM? (·.getUsedConstants.findSomeM? obstacleIn)
  let obstacle ← match (flawsOf env).misread.find? name, env.find? name with
    | _, some (.thmInfo _) => pure none
    | some doubt, _ => pure (some s!"`{userName name}`, which {doubt}")
    | _, some (.axiomInfo info) =>
      -- A `module` shows a definition that it does not expose as an axiom, but with its code.
      if (← isProp info.type) || hasCode env name then pure none
      else pure (some (if (flawsOf env).errors.contains name then gapIn env name else s!"the axiom `{userName name}`"))
    | _, some (.opaqueInfo info) =>
      if !isBodiless env info then through info.value
      else pure (some (if (flawsOf env).errors.contains name then gapIn env name else s!"`{userName name}`, which is `opaque` with no body"))
    | _, some (.defnInfo info) =>
      if ← pure (!(← read).isForExport && hasUnprovedCode env name) <&&> not <$> hasRunnableBody name then
        pure (some s!"`{userName name}`, whose definition cannot be run, and whose implementation is not proved to agree with it")
      else through info.value
    | _, _ => pure none
  modify fun s => { s with obstacles := s.obstacles.insert name obstacle }
  return obstacle

/-- Why `e` must not be run, if it must not. Types and proofs are erased, so they may be classical. -/
def obstacleTo (e : Expr) : ExtractM (Option String) := do
  if hasGap e then return "it reaches `sorry`"
  if let some obstacle ← e.getUsedConstants.findSomeM? obstacleIn then return s!"it reaches {obstacle}"
  let env ← getEnv
  let isReplaced (name : Name) :=
    (csimpOf? env name).isSome || (implementation? env name).isSome
  let lacksCode (name : Name) := name == ``Classical.choice || isNoncomputable env name && !isReplaced name
  if !e.getUsedConstants.any lacksCode then return none
  let found ← IO.mkRef none
  forEachExpr' e fun part => do
    if ← isProof part <||> isTypeFormer part then return false
    if let .const name _ := part then
      if lacksCode name then found.set (some s!"`{userName name}` is noncomputable")
    return true
  found.get

/-- The declaration with a `sorry` that `name` rests on, other than through the `given` constants. -/
partial def openProofBehind? (env : Environment) (given : NameSet) (name : Name) : StateM NameSet (Option Name) := do
  if given.contains name || (← get).contains name || !isUsers env name || !(axiomsOf env name).contains ``sorryAx then return none
  modify (·.insert name)
  let some value := (env.find? name).bind (·.value? (allowOpaque := true)) | return name
  if value.hasSorry then return name
  value.getUsedConstants.findSomeM? (openProofBehind? env given)

/-- Keeps instance search from the laws and decisions that the project has not proved, such as a false `LawfulBEq`. -/
def forgetUnprovedInstances : MetaM Unit := do
  let env ← getEnv
  let ownModules := env.header.modules.zipIdx.filter fun (imported, _) => imported.module.getRoot == env.mainModule.getRoot
  let names := (← Internals.localConstants env)
    ++ ownModules.flatMap fun (_, index) => env.header.moduleData[index]!.constNames
  for name in names do
    let some info := (env.find? name).filter fun _ => isInstanceCore env name | continue
    let isDecision := forallTelescopeReducing info.type fun _ result => return result.isAppOf ``Decidable
    if ← (isProp info.type <||> isDecision) <&&> pure ((openProofBehind? env (reachedFrom env info.type) name).run' {} |>.run).isSome then
      modifyEnv (Internals.hideInstance · name)

/-- The same as `obstacleTo` for an instance of `goal`. Only its proofs tie it to the goal, so they must be whole. -/
def obstacleToInstance (inst goal : Expr) : ExtractM (Option String) := do
  if let some obstacle ← obstacleTo inst then return obstacle
  let env ← getEnv
  let (own, given) := (inst.getUsedConstants.filter (isUsers env), goal.getUsedConstants)
  if own.all given.contains then return none
  let culprit? := (own.findSomeM? (openProofBehind? env (reachedFrom env goal))).run' {} |>.run
  return culprit?.map fun name => s!"it reaches {gapIn env name}"

end LeanBridge.Extract
