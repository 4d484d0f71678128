module

public import LeanBridge.Job.Decode
public import LeanBridge.Job.Encode

/-!
The loop of every job: it reads requests and writes replies. `leanbridge/runtime/protocol.py` is the other side.

A request is a JSON object, whose `tag` names its constructor. A job may send millions of replies, so
a reply is a line with a JSON array: the name of its constructor, and then its fields in order.
-/

public section
set_option autoImplicit true
namespace LeanBridge.Job

/-- A reply that is being written. -/
structure Line where
  text : String

def Line.start (tag : String) : Line := ⟨encodeString "[" tag⟩

def Line.add [Encode α] (line : Line) (field : α) : Line := ⟨Encode.encode (line.text.push ',') field⟩

def Line.send (line : Line) : IO Unit := IO.print (line.text ++ "]\n")

def flush : IO Unit := do (← IO.getStdout).flush

/-- Python stops a job that stays silent, so a long task calls this now and then. -/
def showProgress : IO Unit := do
  (Line.start "alive").send
  flush

/-- Answers a request that makes no sense. An exception would be taken for one of the user's code. -/
def refuse (reason : String) : IO Unit := (Line.start "malformed" |>.add reason).send

def unknownTag (tag : String) : Except String α := .error s!"this job has no task `{tag}`"

/-- Answers each argument. If there is none, it answers each line of input, up to an empty one. -/
@[nospecialize] def serve [Decode ρ] (answer : ρ → IO Unit) (arguments : List String) : IO Unit := do
  let respond (text : String) : IO Unit := do
    match Json.parse text >>= Decode.decode with
    | .ok request => answer request
    | .error reason => refuse reason
    flush
  unless arguments.isEmpty do return ← arguments.forM respond
  repeat
    let line ← (← IO.getStdin).getLine
    if line.utf8ByteSize ≤ 1 then break
    respond line

end LeanBridge.Job
end
