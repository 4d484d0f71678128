module
public import LeanBridgeWorker.Load
import LeanBridgeWorker.Messages
import LeanBridgeWorker.Wire
import Lean.Util.CollectAxioms
import LeanBridgeWorker.Native.Program

/-!
The worker's protocol: one JSON request on a line, answered by `replyMark` and one JSON value on a
line. Whatever comes before the mark is a job's output, and a job reads further lines as its input.
Both pipes are apart from the standard streams, which belong to the user's `#eval`.
-/

namespace LeanBridge.Worker
open Lean Elab

/-- `Extract.respond`. It is passed in, so that the server is not built again when the extractor changes. -/
public abbrev Extractor := Option String → Array String → Json → Command.CommandElabM Json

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

def loadedFile : ServerM File := do
  (← get).file?.getDM (throw (.userError "no file is loaded"))

def components (name : Name) : List String :=
  name.components.map (·.toString (escape := false))

/-- A module's name as an `import` must spell it. -/
def importName (name : Name) : IO String := do
  let tokens ← Parser.builtinTokenTable.get
  let isToken text := (tokens.find? text).isSome ||
    ["module", "prelude", "all", "public", "meta"].contains text
  return name.toStringWithToken (isToken := isToken)

def answerLoad (source : ModuleRequest) (runtimeLibrary : System.FilePath) (expectedHeader : Option String) : ServerM Reply := do
  let header ← source.header
  -- A setup that was kept from an earlier load holds only for the header that it was made for.
  if expectedHeader.any (· != header) then return .otherHeader
  -- Modules cannot be unloaded, so a process serves only the imports that it first read.
  let setup := { source.setup with name := .anonymous, package? := none, options := {} }
  let (earlier, imports) := ((← get).file?, s!"{header} {source.searchPath} {(toJson setup).compress}")
  if (← get).imports?.any (· != imports) then return .otherImports
  let (file?, log) ← load source runtimeLibrary earlier
  set { file?, imports? := imports : Session }
  let messages ← diagnosticsOf log
  let some file := file? | return .diagnosed messages
  let env := file.state.env
  let isLeans (name : Name) := [`Init, `Std, `Lean, `Lake].contains name.getRoot
  return .held messages (components env.mainModule) header env.header.isModule
    (Internals.hasInitializers env) (file.provider?.map components)
    (file.dependencies.filter (!isLeans ·) |>.map components)

def answerExtract (extraction : Command.CommandElabM Json) : ServerM Reply := do
  let file ← loadedFile
  modify ({ · with base? := none, jobs? := none })
  let unlimited (scope : Command.Scope) :=
    { scope with opts := Elab.async.set (maxHeartbeats.set scope.opts 0) false }
  let state ← IO.mkRef { file.state with scopes := file.state.scopes.map unlimited }
  let context := commandContext file.input file.input.endPos
  match ← (extraction context state).toBaseIO with
  | .error exception => throw (.userError (← exception.toMessageData.toString))
  | .ok result =>
    let base ← state.get
    modify ({ · with base? := base })
    return .extracted result

def elaborateText (text : String) (mode : Mode) : ServerM (Environment × MessageLog) := do
  let file ← loadedFile
  let base := (← get).base?.getD file.state
  -- This may be more scopes than are open, since the extractor may have closed some.
  let env ← Internals.popScopes base.env (if file.isInEditor then 0 else max base.scopes.length file.state.scopes.length)
  let base := (← get).jobs?.filter (fun _ => mode == .extend) |>.getD { base with env }
  -- A job may repeat a proof that the user left open. One that would run a `sorry` is refused by `withEntry`.
  let start := { Command.mkState base.env {} (file.options.setBool `warn.sorry (mode == .aside)) with
    nextMacroScope := base.nextMacroScope, ngen := base.ngen, auxDeclNGen := base.auxDeclNGen }
  let input := Parser.mkInputContext text "<generated>"
  let action := elaborateCommands input {} start (lint := false)
  let (state, log) ←
    if file.isInEditor then runCommands (fun command _ => Command.elabCommand command) input {} start false
    else if mode == .aside then Internals.withoutCodeGeneration action else action
  if mode == .replace || mode == .extend && !log.hasErrors then modify ({ · with jobs? := state })
  return (state.env, log)

def answerProve (text : String) (name : Name) : ServerM Reply := do
  let (env, log) ← elaborateText text .aside
  let some info := (env.find? (mkPrivateName env name) <|> env.find? name).filter fun _ => !log.hasErrors
    | return .diagnosed (← diagnosticsOf log)
  let _ : MonadEnv (StateM Environment) := { getEnv := get, modifyEnv := modify }
  return .proved ((collectAxioms info.name : StateM Environment (Array Name)).run env).1

/-- The environment of jobs and the constant that the request names, which may be private. -/
def findEntry (entry : String) : ServerM (Environment × Name) := do
  let some { env, .. } := (← get).jobs? | throw (.userError "nothing has been elaborated")
  let name := entry.toName
  let some info := env.find? (mkPrivateName env name) <|> env.find? name
    | throw (.userError s!"unknown job `{name}`")
  let arguments := mkApp (mkConst ``List [.zero]) (mkConst ``String)
  let type := Expr.forallE `arguments arguments (mkApp (mkConst ``IO) (mkConst ``Unit)) .default
  unless Kernel.isDefEqGuarded env {} info.type type do
    throw (.userError s!"the job `{name}` does not have the type `List String → IO Unit`")
  return (env, info.name)

/-- The interpreter refuses code that reaches `sorry`, so native code is refused too. -/
def withEntry (entry : String) (action : Environment → Name → IO Reply) : ServerM Reply := do
  let (env, entry) ← findEntry entry
  let some culprit := Internals.sorryBehind? env entry | action env entry
  return .refusal s!"cannot run code that depends on `{privateToUserName culprit}`, \
    which uses `sorry`. Give it a definition."

def answerRun (requests replies : IO.FS.Handle) (entry : String) (arguments : List String) : ServerM Reply :=
  withEntry entry fun env entry => do
  let outcome ← EIO.toBaseIO <| IO.withStdin (.ofHandle requests) <| IO.withStdout (.ofHandle replies) do
    let job ← IO.ofExcept <| unsafe env.evalConst (List String → IO Unit) {} entry (checkMeta := false)
    job arguments
  match outcome with
  | .ok () => return .ran none
  | .error error => return .ran (toString error)

def answerEmit (entry : String) (linksRuntime : Bool) : ServerM Reply := do
  -- The code for messages gains nothing from being compiled with a job, and would add half to a small one.
  let messaging := [`LeanBridge.Job.Decode, `LeanBridge.Job.Encode, `LeanBridge.Job.Serving, `LeanBridge.Job.Messages]
  let linked := if !(← loadedFile).hasOurRuntime then [] else if linksRuntime then [`LeanBridge] else messaging
  withEntry entry fun env entry =>
  match Native.emitProgram env entry linked with
  | .ok code => return .emitted code !linked.isEmpty
  | .error reason => return .notEmitted reason

def answer (respond : Extractor) (requests replies : IO.FS.Handle) : Request → ServerM Reply
  | .load source runtimeLibrary expectedHeader => answerLoad source runtimeLibrary expectedHeader
  | .spell name => return .spelled (← importName name)
  | .extract beside assumed question => answerExtract (respond beside assumed question)
  | .elaborate text mode => do return .diagnosed (← diagnosticsOf (← elaborateText text mode).2)
  | .prove text name => answerProve text name
  | .save path => do (← loadedFile).save path; return .saved
  | .check source lint => do return .diagnosed (← diagnosticsOf (← checkModule source (← get).file? lint))
  | .run entry arguments => answerRun requests replies entry arguments
  | .emit entry linksRuntime => answerEmit entry linksRuntime

/-- Answers requests until their pipe closes, or one of them is `done`, which it gives. -/
def answerAll (respond : Extractor) (requests replies : IO.FS.Handle) : ServerM (Option Json) := do
  repeat
    let line ← requests.getLine
    if line.isEmpty then break
    let request := Json.parse line
    if let .ok outcome := request.bind (·.getObjVal? "done") then return outcome
    let reply ← try answer respond requests replies (← IO.ofExcept (request.bind decode))
      catch error => pure (.failure (toString error))
    replies.putStr (replyMark ++ (encode reply).compress ++ "\n")
    replies.flush
  return none

/-- The worker's life. The arguments are the paths of the two pipes. -/
public def serve (respond : Extractor) (arguments : List String) :
    IO UInt32 := do
  let [requestPath, replyPath] := arguments
    | IO.eprintln "This program is started by leanbridge."; return 2
  discard <| (answerAll respond (← IO.FS.Handle.mk requestPath .read) (← IO.FS.Handle.mk replyPath .append)).run {}
  return 0

/-- Stands in for the worker of a file in the editor. Gives the tool's outcome, and what it last elaborated. -/
public def assist (respond : Extractor) (requests replies : IO.FS.Handle) (file : File) :
    IO (Option (Json × Environment)) := do
  let (outcome, session) ← (answerAll respond requests replies).run { file? := file }
  return outcome.map (·, (session.jobs?.getD file.state).env)

end LeanBridge.Worker
