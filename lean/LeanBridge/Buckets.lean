module

/-! A minimal hash table. `Std.HashMap` would add its imports to every user's file. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

structure Buckets (α : Type) where
  slots : Array (List (UInt64 × α)) := .replicate 32 []
  count : Nat := 0

namespace Buckets

/-- The number of slots is a power of two. -/
@[inline] def slot (slots : Array β) (digest : UInt64) : Nat :=
  ((digest ^^^ (digest >>> 29)) &&& (slots.size.toUInt64 - 1)).toNat

@[inline] def findSome? (table : Buckets α) (digest : UInt64) (test : α → Option β) : Option β :=
  (table.slots.getD (slot table.slots digest) []).findSome? fun (d, item) =>
    if d == digest then test item else none

@[inline] def any (table : Buckets α) (digest : UInt64) (test : α → Bool) : Bool :=
  (table.slots.getD (slot table.slots digest) []).any fun (d, item) => d == digest && test item

def add (table : Buckets α) (digest : UInt64) (item : α) : Buckets α :=
  let place (slots : Array (List (UInt64 × α))) (entry : UInt64 × α) :=
    slots.modify (slot slots entry.1) (entry :: ·)
  let ⟨slots, count⟩ := table
  let slots := if count < slots.size then slots else slots.foldl (List.foldl place) (.replicate (4 * count) [])
  ⟨place slots (digest, item), count + 1⟩

end Buckets
end LeanBridge
end
