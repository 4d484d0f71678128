module
public import Lean.Environment
import all Lean.Environment

/-! Importing in steps. This is the only file of the worker that reads Lean's private fields. -/

namespace LeanBridge.Worker
open Lean

/-- The module read so far, if any, that holds a runtime: ours, a package's or a project's copy. -/
public def runtimeProvider? (state : ImportState) : Option Name :=
  state.moduleNames.find? fun name =>
    name.components.contains `LeanBridge &&
      (state.moduleNameMap[name]?.bind (·.mainModule?)).any fun data =>
        data.constNames.contains `LeanBridge.version || data.extraConstNames.contains `LeanBridge.version

/-- The names of the modules read so far. -/
public def modulesRead (state : ImportState) : Array Name :=
  state.moduleNames

/-- Writes the `.olean` parts of `env` as if its header had held exactly `imports`. -/
public def writeModuleImporting (env : Environment) (imports : Array Import)
    (path : System.FilePath) : IO Unit :=
  writeModule { env with base.private.header.imports := imports } path

end LeanBridge.Worker
