module

public import LeanBridge.Job.Messages
public import LeanBridge.SuchThat

/-! The jobs behind `sample`, `enumerate` and `check`. -/

public section
set_option autoImplicit true
namespace LeanBridge.Job

def sample (g : Gen α) (view : α → Value) : List String → IO Unit := serve fun ({ seed, count, size, traces } : Sample) => do
  for index in [0 : count] do
    match g.attempts size (.start seed index.toUInt64 size traces) with
    | .missed s => return ← Reply.send (.gaveUp (if s.exhaustive then .exhausted else .stepLimit) s.failures.toNat)
    | .found a s =>
      let value := view a
      if traces then (Reply.traced value.text s.failures.toNat value.size (s.trace.map Prod.snd)).send
      else (Reply.found value.text).send
      if index < 64 || index % 64 == 0 then flush

def enumerate (search : Search α) (view : α → Value) (unambiguous : Bool) : List String → IO Unit :=
  serve fun ({ count, size, steps } : Enumerate) => do
    let enumerator : Enumerator α := { search, size, view, unambiguous }
    let ending ← enumerator.forBatches count (steps := steps) fun batch => do
      for a in batch do Reply.send (.found (view a).text)
      flush
    Reply.send (.ended ending)

/-- A way to decide one proposition, given the steps that it may take. -/
abbrev Question := UInt64 → Reply

def byTest (test : Unit → Test p) (_complete : p → (test ()).Passes) : Question := fun _ => .decided (test ()).1

def bySearch (search : Unit → Search (PLift p)) : Question := fun steps =>
  match ((search ()).first steps).1 with
  | .ok _ => .decided true
  | .error ending => .ended ending

def check (questions : List Question) : List String → IO Unit := serve fun ({ steps, first } : Check) => do
  for question in questions.drop first do
    (question steps).send
    flush

end LeanBridge.Job
end
