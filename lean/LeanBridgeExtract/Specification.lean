import LeanBridgeExtract.Formulas

/-! All that the file says about one function, which is taken as unknown. -/

namespace LeanBridge.Extract
open Lean Meta Elab

/-- `Specification` in `leanbridge/analyses/tightness/lean/messages.py` describes the fields. -/
structure Specification where
  operations : Array Json
  statements : Array Json := #[]
  symbols : Array Json := #[]
  oracles : Nat := 0
  numbers : List Nat := []
  words : List String := []
  body : Option Nat := none
  definitions : List String := []
  theorems : Array String := #[]
  isRelation : Bool := false
  hasBody : Bool := false
  terms : Array (Option Nat) := #[]
  deriving ToJson

/-- Runs `k` on the statement with its types and instances chosen. -/
def withChosenTypes (statement : Expr) (k : Expr → ExtractM α) : ExtractM α := do
  let closed ← withLocalDeclD `claim statement fun claim => do
    let result ← openTheorem (← IO.mkRef 0) { proof := claim, staysAtTop := true } fun opened => do
      mkForallFVars opened.binders (← Core.betaReduce (← inferType opened.proof))
    result.toOption.getDM (throwError (if let .error reason := result then reason else m!""))
  k closed

/-- The output of a relation between inputs and an output: the one so named, or the last. -/
def outputAmong (xs : Array Expr) : MetaM Expr := do
  let data ← dataAmong xs
  let named ← data.findM? fun x => return [`result, `res, `ret, `out, `output].contains (← x.fvarId!.getUserName)
  (named <|> data.back?).getDM (throwError "a specification needs an argument for the output")

partial def conjuncts (p : Expr) : Array Expr :=
  if let some (a, b) := (tidy p).and? then conjuncts a ++ conjuncts b else #[tidy p]

/-- An unknown function for the relation to be about, and each conjunct of the relation as a statement. -/
def statementsOfRelation (info : ConstantInfo) : MetaM (Name × Array (String × Name × Expr)) := do
  let (name, relation) := (`result, atSmallestUniverse info)
  let name := if (← getEnv).contains name then jobName name 0 else name
  forallTelescope (← inferType relation) fun xs result => do
    let output ← outputAmong xs
    let inputs := xs.erase output
    let type ← mkForallFVars inputs (← inferType output)
    if type.hasFVar then throwError "an argument of `{userName info.name}` depends on its output"
    addDecl (.axiomDecl { name, levelParams := [], type, isUnsafe := false })
    let applied := (mkAppN relation xs).replaceFVar output (mkAppN (.const name []) inputs)
    let claim ← if result.isProp then pure applied else mkEq applied (toExpr true)
    let isPlain := result.isProp && !(← isRecursiveDefinition info.name)
    let parts := conjuncts ((← if isPlain then unfoldDefinition? claim else pure none).getD claim)
    let title (i : Nat) := if parts.size == 1 then userName info.name else s!"{userName info.name} (part {i + 1})"
    return (name, ← parts.mapIdxM fun i part => return (title i, info.name, ← mkForallFVars inputs part))

/-- The tuple of a call's data arguments goes to the oracle of that number. -/
def oracleCall (symbol : Nat) (info : ConstantInfo) (_ : Name) : MetaM Expr := forallTelescope info.type fun xs result => do
  let arguments ← (← dataAmong xs).foldrM (mkAppM ``Prod.mk #[·, ·]) (.const ``Unit.unit [])
  mkLambdaFVars xs (mkApp4 (.const `LeanBridge.Variant.ask []) (← inferType arguments) result (mkNatLit symbol) arguments)

/-- Makes compiled code ask oracles, if all the unknowns are plain functions. Gives those that have one. -/
def installOracles (names : List Name) (statements : Array Expr) : MetaM (List Name) := do
  let isPlain (name : Name) : MetaM Bool := do
    let info ← getConstInfo name
    forallTelescope info.type fun xs result => do
      pure (info.levelParams.isEmpty && !result.isSort && !result.hasFVar) <&&> xs.allM fun x => do not <$> isStaticType (← inferType x)
  unless ← names.allM isPlain do return []
  let saved ← saveState
  try
    redirect statements #[] (names.zipIdx.foldl (fun all (name, symbol) => all.insert name (oracleCall symbol)) {})
    return names
  catch _ => saved.restore; return []

/-- The `heading` with the `fields`, or else with the tag `undescribed` and the problem. -/
def described (tag : String) (heading : List (String × Json)) (fields : FormulaM (List (String × Json))) : FormulaM Json :=
  tryCatchRuntimeEx (return obj (("tag", Json.str tag) :: heading ++ (← fields))) fun error =>
    return obj (("tag", Json.str "undescribed") :: ("problem", Json.str (← error.toMessageData.toString)) :: heading)

def symbolJson (head : Expr) (pre : Option Name) : FormulaM Json := do
  let heading := [("name", Json.str (userName head.getAppFn.constName!))]
  described "symbol" heading <| forallTelescope (← inferType head) fun xs result => do
    let data ← dataAmong xs
    let conditions := (← (← xs.filterM (isProof ·)).mapM (inferType ·)) ++ (← pre.elim (pure #[]) (preconditionAt · data))
    let mut names : Array String := #[]
    let mut context ← getLCtx
    for x in data do
      let name ← x.fvarId!.getUserName
      let name ← if name.hasMacroScopes then context.getUnusedName <$> nameFor (← inferType x) else pure name
      (names, context) := (names.push name.toString, context.setUserName x.fvarId! name)
    return [
      ("variables", toJson (← data.mapM fun (x : Expr) => variableId x.fvarId!)), ("names", toJson names),
      ("inputs", .arr (← data.mapM fun x => do sortJson (← inferType x))), ("output", ← sortJson result),
      ("conditions", .arr (← conditions.mapM fun p => do formulaJson (← exposeCalls p))),
      ("conditionLabels", .arr (← conditions.mapM fun p => withLCtx' context (label p)))]

/-- The target with the types and instances that its first call has, or plain ones. -/
def headOf (target : Name) : ExtractM Expr := do
  let constant := atSmallestUniverse (← getConstInfo target)
  let statement ← forallTelescope (← inferType constant) fun xs _ => do
    mkForallFVars xs (← mkEq (mkAppN constant xs) (mkAppN constant xs))
  withChosenTypes statement fun statement => forallTelescope statement fun _ equation => do
    let call := equation.appArg!
    return mkAppN call.getAppFn (← call.getAppArgs.filterM fun arg => do isStaticType (← inferType arg))

/-- The target's own code as a function of its data alone, which no oracle replaces. Its results only suggest candidates. -/
def compileBody (target : Name) : ExtractM (Option Expr) := do
  let (env, obstacles) := (← getEnv, (← get).obstacles)
  try
    let head ← headOf target
    if (← obstacleTo head).isSome then return none
    let value ← forallTelescope (← inferType head) fun xs _ => do
      let call ← xs.foldrM (init := mkAppN head xs) fun x call => do
        let type ← inferType x
        return if ← isProp type then call.replaceFVar x (.app (.const ``lcProof []) type) else call
      mkLambdaFVars (← dataAmong xs) call
    let (name, type) := (jobName `body 0, ← inferType value)
    -- It is only run on inputs that meet the proof arguments, and nothing is proved about it.
    withOptions (debug.skipKernelTC.set · true) <| addDecl (.opaqueDecl { name, levelParams := [], type, value, isUnsafe := false })
    compileDecls #[name] (logErrors := false)
    return if (IR.findEnvDecl (← getEnv) name).isSome then some (.const name []) else none
  catch _ => setEnv env; return none
  -- The unknown functions are about to stop being obstacles.
  finally modify ({ · with obstacles })

/-- The definitions that a proof about the statements may unfold. -/
def unfoldable (reached : List Name) : ExtractM (List String) := reached.filterMapM fun name => do
  let info ← getConstInfo name
  if !info.isDefinition || name.isInternalDetail || (← getEnv).isProjectionFn name || isAuxRecursor (← getEnv) name then return none
  if ← isInstance name <||> isMatcher name <||> (isTypeFormerType info.type <&&> not <$> isPropFormerType info.type) then return none
  return (← constantCode name).text

def specificationOf (target : Name) (pre : Option Name) (chosen : Array String) : ExtractM Specification := do
  let (info, env) := (← getConstInfo target, ← getEnv)
  let everyTheorem := (← ownDeclarations).filter (·.isTheorem)
  let theorems := everyTheorem.filter fun info => chosen.isEmpty || chosen.any (answersTo info.name)
  let isSpokenOf := everyTheorem.any fun each => (reachedFrom env each.type).contains target
  let isTest ← forallTelescope info.type fun xs result => return result.isConstOf ``Bool && (← dataAmong xs).size > 1 && !isSpokenOf
  let isRelation := (isTest || (← isPropFormerType info.type)) && !isUnknown env target
  let (target, all) ← if isRelation then statementsOfRelation info else
    pure (target, ← theorems.mapM fun info => return (userName info.name, info.name, ← inferType (atSmallestUniverse info)))
  let env ← getEnv
  let unknownsOf (statement : Expr) := (reachedFrom env statement (stopsAt := fun name => name == target || isUnknown env name)).toList.filterM fun name => do
    pure (name == target || isUnknown env name) <&&> not <$> isProp (← getConstInfo name).type
  -- A theorem matters if it speaks of the target, or of another unknown that one that matters does.
  let mut names := [target]
  let reached ← all.mapM (unknownsOf ·.2.2)
  for _ in reached do
    names := (names ++ reached.toList.flatMap fun own => if own.any names.contains then own else []).eraseDups
  let statements := (all.zip reached).filterMap fun (statement, own) => if own.any names.contains then some statement else none
  let types := statements.map (·.2.2) ++ pre.toArray.map (Expr.const · [])
  let unknown := names.foldl NameSet.insert {}
  let everything := types.foldl (fun found type => reachedFrom env type found unknown.contains) {}
  let callers := callersOf env everything unknown (throughTypes := true)
  let body ← if isUnknown env target then pure none else compileBody target
  let oracles ← installOracles names types
  modify fun s => { s with obstacles := names.foldl (·.insert · none) s.obstacles }
  let heads ← (if oracles.isEmpty then [target] else oracles).toArray.mapM headOf
  let describe : FormulaM Specification := do
    let formulas ← statements.mapM fun (title, source, type) => do
      let heading := [("name", Json.str title), ("position", ← position source)]
      described "statement" heading do
        let type ← withChosenTypes type pure
        return [("formula", ← formulaJson (← exposeCalls type)), ("signature", ← label type)]
    let symbols ← (← get).symbols.mapIdxM fun i head => symbolJson head (pre.filter fun _ => i == 0)
    let body ← body.bindM fun body => do
      forallTelescope (← inferType body) fun xs _ => tryCatchRuntimeEx (some <$> operationNumber xs (mkAppN body xs) false) fun _ => pure none
    let (numbers, words) ← literalsIn (types.toList ++ (everything.toList.filter (!unknown.contains ·)).flatMap (meaningOf env))
    let definitions ← unfoldable (everything.toList.filter (!callers.contains ·))
    let operations := (← get).operations
    return {
      statements := formulas, symbols, operations, oracles := oracles.length, body, definitions, isRelation
      numbers := numbers.toList.eraseDups.take maxLiterals, words := words.toList.eraseDups.take maxLiterals
      theorems := everyTheorem.map (userName ·.name), hasBody := !isUnknown env target }
  describe.run { names := unknown, callers, haveOracles := !oracles.isEmpty } |>.run' { symbols := heads }

/-- For each theorem, the user's functions in it, each with those whose results it is applied to. -/
def mentionsJson : MetaM Json := do
  let env ← getEnv
  let declarations ← ownDeclarations
  let isFunction (name : Name) : MetaM Bool := do
    let info ← getConstInfo name
    let isCandidate := isUsers env name && (isUnknown env name || info.isDefinition || info matches .opaqueInfo _) && !env.isProjectionFn name
    pure isCandidate <&&> not <$> (isInstance name <||> isMatcher name <||> isProp info.type <||> isTypeFormerType info.type)
  let mentions ← (declarations.filter (·.isTheorem)).mapM fun info => do
    let found ← IO.mkRef #[]
    -- A predicate that the conclusion names may be where the function is.
    let conclusion ← transform info.type (pre := fun e => do
      let some name := e.getAppFn.constName? | return .continue
      if !isUsers env name || !(← isProp e) || (← isRecursiveDefinition name) then return .continue
      return (← unfoldDefinition? e).elim .continue .visit)
    conclusion.forEach fun e => do
      let some name := e.getAppFn.constName? | return
      if ← isFunction name then
        let inner ← (e.getAppArgs.flatMap (·.getUsedConstants)).filterM isFunction
        found.modify (·.push (obj [("name", userName name), ("wraps", toJson (inner.map userName)), ("unknown", isUnknown env name)]))
    return obj [("name", userName info.name), ("functions", .arr (← found.get))]
  let predicates ← declarations.filterM fun info => pure info.isDefinition <&&> isPropFormerType info.type
  return obj [("theorems", .arr mentions), ("predicates", toJson (predicates.map (userName ·.name)))]

end LeanBridge.Extract
