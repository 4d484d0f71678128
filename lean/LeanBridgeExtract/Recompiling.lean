import LeanBridgeExtract.Reach

/-!
Giving functions other code, for jobs alone. No statement changes.

A function is copied, and the compiler is told to call the copy. All that leads there is copied too.
-/

namespace LeanBridge.Extract
open Lean Meta

/-- `body` as the code of `name`, a function like `model`, to which its recursive calls go too. -/
def standIn (name : Name) (model : ConstantInfo) (body : Expr) : DefinitionVal :=
  let value := body.replace fun e => if e.isConstOf model.name then some (.const name e.constLevels!) else none
  { name, levelParams := model.levelParams, type := model.type, value, hints := .opaque, safety := .unsafe }

/-- The constants among `reached` that lead to one of the `targets`, these included. -/
partial def callersOf (env : Environment) (reached targets : NameSet) (throughTypes := false) : NameSet :=
  let parts (name : Name) := if throughTypes then meaningOf env name else (codeOf? env name).toList
  let more := reached.toList.filter fun name => !targets.contains name && (parts name).any (·.getUsedConstants.any targets.contains)
  if more.isEmpty then targets else callersOf env reached (more.foldl (·.insert ·) targets) throughTypes

/-- Compiles the definitions, and has later code call the second name of each pair for the first. -/
def compileInstead (definitions : Array DefinitionVal) (replacements : Array (Name × Name)) : MetaM Unit := do
  if definitions.isEmpty then return
  let names := definitions.map (·.name)
  -- A proof inside a copy may be about the original. It is erased, so nothing rests on it.
  withOptions (debug.skipKernelTC.set · true |>.setBool `warn.sorry false) <|
    addDecl (.mutualDefnDecl (definitions.toList.map ({ · with all := names.toList })))
  for (name, replacement) in replacements do Internals.addCsimp name { replacement, proof := replacement }
  -- A constant would keep the value that it had under the first answers of an oracle.
  for definition in definitions do
    unless (← whnfD definition.type).isForall do setInlineAttribute definition.name
  Internals.compileUncached names

/-- Whether the compiler can make code of the body of a function that it runs by other means. -/
def hasRunnableBody (name : Name) : MetaM Bool := withoutModifyingState do
  let some body := codeOf? (← getEnv) name | return false
  compileInstead #[standIn (jobName `probe 0) (← getConstInfo name) body] #[]
  return hasCode (← getEnv) (jobName `probe 0)

/--
The code of `name`, with each comparison checked that it relies on without a proof. An index that is
out of bounds would otherwise read any memory.
-/
def withClaimsChecked (name : Name) (body : Expr) : MetaM Expr := do
  let env ← getEnv
  let isOpen (proof : Expr) := proof.hasSorry || proof.getUsedConstants.any fun used => env.find? used matches some (.thmInfo _) && isUnproved env used
  let check (e proof : Expr) : MetaM Expr := do
    unless !proof.hasLooseBVars && isOpen proof && (← isProof proof) do return e
    let (claim, type) := (← inferType proof, ← inferType e)
    let .some decision ← trySynthInstance (.app (.const ``Decidable []) claim) | return e
    if decision.getUsedConstants.any (isNoncomputable env) || (decision.find? (·.isLambda)).isSome then return e
    let inhabited ← mkAppM ``Inhabited #[type]
    let default ← (← trySynthInstance inhabited).toOption.filter (!·.getUsedConstants.any (isNoncomputable env)) |>.getDM do
      mkAppOptM ``unsafeCast #[none, inhabited, mkConst ``Unit.unit]
    let message := s!"PANIC for want of a proof: `{userName name}` relies on `{(← ppExpr claim).pretty 1000}`, which is false"
    mkAppOptM ``ite #[type, claim, decision, e, ← mkAppOptM ``panic #[type, default, toExpr message]]
  unless isOpen body do return body
  transform body (skipConstInApp := true)
    (pre := fun e => return if ← isProof e <||> isTypeFormer e then .done e else .continue)
    (post := fun e => do
      if let .letE _ _ value _ _ := e then return .done (← check e value)
      -- A constructor only stores its proofs, but a `Fin` goes on to be an index.
      if (← isConstructorAppCore? e).any (·.name != ``Fin.mk) then return .done e
      return .done (← e.getAppArgs.foldlM check e))

/-- The code to put in a copy of `name`. -/
def faithfulCode? (name : Name) : MetaM (Option Expr) := do
  let env ← getEnv
  (codeOf? env name).mapM fun body => if isUnproved env name then withClaimsChecked name body else pure body

/--
Makes the code that is compiled from now on compute what the constants that the terms reach are
defined to be, whatever `implemented_by`, `extern` or an unproved `csimp` lemma says.
-/
def runAsDefined (terms : Array Expr) : MetaM Unit := do
  let env ← getEnv
  let isOurs (name : Name) := (csimpOf? env name).any (·.proof.getRoot == `LeanBridgeJob)
  let reached := terms.foldl (fun found term => reachedFrom env term found) {}
  let mut bodies : NameMap Expr := {}
  let mut changed : NameSet := {}
  for name in reached do
    if isOurs name || isUnknown env name || name.getRoot == `LeanBridgeJob then continue
    let info ← getConstInfo name
    let some code := codeOf? env name | continue
    if hasUnprovedCode env name then
      unless ← hasRunnableBody name do continue
      changed := changed.insert name
    else if ← pure (isNoncomputable env name || (flawsOf env).errors.contains name && !hasCode env name) <||> isTypeFormerType info.type <||> isProp info.type then continue
    let body := (← faithfulCode? name).getD code
    if body != code then changed := changed.insert name
    bodies := bodies.insert name body
  -- Lean's own functions need no copy, since they keep their code.
  for name in Internals.csimpTargets env do
    if !isUsers env name && hasUnprovedCode env name then
      modifyEnv (Internals.addLocalCsimp · name { replacement := name, proof := `LeanBridgeJob })
      changed := changed.insert name
  if changed.isEmpty then return
  let copies ← (callersOf env reached changed).toArray.filterMapM fun name => (bodies.find? name).mapM fun body => do
    return (name, standIn (faithfulSpace ++ privateToUserName name) (← getConstInfo name) body)
  compileInstead (copies.map (·.2)) (copies.map fun (name, copy) => (name, copy.name))

/--
Gives each of the `switches` new code, and compiles again all that leads there from the statements. A
switch is made from the function and the name of a copy of its old code.
-/
def redirect (statements : Array Expr) (definitions : Array DefinitionVal) (switches : NameMap (ConstantInfo → Name → MetaM Expr)) :
    MetaM Unit := do
  runAsDefined (statements ++ definitions.map (·.value))
  let env ← getEnv
  let reached := statements.foldl (fun found statement => reachedFrom env statement found) {}
  if let some hidden := reached.toList.find? fun name => env.find? name matches some (.axiomInfo _) && hasCode env name then
    if switches.any fun target _ => (env.getModuleIdxFor? target).isSome then
      throwError "the body of `{userName hidden}` is not exposed, so it is not known whether it calls the target. Use `import all`."
  let mut (definitions, replacements) := (definitions, #[])
  for name in callersOf env reached (switches.foldl (fun all name _ => all.insert name) {}) do
    let (info, copy) := (← getConstInfo name, jobName `copy definitions.size)
    if (← isTypeFormerType info.type <||> isProp info.type) then continue
    let mut made := (← faithfulCode? name).toArray.map (standIn copy info)
    if let some switch := switches.find? name then
      let value ← switch info copy
      made := (made.filter fun _ => value.getUsedConstants.contains copy).push
        { standIn (jobName `switch definitions.size) info value with value }
    let some last := made.back? | continue
    (definitions, replacements) := (definitions ++ made, replacements.push (name, last.name))
  compileInstead definitions replacements

end LeanBridge.Extract
