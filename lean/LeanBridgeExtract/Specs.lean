import LeanBridgeExtract.Heads
import LeanBridgeExtract.Terms

/-! The text that the user gives on the command line, elaborated at the end of the file. -/

namespace LeanBridge.Extract
open Lean Meta Elab

structure Spec where
  text : String
  /-- The terms that fill its `fun` variables; without them the variables stay inputs. -/
  arguments : Option (Array String)
  /-- Whether a leading `∃` binds outputs rather than being part of a proposition to check. -/
  produces : Bool
  deriving FromJson, ToJson

/-- A closed `fun` over the inputs and then the outputs. -/
structure Goal where
  head : Expr
  inputs : Nat
  outputs : Nat

def parseTerm (text : String) : TermElabM Syntax := do
  match Parser.runParserCategory (← getEnv) `term text (fileName := "column") with
  | .ok stx => return stx
  | .error message => throwError (message.replace "column:1:" "at column ")

def elaborateSpec (spec : Spec) : TermElabM Expr := Term.withoutErrToSorry do
  let mut e ← Term.elabTerm (← parseTerm spec.text) none
  if let some arguments := spec.arguments then
    for argument in arguments do
      let .forallE _ type _ _ ← whnfD (← inferType e)
        | throwError "it has fewer `fun` variables than the {arguments.size} arguments given"
      e := e.app (← Term.elabTermEnsuringType (← parseTerm argument) type)
  Term.synthesizeSyntheticMVarsNoPostponing
  if spec.arguments.isSome then
    if spec.produces && (← whnfD (← inferType e)).isForall then
      throwError "each of its `fun` variables needs an `--arg`"
    e ← Term.ensureHasType (some (.sort .zero)) e
    Term.synthesizeSyntheticMVarsNoPostponing
  Core.betaReduce (← instantiateMVars e)

/-- Types that the text leaves open become type parameters. -/
def generalise (e : Expr) (allowed : Bool) : TermElabM Expr := do
  let types ← (#[e] ++ (← getMVars e).map Expr.mvar).mapM fun e => do instantiateMVars (← inferType e)
  for level in (collectLevelMVars {} e).result do
    let isWholeSort := types.any fun type => (type.find? (· == Expr.sort (.mvar level))).isSome
    discard <| isLevelDefEq (.mvar level) (if isWholeSort then .one else .zero)
  for unknown in ← getMVars e do
    let type ← whnfD (← instantiateMVars (← unknown.getType))
    unless allowed && type.isSort do
      throwError "Lean cannot infer every type in it; add a type annotation"
    unknown.setUserName `α
  return (← abstractMVars (← instantiateMVars e)).expr

/-- Large closed data becomes a definition, so that it is neither printed nor elaborated again. -/
def nameLargeData (e : Expr) : TermElabM Expr :=
  transform e (skipConstInApp := true) (pre := fun part => do
    if part.hasFVar || part.approxDepth ≤ maxClosedDepth then return .continue
    let type ← inferType part
    if ← isStaticType type <||> isProp type <||> pure (← whnfD type).isForall then return .continue
    if part.hasSorry || part.getUsedConstants.any (isNoncomputable (← getEnv)) then return .continue
    let name := `LeanBridgeJob ++ (`argument).appendIndexAfter (← getEnv).constants.map₂.toList.length
    addAndCompile <| .defnDecl { name, levelParams := [], type, value := part, hints := .abbrev, safety := .safe }
    return .done (.const name []))

partial def openOutputs (body : Expr) (outputs : Array Expr) (k : Array Expr → Expr → TermElabM α) : TermElabM α := do
  let_expr Exists type predicate := body.cleanupAnnotations | k outputs body
  if ← isProp type then return ← k outputs body
  withLocalDeclD (if predicate.isLambda then predicate.bindingName! else `x) type fun x =>
    openOutputs (predicate.beta #[x]) (outputs.push x) k

def elaborateGoal (spec : Spec) : TermElabM Goal := do
  let e ← generalise (← elaborateSpec spec) spec.arguments.isNone
  if e.hasSorry then throwError "it contains `sorry`"
  let e ← if spec.arguments.isSome then nameLargeData e else Core.betaReduce (← etaExpand e)
  lambdaTelescope e fun inputs body => do
    unless ← isProp body do throwError "it is not a proposition but a `{← inferType body}`"
    let goal (outputs : Array Expr) (body : Expr) : TermElabM Goal :=
      return { head := ← mkLambdaFVars (inputs ++ outputs) body, inputs := inputs.size, outputs := outputs.size }
    if spec.produces then openOutputs body #[] goal else goal #[] body

end LeanBridge.Extract
