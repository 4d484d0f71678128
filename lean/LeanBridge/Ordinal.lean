module

/-! Finite types that are ordered like an initial segment of `Nat`, so that ranges serve them too. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

class Ordinal (α : Type) where
  count : Nat
  toNat : α → Nat
  ofNat? : Nat → Option α
  /-- Where the values that are easy to read end. -/
  usual : Nat

instance : Ordinal (Fin n) := ⟨n, Fin.val, fun i => if h : i < n then some ⟨i, h⟩ else none, n⟩
instance : Ordinal (BitVec n) := ⟨2 ^ n, BitVec.toNat, (some <| .ofNat n ·), 2 ^ n⟩
instance : Ordinal UInt8 := ⟨UInt8.size, UInt8.toNat, (some <| .ofNat ·), UInt8.size⟩
instance : Ordinal UInt16 := ⟨UInt16.size, UInt16.toNat, (some <| .ofNat ·), UInt16.size⟩
instance : Ordinal UInt32 := ⟨UInt32.size, UInt32.toNat, (some <| .ofNat ·), UInt32.size⟩
instance : Ordinal UInt64 := ⟨UInt64.size, UInt64.toNat, (some <| .ofNat ·), UInt64.size⟩

instance : Ordinal Char :=
  ⟨0x110000, Char.toNat, fun n => if n.isValidChar then some (.ofNat n) else none, 127⟩

end LeanBridge
end
