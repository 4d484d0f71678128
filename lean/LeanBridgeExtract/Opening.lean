import LeanBridgeExtract.Cases
import LeanBridgeExtract.Decision

/-! Opening a theorem: choosing its types and instances, and bringing its quantifiers to the front. -/

namespace LeanBridge.Extract
open Lean Meta

/-- The variables and hypotheses of a theorem, and the proof of its conclusion that it gives. -/
structure Opened where
  binders : Array Expr := #[]
  proof : Expr
  /-- What stands for each of its type variables. -/
  choices : Array (Name × Expr) := #[]
  /-- It speaks of any instance of some class, and Lean's own stands for them. -/
  hasChosenInstance : Bool := false
  /-- The variables into `Bool` that stand for predicates. -/
  predicates : Array Expr := #[]
  /-- How many binders the theorem shows by itself, once a further one has been found in its conclusion. -/
  shown : Option Nat := none
  /-- Leave the quantifiers inside the conclusion where they are. -/
  staysAtTop : Bool := false

def finiteType (elements : Nat) : Expr := mkApp (mkConst ``Fin) (mkNatLit elements)

def plainTypes : List Expr :=
  [mkConst ``Nat, mkConst ``Int, finiteType 3, mkConst ``Bool, mkApp (.const ``List [.zero]) (mkConst ``Nat), mkConst ``String]

/-- Whether the type, or each of a family, has at most one value. Nearly any law holds of such a type. -/
partial def isDegenerate (type : Expr) (outer : List Expr := []) : MetaM Bool := lambdaTelescope type fun _ type => do
  if outer.contains type || !(← isType type) then return false
  if (← trySynthInstance (← mkAppM ``Subsingleton #[type])) matches .some _ then return true
  let type ← whnfD type
  matchConstInduct type.getAppFn (fun _ => pure false) fun info levels => do
    let [ctor] := info.ctors | return info.ctors.isEmpty
    if info.isRec || outer.length > 4 then return false
    forallTelescope (← inferType (mkAppN (.const ctor levels) (type.getAppArgs.extract 0 info.numParams))) fun fields _ =>
      fields.allM fun field => do isProof field <||> isDegenerate (← inferType field) (type :: outer)

/-- Whether `p` speaks of all values of `type`, so that it can be decided only if they are few. -/
partial def rangesOver (type p : Expr) : MetaM Bool := do
  if (← boundedForall? p).isSome then return false
  if (← isClass? p).isSome then return p.hasAnyFVar (.fvar · != type) && p.containsFVar type.fvarId!
  match ← whnfD p with
  | .forallE name domain body info =>
    pure (domain == type) <||> withLocalDecl name info domain (rangesOver type <| body.instantiate1 ·)
  | p => pure (p.isAppOf ``And) <&&> p.getAppArgs.anyM (rangesOver type)

/-- The types to try for the variable that `statement` binds first: plain ones, then any with its instances. -/
def typeChoices (statement : Expr) (elements : Nat) : MetaM (List Expr) := forallTelescope statement fun xs _ => do
  let types ← xs.mapM inferType
  let needsFew ← types.anyM fun type => isProp type <&&> rangesOver xs[0]! type
  let mut found := (if needsFew then [finiteType elements] else []) ++ plainTypes
  for type in types do
    let some position := type.getAppArgs.idxOf? xs[0]! | continue
    unless (← isClass? type).isSome do continue
    let (args, _, _) ← forallMetaTelescope (← inferType type.getAppFn)
    for candidate in ← (← getGlobalInstancesIndex).getUnify (mkAppN type.getAppFn args) do
      let choice := (← inferType candidate.val).getForallBody.getArgD position (.bvar 0)
      if !choice.hasLooseBVars && !choice.hasLevelParam && !choice.hasMVar then found := found ++ [choice]
  return found.eraseDups ++ [mkConst ``Unit]

/-- The same for a family of types: a constant one, or a container. -/
def familyChoices (family : Expr) : MetaM (List Expr) := forallTelescopeReducing family fun xs _ => do
  let containers := [``Option, ``List, ``Id].map (Expr.const · [.zero])
  let fitting ← containers.filterM fun container => do isDefEq (← inferType container) family
  return fitting ++ (← (plainTypes ++ [mkConst ``Unit]).mapM (mkLambdaFVars xs ·))

def isNegation (p : Expr) : Bool := p.isArrow && p.bindingBody!.isFalse

/-- Whether a search would do better than chance at the values that meet the guard of `∀ x, guard → _`. -/
def isGuarded (p : Expr) : MetaM Bool := do
  if (← boundedForall? p).isSome then return true
  forallTelescope p fun xs _ => xs.anyM fun x => do
    let guard ← inferType x
    isProp guard <&&> (pure guard.isEq <||> return (← decidableInstance? guard).isNone)

/-- A proof of a `∀` that says as much as `proof` does, if its statement hides one. -/
partial def hiddenForall? (proof : Expr) (isTop := true) : MetaM (Option Expr) := do
  let p := tidy (← inferType proof)
  let stated (p : Expr) := mkApp2 (.const ``id [.zero]) p proof
  if isNegation p then return none
  if p.isForall && isTop then return some (stated p)
  if (← decidableInstance? p).isSome then return none
  let inside (part : Expr) (rebuild : Expr → MetaM Expr) : MetaM (Option Expr) := do
    let some general ← hiddenForall? part (isTop := false) | return none
    forallBoundedTelescope (← inferType general) (some 1) fun x _ => do mkLambdaFVars x (← rebuild (mkAppN general x))
  if let .forallE name domain _ info := p then
    if !(← isProp domain) then return if ← isGuarded p then none else some (stated p)
    return ← withLocalDecl name info domain fun h => do
      return (← inside (proof.app h) (mkLambdaFVars #[h])).filter (!·.containsFVar h.fvarId!)
  match_expr p with
  | And a b =>
    let (left, right) := (mkApp3 (.const ``And.left []) a b proof, mkApp3 (.const ``And.right []) a b proof)
    (← inside left (mkAppM ``And.intro #[·, right])).elim (inside right (mkAppM ``And.intro #[left, ·])) (pure <| some ·)
  | Eq type _ _ => if (← whnfD type).isForall then mkAppM ``congrFun #[proof] else return none
  | Not inner => if inner.isAppOf ``Exists then mkAppM ``forall_not_of_not_exists #[proof] else return none
  | _ =>
    let some name := p.getAppFn.constName? | return none
    if ← isRecursiveDefinition name then return none
    let some unfolded ← unfoldDefinition? p | return none
    hiddenForall? (stated unfolded) isTop

/-- A name for a variable that the user did not name. -/
def nameFor (type : Expr) : MetaM Name := do
  if ← isProp type then return `h
  let some (.str _ head) := (← whnfR type).getAppFn.constName? | return if type.isForall then `f else `x
  return if head == "List" || head == "Array" then `xs else if head.front.isAlpha then .mkSimple head.front.toLower.toString else `x

/-- More attempts than this at the type variables of one theorem are not made. -/
def maxTypeAttempts : Nat := 300

/-- Calls `k` on the first choice of types for which every instance is found. -/
partial def openTheorem (attempts : IO.Ref Nat) (opened : Opened) (k : Opened → ExtractM α) : ExtractM (Except MessageData α) := do
  let some proof ← hiddenForall? opened.proof | return .ok (← k opened)
  let isShown := (tidy (← inferType opened.proof)).isForall
  if opened.staysAtTop && !isShown && !(tidy (← inferType opened.proof)).isEq then return .ok (← k opened)
  let opened := if isShown then opened else { opened with shown := opened.shown <|> opened.binders.size }
  let statement := tidy (← inferType proof)
  let .forallE name domain _ _ := statement | return .ok (← k opened)
  let domain := domain.cleanupAnnotations
  let next (opened : Opened) (value : Expr) := openTheorem attempts { opened with proof := proof.beta #[value] } k
  let bind (type : Expr) (body : Opened → Expr → ExtractM _) := do
    withLocalDeclD (← if name.hasMacroScopes then nameFor type else pure name) type fun x =>
      body { opened with binders := opened.binders.push x } x
  if (← isClass? domain).isSome then
    if let .some inst ← trySynthInstance domain then
      let isUnique ← isProp domain <||> forallTelescopeReducing domain fun _ result => return result.isAppOf ``Decidable
      return ← next { opened with hasChosenInstance := opened.hasChosenInstance || !isUnique } inst
    let isAboutData ← (← freeVariables #[domain]).anyM (not <$> isProof ·)
    unless isAboutData && (← isProp domain) do return .error m!"no instance of `{domain}` was found"
  if ← isProp domain <||> not <$> isTypeFormerType domain then return ← bind domain next
  if ← isPropFormerType domain then
    let test ← forallTelescopeReducing domain fun xs _ => mkForallFVars xs (.const ``Bool [])
    return ← bind test fun opened x => do
      let predicate ← forallTelescopeReducing domain fun xs _ => do mkLambdaFVars xs (← mkEq (mkAppN x xs) (toExpr true))
      next { opened with predicates := opened.predicates.push x } predicate
  let mut failure := none
  let choices ← if domain.isSort then typeChoices statement (← read).elements else familyChoices domain
  let (degenerate, others) ← choices.partitionM fun choice => pure (!plainTypes.contains choice) <&&> isDegenerate choice
  for choice in others ++ degenerate do
    unless ← isDefEq (← inferType choice) domain do continue
    if (← attempts.modifyGet fun n => (n, n + 1)) ≥ maxTypeAttempts then break
    match ← next { opened with choices := opened.choices.push (name, choice) } choice with
    | .error reason => failure := failure <|> some reason
    | result => return result
  return .error (failure.getD m!"no type was found to stand for `{name} : {domain}`")

end LeanBridge.Extract
