module

public import LeanBridge.Deepening

/-! All the values of a type, from small to large. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

class Enum (α : Type) where
  enum : Search α
  /-- `enum` lists every value exactly once. Only then can a search through it be exhaustive. -/
  complete : Bool := false

/-- An enumerator that takes its size as an argument. -/
class EnumSized (α : Type) where
  enumSized : Nat → Search α

/-- What `search` finds at each size from `size` on, at the cost of that size. It may repeat values. -/
partial def Search.sized (search : Nat → Search α) (size := 0) : Search α := fun σ yield budget s =>
  if budget < size then s.cut
  else
    let s := search size σ yield (budget - size) s.step
    if s.stopped then s else sized search (size + 1) σ yield budget s

instance (priority := low) [EnumSized α] : Enum α := { enum := .sized EnumSized.enumSized }

/-- The values of `α`. The search records it if they may not be all. -/
def Enum.all [Enum α] : Search α := if Enum.complete α then Enum.enum else Enum.enum.untrusted

/-- The instance for a search that lists every value once, provided the `Enum.all` in it do. -/
@[instance_reducible, inline] def Enum.of (search : Search α) : Enum α := ⟨search, true⟩

@[instance_reducible] def Enum.ofRules {p : α → Prop} (search : Search { a // p a }) : Enum α :=
  .of (search.bind (.pure ·.1))

/-- The first `limit` values up to a size. -/
def runEnum [Enum α] (size : Nat) (limit := 1000) : IO (List α) :=
  return (Enumerator.take { search := Enum.all, size } limit).1.toList

instance : Enum Nat := .of (.natFrom 0)
instance : Enum Int := .of (.intBetween none none)
instance : Enum Bool := .of (.ofList [false, true])
instance : Enum Unit := .of (pure ())
instance : Enum (BitVec n) := .of (.ofNat n <$> .natRange 0 (2 ^ n))
instance : Enum UInt8 := .of (.ofBitVec <$> Enum.all)
instance : Enum UInt16 := .of (.ofBitVec <$> Enum.all)
instance : Enum UInt32 := .of (.ofBitVec <$> Enum.all)
instance : Enum UInt64 := .of (.ofBitVec <$> Enum.all)

instance : Enum (Fin n) := .of do
  let i ← Search.natRange 0 n
  if h : i < n then pure ⟨i, h⟩ else .fail

/-- The lower-case letters come first; surrogate code points are not characters. -/
instance : Enum Char := .of do
  let n ← Search.natRange 0 (0x110000 - 0x800)
  return .ofNat <|
    if n < 26 then 97 + n else if n < 91 then n + 6 else if n < 123 then n - 91
    else if n < 0xd800 then n else n + 0x800

partial def Search.listOf (item : Search α) : Search (List α) :=
  .rules <| .either (pure []) do return (← item) :: (← listOf item)

def Search.vectorOf (item : Search α) : (n : Nat) → Search (Vector α n)
  | 0 => pure #v[]
  | n + 1 => do return (← vectorOf item n).push (← item)

instance [Enum α] : Enum (List α) := .of (.listOf Enum.all)
instance [Enum α] : Enum (Array α) := .of (List.toArray <$> Enum.all)
instance [Enum α] : Enum (Vector α n) := .of (.vectorOf Enum.all n)
instance : Enum String := .of (String.ofList <$> Enum.all)
instance [Enum α] [Enum β] : Enum (α × β) := .of do return (← Enum.all, ← Enum.all)
instance [Enum α] : Enum (Option α) := .of (.either (pure none) (.rules (some <$> Enum.all)))
instance [Enum α] [Enum β] : Enum (α ⊕ β) := .of (.either (.inl <$> Enum.all) (.inr <$> Enum.all))

/-- Only the constant functions, so a search through it is never exhaustive. -/
instance {α : Type} [Enum β] : Enum (α → β) := { enum := (fun b _ => b) <$> Enum.all }

end LeanBridge
end
