import LeanBridgeExtract.Cases
import LeanBridgeExtract.Premises

/-! The rules of a relation, from whichever origin, and the constructors of a type as rules too. -/

namespace LeanBridge.Extract
open Lean Meta

/-- How a rule's premises prove its conclusion: `head` applied to `args`, where `none` is `_`. -/
structure Proof where
  head : Code
  args : Array (Option Expr)
  /-- It is made of constructors, so a derivation can be matched against it. -/
  isPattern : Bool := false
  /-- How many of `args` are a constructor's fields, if `induction` can take the relation apart. -/
  inductionFields : Option Nat := none

/-- A rule whose variables and premises are still metavariables. -/
structure Draft where
  name : String
  source : Option Name := none
  binders : Array Expr := #[]
  conclusion : Array Expr
  proof : Option Proof

def parenthesised (e : Expr) : ExtractM Code := do
  let code ← code e
  return if e.isFVar then code else { code with text := s!"({code.text})" }

def proofCode (proof : Proof) (args : Array (Option Expr)) : ExtractM Code := do
  args.foldlM (init := proof.head) fun code arg => do
    let next ← arg.elim (pure ({ text := "_" } : Code)) parenthesised
    let space := if code.text.isEmpty then "" else " "
    return { text := code.text ++ space ++ next.text, uses := code.uses ++ next.uses, names := code.names ++ next.names }

def variableJson (x : Expr) : ExtractM Json := do
  let type ← inferType x
  let role ← if (← isClass? type).isSome then pure "instance" else if ← isStaticType type then pure "static" else pure "data"
  return obj [("variable", ← termJson x), ("role", role)]

/-- Turns the metavariables of `parts` into variables, with the fields of structures reduced. -/
def withVariables (parts : Array Expr) (k : Array Expr → Array Expr → ExtractM α) : ExtractM α := do
  let bundle := mkAppN (.const `bundle []) (← parts.mapM instantiateMVars)
  let closed ← abstractMVars bundle (levels := false)
  let rec go (e : Expr) (remaining : Nat) (xs : Array Expr) : ExtractM α :=
    match remaining, e with
    | n + 1, .lam name type body _ => do
      withLocalDeclD name (← reduceFields (type.instantiateRev xs)) fun x => go body n (xs.push x)
    | _, _ => do k xs (← (e.instantiateRev xs).getAppArgs.mapM (reduceFields ·))
  go closed.expr closed.numMVars #[]

/-- The fields of a rule that could not be described. -/
def blankRule : List (String × Json) := emptyArrays ["variables", "premises", "conclusion"]

def ruleJson (draft : Draft) (isConstructorOfData := false) : ExtractM Json := do
  let heading := [("name", Json.str draft.name), ("position", (← draft.source.mapM (position ·)).getD .null)]
  return obj <| heading ++ (← orProblem (blank := blankRule) do
    let premiseTypes ← (← draft.binders.filterM (isProof ·)).mapM (inferType ·)
    unless isConstructorOfData do expandStructures (premiseTypes ++ draft.conclusion)
    let proofArgs := (draft.proof.map (·.args)).getD #[]
    withVariables (draft.binders ++ draft.conclusion ++ proofArgs.reduceOption) fun xs parts => do
      let conclusion := parts.extract draft.binders.size (draft.binders.size + draft.conclusion.size)
      let mut given := parts.toList.drop (draft.binders.size + draft.conclusion.size)
      let mut args := #[]
      for arg in proofArgs do
        args := args.push (arg.bind fun _ => given.head?)
        if arg.isSome then given := given.tail
      let mut variables := #[]
      let mut premises := #[]
      for x in xs do
        let type ← inferType x
        if ← isProp type then premises := premises.push (← premiseJson (← variableId x.fvarId!) type)
        else if ← isStaticType type then
          throwError "it ranges over `{x} : {type}`, and only data can be searched for"
        else variables := variables.push (← termJson x)
      let proofsOnly ← args.mapM (·.filterM (isProof ·))
      return [
        ("variables", .arr variables), ("premises", .arr premises),
        ("conclusion", .arr (← conclusion.mapM termJson)), ("refines", toJson draft.name.isEmpty),
        ("proof", toJson (← draft.proof.mapM (proofCode · args))),
        ("pattern", toJson (← (draft.proof.filter (·.isPattern)).mapM (proofCode · proofsOnly))),
        ("fields", toJson (← (draft.proof.bind (·.inductionFields)).mapM fun count =>
          proofCode { head := { text := "" }, args } (proofsOnly.extract (args.size - count))))])

def fresh (type : Expr) (name : Name := `h) : MetaM Expr := mkFreshExprMVar type (userName := name)

/-- The binders that `type` shows, as metavariables that keep their names. -/
def openBinders (type : Expr) (count : Nat) : MetaM (Array Expr × Array BinderInfo × Expr) := do
  let mut (xs, infos, type) := (#[], #[], type)
  for _ in [0:count] do
    let .forallE name domain body info ← whnfD type | break
    let x ← fresh domain.cleanupAnnotations name
    (xs, infos, type) := (xs.push x, infos.push info, body.instantiate1 x)
  return (xs, infos, type)

/-- Pairs up the arguments of two applications. Indices are only assigned: they may not be equal. -/
def assignArguments (general specific : Expr) : MetaM Unit := do
  for x in general.getAppArgs, value in specific.getAppArgs do
    unless ← isDefEq x value do throwError "it fixes a type or a relation among its indices"

/-- `ctor` with the parameters of `type`, applied to fresh fields. -/
def openConstructor (ctor : Name) (type : Expr) : MetaM (Expr × Array Expr × Array BinderInfo) := do
  let info ← getConstInfoCtor ctor
  let head := mkAppN (.const ctor type.getAppFn.constLevels!) (type.getAppArgs.extract 0 info.numParams)
  let (fields, infos, result) ← openBinders (← inferType head) info.numFields
  assignArguments type (← whnfD result)
  return (mkAppN head fields, fields, infos)

def shortName (name : Name) : CoreM String := written (.mkSimple (privateToUserName name).getString!)

def constructorRule (ctor : Name) (args : Array Expr) (p : Expr) : ExtractM Json := do
  let (_, fields, infos) ← openConstructor ctor p
  let info ← getConstInfoCtor ctor
  let parameters ← forallBoundedTelescope info.type info.numParams fun xs _ => do
    -- An index that became a parameter has the user's name only here.
    for x in xs, arg in p.getAppArgs do
      if let .mvar unknown := arg then unknown.setUserName (← x.fvarId!.getUserName)
    xs.mapM (·.fvarId!.getBinderInfo)
  let explicit := infos.all (·.isExplicit)
  let blanks := if explicit then parameters.countP (·.isExplicit) else info.numParams
  let type ← getConstInfoInduct info.induct
  let isSimple := type.all.length == 1 && !type.isNested && !type.isReflexive
  let name ← constantCode ctor
  let head := { name with text := (if explicit then "" else "@") ++ name.text }
  ruleJson {
    name := ← shortName ctor, source := ctor, binders := fields, conclusion := args
    proof := some {
      head, args := Array.replicate blanks none ++ fields.map some, isPattern := true
      inductionFields := if isSimple then some fields.size else none } }

def dataRule (ctor : Name) (args : Array Expr) (type : Expr) : ExtractM Json := do
  let (value, fields, _) ← openConstructor ctor type
  let name ← shortName ctor
  ruleJson (isConstructorOfData := true)
    { name, source := ctor, binders := fields, conclusion := args.push value, proof := none }

def introductionRule (lemma : Name) (args : Array Expr) (p : Expr) : ExtractM Json := do
  let type ← inferType (← mkConstWithFreshMVarLevels lemma)
  -- The last binders may belong to a `∀` that the lemma proves.
  let (xs, infos, conclusion) ← openBinders type (type.getNumHeadForalls - p.getNumHeadForalls)
  unless ← isDefEq p conclusion do throwError "`{lemma}` does not apply"
  let premises := (xs.zip infos).filterMap fun (x, info) => if info.isExplicit then some x else none
  ruleJson {
    name := ← shortName lemma, binders := premises, conclusion := args
    proof := some { head := ← constantCode lemma, args := premises.map some } }

def rewriteRule (lemma : Name) (args : Array Expr) (p : Expr) : ExtractM Json := do
  let some (_, right) ← applyRewrite lemma p | throwError "`{lemma}` does not apply"
  let explicit ← forallTelescope (← getConstInfo lemma).type fun xs _ =>
    return (← xs.mapM (·.fvarId!.getBinderInfo)).countP (·.isExplicit)
  let name ← constantCode lemma
  let text := if explicit == 0 then name.text else s!"({name.text}{String.join (.replicate explicit " _")})"
  let premise ← fresh right
  ruleJson {
    name := "", binders := #[premise], conclusion := args
    proof := some { head := { name with text := text ++ ".mpr" }, args := #[some premise] } }

/-- One rule for each case of a definition or a `match`. -/
def caseRules (call : Expr) (rule : Expr → ExtractM Json) : ExtractM (Array Json) := do
  if ← isMatcherApp call then return ← forEachCase call (fun body => return #[← rule body]) (isTop := true)
  let (body, _) ← definitionBody call
  expandStructures #[body]
  forEachCase body fun body => return #[← rule body]

def propositionRules (args : Array Expr) (p : Expr) : ExtractM (Array Json) := do
  let needsEquation ← if ← isMatcherApp p then pure false else pure (← definitionBody p).2
  let head : Code ← if needsEquation then
      (fun name => { name with text := s!"by unfold {name.text}; exact" }) <$> constantCode p.getAppFn.constName!
    else pure { text := "" }
  let isExposed := (((← getEnv).setExporting true).find? p.getAppFn.constName!).any (·.hasValue)
  let head := if isExposed then head else { head with names := head.names.push privateMark }
  caseRules p fun body => do
    let premise ← fresh body
    ruleJson {
      name := "", binders := #[premise], conclusion := args
      proof := some { head, args := #[some premise], isPattern := !needsEquation } }

/-- These rules carry no proof: what they produce is checked by running the function. -/
def functionRules (args : Array Expr) (p : Expr) : ExtractM (Array Json) := do
  let some (_, call, result) := p.eq? | throwError "`{p}` is not an equation"
  let unproved (binders : Array Expr) := ruleJson { name := "", binders, conclusion := args, proof := none }
  if let some lemma := call.getAppFn.constName?.bind (inverses.lookup ·) then
    let (_, _, equation) ← forallMetaTelescope (← getConstInfo lemma).type
    assignArguments call equation.appFn!.appArg!
    unless ← isDefEq result equation.appArg! do throwError "`{lemma}` does not apply"
    return #[← unproved #[]]
  caseRules call fun body => do
    if result.isMVar && ![``ite, ``cond].any body.isAppOf then
      result.mvarId!.assign body
      unproved #[]
    else unproved #[← fresh (← mkEq body result)]

/-- Runs `rules` with the entry's arguments: `shared` as they are, and the others free to be refined. -/
def withArguments (entry : Entry) (shared : Array (Option Expr)) (rules : Array Expr → Expr → ExtractM α) : ExtractM α := do
  let saved ← getMCtx
  try
    let mut (args, body) := (#[], entry.head)
    for fixed in shared do
      let x ← fixed.getDM (fresh body.bindingDomain! body.bindingName!)
      (args, body) := (args.push x, body.bindingBody!.instantiate1 x)
    rules args body
  finally setMCtx saved

def rulesJson (entry : Entry) (shared : Array (Option Expr)) : ExtractM (Array Json) := do
  let each (names : List Name) (rule : Name → Array Expr → Expr → ExtractM Json) :=
    names.toArray.mapM fun name => withArguments entry shared fun args body => do
      try rule name args body
      catch error =>
        return obj (("name", Json.str (← shortName name)) :: ("position", ← position name) :: ("problem", Json.str (← error.toMessageData.toString)) :: blankRule)
  match entry.origin with
  | .constructors type => each (← getConstInfoInduct type).ctors constructorRule
  | .introductions lemmas => each lemmas introductionRule
  | .rewrite lemma => each [lemma] rewriteRule
  | .proposition => withArguments entry shared propositionRules
  | .test | .graph => withArguments entry shared functionRules
  | .itself => withArguments entry shared fun args body => do
    let premise ← fresh body
    let proof := { head := { text := "" }, args := #[some premise], isPattern := true }
    return #[← ruleJson { name := "", binders := #[premise], conclusion := args, proof := some proof }]
  | .data =>
    let some (.inductInfo type) := (← withArguments entry shared fun _ body => pure body.getAppFn.constName?).bind (← getEnv).find?
      | return #[]
    if ← isPrimitive type.name then return #[] else each type.ctors dataRule

end LeanBridge.Extract
