import LeanBridgeExtract.Assuming
import LeanBridgeExtract.Specification

/-! What the extractor can be asked, and its answers. `leanbridge/lean/bridge/questions.py` says where Python's side of each is. -/

namespace LeanBridge.Extract
open Lean

/-- An empty list of theorems stands for all. A `pre` names a precondition of the target. -/
inductive Question where
  /-- All that the file declares. -/
  | declarations
  /-- The specs and the named data types, and with `natural` the file's own relations. -/
  | relations (specs : Array Spec) (natural : Bool) (types : Array Json) (isForExport : Bool)
  /-- The statements of theorems. `explains` adds the parts of each conclusion; `elements` is as in `Context`. -/
  | theorems (names : Array String) (explains : Bool) (elements : Nat)
  /-- Which of these theorems have hypotheses that provably contradict each other. -/
  | contradictions (names : Array String)
  /-- What is needed to mutate these functions. -/
  | targets (names : Array String)
  /-- Puts variants in place, and describes the theorems and, for each `compared` function, the claim that it is unchanged. -/
  | variants (variations : Array Variation) (compared : Array Json) (theorems : Array String) (pre : Option String)
  /-- The functions that each theorem mentions. -/
  | mentions
  /-- What the theorems say of a function, or what a relation says of its output. -/
  | specification (target : String) (pre : Option String) (theorems : Array String)
  /-- These functions as operations. -/
  | terms (texts : Array String)
  /-- What new theorems can be made of, with these definitions among it. -/
  | vocabulary (names : Array String)
  /-- What became of each assumed theorem. -/
  | readings
  deriving FromJson, ToJson

/-- Python's `Extract`. Relations and types are keyed by their numbers. -/
structure Description where
  relations : Json := .mkObj []
  types : Json := .mkObj []
  goals : Array Json := #[]
  outline : Array Json := #[]
  comparisons : Array Json := #[]
  namedTypes : Array (Option Nat) := #[]
  privateNames : List Json := []
  names : Array String := #[]
  deriving ToJson

inductive Answer where
  | described (extract : Description)
  | contradictory (names : Array String)
  | mutable (targets : Array Json)
  | varied (extract : Description) (variants : Array Json)
  | mentioned (mentions : Json)
  | specified (extract : Description) (specification : Specification)
  | listed (vocabulary : Json) (space : Option String)
  | read (readings : Array Reading)
  /-- The spec at this index does not elaborate. -/
  | rejected (spec : Nat) (reason : String)
  /-- The name means several definitions, or none. -/
  | unresolved (name : String) (candidates : List String) (known : Array String)
  /-- Errors in the file have spoiled these theorems about the target. -/
  | spoiled (theorems : Array Json)
  | impossible (reason : String)
  deriving ToJson

end LeanBridge.Extract
