module

public import LeanBridge.Arbitrary
public import LeanBridge.Enum
public import LeanBridge.Testing.Wire

/-!
One description of a type whose fields cannot be filled freely: its values are made from those of a
simpler type. Drawing, listing, shrinking, comparing and printing all follow from it.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

class MadeFrom (α : Type) (β : outParam Type) where
  /-- Nothing, if `β`'s value stands for none. -/
  make : β → Option α
  /-- The way back, so `make (source a) = some a`. Two values count as equal if their sources do. -/
  source : α → β
  /-- A Lean term for the value. -/
  text : α → String
  /-- Values at which code tends to break. They are drawn often, and every score is tried on them. -/
  extremes : List α := []
  /-- A better generator than that of `β`. -/
  random : Option (Gen α) := none
  /-- Reads a value as it stands in a saved counterexample of format 1, if that is not as its source. -/
  ofFields : Value → Option α := fun _ => none

namespace MadeFrom
variable [MadeFrom α β]

def draw [Arbitrary β] : Gen α := do
  if !(extremes (α := α)).isEmpty && (← Gen.below 8) == 0 then Gen.elements extremes
  else random.getD do (make (← arbitrary)).elim Gen.fail pure

/-- Each value once: at its own source, and not at any other that makes it. -/
def list [Enum β] [ToValue β] : Search α := do
  let b ← Enum.all
  match make b with
  | some a => if (toValue (source a : β)).same (toValue b) then pure a else .fail
  | none => .fail

instance (priority := mid) [Arbitrary β] : Arbitrary α := ⟨draw⟩
instance (priority := mid) [Enum β] [ToValue β] : Enum α := .of list
instance (priority := mid) [ToValue β] : ToValue α := ⟨fun a => .spelled (fun () => text a) (toValue (source a : β))⟩
instance (priority := mid) [OfValue β] : OfValue α := ⟨fun value => (ofValue value : Option β).bind make <|> ofFields value⟩

end MadeFrom
end LeanBridge
end
