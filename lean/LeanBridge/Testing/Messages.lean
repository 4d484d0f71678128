module

public import LeanBridge.Job.Serving
public import LeanBridge.Testing.Property

/-! What Python can ask about a property, and the replies. `leanbridge/runtime/tasks.py` is the other side. -/

public section
namespace LeanBridge.Testing

open Job (Decode Encode Line)

/-- A stretch of tests to run. -/
structure Stretch where
  start : Nat
  /-- The index after the last. -/
  stop : Nat
  /-- The greatest number of inputs to test; a discarded attempt is not one. -/
  most : Nat
  milliseconds : Nat
  /-- The attempts between two tallies. -/
  stride : Nat
  /-- The random inputs below this index are measured. -/
  measured : Nat

inductive Work where
  | run (stretch : Stretch)
  | draw (start stop : Nat)
  | sweep
  | measure (runs firstLimit laterLimit : Nat)
  | judge (candidates : List String)
  | probe

/-- What a piece of work is about, and all that decides its inputs. -/
structure Setting where
  /-- The number of a property, or of a piece of a conclusion. -/
  number : Nat
  variant : Nat
  source : Source
  /-- For each search for a proof of the conclusion. -/
  steps : UInt64

structure Request extends Setting where
  work : Work

instance : Decode Setting where
  decode json := do
    let memory := { literals := List.toArray (← json.field "literals"), words := List.toArray (← json.field "words") }
    let source := { seed := ← json.field "seed", size := ← json.field "size", ranks := ← json.field "ranks", memory }
    return { number := ← json.field "number", variant := ← json.field "variant", source, steps := ← json.field "steps" }

instance : Decode Request where
  decode json := do
    let number (name : String) : Except String Nat := json.field name
    let work : Work ← match ← json.field (α := String) "tag" with
      | "run" => pure <| .run ⟨← number "start", ← number "stop", ← number "most", ← number "milliseconds", ← number "stride", ← number "measured"⟩
      | "draw" => pure <| .draw (← number "start") (← number "stop")
      | "sweep" => pure .sweep
      | "measure" => pure <| .measure (← number "runs") (← number "firstLimit") (← number "laterLimit")
      | "judge" => .judge <$> json.field "candidates"
      | "probe" => pure .probe
      | tag => Job.unknownTag tag
    return { toSetting := ← json.field "setting", work }

/-- An input, in the wire format and as a term for each variable. -/
structure Printed where
  wire : String
  texts : List String

instance : Encode Printed where
  encode out printed := (Encode.encode ((Encode.encode (out.push '[') printed.wire).push ',') printed.texts).push ']'

inductive Reply where
  | tally (index passed undecided listed : Nat) (isExhaustive : Bool)
  | measured (index size : Nat) (digest : UInt64)
  | panicked (index : Nat) (message : String) (input : Printed)
  | undecided (index : Nat) (isListed : Bool) (input : Printed)
  | failed (position : Nat) (input : Printed)
  | observed (texts : List String)
  | drawn (input : Printed)
  | small (wire : String)
  | counted (total : Nat) (testsToFailure : List Nat)
  | concluded (holds : Option Bool)

def Reply.send (reply : Reply) : IO Unit := Line.send <| match reply with
  | .tally index passed open_ listed isExhaustive =>
    Line.start "tally" |>.add index |>.add passed |>.add open_ |>.add listed |>.add isExhaustive
  | .measured index size digest => Line.start "measured" |>.add index |>.add size |>.add digest.toNat
  | .panicked index message input => Line.start "panicked" |>.add index |>.add message |>.add input
  | .undecided index isListed input => Line.start "undecided" |>.add index |>.add isListed |>.add input
  | .failed position input => Line.start "failed" |>.add position |>.add input
  | .observed texts => Line.start "observed" |>.add texts
  | .drawn input => Line.start "drawn" |>.add input
  | .small wire => Line.start "small" |>.add wire
  | .counted total testsToFailure => Line.start "counted" |>.add total |>.add testsToFailure
  | .concluded holds => Line.start "concluded" |>.add holds

end LeanBridge.Testing
end
