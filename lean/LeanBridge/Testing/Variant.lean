module

/-!
Which faulty variant of a function is in force; 0 is the function itself.

A job selects one before it runs any of the user's code, and keeps to it. Constants are evaluated on
first use, so they see the variant too.
-/

public section
-- A worker runs many jobs, and an extracted read of the cell would keep the first one's variant.
set_option compiler.extract_closed false
namespace LeanBridge.Variant

@[noinline] private unsafe def cell : IO.Ref Nat := unsafeBaseIO (IO.mkRef 0)

@[noinline] unsafe def current (_ : Unit) : Nat := unsafeBaseIO cell.get

private unsafe def store (variant : Nat) : BaseIO Unit := cell.set variant

@[implemented_by store] opaque select (variant : Nat) : BaseIO Unit

@[noinline] private unsafe def oracles : IO.Ref (List (Nat × (NonScalar → IO NonScalar))) := unsafeBaseIO (IO.mkRef [])

/-- Stands for a call to an unknown function. The job must have given an oracle of these types. -/
@[noinline, never_extract] unsafe def ask {α β : Type} (symbol : Nat) (arguments : α) : β :=
  match unsafeIO (do ((← oracles.get).lookup symbol).getD (fun _ => throw default) (unsafeCast arguments)) with
  | .ok result => unsafeCast result
  | .error _ => unsafeCast ()

private unsafe def storeOracle {α β : Type} (symbol : Nat) (oracle : α → IO β) : IO Unit :=
  oracles.modify ((symbol, unsafeCast oracle) :: ·)

@[implemented_by storeOracle] opaque setOracle {α β : Type} (symbol : Nat) (oracle : α → IO β) : IO Unit

end LeanBridge.Variant
end
