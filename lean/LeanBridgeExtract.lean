import LeanBridgeExtract.Entries
import LeanBridgeExtract.Outline
import LeanBridgeExtract.Specs
import LeanBridgeExtract.Specification

/-! From an elaborated file to the IR that the Python planner reads. -/

namespace LeanBridge.Extract
open Lean Meta Elab

structure Request where
  specs : Array Spec
  /-- The kinds of the file's own declarations to describe. -/
  outline : Array String
  /-- The theorems whose statements to describe, if not all. -/
  theorems : Option (Array String)
  /-- Functions to describe for mutation. -/
  targets : Option (Array String)
  variations : Option (Array Variation)
  /-- The functions to compare with their variants. -/
  compared : Option (Array Json)
  /-- The function, or the relation between inputs and an output, whose specification to describe. -/
  specified : Option String
  /-- The precondition of the specified or compared functions. -/
  pre : Option String
  /-- Whether to say which functions each theorem mentions. -/
  mentions : Option Bool
  /-- Data types to describe, by name. -/
  types : Option (Array Json)
  deriving FromJson

/-- The parts of a private name, with which another module can still refer to it. -/
def privateNameJson (name : Name) : ExtractM Json :=
  return obj [("name", (← constantCode name).text), ("parts", nameJson name)]

/-- Installs the variants. Gives them, and for each compared function the statement that it is unchanged. -/
def variantFields (request : Request) (pre : Option Name) : ExtractM (List (String × Json)) := do
  let some variations := request.variations | return []
  let targets ← (request.compared.getD #[]).mapM (getConstInfo <| nameOfJson ·)
  let comparisons ← targets.mapIdxM fun number target => sameAsOriginal target number pre
  let theorems := (← ownDeclarations).filter (· matches .thmInfo _) |>.map (·.type)
  orProblem do
    let variants ← installVariants variations (theorems ++ targets.map (.const ·.name []))
    return [("variants", .arr variants), ("comparisons", toJson (← (targets.zip comparisons).mapM fun (target, statement) => do
      declarationJson "theorem" target.name statement (← orProblem (return [("statement", obj (← statementFields statement))]))))]

def describe (request : Request) (goals : Array (Except String Goal)) (specified pre : Option Name) : ExtractM Json := do
  let goals ← goals.mapM fun
    | .error message => pure (obj [("error", message)])
    | .ok goal => do
      return obj [("id", ← register goal.head (goal.inputs + goal.outputs) .itself), ("outputs", goal.outputs)]
  let variants ← variantFields request pre
  let specification ← specified.mapM fun target => obj <$> orProblem (specificationFields target pre (request.theorems.getD #[]))
  let mentions ← if request.mentions.isSome then mentionsJson else pure .null
  let outline ← outlineJson request.outline (request.theorems.getD #[])
  let types ← (request.types.getD #[]).mapM fun name => do registerConstant (← getConstInfo (nameOfJson name))
  let entries ← entriesJson
  let hidden ← (← get).privateNames.toList.mapM privateNameJson
  return obj <| variants ++ [
    ("specification", toJson specification), ("mentions", mentions), ("goals", .arr goals), ("types", toJson types),
    ("outline", .arr outline), ("entries", .arr entries), ("private", toJson hidden)]

/-- Specs mean what they would at the end of the file; the IR is what an importing module sees, unless it `keepsScopes`. -/
def respond (request : Json) (keepsScopes := false) : Command.CommandElabM Json := do
  let request : Request ← ofExcept (fromJson? request)
  let goals ← request.specs.mapM fun spec => Command.liftTermElabM <|
    tryCatchRuntimeEx (.ok <$> withOptions (maxRecDepth.set · 100000) (withTheReader Core.Context ({ · with maxRecDepth := 100000 }) (elaborateGoal spec)))
      fun error => return .error (← error.toMessageData.toString)
  let targets ← (request.targets.getD #[]).mapM fun text => Command.liftTermElabM do
    match ← resolveUsers text with
    | .ok name => targetJson name
    | .error unresolved => pure unresolved
  let (specified, pre) := (← request.specified.mapM (Command.liftTermElabM <| resolveUsers ·), ← request.pre.mapM (Command.liftTermElabM <| resolveUsers ·))
  let unresolved (name : Option (Except Json Name)) := if let some (.error json) := name then json else .null
  let scopes ← Command.getScopes
  unless keepsScopes do for _ in scopes do popScope
  modify fun state => { state with scopes := [{ header := "", opts := scopes.getLast!.opts }] }
  Command.liftTermElabM do
    let described ← (describe request goals (specified.bind (·.toOption)) (pre.bind (·.toOption))).run { lenient := ← lenientEnvironment } |>.run' {}
    return described.mergeObj (obj [("targets", .arr targets), ("unresolvedTarget", unresolved specified), ("unresolvedPre", unresolved pre)])

end LeanBridge.Extract
