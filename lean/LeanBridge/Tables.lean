module

public import LeanBridge.MadeFrom
public import LeanBridge.Tables.Messages
public import LeanBridge.Testing.Tasks

/-! Evaluating the parts of a specification for Python, which knows values only by number. -/

public section
set_option autoImplicit true
namespace LeanBridge.Tables

/-- The values of a type that have turned up, by number. Equal values have one number. -/
structure Domain (α : Type) where
  number : α → IO Int
  value : Int → IO α
  view : α → Value

def Domain.nat : IO (Domain Nat) := pure ⟨(pure ·), (pure ·.toNat), toValue⟩
def Domain.int : IO (Domain Int) := pure ⟨pure, pure, toValue⟩
def Domain.bool : IO (Domain Bool) := pure ⟨(pure ·.toNat), (pure <| · != 0), toValue⟩

def Domain.interned (α : Type) [ToValue α] : IO (Domain α) := do
  let values ← IO.mkRef (#[] : Array α)
  let index ← IO.mkRef ({} : Buckets Nat)
  let number (a : α) : IO Int := do
    let view := toValue a
    let known ← values.get
    let found := (← index.get).findSome? view.digest fun i => if known[i]?.any (view.same <| toValue ·) then some i else none
    if let some i := found then return i
    -- Counting `known` would keep it alive, and each `push` would then copy the array.
    let count ← values.modifyGet fun all => (all.size, all.push a)
    index.modify (·.add view.digest count)
    return count
  let value (i : Int) : IO α := do (← values.get)[i.toNat]?.getDM (throw (.userError "no such value"))
  return { number, value, view := toValue }

/-- From the numbers of its arguments to that of its result; nothing if that is not known. -/
@[expose] def Operation := Array Int → IO (Option Int)

def Domain.take (domain : Domain α) (row : Array Int) (position : Nat) (next : α → IO (Option Int)) : IO (Option Int) :=
  domain.value (row.getD position 0) >>= next

def Domain.give (domain : Domain α) (a : α) : IO (Option Int) := some <$> domain.number a

def verdict : Testing.Outcome → IO (Option Int)
  | .holds => pure (some 1)
  | .fails => pure (some 0)
  | .undecided => pure none

/-- What Python can ask of a type. -/
structure Kind where
  view : Int → IO Value
  read : Value → IO (Option Int)
  first : Nat → IO (List Int) := fun _ => pure []
  extremes : IO (List Int) := pure []

def Domain.kind (domain : Domain α) (read : Value → Option α := fun _ => none) (all : Search α := .fail) (extremes : List α := []) : Kind where
  view i := domain.view <$> domain.value i
  read value := (read value).mapM domain.number
  first count := (Enumerator.take { search := all, size := Search.maxBudget, view := domain.view } count 2000000).1.toList.mapM domain.number
  extremes := extremes.mapM domain.number

/-- The calls to unknown functions in one evaluation. Its row gives their results in the order of asking. -/
structure Dialogue where
  answers : List Int := []
  asked : List (List Int × Int) := []
  /-- The first call that had no answer: the function's number and the arguments. -/
  wanted : Option (List Int) := none
  /-- For each function, a result with which to go on after that. -/
  spare : Array Int := #[]

/-- The result of a call to the unknown function `symbol`. -/
def consult (dialogue : IO.Ref Dialogue) (symbol : Nat) (result : Domain α) (arguments : List (IO Int)) : IO α := do
  let call := (symbol : Int) :: (← arguments.mapM id)
  result.value <| ← dialogue.modifyGet fun d =>
    match d.asked.lookup call, d.answers with
    | some answer, _ => (answer, d)
    | none, answer :: answers => (answer, { d with answers, asked := (call, answer) :: d.asked })
    | none, [] => (d.spare.getD symbol 0, { d with wanted := d.wanted <|> call })

/-- Answers requests until an empty line. An operation comes with the number of its arguments. -/
def serve (dialogue : IO.Ref Dialogue) (kinds : Array Kind) (operations : Array (Nat × Operation)) : IO Unit :=
  let withOperation (number : Nat) (rows : List (List Int)) (answer : Nat → Operation → IO Reply) : IO Unit := do
    let some (arity, operation) := operations[number]? | Testing.unknownNumber number
    if rows.any (·.length < arity) then return ← Job.refuse s!"operation {number} takes {arity} arguments"
    (← answer arity operation).send
  let withKind (sort : Nat) (answer : Kind → IO Reply) : IO Unit := do
    let some kind := kinds[sort]? | Testing.unknownNumber sort
    (← answer kind).send
  let answer : Request → IO Unit
    | .apply number rows => withOperation number rows fun _ operation => .numbers <$> rows.mapM (operation ·.toArray)
    | .explore number rows => withOperation number rows fun arity operation => .explored <$> rows.mapM fun row => do
      dialogue.modify fun d => { spare := d.spare, answers := row.drop arity }
      let result ← operation row.toArray
      return (← dialogue.get).wanted.elim (.result result) .wanted
    | .offer spares => do
      dialogue.set { spare := spares.toArray }
      Reply.send (.numbers [])
    | .read sort wires => withKind sort fun kind => .numbers <$> wires.mapM (kind.read <| .ofWire ·)
    | .first sort count => withKind sort fun kind => (.numbers <| ·.map some) <$> kind.first count
    | .extremes sort => withKind sort fun kind => (.numbers <| ·.map some) <$> kind.extremes
    | .print sort values asWire => withKind sort fun kind => .texts <$> values.mapM fun number => do
      let value ← kind.view number
      return if asWire then value.wire else value.text
  Testing.catchingPanics fun _ => Job.serve answer []

end LeanBridge.Tables
end
