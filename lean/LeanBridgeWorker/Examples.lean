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

/-- If the command is an `example` with a statement: a name for it, and the command with a theorem or an axiom in its place. -/
private partial def restated? (asAxiom : Bool) (command : Syntax) : CommandElabM (Option (Name × Syntax)) := do
  if command.isOfKind ``Parser.Command.in then
    return (← restated? asAxiom command[2]).map fun (name, inner) => (name, command.setArg 2 inner)
  let declaration := command[1]
  unless command.isOfKind ``Parser.Command.declaration && declaration.isOfKind ``Parser.Command.example do return none
  let (binders, some type) := expandOptDeclSig declaration[1] | return none
  let (env, line) := (← getEnv, ((← getFileMap).toPosition (declaration[0].getPos?.getD 0)).line)
  -- A second `example` on one line gets a name of its own.
  let isFree (name : Name) := !env.contains name && !env.contains (mkPrivateName env name)
  let name := if isFree (exampleName line) then exampleName line else (exampleName line).appendAfter s!".{declaration[0].getPos?.getD 0}"
  let binders : TSyntaxArray ``Parser.Term.bracketedBinder := binders.getArgs.map (⟨·⟩)
  let label := mkIdentFrom declaration[0] (`_root_ ++ name) (canonical := true)
  let type : Term := ⟨type⟩
  let restated : Command ← withRef command <|
    if asAxiom then `(axiom $label:ident $binders* : $type) else `(theorem $label:ident $binders* : $type := sorry)
  return some (name, restated.raw)

/-- An `example` may use the section's hypotheses without an `include`. -/
private def sectionHypotheses : CommandElabM (List Name) := do
  if (← getScope).varDecls.isEmpty then return []
  runTermElabM fun _ => do
    (← read).sectionFVars.toList.filterMapM fun (id, x) => do
      return if ← Meta.isProof x <&&> return (← Meta.isClass? (← Meta.inferType x)).isNone then some id else none

/-- Elaborates the restated `example`, with the messages dropped, and gives its constant if Lean has added one. -/
private def declare (name : Name) (restated : Syntax) : CommandElabM (Option ConstantInfo) := do
  let before ← get
  withLogging do
    let hypotheses ← sectionHypotheses
    modifyScope fun scope => { scope with includedVars := scope.includedVars ++ hypotheses, opts := Elab.async.set scope.opts false }
    elabCommand restated
  let env ← getEnv
  set { before with env }
  return env.find? (mkPrivateName env name) <|> env.find? name

/-- Says whether the command is an `example` of a proposition, and keeps that if it can be elaborated. -/
def keepExample (command : Syntax) : CommandElabM Bool := do
  let some (name, asTheorem) ← restated? false command | return false
  if (← declare name asTheorem).isSome then return true
  -- Either the statement has an error, or it is not a proposition. An axiom may have any type, and so tells which.
  withoutModifyingEnv do
    let some (name, asAxiom) ← restated? true command | return true
    let some info ← declare name asAxiom | return true
    if info.type.hasSyntheticSorry then return true
    liftTermElabM (Meta.isProp info.type)

end LeanBridge.Worker
