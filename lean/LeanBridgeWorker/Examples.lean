module
public import Lean.Elab.Command
import Lean.Elab.DeclUtil

/-! Lean forgets an `example` at once, so its statement is added again as a theorem. -/

public section
namespace LeanBridge.Worker
open Lean Elab Command

def exampleName (line : Nat) : Name := .mkSimple s!"example@{line}"

def isExample (name : Name) : Bool :=
  if let .str .anonymous text := privateToUserName name then text.startsWith "example@" else false

/-- A declaration's name as reports give it. -/
def shownName (name : Name) : String := (privateToUserName name).toString (escape := !isExample name)

/-- The command with a theorem in the place of its `example`, if it is one that has a statement. -/
private partial def asTheorem? (command : Syntax) : CommandElabM (Option Syntax) := do
  if command.isOfKind ``Parser.Command.in then return (← asTheorem? command[2]).map (command.setArg 2)
  let declaration := command[1]
  unless command.isOfKind ``Parser.Command.declaration && declaration.isOfKind ``Parser.Command.example do return none
  let (binders, some type) := expandOptDeclSig declaration[1] | return none
  let (env, line) := (← getEnv, ((← getFileMap).toPosition (declaration[0].getPos?.getD 0)).line)
  -- A second `example` on one line gets a name of its own.
  let isFree (name : Name) := !env.contains name && !env.contains (mkPrivateName env name)
  let name := if isFree (exampleName line) then exampleName line else (exampleName line).appendAfter s!".{declaration[0].getPos?.getD 0}"
  let binders : TSyntaxArray ``Parser.Term.bracketedBinder := binders.getArgs.map (⟨·⟩)
  withRef command `(theorem $(mkIdentFrom declaration[0] (`_root_ ++ name) (canonical := true)):ident $binders* : $(⟨type⟩) := sorry)

/-- An `example` may use the section's hypotheses without an `include`. -/
private def sectionHypotheses : CommandElabM (List Name) := do
  if (← getScope).varDecls.isEmpty then return []
  runTermElabM fun _ => do
    (← read).sectionFVars.toList.filterMapM fun (id, x) => do
      return if ← Meta.isProof x <&&> return (← Meta.isClass? (← Meta.inferType x)).isNone then some id else none

/-- Says whether the command is an `example` of a proposition, and keeps that if it can be elaborated. -/
def keepExample (command : Syntax) : CommandElabM Bool := do
  let some restated ← asTheorem? command | return false
  let before ← get
  withLogging do
    let hypotheses ← sectionHypotheses
    modifyScope fun scope => { scope with includedVars := scope.includedVars ++ hypotheses, opts := Elab.async.set scope.opts false }
    elabCommand restated
  let { env, messages, .. } ← get
  set { before with env }
  return !(← messages.toList.anyM fun message => return (← message.data.toString).contains "is not a proposition")

end LeanBridge.Worker
