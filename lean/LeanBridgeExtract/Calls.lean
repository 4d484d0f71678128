import LeanBridgeExtract.Terms

/-! Reading a proposition as a call to a relation that has rules. -/

namespace LeanBridge.Extract
open Lean Meta

/-- Each restates the premises that match its left side; the first match is taken. -/
def rewrites : List Name := [
  ``Bool.and_eq_true_iff, `LeanBridge.Rewrite.and_false, `LeanBridge.Rewrite.or_true, ``Bool.or_eq_false_iff,
  `LeanBridge.Rewrite.not_true, `LeanBridge.Rewrite.not_false, ``decide_eq_true_iff, ``decide_eq_false_iff_not,
  ``beq_iff_eq, ``beq_eq_false_iff_ne, ``bne_iff_ne, ``bne_eq_false_iff_eq, ``Bool.not_eq_true, ``Bool.not_eq_false,
  ``Nat.ble_eq, ``Nat.blt_eq, ``List.all_eq_true, `LeanBridge.Rewrite.all_false, ``List.any_eq_true,
  `LeanBridge.Rewrite.any_false, ``List.contains_iff_mem, `LeanBridge.Rewrite.contains_false, ``List.elem_iff,
  `LeanBridge.Rewrite.ite_eq, `LeanBridge.Rewrite.cond_eq, `LeanBridge.Rewrite.ite, `LeanBridge.Rewrite.dite,
  `LeanBridge.Rewrite.iff, ``Classical.not_not, ``not_or, `LeanBridge.Rewrite.not_and, `LeanBridge.Rewrite.not_iff,
  `LeanBridge.Rewrite.not_ite, `LeanBridge.Rewrite.not_implies, `LeanBridge.Rewrite.not_mem,
  `LeanBridge.Rewrite.not_exists_mem, ``Classical.not_forall, ``List.mem_append, ``List.mem_range, ``List.mem_map,
  ``List.mem_filter, ``Array.mem_def, ``Option.mem_def, `LeanBridge.Rewrite.forall_array,
  `LeanBridge.Rewrite.forall_option, `LeanBridge.Rewrite.forall_le, `LeanBridge.Rewrite.implies]

/-- Unifies the left side of `lemma` with `p`, and gives its arguments and its right side. -/
def applyRewrite (lemma : Name) (p : Expr) : MetaM (Option (Array Expr × Expr)) := do
  unless (← getEnv).contains lemma do return none
  let (args, binders, statement) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels lemma))
  let some (left, right) := statement.iff? <|> statement.eq?.map (·.2) | return none
  unless left.getAppFn.constName? == p.getAppFn.constName? && (← withReducible (isDefEq left p)) do return none
  for arg in args, binder in binders do
    if binder.isInstImplicit && !(← arg.mvarId!.isAssigned) then
      let .some inst ← trySynthInstance (← inferType arg) | return none
      arg.mvarId!.assign inst
  return some (args, ← Core.betaReduce (← instantiateMVars right))

/-- `∀ x ∈ xs, _` and `∀ i < n, _` recur on their bound. -/
def boundedForall? (p : Expr) : MetaM (Option (Split × List Name)) := do
  let .forallE name type (.forallE h guard body info) outer := p | return none
  if body.hasLooseBVar 0 then return none
  let over (bound : Expr) (rebuild : Expr → Expr) (lemmas : List Name) : MetaM _ := do
    if bound.hasLooseBVars then return none
    withLocalDeclD `items (← inferType bound) fun hole => do
      let general := Expr.forallE name type (.forallE h (rebuild hole) body info) outer
      return some (← splitOver general #[hole] #[bound], lemmas)
  match_expr guard with
  | Membership.mem a container inst items x =>
    if x != .bvar 0 || !(← whnfR container).isAppOf ``List then return none
    over items (mkApp5 guard.getAppFn a container inst · x)
      [`LeanBridge.Rewrite.forall_nil, `LeanBridge.Rewrite.forall_cons]
  | LT.lt a inst x n =>
    if x != .bvar 0 || !a.isConstOf ``Nat then return none
    over n (mkApp4 guard.getAppFn a inst x ·) [`LeanBridge.Rewrite.forall_zero, `LeanBridge.Rewrite.forall_succ]
  | _ => return none

def booleanTest? (p : Expr) : Option (Expr × Expr) := do
  let (_, call, value) ← p.eq?
  guard (value.isConstOf ``true || value.isConstOf ``false)
  return (call, value)

/-- Removes `let`, applied `fun` and annotations from the top of a proposition. -/
partial def tidy (p : Expr) : Expr :=
  match p.cleanupAnnotations.headBeta with
  | .letE _ _ value body _ => tidy (body.instantiate1 value)
  | p => if p.isMData then tidy p else p

def isOrderedList (p : Expr) : MetaM Bool := do
  let_expr List.Pairwise type order _ := p | return false
  unless ← isDefEq (← inferType type) (.sort .one) do return false
  return (← trySynthInstance (mkApp2 (.const `LeanBridge.Rewrite.Transitive []) type order)) matches .some _

/-- A relation with a name: an inductive one, a definition, or one behind notation such as `≤`. -/
partial def namedCall? (p : Expr) : MetaM (Option (Split × Origin)) := do
  let p := tidy (← exposeFunction p)
  let some name := p.getAppFn.constName? | return none
  if [``Eq, ``HEq, ``Not, ``Ne, ``Iff, ``ite, ``dite].contains name then return none
  match (← getEnv).find? name with
  | some (.inductInfo _) =>
    if ← isOrderedList p then
      let lemmas := [`pairwise_nil, `pairwise_one, `pairwise_cons].map (`LeanBridge.Rewrite ++ ·)
      return some (← splitApplication p, .introductions lemmas)
    let split ← if [``And, ``Or, ``Exists].contains name then splitWhole p else splitApplication p
    return some (split, .constructors name)
  | some (.defnInfo _) =>
    if (← getEnv).isProjectionFn name then return none
    return some (← splitApplication p (isFixed := ← matcherFixes p), .proposition)
  | _ => return none

/-- The relation whose rules say when `p` holds. -/
def relationCall? (p : Expr) : ExtractM (Option Json) := do
  if let some (split, lemmas) ← boundedForall? p then return ← callJson split (.introductions lemmas)
  for lemma in rewrites do
    if ← withNewMCtxDepth (return (← applyRewrite lemma p).isSome) then
      return ← callJson (← splitWhole p) (.rewrite lemma)
  if let some (call, value) := booleanTest? p then
    let call ← exposeFunction (tidy call)
    unless call.hasFVar && (← mayUnfold <&&> isUnfoldable call) do return none
    let split ← splitApplication call (fun call k => do k (← mkEq call value) #[]) (← matcherFixes call)
    return ← callJson split .test (deeper := true)
  let some (split, origin) ← namedCall? p | return none
  callJson split origin

end LeanBridge.Extract
