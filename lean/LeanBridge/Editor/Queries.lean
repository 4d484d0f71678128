import LeanBridge.Editor.Tool

/-! The tactic and the commands that only report, and leave nothing in the environment. -/

namespace LeanBridge.Editor
open Lean Elab Meta

def sample (spec : Term) : Command.CommandElabM Unit := do
  let isType ← Command.liftTermElabM <| Term.withoutErrToSorry do return !(← isProp (← Term.elabType spec))
  discard <| runCommandTask (.sample (if isType then s!"∃ _value : ({sourceOf spec}), True" else sourceOf spec))

/-- Prints random values for a spec such as `∃ t, Bst 0 10 t`. -/
elab (priority := high) "#sample " lookahead("∃") spec:term : command => sample spec

/-- Prints random values of a type. Plausible's command of this name goes first. -/
elab (priority := low) "#sample " type:term : command => sample type

/--
Scores how tightly the theorems above pin a function down: `#tightness f`, or `#tightness f given pre`
for the inputs that meet `pre`. `#tightness!` adds the view of each theorem, and wrong programs.
-/
syntax (name := tightness) "#tightness" (noWs "!")? (ppSpace ident (&" given " ident)?)? : command

/-- The variant in force and the oracles belong to the process, and a cancelled score may still be running. -/
initialize scoring : Std.BaseMutex ← Std.BaseMutex.new

@[command_elab tightness] def elabTightness : Command.CommandElab := fun stx => do
  let (target, pre) := (stx[2].getArgs[0]?, stx[2][1].getArgs[1]?)
  scoring.lock
  try
    discard <| runCommandTask (.score (target.toList.map sourceOf) (pre.map sourceOf) (!stx[1].isNone))
  finally scoring.unlock

/-- The state of a file that ends with the goal, under its hypotheses, as the theorem `name`. -/
def stateWithGoal (goal : MVarId) (name : Name) : TermElabM Command.State := goal.withContext do
  unless ← isProp (← goal.getType) do throwError "the goal is not a proposition"
  let variables := (← getLCtx).foldl (init := #[]) fun all x => if x.isImplementationDetail then all else all.push x.toExpr
  let type ← instantiateMVars (← Term.levelMVarToParam (← mkForallFVars variables (← goal.getType)))
  if type.hasMVar then throwError "the goal or one of its hypotheses has a hole"
  let (saved, options) := (← saveState, Elab.async.set (← getOptions) false)
  try
    modifyEnv (·.unlockAsync)
    withOptions (fun _ => options) <| addDecl <|
      .thmDecl { name, type, levelParams := (collectLevelParams {} type).params.toList, value := ← mkSorry type false }
    addDeclarationRangesFromSyntax name (← getRef)
    return Command.mkState (← getEnv) {} options
  finally saved.restore (restoreInfo := true)

/--
Tests the goal on inputs that meet its hypotheses. Fails with a shrunk counterexample if it finds one,
and otherwise closes the goal with `sorry`.
-/
elab "leanbridge_test" : tactic => do
  let name := `LeanBridgeGoal
  let (outcome, _) ← runTask (← stateWithGoal (← Tactic.getMainGoal) name) (.test name.toString)
  for remark in outcome.remarks do
    if remark.severity == .error then throwError remark.text else remark.log
  Tactic.liftMetaTactic fun goal => do goal.admit (synthetic := false); return []

end LeanBridge.Editor
