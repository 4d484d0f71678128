module

public import LeanBridge.Job
public import LeanBridge.Testing.Property
public import LeanBridge.Testing.Variant
public import LeanBridge.Testing.Wire

/-!
What Python can ask of a property. Each request is one argument with tab-separated fields: the
property's number, the task, and the fields of `Request`. A line `#` shows that the job is alive.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Testing

open Job (say flush)

structure Request where
  source : Source
  /-- For each search for a proof of the conclusion. -/
  steps : UInt64
  /-- The task's own numbers. -/
  number : Nat → Nat
  inputs : List String

def Request.parse (fields : List String) : Request :=
  let values (index : Nat) := Value.ofWire (fields.getD index "")
  let memory := { literals := (ofValue (values 4)).getD #[], words := (ofValue (values 5)).getD #[] }
  let numbers : Array Nat := (ofValue (values 6)).getD #[]
  let setting := Job.number fields
  { source := { seed := (setting 0).toUInt64, size := setting 1, ranks := setting 2, memory }
    steps := (setting 3).toUInt64, number := (numbers.getD · 0), inputs := fields.drop 7 }

def Property.show (property : Property α) (input : α) : List String :=
  let values := property.view input
  (Value.tuple values).wire :: values.map (·.text)

/-- The observations come last, since working them out may be more than the conclusion needed. -/
def Property.report (property : Property α) (position : Nat) (input : α) : IO Unit := do
  say ("fails" :: toString position :: property.show input)
  flush
  say ("observed" :: (property.observe input).map (·.text))

def note (fields : List Nat) : IO Unit := do
  say ("#" :: fields.map toString)
  flush

/-- Runs `action` with a place that holds the message of the first panic since it was emptied. -/
def catchingPanics (action : IO.Ref String → IO Unit) : IO Unit := do
  let panic ← IO.mkRef ""
  let putStr (text : String) : IO Unit :=
    panic.modify fun first => if first.isEmpty && text.startsWith "PANIC" then text else first
  IO.withStderr { (← IO.getStderr) with putStr } (action panic)

/-- In `IO`, so that it is over before we look for a panic. -/
@[noinline] def evaluate (compute : Unit → β) : BaseIO β := pure (compute ())

def mostUndecidedShown : Nat := 16

/--
Numbers: the first index and the last plus one, the most tests, milliseconds, the tests between two
notes, and the index below which random inputs are measured. Notes and `end` give the index and the tally.
-/
def run (property : Property α) (passing : Source → UInt64 → Nat → Nat → Nat) (request : Request) : IO Unit := catchingPanics fun panic => do
  let { source, steps, number, .. } := request
  let (smallest, stride, measured) := (property.smallest, number 4, number 5)
  let until_ := (← IO.monoMsNow) + number 3
  let mut (index, passed, undecided, listed, panicked) := (number 0, 0, 0, 0, false)
  let mut ending := "done"
  while index < number 1 && passed + undecided < number 2 do
    if (index - number 0) % stride == 0 then
      note [index, passed, undecided, listed]
      if (← IO.monoMsNow) > until_ && index > number 0 then break
    if index > 4 * manyCount && index ≥ measured && stride > 1 then
      let most := min (stride - (index - number 0) % stride) (min (number 1 - index) (number 2 - passed - undecided))
      panic.set ""
      let reached ← evaluate fun () => passing source steps index (index + most - 1)
      -- A first panic is met again, one test at a time.
      if panicked || (← panic.get).isEmpty then (index, passed) := (reached, passed + (reached - index))
    let draw ← evaluate fun () => property.draw smallest source index
    if draw matches .finished then
      ending := "finished"
      break
    if let some input := draw.input? then
      panic.set ""
      let outcome ← evaluate fun () => property.conclude input steps
      unless panicked || (← panic.get).isEmpty do
        panicked := true
        say ("panic" :: toString index :: (toValue (← panic.get)).wire :: property.show input)
      if index < measured && (draw matches .random _) then
        let value := Value.tuple (property.view input)
        say ["input", toString index, toString value.size, toString (if value.hasFunction then index.toUInt64 else value.digest)]
      if draw matches .listed _ then listed := listed + 1
      match outcome with
      | .holds => passed := passed + 1
      | .undecided =>
        if undecided < mostUndecidedShown || (draw matches .listed _) && index < 4 * fewCount then
          say ("undecided" :: toString index :: toString (draw matches .listed _) :: property.show input)
        undecided := undecided + 1
      | .fails =>
        note [index, passed, undecided, listed]
        return ← property.report index input
    index := index + 1
  say ("end" :: ending :: [index, passed, undecided, listed].map toString)

/-- The inputs of some tests, which are not run. Numbers: the first index, and the last plus one. -/
def showInputs (property : Property α) (request : Request) : IO Unit := do
  let smallest := property.smallest
  for index in [request.number 0 : request.number 1] do
    if let some input := (property.draw smallest request.source index).input? then
      say ("input" :: property.show input)
      flush

/-- Prints the very smallest inputs, and the first of all the small ones that fails. -/
def sweep (property : Property α) (request : Request) : IO Unit := do
  let smallest := property.smallest
  for input in smallest.few.get.1 do say ["small", (Value.tuple (property.view input)).wire]
  for rank in [0 : min manyCount request.source.ranks] do
    if rank % 16 == 0 then note []
    if let some input := (smallest.listing rank).1[rank]? then
      if property.conclude input request.steps == .fails then return ← property.report rank input

/-- Numbers: the runs, and the most tests in the first and in each later one. Prints what each took. -/
def measure (property : Property α) (request : Request) : IO Unit := do
  let smallest := property.smallest
  let mut counts := #[]
  let mut (total, noted) := (0, ← IO.monoMsNow)
  for round in [0 : request.number 0] do
    let source := { request.source with seed := request.source.seed + round.toUInt64 }
    let limit := request.number (if round == 0 then 1 else 2)
    let mut (tests, failed) := (0, false)
    for index in [0 : 10 * limit] do
      if (← IO.monoMsNow) > noted + 50 then
        noted ← IO.monoMsNow
        note []
      match property.draw smallest source index with
      | .finished => break
      | .discarded => if tests == 0 && index ≥ 1000 then break
      | .listed input | .random input =>
        (tests, failed) := (tests + 1, property.conclude input request.steps == .fails)
        if failed || tests == limit then break
    total := total + tests
    if failed then counts := counts.push (toString tests) else if round == 0 then break
  say ("cell" :: toString total :: counts.toList)

/-- The inputs that mending one candidate may give. -/
def mendings : Nat := 16

/-- Prints the first of the request's inputs that is a counterexample, after its position. -/
def firstFailing (property : Property α) (judge : Judge α) (request : Request) : IO Unit := do
  for text in request.inputs, position in [0 : request.inputs.length] do
    if position % 16 == 0 then note []
    let .sequence _ _ values := Value.ofWire text | continue
    let some candidate := judge.read (values.getD · .function) | continue
    let admitted : Enumerator α := { search := judge.admit candidate, size := Search.maxBudget }
    for input in (admitted.take mendings premiseSteps.toNat (inAll := true)).1 do
      if property.conclude input request.steps == .fails then return ← property.report position input

/-- Prints what one part of a conclusion comes to, and then the values of its terms. -/
def tell (part : Search ((UInt64 → Outcome) × (Unit → List Value))) (request : Request) : IO Unit := do
  let .ok (conclude, observe) := (part.first (premiseSteps + request.steps)).1 | return
  say [match conclude request.steps with | .holds => "holds" | .fails => "fails" | .undecided => "undecided"]
  flush
  say ("observed" :: (observe ()).map (·.text))

def answer (property : Property α) (passing : Source → UInt64 → Nat → Nat → Nat) (task : String) (request : Request) : IO Unit :=
  match task with
  | "run" => run property passing request
  | "show" => showInputs property request
  | "sweep" => sweep property request
  | _ => measure property request

/-- Inlined, so that a native job has its own copy of `passing`, which uses the job's allocator. -/
@[inline] def serve (property : Property α) : String → Request → IO Unit := answer property property.passing

/-- The first argument is the variant to put in force. -/
def main (respond : Nat → String → Request → IO Unit) (arguments : List String) : IO Unit := do
  -- Tests of the original leave the variant alone: in the editor, they run beside other jobs.
  let select (variant : Nat) := unless Job.number arguments 0 == 0 do Variant.select variant
  select (Job.number arguments 0)
  try
    catchingPanics fun _ => do
      for argument in arguments.drop 1 do
        let fields := argument.splitOn "\t"
        respond (Job.number fields 0) (fields.getD 1 "") (.parse (fields.drop 2))
        flush
  finally select 0

end LeanBridge.Testing
end
