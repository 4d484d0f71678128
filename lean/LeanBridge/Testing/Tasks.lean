module

public import LeanBridge.Testing.Messages
public import LeanBridge.Testing.Variant
public import LeanBridge.Testing.Wire

/-! The work that a job does on a property: one function for each constructor of `Work`. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Testing

open Job (flush refuse showProgress)

def Property.print (property : Property α) (input : α) : Printed :=
  let values := property.view input
  ⟨(Value.tuple values).wire, values.map (·.text)⟩

/-- The observations come last, since working them out may loop where the conclusion did not. -/
def Property.report (property : Property α) (position : Nat) (input : α) : IO Unit := do
  Reply.send (.failed position (property.print input))
  flush
  Reply.send (.observed ((property.observe input).map (·.text)))

/-- Runs `action` with a place that holds the message of the first panic since it was emptied. -/
def catchingPanics (action : IO.Ref String → IO Unit) : IO Unit := do
  let panic ← IO.mkRef ""
  let putStr (text : String) : IO Unit :=
    panic.modify fun first => if first.isEmpty && text.startsWith "PANIC" then text else first
  IO.withStderr { (← IO.getStderr) with putStr } (action panic)

/-- In `IO`, so that it is over before we look for a panic. -/
@[noinline] def evaluate (compute : Unit → β) : BaseIO β := pure (compute ())

def mostUndecidedShown : Nat := 16

/-- Runs tests up to the first that fails. The tallies on the way tell Python how far a job got before it crashed. -/
def run (property : Property α) (passing : Source → UInt64 → Nat → Nat → Nat) (setting : Setting) (stretch : Stretch) : IO Unit :=
  catchingPanics fun panic => do
  let ({ source, steps, .. }, { start, stop, most, milliseconds, stride, measured }) := (setting, stretch)
  let smallest := property.smallest
  let until_ := (← IO.monoMsNow) + milliseconds
  let mut (index, passed, undecided, listed, panicked) := (start, 0, 0, 0, false)
  let mut isExhaustive := false
  while index < stop && passed + undecided < most do
    if (index - start) % stride == 0 then
      Reply.send (.tally index passed undecided listed false)
      flush
      if (← IO.monoMsNow) > until_ && index > start then break
    if index > 4 * manyCount && index ≥ measured && stride > 1 then
      let length := min (stride - (index - start) % stride) (min (stop - index) (most - passed - undecided))
      panic.set ""
      let reached ← evaluate fun () => passing source steps index (index + length - 1)
      -- After a first panic these tests are run again, one at a time, to find its input.
      if panicked || (← panic.get).isEmpty then (index, passed) := (reached, passed + (reached - index))
    let draw ← evaluate fun () => property.draw smallest source index
    if draw matches .finished then
      isExhaustive := true
      break
    if let some input := draw.input? then
      panic.set ""
      let outcome ← evaluate fun () => property.conclude input steps
      unless panicked || (← panic.get).isEmpty do
        panicked := true
        Reply.send (.panicked index (← panic.get) (property.print input))
      if index < measured && (draw matches .random _) then
        let value := Value.tuple (property.view input)
        Reply.send (.measured index value.size (if value.hasFunction then index.toUInt64 else value.digest))
      if draw matches .listed _ then listed := listed + 1
      match outcome with
      | .holds => passed := passed + 1
      | .undecided =>
        if undecided < mostUndecidedShown || (draw matches .listed _) && index < 4 * fewCount then
          Reply.send (.undecided index (draw matches .listed _) (property.print input))
        undecided := undecided + 1
      | .fails =>
        Reply.send (.tally index passed undecided listed false)
        flush
        return ← property.report index input
    index := index + 1
  Reply.send (.tally index passed undecided listed isExhaustive)

/-- Sends the inputs of some tests, without running them. -/
def drawInputs (property : Property α) (setting : Setting) (start stop : Nat) : IO Unit := do
  let smallest := property.smallest
  for index in [start : stop] do
    if let some input := (property.draw smallest setting.source index).input? then
      Reply.send (.drawn (property.print input))
      flush

/-- Sends the very smallest inputs, and the first of all the small ones that fails. -/
def sweep (property : Property α) (setting : Setting) : IO Unit := do
  let smallest := property.smallest
  for input in smallest.few.get.1 do Reply.send (.small (Value.tuple (property.view input)).wire)
  for rank in [0 : min manyCount setting.source.ranks] do
    if rank % 16 == 0 then showProgress
    if let some input := (smallest.listing rank).1[rank]? then
      if property.conclude input setting.steps == .fails then return ← property.report rank input

/-- Counts the tests up to a failure, under one seed after another. It stops if the first run has no failure. -/
def measure (property : Property α) (setting : Setting) (runs firstLimit laterLimit : Nat) : IO Unit := do
  let smallest := property.smallest
  let mut counts := #[]
  let mut (total, noted) := (0, ← IO.monoMsNow)
  for round in [0 : runs] do
    let source := { setting.source with seed := setting.source.seed + round.toUInt64 }
    let limit := if round == 0 then firstLimit else laterLimit
    let mut (tests, failed) := (0, false)
    for index in [0 : 10 * limit] do
      if (← IO.monoMsNow) > noted + 50 then
        noted ← IO.monoMsNow
        showProgress
      match property.draw smallest source index with
      | .finished => break
      | .discarded => if tests == 0 && index ≥ 1000 then break
      | .listed input | .random input =>
        (tests, failed) := (tests + 1, property.conclude input setting.steps == .fails)
        if failed || tests == limit then break
    total := total + tests
    if failed then counts := counts.push tests else if round == 0 then break
  Reply.send (.counted total counts.toList)

/-- The inputs that mending one candidate may give. -/
def mendings : Nat := 16

/-- Reports the first of the candidates that is a counterexample. -/
def firstFailing (property : Property α) (judge : Judge α) (request : Request) : IO Unit := do
  let .judge candidates := request.work | refuse "this job only judges candidates"
  for text in candidates, position in [0 : candidates.length] do
    if position % 16 == 0 then showProgress
    let .sequence _ _ values := Value.ofWire text | continue
    let some candidate := judge.read (values.getD · .function) | continue
    let admitted : Enumerator α := { search := judge.admit candidate, size := Search.maxBudget }
    for input in (admitted.take mendings premiseSteps.toNat (inAll := true)).1 do
      if property.conclude input request.steps == .fails then return ← property.report position input

/-- Sends what one piece of a conclusion comes to, and then the values of its terms. -/
def tell (piece : Search ((UInt64 → Outcome) × (Unit → List Value))) (request : Request) : IO Unit := do
  let .probe := request.work | refuse "this job only probes a conclusion"
  let .ok (conclude, observe) := (piece.first (premiseSteps + request.steps)).1 | return
  Reply.send (.concluded (match conclude request.steps with | .holds => some true | .fails => some false | .undecided => none))
  flush
  Reply.send (.observed ((observe ()).map (·.text)))

def answer (property : Property α) (passing : Source → UInt64 → Nat → Nat → Nat) (request : Request) : IO Unit :=
  match request.work with
  | .run stretch => run property passing request.toSetting stretch
  | .draw start stop => drawInputs property request.toSetting start stop
  | .sweep => sweep property request.toSetting
  | .measure runs firstLimit laterLimit => measure property request.toSetting runs firstLimit laterLimit
  | .judge _ | .probe => refuse "this job neither judges nor probes"

/-- Inlined, so that a native job has its own copy of `passing`, which uses the job's allocator. -/
@[inline] def serve (property : Property α) : Request → IO Unit := answer property property.passing

def unknownNumber (number : Nat) : IO Unit := refuse s!"this job has nothing with the number {number}"

/-- `respond` is given the number that the request is about, with the request's variant in force. -/
def main (respond : Nat → Request → IO Unit) : List String → IO Unit := Job.serve fun (request : Request) => do
  -- Tests of the original leave the variant alone: in the editor, they run beside other jobs.
  let select (variant : Nat) := unless request.variant == 0 do Variant.select variant
  select request.variant
  try catchingPanics fun _ => respond request.number request finally select 0

end LeanBridge.Testing
end
