module

public import LeanBridge.Job.Serving

/-! Requests to evaluate operations, and the replies. `leanbridge/runtime/operations.py` is the other side, and describes them. -/

public section
namespace LeanBridge.Tables

open Job (Decode Encode Line)

inductive Request where
  | apply (operation : Nat) (rows : List (List Int))
  | explore (operation : Nat) (rows : List (List Int))
  | offer (spares : List Int)
  | read (sort : Nat) (wires : List String)
  | first (sort count : Nat)
  | extremes (sort : Nat)
  | print (sort : Nat) (values : List Int) (asWire : Bool)

instance : Decode Request where
  decode json := do
    match ← json.field (α := String) "tag" with
    | "apply" => return .apply (← json.field "operation") (← json.field "rows")
    | "explore" => return .explore (← json.field "operation") (← json.field "rows")
    | "offer" => return .offer (← json.field "spares")
    | "read" => return .read (← json.field "sort") (← json.field "wires")
    | "first" => return .first (← json.field "sort") (← json.field "count")
    | "extremes" => return .extremes (← json.field "sort")
    | "print" => return .print (← json.field "sort") (← json.field "values") (← json.field "asWire")
    | tag => Job.unknownTag tag

/-- Python refuses to read numbers of much more than 4,000 digits, so those count as not known. -/
def isReadable (n : Int) : Bool := n.natAbs.log2 < 13287

inductive Explored where
  | result (number : Option Int)
  /-- A call that had no answer: the unknown function's number, and then the arguments. -/
  | wanted (call : List Int)

instance : Encode Explored where
  encode
    | out, .result number => Encode.encode out (number.filter isReadable)
    | out, .wanted call => Encode.encode out (if call.all isReadable then some call else none)

inductive Reply where
  | numbers (answers : List (Option Int))
  | explored (answers : List Explored)
  | texts (answers : List String)

def Reply.send (reply : Reply) : IO Unit := Line.send <| match reply with
  | .numbers answers => Line.start "numbers" |>.add (answers.map (·.filter isReadable))
  | .explored answers => Line.start "explored" |>.add answers
  | .texts answers => Line.start "texts" |>.add answers

end LeanBridge.Tables
end
