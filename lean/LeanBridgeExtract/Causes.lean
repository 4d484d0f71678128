import LeanBridgeExtract.Rules

/-! What a report can show of a conclusion that fails: its parts, and the values of their terms. -/

namespace LeanBridge.Extract
open Lean Meta

/-- `e` as it is run once its hypotheses are known to hold. -/
def withoutHypotheses (e : Expr) : MetaM Expr := do
  (← (← freeVariables #[e]).filterM (isProof ·)).foldrM (init := e) fun h e => do
    return e.replaceFVar h (← mkSorry (← inferType h) false)

/-- `p` with the predicates written out that take a proof, as postconditions do. No relation can be made of those. -/
def withProofTakersUnfolded (p : Expr) : MetaM Expr := transform p (pre := fun e => do
  let some name := e.getAppFn.constName?.filter (isUsers (← getEnv)) | return .continue
  unless ← isProp e <&&> e.getAppArgs.anyM (isProof ·) <&&> not <$> isRecursiveDefinition name do return .continue
  return (← unfoldDefinition? e).elim .continue .visit)

/-- The two sides of `p`, if it compares two values or is defined as doing so. -/
partial def sides? (p : Expr) : MetaM (Option (Array Expr)) := do
  let p := tidy p
  if let some inner := p.not? then return ← sides? inner
  if let some (left, right) := p.iff? then return some #[left, right]
  if let some (_, left, right) := p.eq? <|> p.ne? then
    unless right.isConstOf ``true || right.isConstOf ``false do return some #[left, right]
    return if left.isAppOfArity ``BEq.beq 4 then some (left.getAppArgs.extract 2) else none
  if let some (_, left, right) ← comparison? p then return if [``GT.gt, ``GE.ge].any p.isAppOf then #[right, left] else #[left, right]
  let some name := p.getAppFn.constName? | return none
  if ← isRecursiveDefinition name then return none
  (← unfoldDefinition? p).bindM sides?

/-- The calls whose results a conclusion speaks of. -/
partial def subjects (p : Expr) : MetaM (Array Expr) := do
  let p := tidy p
  let p := (booleanTest? p).elim p (·.1)
  p.getAppArgs.flatMapM fun arg => do
    if ← isProp arg then return ← subjects arg
    let type ← inferType arg
    if arg.isFVar || !arg.hasFVar || (← isStaticType type <||> isProp type) || (← whnfD type).isForall then return #[]
    return #[arg]

/-- A term to show. A proposition is shown as its truth, where Lean can decide it. -/
def observationJson? (label e : Expr) : ExtractM (Option Json) := do
  let e ← withoutHypotheses e
  let value ← if ← isProp e then (← decidableInstance? e).mapM (pure <| mkApp2 (.const ``decide []) e ·) else pure (some e)
  let some value := value | return none
  if (← obstacleToInstance value e).isSome then return none
  return obj [("label", toJson (← code label)), ("code", toJson (← code value)), ("type", ← typeJson (← inferType value))]

def observationsJson (labels terms : Array Expr) : ExtractM (Array Json) :=
  (if labels.size == terms.size then labels.zip terms else #[]).filterMapM fun (label, e) =>
    try observationJson? label e catch _ => pure none

/-- How `p` is made of smaller claims, if no variable is bound on the way. -/
def connective? (p : Expr) : MetaM (Option (String × Array Expr)) := do
  let holds (test : Expr) := if test.isAppOfArity ``decide 2 then pure (test.getArg! 0) else mkEq test (toExpr true)
  if let some (test, .const ``true _) := booleanTest? p then
    if test.isAppOfArity ``and 2 then return ("and", ← test.getAppArgs.mapM holds)
    if test.isAppOfArity ``or 2 then return ("or", ← test.getAppArgs.mapM holds)
  match_expr p with
  | And a b => return ("and", #[a, b])
  | Or a b => return ("or", #[a, b])
  | Iff a b => return ("iff", #[a, b])
  | Not a => return ("not", #[a])
  | ite _ c _ a b => return ("and", #[← mkArrow c a, ← mkArrow (mkNot c) b])
  | _ =>
    let (env, some name) := (← getEnv, p.getAppFn.constName?) | return none
    if !isUsers env name || (← isRecursiveDefinition name) then return none
    let some ctor := getNonRecStructureCtor? env name | return (← unfoldDefinition? p).map ("named", #[·])
    forallTelescope (← inferType (mkAppN (.const ctor.name p.getAppFn.constLevels!) p.getAppArgs)) fun fields _ => do
      let claims ← fields.mapM inferType
      return if claims.any fun claim => fields.any (claim.containsFVar ·.fvarId!) then none else some ("and", claims)

/-- That the values of the binders are a counterexample to `∀ binders, body`. -/
def violation (binders : Array Expr) (body : Expr) : MetaM Expr :=
  binders.foldrM (init := mkNot body) fun x rest => do
    unless ← isProof x do return rest
    if rest.containsFVar x.fvarId! then mkAppM ``Exists #[← mkLambdaFVars #[x] rest] else return mkAnd (← inferType x) rest

def claimJson (p : Expr) : ExtractM Json := do
  let p ← withoutHypotheses (← withProofTakersUnfolded p)
  return obj [("variables", .arr (← (← freeVariables #[p]).mapM termJson)), ("premise", ← premiseJson "claim#0" p)]

def maxCauseDepth : Nat := 10

/-- The tree of the parts of `p`. Below a quantifier, `witness` says which values are worth showing. -/
partial def partJson (p : Expr) (depth := 0) : ExtractM Json := do
  let p := tidy p
  let node (kind : String) (parts : Array Expr) (more : List (String × Json) := []) : ExtractM Json := do
    let terms ← if kind == "plain" then (← sides? p).getDM (subjects p) else if kind == "named" then subjects p else pure #[]
    return obj <| more ++ [
      ("kind", Json.str kind), ("label", toJson (← code p)), ("observed", .arr (← observationsJson (terms.filter (!·.isFVar)) (terms.filter (!·.isFVar)))),
      ("parts", .arr (← parts.mapM (partJson · (depth + 1))))]
  let quantified (kind : String) (xs : Array Expr) (witness body : Expr) := do
    node kind #[body] [("bound", .arr (← (← xs.filterM (not <$> isProof ·)).mapM termJson)), ("witness", ← claimJson witness)]
  let described ← do
    if depth ≥ maxCauseDepth then node "plain" #[]
    else if let some (kind, parts) ← connective? p then node kind parts
    else if p.isForall && !p.getForallBody.isFalse then forallTelescope p fun xs body => do
      if ← xs.allM (isProof ·) then node "implies" #[body] else quantified "all" xs (← violation xs body) body
    else if p.isAppOfArity ``Exists 2 then lambdaBoundedTelescope p.appArg! 1 fun xs body => do
      if ← pure xs.isEmpty <||> xs.anyM (isProof ·) then node "plain" #[] else quantified "some" xs body body
    else node "plain" #[]
  return described.setObjVal! "claim" (← claimJson p)

/-- Whether a report has more to say of `p` than the values of its terms. -/
partial def hasParts (p : Expr) : MetaM Bool := do
  let p := tidy p
  match ← connective? p with
  | some ("named", parts) | some ("not", parts) => parts.anyM hasParts
  | found => return found.isSome || p.isForall || p.isAppOf ``Exists

end LeanBridge.Extract
