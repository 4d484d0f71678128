module

public import LeanBridge.SuchThat

/-! The programs behind `sample`, `enumerate` and `check`. They print tab-separated lines. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Job

def number (arguments : List String) (index : Nat) : Nat := (arguments[index]?.bind (·.toNat?)).getD 0

def say (fields : List String) : IO Unit := IO.println ("\t".intercalate fields)

def flush : IO Unit := do (← IO.getStdout).flush

def describe : Ending → String
  | .exhausted => "exhausted"
  | .satisfied => "satisfied"
  | .sizeLimit => "size-limit"
  | .stepLimit => "step-limit"
  | .incomplete => "incomplete"

/-- Arguments: seed, count, size, and 1 to report each value's size and rules. -/
def sample (g : Gen α) (view : α → Value) (arguments : List String) : IO Unit := do
  let size := number arguments 2
  let tracing := number arguments 3 == 1
  for index in [0 : number arguments 1] do
    match g.attempts size (.start (number arguments 0).toUInt64 index.toUInt64 size tracing) with
    | .missed s => return ← say ["end", if s.exhaustive then "exhausted" else "step-limit", toString s.failures]
    | .found a s =>
      let value := view a
      say <| "value" :: value.text ::
        if tracing then toString s.failures :: toString value.size :: s.trace.map (·.2) else []
      if index < 64 || index % 64 == 0 then flush

/-- Arguments: count, size, steps. -/
def enumerate (search : Search α) (view : α → Value) (unambiguous : Bool) (arguments : List String) :
    IO Unit := do
  let enumerator : Enumerator α := { search, size := number arguments 1, view, unambiguous }
  let ending ← enumerator.forBatches (number arguments 0) (steps := number arguments 2) fun batch => do
    for a in batch do say ["value", (view a).text]
    flush
  say ["end", describe ending]

/-- A way to decide one proposition, given the steps that it may take. -/
abbrev Question := UInt64 → String

def byTest (test : Unit → Test p) (_complete : p → (test ()).Passes) : Question := fun _ =>
  if (test ()).1 then "holds" else "refuted"

def bySearch (search : Unit → Search (PLift p)) : Question := fun steps =>
  match ((search ()).first steps).1 with
  | .ok _ => "holds"
  | .error ending => describe ending

/-- Arguments: steps, and the index of the first question to answer. -/
def check (questions : List Question) (arguments : List String) : IO Unit := do
  for question in questions.drop (number arguments 1) do
    say ["verdict", question (number arguments 0).toUInt64]
    flush

end LeanBridge.Job
end
