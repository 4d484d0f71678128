module

public import LeanBridge.Steps

/-! The classes that derived modules give instances of, and the helpers that run them. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge
variable {α : Type} {p : α → Prop}

/-- Random values that satisfy `p`, of up to about the given number of constructors. -/
class ArbitrarySizedSuchThat (α : Type) (p : α → Prop) where
  arbitrarySizedST : Nat → Gen α

class ArbitrarySuchThat (α : Type) (p : α → Prop) where
  arbitraryST : Gen α

instance [ArbitrarySizedSuchThat α p] : ArbitrarySuchThat α p :=
  ⟨Gen.getSize >>= ArbitrarySizedSuchThat.arbitrarySizedST p⟩

/-- The values that satisfy `p`, up to a size, from small to large and each once. -/
class EnumSizedSuchThat (α : Type) (p : α → Prop) where
  enumSizedST : Nat → Enumerator α

class EnumSuchThat (α : Type) (p : α → Prop) where
  enumST : Enumerator α

instance [EnumSizedSuchThat α p] : EnumSuchThat α p :=
  ⟨EnumSizedSuchThat.enumSizedST p Search.maxBudget⟩

/-- Decides `p` given enough fuel. An error means that it is not known whether `p` holds. -/
class DecOpt (p : Prop) where
  decOpt : Nat → Except GenError Bool

instance (priority := low) {p : Prop} [Decidable p] : DecOpt p := ⟨fun _ => .ok (decide p)⟩

/-- For values that rest on a negation which a search established, and so carry no proof. -/
@[instance_reducible] def ArbitrarySizedSuchThat.unproved {q : α → Prop} (g : Gen { a // q a }) :
    ArbitrarySizedSuchThat α p :=
  ⟨fun size => (g.attempts size).bind (.pure ·.1)⟩

@[instance_reducible] def ArbitrarySizedSuchThat.of (g : Gen { a // p a }) : ArbitrarySizedSuchThat α p :=
  .unproved g

@[instance_reducible] def EnumSizedSuchThat.unproved [ToValue α] {q : α → Prop} (search : Search { a // q a })
    (unambiguous := false) : EnumSizedSuchThat α p :=
  ⟨fun size => { search := search.bind (.pure ·.1), size, view := some toValue, unambiguous }⟩

/-- Repeats are filtered out unless the rules are `unambiguous`. -/
@[instance_reducible] def EnumSizedSuchThat.of [ToValue α] (search : Search { a // p a })
    (unambiguous := false) : EnumSizedSuchThat α p :=
  .unproved search unambiguous

@[instance_reducible] def DecOpt.unproved {p q : Prop} (search : Search (PLift q)) : DecOpt p where
  decOpt fuel :=
    match (search.first (premiseSteps * (min fuel Search.maxBudget + 1).toUInt64) fuel).1 with
    | .ok _ => .ok true
    | .error .exhausted => .ok false
    | .error .incomplete => .error (.genError "the search relied on an `Enum` instance that may miss values")
    | .error _ => .error (.genError "out of fuel")

@[instance_reducible] def DecOpt.of {p : Prop} (search : Search (PLift p)) : DecOpt p := .unproved search

/-- Values from an instance that the user wrote; they carry no proof, so the rule checks them. -/
def Gen.provided (p : α → Prop) [ArbitrarySizedSuchThat α p] : Gen α := fun s =>
  ArbitrarySizedSuchThat.arbitrarySizedST p s.spendable.toNat { s with exhaustive := false }

def Search.provided (p : α → Prop) [EnumSizedSuchThat α p] : Search α :=
  .untrusted <| .sized fun size => (EnumSizedSuchThat.enumSizedST p size).search

def runSizedGen (generator : Nat → Gen α) (size : Nat) : IO α := (generator size).run size

/-- The first `limit` values up to a size. -/
def runSizedEnum (enumerator : Nat → Enumerator α) (size : Nat) (limit := 1000) : IO (List α) := do
  let (values, ending) := (enumerator size).take limit
  if ending == .stepLimit then
    IO.eprintln "the search for further values took too long and was stopped"
  return values.toList

end LeanBridge
end
