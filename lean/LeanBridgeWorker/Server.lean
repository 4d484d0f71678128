module
public import LeanBridgeWorker.Load
import LeanBridgeWorker.Native.Program
import Lean.Compiler.IR.CompilerM
import Lean.Compiler.InitAttr

/-!
The worker's protocol: one JSON request on a line, answered by `replyMark` and one JSON value on a
line. Whatever comes before the mark is a job's output, and a job reads further lines as its input.
Both pipes are apart from the standard streams, which belong to the user's `#eval`.
-/

namespace LeanBridge.Worker
open Lean Elab

def replyMark := "\x00reply\x00"

structure Session where
  file? : Option File := none
  /-- All that decided what the first load imported. -/
  imports? : Option String := none
  /-- What the last extraction left; `elaborate` starts from here, unless it is to extend. -/
  base? : Option Command.State := none
  /-- What the last `elaborate` left; jobs run here. -/
  jobs? : Option Command.State := none

abbrev ServerM := StateRefT Session IO

def field [FromJson α] (request : Json) (name : String) : IO α :=
  IO.ofExcept (request.getObjValAs? α name)

def loadedFile : ServerM File := do
  (← get).file?.getDM (throw (.userError "no file is loaded"))

def diagnosticsReply (log : MessageLog) (more : List (String × Json) := []) : IO Json :=
  return .mkObj (("diagnostics", toJson (← diagnosticsOf log)) :: more)

def components (name : Name) : Json :=
  toJson (name.components.map (·.toString (escape := false)))

/-- A module's name as an `import` must spell it. -/
def importName (name : Name) : IO String := do
  let tokens ← Parser.builtinTokenTable.get
  let isToken text := (tokens.find? text).isSome ||
    ["module", "prelude", "all", "public", "meta"].contains text
  return name.toStringWithToken (isToken := isToken)

def answerLoad (request : Json) : ServerM Json := do
  let source : ModuleRequest ← field request "module"
  let header ← source.header
  -- A setup that was kept from an earlier load holds only for the header that it was made for.
  if (← field (α := Option String) request "expectedHeader").any (· != header) then
    return .mkObj [("otherHeader", true)]
  -- Modules cannot be unloaded, so a process serves only the imports that it first read.
  let setup := { source.setup with name := .anonymous, package? := none, options := {} }
  let (earlier, imports) := ((← get).file?, s!"{header} {source.searchPath} {(toJson setup).compress}")
  if (← get).imports?.any (· != imports) then return .mkObj [("otherImports", true)]
  let (file?, log) ← load source (← field request "runtimeLibrary") earlier
  set { file?, imports? := imports : Session }
  let some file := file? | diagnosticsReply log
  let env := file.state.env
  let isLeans (name : Name) := [`Init, `Std, `Lean, `Lake].contains name.getRoot
  diagnosticsReply log [
    ("module", components env.mainModule),
    ("header", header),
    ("isModule", env.header.isModule),
    ("hasInitializers", !(regularInitAttr.ext.getState env).1.isEmpty),
    ("provider", toJson (file.provider?.map components)),
    ("dependencies", toJson (file.dependencies.filter (!isLeans ·) |>.map components))]

def answerExtract (respond : Json → Command.CommandElabM Json) (request : Json) : ServerM Json := do
  let file ← loadedFile
  modify ({ · with base? := none, jobs? := none })
  let unlimited (scope : Command.Scope) :=
    { scope with opts := Elab.async.set (maxHeartbeats.set scope.opts 0) false }
  let state ← IO.mkRef { file.state with scopes := file.state.scopes.map unlimited }
  let context := commandContext file.input file.input.endPos
  match ← (respond (request.getObjValD "request") context state).toBaseIO with
  | .error exception => throw (.userError (← exception.toMessageData.toString))
  | .ok result =>
    let base ← state.get
    modify ({ · with base? := base })
    return .mkObj [("result", result)]

def answerElaborate (request : Json) : ServerM Json := do
  let file ← loadedFile
  let base := (← get).base?.getD file.state
  let mut env := base.env
  for extension in ← if file.isInEditor then pure #[] else scopedEnvExtensionsRef.get do
    -- Popping the last scope does nothing, so it is harmless if the extractor popped some.
    env := (max base.scopes.length file.state.scopes.length).repeat extension.popScope env
  let mode : String ← field request "mode"
  let base := (← get).jobs?.filter (fun _ => mode == "extend") |>.getD { base with env }
  -- A job may repeat a proof that the user left open. One that would run a `sorry` is refused by `withEntry`.
  let start := { Command.mkState base.env {} (file.options.setBool `warn.sorry (mode == "aside")) with
    nextMacroScope := base.nextMacroScope, ngen := base.ngen, auxDeclNGen := base.auxDeclNGen }
  let input := Parser.mkInputContext (← field request "text") "<generated>"
  let action := elaborateCommands input {} start (lint := false)
  let (state, log) ←
    if file.isInEditor then runCommands (fun command _ => Command.elabCommand command) input {} start false
    else if ← field (α := Bool) request "compile" then action else withoutCodeGeneration action
  if mode == "replace" || mode == "extend" && !log.hasErrors then modify ({ · with jobs? := state })
  diagnosticsReply log

def answerCheck (request : Json) : ServerM Json := do
  let log ← checkModule (← field request "module") (← get).file? (← field request "lint")
  diagnosticsReply log

/-- The environment of jobs and the constant that the request names, which may be private. -/
def findEntry (request : Json) : ServerM (Environment × Name) := do
  let some { env, .. } := (← get).jobs? | throw (.userError "nothing has been elaborated")
  let name := (← field (α := String) request "entry").toName
  let some info := env.find? (mkPrivateName env name) <|> env.find? name
    | throw (.userError s!"unknown job `{name}`")
  let arguments := mkApp (mkConst ``List [.zero]) (mkConst ``String)
  let type := Expr.forallE `arguments arguments (mkApp (mkConst ``IO) (mkConst ``Unit)) .default
  unless Kernel.isDefEqGuarded env {} info.type type do
    throw (.userError s!"the job `{name}` does not have the type `List String → IO Unit`")
  return (env, info.name)

/-- The interpreter refuses code that reaches `sorry`, so native code is refused too. -/
def withEntry (request : Json) (action : Environment → Name → IO Json) : ServerM Json := do
  let (env, entry) ← findEntry request
  let some culprit := IR.getSorryDep env entry | action env entry
  return .mkObj [("refusal", s!"cannot run code that depends on `{privateToUserName culprit}`, \
    which uses `sorry`. Give it a definition.")]

def answerRun (requests replies : IO.FS.Handle) (request : Json) : ServerM Json :=
  withEntry request fun env entry => do
  let arguments : List String ← field request "arguments"
  let outcome ← EIO.toBaseIO <| IO.withStdin (.ofHandle requests) <| IO.withStdout (.ofHandle replies) do
    let job ← IO.ofExcept <| unsafe env.evalConst (List String → IO Unit) {} entry (checkMeta := false)
    job arguments
  match outcome with
  | .ok () => return .mkObj []
  | .error error => return .mkObj [("thrown", toString error)]

def answerEmit (request : Json) : ServerM Json := do
  let linksRuntime := (← loadedFile).hasOurRuntime && (← field (α := Bool) request "linksRuntime")
  withEntry request fun env entry =>
  match Native.emitProgram env entry linksRuntime with
  | .ok code => return .mkObj [("code", code), ("linksRuntime", linksRuntime)]
  | .error reason => return .mkObj [("impossible", reason)]

def answer (respond : Json → Command.CommandElabM Json) (requests replies : IO.FS.Handle) (request : Json) :
    ServerM Json := do
  match ← field (α := String) request "op" with
  | "load" => answerLoad request
  | "spell" => return .mkObj [("name", ← importName (← field request "name"))]
  | "extract" => answerExtract respond request
  | "elaborate" => answerElaborate request
  | "save" => (← loadedFile).save (← field request "path"); return .mkObj []
  | "check" => answerCheck request
  | "run" => answerRun requests replies request
  | "emit" => answerEmit request
  | other => throw (.userError s!"unknown request `{other}`")

/-- Answers requests until their pipe closes, or one of them is `done`, which it gives. -/
def answerAll (respond : Json → Command.CommandElabM Json) (requests replies : IO.FS.Handle) : ServerM (Option Json) := do
  repeat
    let line ← requests.getLine
    if line.isEmpty then break
    let request := Json.parse line
    if let .ok outcome := request.bind (·.getObjVal? "done") then return outcome
    let reply ← try answer respond requests replies (← IO.ofExcept request)
      catch error => pure (.mkObj [("failure", toString error)])
    replies.putStr (replyMark ++ reply.compress ++ "\n")
    replies.flush
  return none

/-- The worker's life. The arguments are the paths of the two pipes. -/
public def serve (respond : Json → Command.CommandElabM Json) (arguments : List String) :
    IO UInt32 := do
  let [requestPath, replyPath] := arguments
    | IO.eprintln "This program is started by leanbridge."; return 2
  discard <| (answerAll respond (← IO.FS.Handle.mk requestPath .read) (← IO.FS.Handle.mk replyPath .append)).run {}
  return 0

/-- Stands in for the worker of a file in the editor. Gives the tool's outcome, and what it last elaborated. -/
public def assist (respond : Json → Command.CommandElabM Json) (requests replies : IO.FS.Handle) (file : File) :
    IO (Option (Json × Environment)) := do
  let (outcome, session) ← (answerAll respond requests replies).run { file? := file }
  return outcome.map (·, (session.jobs?.getD file.state).env)

end LeanBridge.Worker
