import LeanBridgeExtract.Causes
import LeanBridgeExtract.Opening

/-! A theorem's statement in a form that can be tested. Its proof plays no part. -/

namespace LeanBridge.Extract
open Lean Meta

/-- Whether the hypotheses make the function, as they do the later of two states. -/
def isProduced (f : Expr) (hypotheses : Array Expr) : MetaM Bool := hypotheses.anyM fun h => do
  let args := (← inferType h).getAppArgs
  let some position := args.idxOf? f | return false
  pure (← inferType h).isEq <||> (args.extract 0 position).anyM fun earlier => do isDefEq (← inferType earlier) (← inferType f)

def tupleOf : List Expr → MetaM Expr
  | [] => throwError "no arguments"
  | [x] => return x
  | x :: rest => do mkAppM ``Prod.mk #[x, ← tupleOf rest]

/-- The table that can stand for a function of this type, how to call it, and its arity. -/
def tableFor? (type : Expr) : MetaM (Option (Expr × Expr × Nat)) := forallTelescopeReducing type fun xs result => do
  let parts := (← xs.mapM inferType).push result
  if xs.isEmpty || parts.any (fun part => xs.any (part.containsFVar ·.fvarId!)) then return none
  if ← parts.anyM fun part => do not <$> isDefEq (← inferType part) (.sort .one) then return none
  let arguments ← tupleOf xs.toList
  let domain ← inferType arguments
  let table := mkApp2 (.const `LeanBridge.Fun []) domain result
  withLocalDeclD `f table fun f => do
    let call ← mkLambdaFVars xs (mkApp4 (.const `LeanBridge.Fun.apply []) domain result f arguments)
    return some (table, ← mkLambdaFVars #[f] call.eta, xs.size)

/-- Runs `k` on new variables for the binders, and on the conclusion, with tables for functions. -/
partial def withTables (binders : Array Expr) (conclusion : Expr) (k : Array (Expr × Nat) → Expr → ExtractM α) : ExtractM α := do
  let hypotheses ← binders.filterM (isProof ·)
  let rec go (made : Array (Expr × Nat)) (values : Array Expr) : ExtractM α := do
    let filled (e : Expr) := Core.betaReduce (e.replaceFVars (binders.extract 0 values.size) values)
    let some x := binders[values.size]? | k made (← filled conclusion)
    let (name, type) := (← x.fvarId!.getUserName, ← filled (← inferType x))
    let table? ← if ← isProof x <||> isProduced x hypotheses then pure none else tableFor? type
    withLocalDeclD name (table?.elim type (·.1)) fun y =>
      go (made.push (y, table?.elim 0 (·.2.2))) (values.push (table?.elim y (·.2.1.beta #[y])))
  go #[] #[]

/-- The hypotheses as a rule that concludes with the variables. -/
def hypothesesRule (binders : Array Expr) : ExtractM Json := do
  let (unknowns, _, _) ← openBinders (← mkForallFVars binders (.const ``True [])) binders.size
  ruleJson { name := "", binders := unknowns, conclusion := ← unknowns.filterM (not <$> isProof ·), proof := none }

/-- A premise with nothing but its name and its text. -/
def hypothesisJson (h : Expr) : ExtractM Json :=
  return obj [("name", Json.str (← variableId h.fvarId!)), ("code", toJson (← code (← inferType h)))]

/-- What a refutation and a report are written in: the user's own functions, not tables. -/
def statedJson (claim : Expr) (opened : Opened) (conclusion : Expr) : ExtractM Json := do
  let hypotheses ← opened.binders.filterM (isProof ·)
  let obligation (name : String) (e : Expr) : ExtractM Json := do
    let reached := (reachedFrom (← getEnv) e).toList
    let named (keep : ConstantInfo → MetaM Bool) := do
      let kept ← reached.filterM fun name => do pure !name.isInternalDetail <&&> keep (← getConstInfo name)
      return toJson (← kept.mapM fun name => return (← constantCode name).text)
    return obj [
      ("name", Json.str name), ("code", toJson (← code e)), ("isDecidable", (← decidableInstance? e).isSome),
      ("relations", ← named fun info => pure info.isInductive <&&> isPropFormerType info.type),
      ("definitions", ← named fun info => pure info.isDefinition <&&> isPropFormerType info.type)]
  return obj [
    ("claim", ← hypothesisJson claim),
    ("use", toJson (← code (← transform opened.proof (post := fun e => pure (.done (if e.isAppOf ``id && e.getAppNumArgs ≥ 2 then (e.getArg! 1).beta (e.getAppArgs.extract 2) else e.headBeta)))))),
    ("variables", toJson (← (← opened.binders.filterM (not <$> isProof ·)).mapM fun x => do
      return Json.arr #["var", Json.str (← variableId x.fvarId!), obj [("code", toJson (← code (← inferType x)))]])),
    ("predicates", toJson (← (opened.binders.filter (opened.predicates.contains ·)).mapM (variableId ·.fvarId!))),
    ("hypotheses", toJson (← hypotheses.mapM fun h => do obligation (← variableId h.fvarId!) (← inferType h))),
    ("conclusion", ← obligation "conclusion#0" conclusion)]

/-- `stated` is the conclusion with the user's own functions, in whose words its terms are shown. -/
def testedFields (stated : Expr) (binders : Array (Expr × Nat)) (conclusion : Expr) : ExtractM (List (String × Json)) := do
  let variables ← binders.filterM (not <$> isProof ·.1)
  let hypotheses ← (binders.map (·.1)).filterM (isProof ·)
  let sides ← sides? conclusion
  let observed ← observationsJson (← (← sides? stated).getDM (subjects stated)) (← sides.getDM (subjects conclusion))
  let mut conclusion ← withProofTakersUnfolded conclusion
  -- A conclusion such as `xs[i]'h = _` has to ask for its proofs again.
  for h in hypotheses.reverse do
    if conclusion.containsFVar h.fvarId! then conclusion ← mkForallFVars #[h] conclusion
  return [
    ("variables", .arr (← variables.mapM (variableJson ·.1))), ("arities", toJson (variables.map (·.2))),
    ("hypotheses", .arr (← hypotheses.mapM hypothesisJson)),
    ("rule", ← hypothesesRule (binders.map (·.1))), ("conclusion", ← premiseJson "conclusion#0" conclusion),
    ("observed", .arr observed), ("hasSides", sides.any (·.size == observed.size))]

/-- The most literals of each kind that tests draw on. -/
def maxLiterals : Nat := 64

/-- The statement with a hypothesis for each proof that it leaves open, as in `xs[i]'sorry`. -/
partial def assumingOpenProofs (p : Expr) : MetaM Expr := do
  unless p.hasSorry do return p
  if let some proof := (if p.isForall then p.bindingDomain! else p).find? fun e => isOpenProof e && !e.hasLooseBVars then
    return ← withLocalDeclD ((← getLCtx).getUnusedName `h) (← inferType proof) fun h => do
      mkForallFVars #[h] (← assumingOpenProofs (p.replace fun e => if e == proof then some h else none))
  let .forallE name type body info := p | return p
  withLocalDecl name info type fun x => do mkForallFVars #[x] (← assumingOpenProofs (body.instantiate1 x))

/-- Whether Lean has not proved that the constant's code ends. -/
def mayLoop (env : Environment) (name : Name) : Bool :=
  env.find? name matches some (.opaqueInfo _) || isWellFounded env name && isUnproved env name
    || (codeOf? env name).any (·.getUsedConstants.contains ``Loop.mk)

/-- Whether the term uses a value that running it shows, but that Lean's logic leaves open, such as the size of a word. -/
def usesHiddenValue (env : Environment) (e : Expr) : Bool := e.getUsedConstants.any fun name =>
  env.find? name matches some (.opaqueInfo _) || [``USize, ``ISize, `System.Platform].any (·.isPrefixOf name)

def statementFields (statement : Expr) (explains := false) : ExtractM (List (String × Json)) := do
  let env ← getEnv
  let reached := (reachedFrom env statement).toList
  let statement ← if hasGap statement then pure statement else assumingOpenProofs statement
  if statement.hasSorry then throwError "its statement has a `sorry`"
  for name in statement.getUsedConstants.toList ++ reached do
    if let some obstacle ← obstacleIn name then throwError "it reaches {obstacle}"
    if isUsers env name && (meaningOf env name).any hasGap then throwError "it reaches {gapIn env name}"
  let (numbers, words) ← literalsIn (statement :: reached.flatMap (meaningOf env))
  -- With explicit binders, a refutation can name every value.
  let statement ← forallTelescope statement fun xs body => do
    let explicit ← xs.filterMapM fun x => do
      return if (← x.fvarId!.getBinderInfo).isInstImplicit then none else some (x.fvarId!, BinderInfo.default)
    withNewBinderInfos explicit (mkForallFVars xs body)
  withLocalDeclD `claim statement fun claim => do
    let result ← openTheorem (← IO.mkRef 0) { proof := claim } fun opened => do
      let conclusion := tidy (← Core.betaReduce (← inferType opened.proof))
      let conclusion := if isNegation conclusion then mkNot conclusion.bindingDomain! else conclusion
      let choices ← opened.choices.mapM fun (name, choice) => return (name.eraseMacroScopes.toString, toString (← ppExpr choice))
      let degenerate ← opened.choices.filterM (isDegenerate ·.2)
      let tested ← withTables opened.binders conclusion (testedFields conclusion)
      let cause ← if explains && (← hasParts conclusion) then tryCatchRuntimeEx (partJson conclusion) fun _ => pure .null else pure .null
      return tested ++ [
        ("cause", cause), ("degenerate", toJson (degenerate.map (·.1.eraseMacroScopes.toString))),
        ("isGeneral", opened.choices.isEmpty && !opened.hasChosenInstance && !(statement :: reached.flatMap (meaningOf env)).any (usesHiddenValue env)),
        ("stated", ← statedJson claim opened conclusion), ("choices", toJson choices),
        ("literals", toJson ((numbers.toList.eraseDups.take maxLiterals).map toJson ++ (words.toList.eraseDups.take maxLiterals).map toJson)),
        ("ownHypotheses", toJson (← (opened.binders.extract 0 (opened.shown.getD opened.binders.size)).filterM (isProof ·)).size),
        ("mayLoop", reached.any (mayLoop env)),
        ("reaches", toJson (reached.map userName))]
    result.toOption.getDM (throwError (if let .error reason := result then reason else m!""))

end LeanBridge.Extract
