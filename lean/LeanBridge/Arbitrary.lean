module

public import LeanBridge.Gen
public import LeanBridge.Value

/-! Random values of a type, with no constraint. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

class Arbitrary (α : Type) where
  arbitrary : Gen α

export Arbitrary (arbitrary)

/-- A generator that takes its size as an argument. -/
class ArbitraryFueled (α : Type) where
  arbitraryFueled : Nat → Gen α

instance (priority := low) [ArbitraryFueled α] : Arbitrary α :=
  ⟨Gen.getSize >>= ArbitraryFueled.arbitraryFueled⟩

/-- The instance for a derived generator. A recursive one spends any part of the size. -/
@[instance_reducible] def Arbitrary.of {p : α → Prop} (g : Gen { a // p a }) (recursive := false) : Arbitrary α :=
  ⟨(if recursive then g.upToSize else g).bind (.pure ·.1)⟩

def runArbitrary [Arbitrary α] (size : Nat) : IO α := Gen.run arbitrary size

/-- A number below `count`: as often a small one as any of them, and now and then the greatest. -/
def Gen.word (count : Nat) : Gen Nat := do
  let scale ← Gen.getScale
  match ← Gen.below 16 with
  | 0 => Gen.natRange (count - 1) count
  | kind => Gen.natRange 0 (if kind < 8 then min count (scale + 1) else count)

instance : Arbitrary Nat := ⟨Gen.natFrom 0⟩
instance : Arbitrary Int := ⟨Gen.anyInt⟩
instance : Arbitrary Bool := ⟨(· == 0) <$> Gen.below 2⟩
instance : Arbitrary Unit := ⟨pure ()⟩
instance : Arbitrary (BitVec n) := ⟨.ofNat n <$> Gen.word (2 ^ n)⟩
instance : Arbitrary UInt8 := ⟨.ofBitVec <$> arbitrary⟩
instance : Arbitrary UInt16 := ⟨.ofBitVec <$> arbitrary⟩
instance : Arbitrary UInt32 := ⟨.ofBitVec <$> arbitrary⟩
instance : Arbitrary UInt64 := ⟨.ofBitVec <$> arbitrary⟩

instance : Arbitrary (Fin n) where
  arbitrary := do
    let i ← Gen.natRange 0 n
    if h : i < n then pure ⟨i, h⟩ else Gen.fail

/-- Mostly letters, so that values are easy to read and names collide. -/
def Gen.character : Gen Char := Char.ofNat <$> do
  match ← Gen.below 64 with
  | 0 => Gen.uniform 0 (if (← Gen.below 2) == 0 then 0x180 else 0x110000)
  | kind => if kind < 16 then Gen.uniform 32 127 else Gen.uniform 97 (if kind < 40 then 101 else 123)

instance : Arbitrary Char where
  arbitrary := fun s =>
    if s.echo == 0 then Gen.character s
    else (Gen.echoingWord (String.singleton <$> Gen.character)).bind (Gen.elements ·.toList <|> Gen.character) s

instance : Arbitrary String :=
  ⟨Gen.echoingWord <| String.ofList <$> Gen.resize (·.log2 + 1) (Gen.listOf arbitrary)⟩

instance [Arbitrary α] : Arbitrary (List α) := ⟨Gen.listOf arbitrary⟩
instance [Arbitrary α] : Arbitrary (Array α) := ⟨List.toArray <$> arbitrary⟩
instance [Arbitrary α] [Arbitrary β] : Arbitrary (α × β) := ⟨do return (← arbitrary, ← arbitrary)⟩

instance [Arbitrary α] : Arbitrary (Vector α n) where
  arbitrary := do
    let items := (← Gen.vectorOf n arbitrary).toArray
    if h : items.size = n then pure ⟨items, h⟩ else Gen.fail

instance [Arbitrary α] : Arbitrary (Option α) :=
  ⟨do if (← Gen.below 4) == 0 then pure none else some <$> arbitrary <|> pure none⟩

instance [Arbitrary α] [Arbitrary β] : Arbitrary (α ⊕ β) where
  arbitrary := do
    let (left, right) := (Sum.inl <$> arbitrary, Sum.inr <$> arbitrary)
    if (← Gen.below 2) == 0 then left <|> right else right <|> left

/-- Each argument seeds the draw of its result. -/
instance [ToValue α] [Arbitrary β] : Arbitrary (α → β) where
  arbitrary := do
    let (fallback, salt, scale) := (← arbitrary, ← Gen.bits, ← Gen.getScale)
    return fun a =>
      match arbitrary { Gen.State.start salt (toValue a).digest scale with size := 3 } with
      | .found b _ => b
      | .missed _ => fallback

end LeanBridge
end
