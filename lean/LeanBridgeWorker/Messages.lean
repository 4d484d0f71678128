module
public import LeanBridgeWorker.Load

/-! The worker's requests and replies. `leanbridge/lean/bridge/protocol.py` is the other side, and describes them. -/

public section
namespace LeanBridge.Worker
open Lean

inductive Mode where
  | replace | extend | aside
  deriving BEq, FromJson, ToJson

section
/- These two are in Lake's format and not in ours, so `decode` is given no fields to compare them with. -/
local instance : ToJson ModuleSetup := ⟨fun _ => .null⟩
local instance : ToJson Internals.ModuleFiles := ⟨fun _ => .null⟩
deriving instance ToJson for ModuleRequest
end

inductive Request where
  | load (source : ModuleRequest) (runtimeLibrary : System.FilePath) (expectedHeader : Option String)
  | spell (name : Name)
  | extract (beside : Option String) (assumed : Array String) (question : Json)
  | elaborate (text : String) (mode : Mode)
  | prove (text : String) (name : Name)
  | save (path : System.FilePath)
  | check (source : ModuleRequest) (lint : Bool)
  | run (entry : String) (arguments : List String)
  | emit (entry : String) (linksRuntime : Bool)
  deriving FromJson, ToJson

inductive Reply where
  | held (messages : Array Diagnostic) (module : List String) (header : String) (isModule hasInitializers : Bool)
      (provider : Option (List String)) (dependencies : Array (List String))
  | otherHeader
  | otherImports
  | diagnosed (messages : Array Diagnostic)
  | spelled (name : String)
  | extracted (answer : Json)
  | proved (axioms : Array Name)
  | saved
  | ran (thrown : Option String)
  | emitted (code : String) (linksRuntime : Bool)
  | notEmitted (reason : String)
  | refusal (reason : String)
  | failure (reason : String)
  deriving ToJson

end LeanBridge.Worker
