module

/-!
Which faulty variant of a function is in force; 0 is the function itself.

A job selects one before it runs any of the user's code, and keeps to it. Constants are evaluated on
first use, so they see the variant too.
-/

public section
namespace LeanBridge.Variant

@[noinline] private unsafe def cell : IO.Ref Nat := unsafeBaseIO (IO.mkRef 0)

@[noinline] unsafe def current (_ : Unit) : Nat := unsafeBaseIO cell.get

private unsafe def store (variant : Nat) : BaseIO Unit := cell.set variant

@[implemented_by store] opaque select (variant : Nat) : BaseIO Unit

end LeanBridge.Variant
end
