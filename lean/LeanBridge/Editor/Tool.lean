import LeanBridge
import LeanBridge.Editor.Options
import LeanBridgeExtract
import LeanBridgeWorker.Server

/-! Giving a task to the Python tool, which then uses this process as it would use its own worker. -/

namespace LeanBridge.Editor
open Lean Elab

structure Remark where
  severity : String
  text : String
  /-- Its place in the file, if that is not the command. -/
  position : Option Position
  deriving FromJson

structure Outcome where
  remarks : Array Remark
  plan : Option Json
  deriving FromJson

/-- The options that the user has set under either prefix, by their last components. -/
def chosenOptions (options : Options) : Json := Id.run do
  let mut chosen := []
  for root in [`specimen, `leanbridge] do
    for (name, value) in options do
      let .str parent key := name | continue
      if parent == root then
        chosen := (key, match value with | .ofNat n => toJson n | .ofBool b => toJson b | other => toJson other.str) :: chosen.filter (·.1 != key)
  return .mkObj chosen

/-- A read from a pipe cannot be interrupted, so the tool is killed if the elaboration is cancelled. -/
def whileUncancelled (token : Option IO.CancelToken) (stop : IO Unit) (action : IO α) : IO α := do
  let isOver ← IO.mkRef false
  discard <| IO.asTask (prio := .dedicated) do
    while !(← isOver.get) do
      if ← token.elim (pure false) (·.isSet) then return ← stop
      IO.sleep 50
  try action finally isOver.set true

def installationHint (program errors : String) : String :=
  s!"this command needs the program `{program}`, which did not answer. Install the Python package leanbridge, or give \
    its path in the option `leanbridge.command`. To build without Python, import the module that `leanbridge derive` \
    writes instead.\n{errors.trimAscii}"

def Remark.log (remark : Remark) : CoreM Unit := do
  let severity : MessageSeverity := match remark.severity with | "error" => .error | "warning" => .warning | _ => .information
  match remark.position with
  | some pos => logMessage { fileName := ← getFileName, pos, severity, data := remark.text }
  | none => Lean.log remark.text severity

/-- Runs a task on `state`. Gives the environment with all that it elaborated. -/
def runTask (state : Command.State) (task : List (String × Json)) : CoreM (Outcome × Environment) := do
  let (options, context) := (← getOptions, ← read)
  let program := leanbridge.command.get options
  let child ← IO.Process.spawn { cmd := program, args := #["editor"], stdin := .piped, stdout := .piped, stderr := .piped }
  let errors ← IO.asTask (prio := .dedicated) child.stderr.readToEnd
  let file : Worker.File := {
    input := Parser.mkInputContext "" context.fileName, imports := #[], imported := default, provider? := none
    hasOurRuntime := false, isInEditor := true, options := Elab.async.set {} false
    state := { state with messages := {}, infoState := {}, snapshotTasks := #[] } }
  let opening := Json.mkObj (task ++ [("version", toJson version), ("path", toJson context.fileName), ("options", chosenOptions options)])
  let ending ← EIO.toBaseIO <| whileUncancelled context.cancelTk? child.kill do
    child.stdin.putStrLn opening.compress
    child.stdin.flush
    Worker.assist (Extract.respond · (keepsScopes := true)) child.stdout child.stdin file
  discard <| EIO.toBaseIO child.kill
  discard child.wait
  Core.checkInterrupted
  let .ok (some (outcome, env)) := ending | throwError installationHint program (errors.get.toOption.getD "")
  return (← ofExcept (fromJson? outcome), env)

/-- Also logs its remarks. -/
def runCommandTask (task : List (String × Json)) : Command.CommandElabM (Outcome × Environment) := do
  let (outcome, env) ← Command.liftCoreM (runTask (← get) task)
  Command.liftCoreM (outcome.remarks.forM (·.log))
  return (outcome, env)

/-- The extractor elaborates a spec from its text. -/
def sourceOf (stx : Syntax) : String := (stx.unsetTrailing.reprint.getD "").trimAscii.toString

end LeanBridge.Editor
