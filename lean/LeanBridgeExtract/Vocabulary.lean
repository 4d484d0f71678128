import LeanBridgeExtract.Specification

/-! What new theorems can be made of: the file's functions and predicates, as they are written at its end. -/

namespace LeanBridge.Extract
open Lean Meta Elab

partial def writtenType (type : Expr) : MetaM Json := do
  let type ← normalType type
  if type.hasFVar || type.isForall || type.isSort && !type.isProp then throwError "it takes or gives a `{type}`"
  let head := type.getAppFn.constName
  return obj [
    ("text", ← label type), ("head", Json.str (if type.isProp then "Prop" else userName head)), ("isUsers", !type.isProp && isUsers (← getEnv) head),
    ("hasArithmetic", ← hasArithmetic type),
    ("args", .arr (← (← type.getAppArgs.filterM (isType ·)).mapM writtenType))]

/-- The text of a declaration of the file, or else its signature. -/
def declarationText (name : Name) : MetaM String := do
  let ranges ← if (← getEnv).isImportedConst name then pure none else findDeclarationRanges? name
  let some { range, .. } := ranges | return (← PrettyPrinter.ppSignature name).fmt.pretty
  let file ← getFileMap
  return String.Pos.Raw.extract file.source (file.ofPosition range.pos) (file.ofPosition range.endPos)

/-- The text of `p`, with `{0}`, `{1}` and so on for the variables `xs`. -/
def template (p : Expr) (xs : Array Expr) : MetaM String := do
  let marked := xs.zipIdx.foldl (fun context (x, index) => context.setUserName x.fvarId! (.mkSimple (marker index))) (← getLCtx)
  let text ← ofExcept (← withLCtx' marked (label p)).getStr?
  return (List.range xs.size).foldl (fun text index => text.replace (marker index) ("{" ++ toString index ++ "}")) text

/-- A word for a condition on `x`: the name of its predicate, if it does no more than apply one. -/
def conditionName (p x : Expr) : MetaM String := do
  let some (.str _ word) := p.getAppFn.constName? | return "pre"
  return if (← explicitArguments p) == #[x] && word.all (fun c => isIdRest c && !"'!?".contains c) then word else "pre"

/-- The conjuncts of a condition that are about one argument. -/
def conjunctsOnOne (applied : Expr) (xs : Array Expr) (unfolds := true) : MetaM (Array Json) := do
  (conjuncts (← if unfolds then (·.getD applied) <$> unfoldDefinition? applied else pure applied)).filterMapM fun part => do
    let #[x] := xs.filter (part.containsFVar ·.fvarId!) | return none
    let p ← if ← isProp part then pure part else mkEq part (toExpr true)
    return some (obj [("type", ← writtenType (← inferType x)), ("template", Json.str (← template p #[x])), ("name", Json.str (← conditionName p x))])

/-- The proof that a function takes at `position`, in terms of the arguments `data`. -/
def requirementJson (proof : Expr) (position : Nat) (data : Array Expr) : MetaM Json := do
  let claim := (← inferType proof).cleanupAnnotations
  if claim.hasAnyFVar fun fvar => !data.contains (.fvar fvar) then throwError "it takes a proof about another proof"
  let conjuncts ← conjunctsOnOne claim data (unfolds := (data.filter (claim.containsFVar ·.fvarId!)).size > 1)
  return obj [("position", position), ("template", Json.str (← template claim data)), ("conjuncts", .arr conjuncts)]

def signatureFields (name : Name) : ExtractM (List (String × Json)) := do
  let head ← headOf name
  let holes := (← getFunInfoNArgs head.getAppFn head.getAppNumArgs).paramInfo.filter (·.isExplicit)
  let written := (← unresolveNameGlobal name).eraseMacroScopes
  forallTelescope (← inferType head) fun xs result => do
    unless ← xs.allM fun x => return (← x.fvarId!.getBinderInfo).isExplicit do throwError "it takes an implicit value"
    let data ← xs.filterM (not <$> isProof ·)
    let requirements ← xs.zipIdx.filterMapM fun (x, position) => if data.contains x then pure none else some <$> requirementJson x position data
    let parameters : Array (Option String) ← data.mapM fun x => do
      let name ← x.fvarId!.getUserName
      return if name.hasMacroScopes then none else some name.toString
    let inputs ← data.mapM fun x => do writtenType (← x.fvarId!.getType)
    let isTest := result.isProp || result.isConstOf ``Bool
    return [
      ("text", " ".intercalate (userName written :: holes.toList.map fun _ => "_")), ("parameters", toJson parameters),
      ("inputs", .arr inputs), ("output", ← writtenType result), ("requirements", .arr requirements),
      ("conjuncts", .arr (← if isTest then conjunctsOnOne (mkAppN head xs) data else pure #[]))]

/-- The file's own declarations, those of the project that its theorems mention, and the `named` ones. -/
def vocabularyJson (named : Array Name) : ExtractM Json := do
  let env ← getEnv
  let (theorems, others) := (← ownDeclarations).partition (·.isTheorem)
  let mentioned := theorems.flatMap (·.type.getUsedConstants) |>.filter (isUsers env)
  let around := named.flatMap fun name => (env.find? name).elim #[] (·.type.getUsedConstants) |>.filter (isUsers env)
  let constructors := around.flatMap fun name => if let some (.inductInfo info) := env.find? name then info.ctors.toArray else #[]
  let entries ← (around ++ others.map (·.name) ++ mentioned ++ named ++ constructors).toList.eraseDups.filterMapM fun name => do
    let info ← getConstInfo name
    if info.isTheorem || (privateToUserName name).isInternalDetail || (← isInstance name <||> isMatcher name) then return none
    let isType ← isTypeFormerType info.type <&&> not <$> isPropFormerType info.type
    let signature ← if isType then pure [("problem", Json.str "it is a type")] else orProblem (signatureFields name)
    return some <| obj <| signature ++ [
      ("name", Json.str (userName name)), ("isConstructor", info.isCtor), ("isField", env.isProjectionFn name),
      ("isMentioned", mentioned.contains name),
      ("obstacle", toJson (← obstacleIn name)), ("source", ← declarationText name),
      ("reaches", toJson ((reachedFrom env (.const name [])).toList.filter (· != name) |>.map userName))]
  let statements ← theorems.mapM fun info => do
    return (userName info.name, (← PrettyPrinter.ppSignature info.name).fmt.pretty 100)
  return obj [("definitions", toJson entries), ("theorems", toJson statements), ("named", toJson (named.map userName))]

/-- What stands for a proof in a term that is only run. Python runs it on inputs for which the proof exists. -/
def granted : Name := `LeanBridgeJob.granted

/-- A `fun` that Python wrote, unless Lean rejects it. -/
def elaborateTerm? (text : String) : TermElabM (Option Expr) := do
  unless (← getEnv).contains granted do
    addDecl (.axiomDecl { name := granted, levelParams := [], type := .forallE `p (.sort .zero) (.bvar 0) .default, isUnsafe := false })
  let term ← observing? <| Term.withoutErrToSorry do Term.elabTermAndSynthesize (← parseTerm text) none
  return term.filter fun term => !term.hasMVar && !term.hasSorry

/-- A specification with no statement, whose operations are the terms. -/
def asOperations (terms : Array (Option Expr)) : ExtractM Specification := do
  let describe : FormulaM Specification := do
    let numbers ← terms.mapM fun term => term.bindM fun term =>
      tryCatchRuntimeEx (lambdaTelescope term fun xs body => some <$> operationNumber xs body false) fun _ => pure none
    return { operations := (← get).operations, terms := numbers }
  describe.run { names := {}, callers := {}, haveOracles := false } |>.run' {}

end LeanBridge.Extract
