module

public import LeanBridge.Deepening
public import LeanBridge.Job.Serving

/-! The requests and replies of `sample`, `enumerate` and `check`. `leanbridge/analyses/relations/messages.py` is the other side. -/

public section
namespace LeanBridge.Job

structure Sample where
  seed : UInt64
  count : Nat
  size : Nat
  /-- Whether to report how each value was found. -/
  traces : Bool

structure Enumerate where
  count : Nat
  size : Nat
  steps : Nat

structure Check where
  steps : UInt64
  /-- The index of the first question to answer. -/
  first : Nat

/-- Each of these jobs takes one kind of request. -/
def expectTag (json : Json) (expected : String) : Except String Unit := do
  let tag ← json.field "tag"
  unless tag == expected do unknownTag tag

instance : Decode Sample where
  decode json := do
    expectTag json "sample"
    return ⟨← json.field "seed", ← json.field "count", ← json.field "size", ← json.field "traces"⟩

instance : Decode Enumerate where
  decode json := do
    expectTag json "enumerate"
    return ⟨← json.field "count", ← json.field "size", ← json.field "steps"⟩

instance : Decode Check where
  decode json := do
    expectTag json "check"
    return ⟨← json.field "steps", ← json.field "first"⟩

instance : Encode Ending where
  encode out ending := encodeString out <| match ending with
    | .exhausted => "exhausted"
    | .satisfied => "satisfied"
    | .sizeLimit => "sizeLimit"
    | .stepLimit => "stepLimit"
    | .incomplete => "incomplete"

inductive Reply where
  | found (text : String)
  | traced (text : String) (failures size : Nat) (rules : List String)
  | gaveUp (ending : Ending) (failures : Nat)
  /-- A search has found all that it will. -/
  | ended (ending : Ending)
  /-- A proposition is proved, or refuted. -/
  | decided (holds : Bool)

def Reply.send (reply : Reply) : IO Unit := Line.send <| match reply with
  | .found text => Line.start "found" |>.add text
  | .traced text failures size rules => Line.start "traced" |>.add text |>.add failures |>.add size |>.add rules
  | .gaveUp ending failures => Line.start "gaveUp" |>.add ending |>.add failures
  | .ended ending => Line.start "ended" |>.add ending
  | .decided holds => Line.start "decided" |>.add holds

end LeanBridge.Job
end
