import LeanBridgeExtract.Entries
import LeanBridgeExtract.Outline
import LeanBridgeExtract.Specs

/-! From an elaborated file to the IR that the Python planner reads. -/

namespace LeanBridge.Extract
open Lean Meta Elab

structure Request where
  specs : Array Spec
  /-- The kinds of the file's own declarations to describe. -/
  outline : Array String
  deriving FromJson

/-- The parts of a private name, with which another module can still refer to it. -/
def privateNameJson (name : Name) : ExtractM Json := do
  let parts := name.components.map fun
    | .num _ n => toJson n
    | part => Json.str part.getString!
  return obj [("name", (← constantCode name).text), ("parts", toJson parts)]

def describe (request : Request) (goals : Array (Except String Goal)) : ExtractM Json := do
  let goals ← goals.mapM fun
    | .error message => pure (obj [("error", message)])
    | .ok goal => do
      return obj [("id", ← register goal.head (goal.inputs + goal.outputs) .itself), ("outputs", goal.outputs)]
  let outline ← outlineJson request.outline
  let entries ← entriesJson
  let hidden ← (← get).privateNames.toList.mapM privateNameJson
  return obj [("goals", .arr goals), ("outline", .arr outline), ("entries", .arr entries), ("private", toJson hidden)]

/-- Specs mean what they would at the end of the file; the IR is what an importing module sees. -/
def respond (request : Json) : Command.CommandElabM Json := do
  let request : Request ← ofExcept (fromJson? request)
  let goals ← request.specs.mapM fun spec => Command.liftTermElabM <|
    tryCatchRuntimeEx (.ok <$> withOptions (maxRecDepth.set · 100000) (withTheReader Core.Context ({ · with maxRecDepth := 100000 }) (elaborateGoal spec)))
      fun error => return .error (← error.toMessageData.toString)
  let scopes ← Command.getScopes
  for _ in scopes do popScope
  modify fun state => { state with scopes := [{ header := "", opts := scopes.getLast!.opts }] }
  Command.liftTermElabM do
    (describe request goals).run { lenient := ← lenientEnvironment } |>.run' {}

end LeanBridge.Extract
