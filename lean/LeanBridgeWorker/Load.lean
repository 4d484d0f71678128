module
public import LeanBridgeWorker.Frontend
import Lean.LoadDynlib

/-! Loading the user's file, and checking a module that imports it. -/

public section
namespace LeanBridge.Worker
open Lean Elab Internals

/-- A module's text and all that is needed to find its imports. -/
structure ModuleRequest where
  path : String
  text : String
  /-- What `lake setup-file` printed, or its like for a loose file. -/
  setup : ModuleSetup
  searchPath : Array System.FilePath
  /-- Our own modules, for imports that Lake has not resolved. -/
  extraModules : ModuleFiles
  deriving FromJson

/-- The user's file, elaborated to its end. -/
structure File where
  input : Parser.InputContext
  /-- The imports as written, without the runtime. -/
  imports : Array Import
  /-- The modules that `imports` brought, kept so that they need not be read twice. -/
  imported : Imported
  /-- The module among those that holds a runtime. -/
  provider? : Option Name
  /-- That runtime is the one that was built along with this worker. -/
  hasOurRuntime : Bool
  /-- It is being elaborated by this process, whose other threads must not be disturbed. -/
  isInEditor := false
  /-- What the imports alone gave, with which another file can start. -/
  header? : Option Environment := none
  options : Options
  state : Command.State

private def ModuleRequest.files (request : ModuleRequest) : ModuleFiles := filesIn request.setup request.extraModules

/-- The imported module, if any, that holds a runtime: ours, a package's or a project's copy. -/
private def runtimeProvider? (imported : Imported) : Option Name :=
  (moduleNames imported).find? fun name => name.components.contains `LeanBridge && declares imported name `LeanBridge.version

private def ModuleRequest.prepare (request : ModuleRequest) : IO Unit := do
  searchPathRef.set request.searchPath.toList
  loadLibraries request.setup

/-- All that Lake reads of the text. -/
def ModuleRequest.header (request : ModuleRequest) : IO String := do
  let (header, _) ← Parser.parseHeader (Parser.mkInputContext request.text request.path)
  return toJson (HeaderSyntax.toModuleHeader header) |>.compress

/-- Parses the header, imports with `importer`, and goes on to `body` unless either fails. -/
private def withHeader (request : ModuleRequest)
    (importer : Array Import → (isModule : Bool) → IO (Environment × α))
    (body : α → Parser.InputContext → Parser.ModuleParserState → Command.State →
      IO (β × MessageLog)) : IO (Option β × MessageLog) := do
  let input := Parser.mkInputContext request.text request.path
  let (header, parser, log) ← Parser.parseHeader input
  if log.hasErrors then return (none, log)
  let imported ← EIO.toBaseIO do
    unsafe enableInitializersExecution
    let isModule := request.setup.isModule || HeaderSyntax.isModule header
    let (env, extra) ← withImporting (importer (HeaderSyntax.imports header) isModule)
    return (← startModule request.setup env, extra)
  match imported with
  | .error error =>
    let pos := input.fileMap.toPosition (HeaderSyntax.startPos header)
    return (none, log.add { fileName := request.path, pos, data := toString error })
  | .ok (state, extra) =>
    let (result, messages) ← body extra input parser state
    return (some result, log ++ messages)

/-- Elaborates the user's file, with a runtime added to its imports. Those of an `earlier` file must be the same. -/
def load (request : ModuleRequest) (runtimeLibrary : System.FilePath) (earlier : Option File) :
    IO (Option File × MessageLog) :=
  withHeader request importer fun (header, imports, imported, provider?, hasOurRuntime) input parser start => do
    -- The scope below this one is what an importing module sees.
    let env ← Internals.pushScope start.env
    -- `#guard_msgs` may be waiting for a linter's warning.
    let lint := request.text.contains "#guard_msgs"
    let (state, log) ← elaborateCommands input parser { start with env } lint (isUsers := true)
    return ({ input, imports, imported, provider?, hasOurRuntime, header? := header, options := start.scopes.head!.opts, state }, log)
where
  importer (imports : Array Import) (isModule : Bool) := do
    if let some { header? := some env, imported, provider?, hasOurRuntime, .. } := earlier then
      return (env, env, imports, imported, provider?, hasOurRuntime)
    request.prepare
    -- As in the editor, a `module` gets the code of all its imports, so that jobs can run it.
    let level := if isModule then OLeanLevel.server else .private
    let options := Elab.inServer.set request.setup.options.toOptions true
    let imported ← readImports imports level request.files
    let provider? := runtimeProvider? imported |>.map fun name =>
      if name.getRoot == `LeanBridge then `LeanBridge else name
    let runtime : Import := { module := provider?.getD `LeanBridge }
    let all ← readImports #[runtime] level request.files imported
    -- Our native code must not stand in for a project's runtime, which may be another version.
    let isOurs := provider?.all (· == `LeanBridge) &&
      !(filesIn request.setup).any fun name _ => name.getRoot == `LeanBridge
    if isOurs then loadDynlib runtimeLibrary
    let env ← environmentOf all (imports.push runtime) level options
    return (env, env, imports, imported, provider?, isOurs)

/-- Writes the file's `.olean` parts, as Lake would. -/
def File.save (file : File) (path : System.FilePath) : IO Unit :=
  writeModuleImporting file.state.env file.imports path

/-- The modules that the file imports, directly or not. -/
def File.dependencies (file : File) : Array Name :=
  moduleNames file.imported

/--
Elaborates a whole module. `file?` is the loaded file if the module imports it and neither is a
`module`: then the module sees all that the file sees, and those imports are not read again.
-/
def checkModule (request : ModuleRequest) (file? : Option File) (lint : Bool) : IO MessageLog :=
  (·.2) <$> withHeader request importer fun () input parser start =>
    elaborateCommands input parser start lint
where
  importer (imports : Array Import) (isModule : Bool) := do
    if file?.isNone then request.prepare
    let level := if isModule then OLeanLevel.exported else .private
    let known := file?.map (·.imported) |>.getD default
    let all ← readImports imports level request.files known
    return (← environmentOf all imports level request.setup.options.toOptions, ())

end LeanBridge.Worker
