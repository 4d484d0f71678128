import LeanBridgeExtract.Outline

/-! Proving that a theorem's hypotheses cannot be met, at any types. -/

namespace LeanBridge.Extract
open Lean Meta Elab

/-- For each tactic, in the units of `maxHeartbeats`. -/
def contradictionHeartbeats : Nat := 10000

/-- A proof that uses an unproved theorem, such as the claim itself, does not count. -/
def hasContradictoryHypotheses (claim : Expr) : TermElabM Bool := forallTelescope claim fun _ _ => do
  let env ← getEnv
  let reached := reachedFrom env claim
  let definitions := reached.toArray.filter fun name => !name.isInternalDetail && (env.find? name).any (·.isDefinition)
  let unfolded := definitions.map mkCIdent
  let tactics := [← `(tactic| omega), ← `(tactic| contradiction), ← `(tactic| simp_all [$[$unfolded:ident],*]), ← `(tactic| grind [$[$unfolded:ident],*]), ← `(tactic| grind)]
  let proves (tactic : TSyntax `tactic) : TermElabM Bool := do
    let goal ← mkFreshExprSyntheticOpaqueMVar (.const ``False [])
    let left ← Term.withoutErrToSorry <| Tactic.run goal.mvarId! (Tactic.withoutRecover (Tactic.evalTactic tactic))
    let (proof, env) := (← instantiateMVars goal, ← getEnv)
    return left.isEmpty && !proof.hasSorry && (proof.getUsedConstants.findSomeM? (openProofBehind? env reached) |>.run' {} |>.run).isNone
  tactics.anyM fun tactic => withoutModifyingState <| withCurrHeartbeats <|
    withTheReader Core.Context ({ · with maxHeartbeats := 1000 * contradictionHeartbeats }) <|
      tryCatchRuntimeEx (proves tactic) fun _ => pure false

/-- Those of the named claims that are vacuous. -/
def provedVacuous (names : Array String) : TermElabM (Array String) := do
  if names.isEmpty then return #[]
  (← ownConstants).flatMapM fun (_, info) => do
    let claims := (← claimsOf info).filter (names.contains ·.1)
    return (← claims.filterM (hasContradictoryHypotheses ·.2)).map (·.1)

end LeanBridge.Extract
