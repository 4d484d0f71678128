import LeanBridge
import LeanBridge.Editor.Messages
import LeanBridgeExtract
import LeanBridgeWorker.Server

/-! Giving a task to the Python tool, which then uses this process as it would use its own worker. -/

namespace LeanBridge.Editor
open Lean Elab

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
  match remark.position with
  | some pos => logMessage { fileName := ← getFileName, pos, severity := remark.severity, data := remark.text }
  | none => Lean.log remark.text remark.severity

/-- Runs a task on `state`. Gives the environment with all that it elaborated. -/
def runTask (state : Command.State) (job : Job) : CoreM (Outcome × Environment) := do
  let (options, context) := (← getOptions, ← read)
  let program := leanbridge.command.get options
  let child ← IO.Process.spawn { cmd := program, args := #["editor"], stdin := .piped, stdout := .piped, stderr := .piped }
  let errors ← IO.asTask (prio := .dedicated) child.stderr.readToEnd
  let file : Worker.File := {
    input := Parser.mkInputContext "" context.fileName, imports := #[], imported := default, provider? := none
    hasOurRuntime := false, isInEditor := true, options := Elab.async.set {} false
    state := { state with messages := {}, infoState := {}, snapshotTasks := #[] } }
  let opening : Opening := { version, path := context.fileName, settings := .of options, job := Worker.encode job }
  let ending ← EIO.toBaseIO <| whileUncancelled context.cancelTk? child.kill do
    child.stdin.putStrLn (toJson opening).compress
    child.stdin.flush
    Worker.assist (Extract.respond (keepsScopes := true)) child.stdout child.stdin file
  discard <| EIO.toBaseIO child.kill
  discard child.wait
  Core.checkInterrupted
  let .ok (some (outcome, env)) := ending | throwError installationHint program (errors.get.toOption.getD "")
  let read : Outcome ← ofExcept (fromJson? outcome)
  ofExcept (Worker.requireSameFields outcome (toJson read))
  return (read, env)

/-- Also logs its remarks. -/
def runCommandTask (job : Job) : Command.CommandElabM (Outcome × Environment) := do
  let (outcome, env) ← Command.liftCoreM (runTask (← get) job)
  Command.liftCoreM (outcome.remarks.forM (·.log))
  return (outcome, env)

/-- The extractor elaborates a spec from its text. -/
def sourceOf (stx : Syntax) : String := (stx.unsetTrailing.reprint.getD "").trimAscii.toString

end LeanBridge.Editor
