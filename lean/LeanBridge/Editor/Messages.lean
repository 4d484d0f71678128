import LeanBridge.Editor.Options

/-! The tasks that the Python tool is given, and what comes of them. `leanbridge/editor/messages.py` is the other side. -/

namespace LeanBridge.Editor
open Lean

inductive Job where
  /-- Instances for the specs, and of the class `className` for the types, declared in the namespace `space`. -/
  | derive (specs : Array String) (className : Option String) (types : Array Json) (space : String) (isGlobal : Bool)
  | sample (spec : String)
  | test (name : String)
  | score (targets : List String) (pre : Option String) (isFull : Bool)
  deriving ToJson

/-- The values of the options at a command. -/
structure Settings where
  scoreType : String
  (searchLimit textOutput fuel tests size seed bound : Nat)
  (autoDeriveDeps multiOutput richOutput debug : Bool)
  deriving ToJson

/-- An option may also be set under Specimen's name for it. -/
def chosen [KVMap.Value α] (options : Options) (option : Lean.Option α) : α :=
  (option.get? options).getD (options.get (option.name.replacePrefix `leanbridge `specimen) option.defValue)

def Settings.of (options : Options) : Settings where
  scoreType := chosen options leanbridge.scoreType
  searchLimit := chosen options leanbridge.searchLimit
  textOutput := chosen options leanbridge.textOutput
  fuel := chosen options leanbridge.fuel
  tests := chosen options leanbridge.tests
  size := chosen options leanbridge.size
  seed := chosen options leanbridge.seed
  bound := chosen options leanbridge.bound
  autoDeriveDeps := chosen options leanbridge.autoDeriveDeps
  multiOutput := chosen options leanbridge.multiOutput
  richOutput := chosen options leanbridge.richOutput
  debug := chosen options leanbridge.debug

/-- The first line that the tool reads. Every version of it needs `version` and `path`, if only to report a mismatch. -/
structure Opening where
  version : String
  path : String
  settings : Settings
  job : Json
  deriving ToJson

structure Remark where
  severity : MessageSeverity
  text : String
  /-- Its place in the file, if that is not the command. -/
  position : Option Position
  deriving FromJson, ToJson

structure Outcome where
  remarks : Array Remark
  /-- What the widget shows. With `none`, nothing that was elaborated is kept. -/
  plan : Option (Array Json)
  deriving FromJson, ToJson

end LeanBridge.Editor
