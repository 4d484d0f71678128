module
public import LeanBridgeWorker.Flaws
public import Lean.Elab.Import

/-! Elaborating commands one after another, without the snapshots that an editor needs. -/

public section
namespace LeanBridge.Worker
open Lean Elab

/-- An error or a warning, as the Python side reads it. -/
structure Diagnostic where
  line : Nat
  column : Nat
  severity : MessageSeverity
  message : String
  /-- It is the warning that a declaration uses `sorry`. -/
  reportsSorry : Bool
  deriving ToJson

def diagnosticsOf (log : MessageLog) : IO (Array Diagnostic) :=
  log.toArray.filterMapM fun message => do
    if message.severity matches .information || message.isSilent then return none
    let caption := if message.caption.isEmpty then "" else message.caption ++ ":\n"
    return some {
      line := message.pos.line
      column := message.pos.column
      severity := message.severity
      reportsSorry := message.data.hasTag (· == `hasSorry)
      message := caption ++ (← message.data.toString) }

def commandContext (input : Parser.InputContext) (position : String.Pos.Raw) : Command.Context :=
  { fileName := input.fileName, fileMap := input.fileMap, cmdPos := position
    snap? := none, cancelTk? := none }

private def firstErrorLine? (messages : List Message) : Option Nat := (messages.find? (·.severity matches .error)).map (·.pos.line)

/--
Elaborates the commands of `input` from `parser` on, and returns the last state and all messages. In
the user's own file, the state also keeps its `example`s and what its errors have spoiled.
-/
def runCommands (elaborate : Syntax → Array Syntax → Command.CommandElabM Unit) (input : Parser.InputContext)
    (parser : Parser.ModuleParserState) (start : Command.State) (lint : Bool) (isUsers := false) : IO (Command.State × MessageLog) := do
  let state ← IO.mkRef { start with infoState.enabled := lint }
  let mut parser := parser
  let mut log := MessageLog.empty
  let mut (commands, steps) := (#[], #[])
  repeat
    let { env, scopes, .. } ← state.get
    let { opts, currNamespace, openDecls, .. } := scopes.head!
    let (start, context) := (parser.pos, commandContext input parser.pos)
    let (command, next, parseLog) :=
      Parser.parseCommand input { env, options := opts, currNamespace, openDecls } parser {}
    parser := next
    discard <| IO.FS.withIsolatedStreams <| EIO.toBaseIO <|
      withLogging (elaborate command commands) context state
    let (messages, tasks) ← state.modifyGet fun s =>
      ((s.messages, s.snapshotTasks), { s with messages := {}, snapshotTasks := #[], traceState := {} })
    -- A file may switch `Elab.async` on, and then its proofs report from tasks.
    let messages := tasks.foldl (fun log task => task.get.getAll.foldl (· ++ ·.diagnostics.msgLog) log) messages
    log := log ++ parseLog ++ messages
    if isUsers then
      let (_, kept) ← IO.FS.withIsolatedStreams <| EIO.toBaseIO <| keepExample command context state
      let syntaxError? := firstErrorLine? <| parseLog.toList.filter (input.fileMap.ofPosition ·.pos > command.getPos?.getD start)
      steps := steps.push {
        command, start, syntaxError?, space := currNamespace, isExample := kept matches .ok true
        error? := syntaxError? <|> firstErrorLine? messages.toList }
    if lint then commands := commands.push command
    if Parser.isTerminalCommand command then break
  let state ← state.get
  return ({ state with env := ← withFlaws state.env input.fileMap steps }, log)

/-- Linters, and the info trees that they read, cost time and are left out unless `lint` is set. -/
def elaborateCommands (input : Parser.InputContext) (parser : Parser.ModuleParserState)
    (start : Command.State) (lint : Bool) (isUsers := false) : IO (Command.State × MessageLog) := do
  let run := runCommands (Command.elabCommandTopLevel · ·) input parser start lint isUsers
  if lint then run else Internals.withoutLinters run

end LeanBridge.Worker
