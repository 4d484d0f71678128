module

public import LeanBridge.Arbitrary
public import LeanBridge.Enum
public import LeanBridge.Testing.Wire

/-! What stands in for a theorem's function variables: tables, which can be printed and shrunk. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

structure Fun (α β : Type) where
  cases : List (α × β)
  otherwise : β
  /-- Kept here so that a statement can call the function before `α` has an equality. -/
  call : α → β

namespace Fun

/-- Drops the cases that an earlier one hides. -/
def of [DecidableEq α] (cases : List (α × β)) (otherwise : β) : Fun α β :=
  let cases := cases.eraseDupsBy (·.1 == ·.1)
  { cases, otherwise, call := fun a => (cases.lookup a).getD otherwise }

/-- Not the field itself, which the extractor would take for a reason to open the structure. -/
def apply (f : Fun α β) (a : α) : β := f.call a

/-- The `count` values of a nested pair. -/
def unpaired : Nat → Value → List Value
  | count + 2, .sequence _ _ [first, rest] => first :: unpaired (count + 1) rest
  | _, value => [value]

def truth (value : Value) : String := if value.text == "true" then "True" else "False"

/-- The table as a function of `arity` arguments, into `Prop` if it stands for a predicate. -/
def view [ToValue α] [ToValue β] (arity : Nat) (isPredicate : Bool) (f : Fun α β) : Value :=
  .spelled (value := toValue (f.cases, f.otherwise)) fun () =>
    let result (b : β) := if isPredicate then truth (toValue b) else (toValue b).text
    let cases := f.cases.filter (result ·.2 != result f.otherwise)
    let names := (List.range arity).map fun i => if cases.isEmpty then "_" else ["x", "y", "z"].getD i s!"x{i}"
    let condition (a : α) := " ∧ ".intercalate (names.zipWith (s!"{·} = {·.text}") (unpaired arity (toValue a)))
    let body := cases.foldr (fun (a, b) rest => s!"if {condition a} then {result b} else {rest}") (result f.otherwise)
    s!"fun {" ".intercalate names} => {body}"

/-- A `Bool` that stands for a proposition. -/
def proposition (b : Bool) : Value := .spelled (fun () => truth (toValue b)) (toValue b)

end Fun

/-- Often enough cases to cover the small arguments, so that few calls fall through. -/
instance [DecidableEq α] [Arbitrary α] [Arbitrary β] : Arbitrary (Fun α β) where
  arbitrary := do
    let count ← Gen.below (2 * (← Gen.getScale) + 8)
    return .of (← Gen.vectorOf count arbitrary) (← Gen.resize (min · 4) arbitrary)

instance [DecidableEq α] [Enum α] [Enum β] : Enum (Fun α β) := .of do return .of (← Enum.all) (← Enum.all)
instance [ToValue α] [ToValue β] : ToValue (Fun α β) := ⟨Fun.view 1 false⟩
instance [DecidableEq α] [OfValue α] [OfValue β] : OfValue (Fun α β) := ⟨fun value => Fun.of.uncurry <$> ofValue value⟩

end LeanBridge
end
