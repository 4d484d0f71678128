import LeanBridgeExtract.Variants

/-!
A statement as a first-order formula over unknown functions.

Whatever is free of them stays Lean's business: it becomes an *operation*, a function of the variables
and of the results of the calls, which Python has Lean evaluate.
-/

namespace LeanBridge.Extract
open Lean Meta

structure Signature where
  /-- Each with its type and instance arguments, and none of its data. -/
  symbols : Array Expr := #[]
  operations : Array Json := #[]
  numbers : Std.HashMap Expr Nat := {}

structure Unknowns where
  names : NameSet
  /-- The constants that lead to one, those included. -/
  callers : NameSet
  /-- Whether compiled code asks an oracle in their place. -/
  haveOracles : Bool

abbrev FormulaM := ReaderT Unknowns <| StateRefT Signature ExtractM

def label (e : Expr) : MetaM Json :=
  return Json.str (" ".intercalate (((← ppExpr e).pretty 1000000).splitOn "\n" |>.map (·.trimAscii.toString)))

/-- A type under one name, whichever it was written with. Instances stay as instance search finds them. -/
partial def normalType (type : Expr) : MetaM Expr := do
  let type ← whnf type
  return mkAppN type.getAppFn <| ← type.getAppArgs.mapM fun arg => do
    if ← isType arg then normalType arg
    else if (← isClass? (← inferType arg)).isSome then instantiateMVars arg
    else reduce arg (explicitOnly := false) (skipTypes := false)

/-- A proposition counts as a `Bool`. -/
def sortJson (type : Expr) : ExtractM Json := do
  let type ← if type.isProp then pure (.const ``Bool []) else normalType type
  if type.hasFVar then throwError "the type `{type}` depends on a variable"
  if type.isForall then throwError "it has a value of the function type `{type}`"
  typeJson type

def isCall (e : Expr) : FormulaM Bool := do
  unless e.getAppFn.constName?.any (← read).names.contains && !e.hasLooseBVars do return false
  return !(← whnfR (← inferType e)).isForall

/-- The unknown function of a call, and its data arguments. -/
def splitCall (e : Expr) : FormulaM (Nat × Array Expr) := do
  let args := e.getAppArgs
  let statics ← args.filterM fun arg => do isStaticType (← inferType arg)
  let head := mkAppN e.getAppFn statics
  unless statics == args.extract 0 statics.size && !head.hasFVar do
    throwError "`{e.getAppFn}` has a type or an instance among its later arguments"
  let symbols := (← get).symbols
  let known ← symbols.findIdxM? (isDefEq head ·)
  if known.isNone then modify ({ · with symbols := symbols.push head })
  return (known.getD symbols.size, ← dataAmong args)

def mentionsUnknown (e : Expr) : FormulaM Bool := return e.getUsedConstants.any (← read).callers.contains

/-- Writes out the definitions that lead to an unknown without recursion. -/
def exposeCalls (e : Expr) : FormulaM Expr := do
  let { names, callers, .. } ← read
  transform e (pre := fun e => do
    let some name := e.getAppFn.constName? | return .continue
    if !callers.contains name || names.contains name || (← isRecursiveDefinition name <||> isProof e) then return .continue
    let some (.defnInfo info) := (← getEnv).find? name | return .continue
    return .visit ((info.value.instantiateLevelParams info.levelParams e.getAppFn.constLevels!).beta e.getAppArgs))
    (post := fun e => return .done (← if e.isProj || (← projected? e).isSome then whnfCore e else pure e))

/-- The outermost parts of `e` that are `wanted`, each once. -/
partial def outermost (wanted : Expr → FormulaM Bool) (e : Expr) (found : Array Expr := #[]) : FormulaM (Array Expr) := do
  if ← pure (!e.hasLooseBVars) <&&> wanted e then return if found.contains e then found else found.push e
  let parts := match e with
    | .app .. => e.getAppArgs.toList ++ if e.getAppFn.isConst then [] else [e.getAppFn]
    | .lam _ a b _ | .forallE _ a b _ => [a, b]
    | .letE _ a b c _ => [a, b, c]
    | .mdata _ a | .proj _ _ a => [a]
    | _ => []
  parts.foldlM (fun found part => outermost wanted part found) found

mutual
/-- A call that its result can replace outright. Its own proof arguments go with it, since they only restrict the inputs. -/
partial def isSelfContainedCall (e : Expr) : FormulaM Bool :=
  isCall e <&&> do (← dataAmong e.getAppArgs).allM fun arg => Array.isEmpty <$> fragileProofs arg

/-- The proofs in `e` that may no longer hold once the unknowns are anything. -/
partial def fragileProofs (e : Expr) : FormulaM (Array Expr) := do
  let (found, context) := (← IO.mkRef #[], ← getLCtx)
  -- A lemma inside a proof is no part of what the statement says, even if the proof is under a binder.
  forEachExpr' e fun part => do
    let isUnderBinder := part.hasAnyFVar (!context.contains ·)
    unless ← isProof part do return isUnderBinder || !(← isSelfContainedCall part)
    if isUnderBinder || (← found.get).contains part then return false
    if ← mentionsUnknown (← inferType part) <||> mentionsUnknown part <||> (← freeVariables #[part]).anyM (isProof ·) then
      found.modify (·.push part)
    return false
  found.get
end

/-- `p` with each such proof made a side condition. -/
def withSideConditions (p : Expr) : FormulaM Expr := do
  let calls ← outermost isSelfContainedCall p
  -- One may be part of another, so the larger goes first.
  ((← fragileProofs p).qsort (·.approxDepth > ·.approxDepth)).foldlM (init := p) fun p proof => do
    withLocalDeclD `h (← inferType proof) fun h => do
      mkAppM ``Exists #[← mkLambdaFVars #[h] (p.replace fun part => if part == proof then some h else calls.find? (· == part))]

def operationNumber (variables : Array Expr) (body : Expr) (consults : Bool) : FormulaM Nat := do
  let key ← mkLambdaFVars variables body
  if let some number := (← get).numbers[key]? then return number
  unless ← isTypeCorrect key do throwError "a proof inside it, under a binder, is about an unknown function"
  let meaning : List (String × Json) ← if ← isProp body then pure [("premise", ← premiseJson "h#0" body)] else do
    if let some obstacle ← obstacleTo body then throwError "`{body}` cannot be run: {obstacle}"
    pure [("code", toJson (← code body))]
  let described := obj <| meaning ++ [
    ("variables", .arr (← variables.mapM (termJson ·))), ("consults", Json.bool consults),
    ("sorts", .arr (← variables.mapM fun x => do sortJson (← inferType x))), ("sort", ← sortJson (← inferType body))]
  modifyGet fun s => (s.operations.size, { s with operations := s.operations.push described, numbers := s.numbers.insert key s.operations.size })

mutual
partial def valueJson (e : Expr) : FormulaM Json := do
  let e := e.cleanupAnnotations
  let described (fields : List (String × Json)) : FormulaM Json :=
    return obj (("label", ← label e) :: ("sort", ← sortJson (← inferType e)) :: fields)
  if let .fvar fvar := e then return ← described [("tag", "variable"), ("name", ← variableId fvar)]
  if let some n := e.int? then
    if ← isNumberType (← inferType e) then return ← described [("tag", "number"), ("value", toJson n)]
  if ← isCall e then
    let (symbol, arguments) ← splitCall e
    return ← described [("tag", "call"), ("symbol", symbol), ("args", .arr (← arguments.mapM valueJson))]
  described (← applicationFields e)

/-- `e` as an operation on its variables and on the results of its calls. -/
partial def applicationFields (e : Expr) (mayConsult := true) : FormulaM (List (String × Json)) := do
  let e ← if ← isProp e then withSideConditions e else pure e
  let calls ← outermost isCall e
  let declarations ← calls.mapM fun call => do
    let type ← inferType call
    return (`result, if type.isProp then .const ``Bool [] else type)
  withLocalDeclsDND declarations fun results => do
    let standIns ← calls.mapIdxM fun i call => do if ← isProp call then mkEq results[i]! (toExpr true) else pure results[i]!
    let body := e.replace fun part => (calls.idxOf? part).map (standIns[·]!)
    let consults ← mentionsUnknown body
    if consults && !(mayConsult && (← read).haveOracles) then throwError "an unknown function is called inside `{e}`, where it cannot be replaced"
    let variables := (collectFVars {} body).fvarIds.map Expr.fvar
    if ← variables.anyM (isProof ·) then throwError "`{e}` depends on a proof"
    let number ← operationNumber variables body consults
    let args ← variables.mapM fun x => valueJson ((results.idxOf? x).elim x (calls[·]!))
    return [("tag", "apply"), ("operation", number), ("args", .arr args)]
end

def atomJson (p : Expr) (mayConsult := true) : FormulaM Json := do
  let term ← if ← isCall p then valueJson p else
    pure (obj ((← applicationFields p mayConsult) ++ [("label", ← label p), ("sort", ← sortJson (.sort .zero))]))
  return obj [("tag", "holds"), ("term", term)]

/-- A comparison that Python can make itself: equality of data, or the order of numbers. -/
def comparisonOf? (p : Expr) : FormulaM (Option (String × Expr × Expr)) := do
  unless (← fragileProofs p).isEmpty do return none
  if let some (type, left, right) := p.eq? then
    return if (← isStaticType type) || (← whnfD type).isForall || !(← mentionsUnknown p <||> isNumberType type) then none else some ("=", left, right)
  let some (strict, left, right) ← comparison? p | return none
  return if ← isNumberType (← inferType left) then some (if strict then "<" else "≤", left, right) else none

partial def formulaJson (p : Expr) : FormulaM Json := do
  let p := tidy p
  let joined (kind : String) (a b : Json) := obj [("tag", "join"), ("kind", kind), ("left", a), ("right", b)]
  let both (kind : String) (a b : Expr) : FormulaM Json := return joined kind (← formulaJson a) (← formulaJson b)
  let negated (inner : Json) := obj [("tag", "not"), ("inner", inner)]
  let bound (kind : String) (name : Name) (type : Expr) (body : Expr → Expr) : FormulaM Json := do
    withLocalDeclD ((← getLCtx).getUnusedName name.eraseMacroScopes) type fun x => do
      if ← isProp type then return joined (if kind == "all" then "implies" else "and") (← formulaJson type) (← formulaJson (body x))
      -- Where Lean can settle the whole quantifier, no range need be chosen for it.
      let mayBeExact ← pure (kind == "any") <||> (do return (← withEnv (← readThe Context).lenient (decidableInstance? p)).any (!·.isAppOf ``Classical.propDecidable))
      let exact ← if mayBeExact then (try some <$> atomJson p (mayConsult := false) catch _ => pure none) else pure none
      let ranged ← try pure [("sort", ← sortJson type), ("body", ← formulaJson (body x))]
        catch error => if exact.isSome then pure [] else throw error
      if ranged.isEmpty then return exact.get!
      return obj (ranged ++ [("tag", Json.str "quantifier"), ("kind", Json.str kind), ("var", ← variableId x.fvarId!), ("name", ← label x), ("type", ← label type), ("exact", toJson exact)])
  if let .forallE name type body _ := p then return ← bound "all" name type (body.instantiate1 ·)
  match_expr p with
  | True => return obj [("tag", "truth"), ("value", true)]
  | False => return obj [("tag", "truth"), ("value", false)]
  | Not a => negated <$> formulaJson a
  | And a b => both "and" a b
  | Or a b => both "or" a b
  | Iff a b => both "iff" a b
  | Ne _ a b => negated <$> formulaJson (← mkEq a b)
  | Exists type predicate => bound "any" (if predicate.isLambda then predicate.bindingName! else `x) type (predicate.beta #[·])
  | ite _ c _ a b => return joined "and" (← both "implies" c a) (← both "implies" (mkNot c) b)
  | _ =>
    if let some (relation, left, right) ← comparisonOf? p then
      return obj [("tag", "compare"), ("relation", Json.str relation), ("left", ← valueJson left), ("right", ← valueJson right)]
    -- A definition may hide a quantifier that only a range can settle.
    if p.getAppFn.constName?.any (isUsers (← getEnv)) && !(← isCall p) && (← decidableInstance? p).isNone then
      unless ← isRecursiveDefinition p.getAppFn.constName! <||> isMatcherApp p do
        if let some unfolded ← unfoldDefinition? p then
          unless ← isMatcherApp (tidy unfolded) do return (← formulaJson unfolded).setObjVal! "label" (← label p)
    atomJson p

end LeanBridge.Extract
