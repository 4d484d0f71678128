import LeanBridge

/-!
A job that has to print the same when compiled as when interpreted, before the C back end is trusted
with a toolchain. It is no part of the worker: `leanbridge/runtime/selftest.py` loads it as a user's file.
-/

inductive Tree where
  | leaf
  | node (left : Tree) (key : Nat) (right : Tree)

/-- Reuses the nodes of an unshared tree, and copies those of a shared one. -/
def Tree.insert (k : Nat) : Tree → Tree
  | leaf => node leaf k leaf
  | node l x r => if k < x then node (l.insert k) x r else node l x (r.insert k)

def Tree.sum : Tree → Nat
  | leaf => 0
  | node l x r => l.sum + x + r.sum

/-- Fields that are stored unboxed. -/
structure Scalars where
  (flag : Bool) (byte : UInt8) (word : UInt64) (size : USize) (real : Float) (name : String)

@[noinline] def Scalars.next (s : Scalars) : Scalars :=
  { s with flag := !s.flag, byte := s.byte + 200, word := s.word * 3, size := s.size + 1, real := s.real / 2 }

/-- A tail call whose arguments are each other's parameters. -/
@[noinline] def swap : Nat → Nat → Nat → Nat × Nat
  | 0, a, b => (a, b)
  | n + 1, a, b => swap n b a

/-- Keeps a function a closure. -/
@[noinline] def opaquely (a : α) : α := a

def selfTest (arguments : List String) : IO Unit := do
  let n := arguments.length + 2
  let tree := (List.range 1000).foldl (fun t k => t.insert (k * 7919 % 1000)) Tree.leaf
  let s := Scalars.next ⟨true, 100, 2 ^ 63, n.toUSize, 5, "é\"?\t1"⟩
  let add := opaquely fun a b => a + n * b
  let numbers := [(tree.insert n).sum, tree.sum, s.byte.toNat, s.word.toNat, s.size.toNat, (s.real * 4).toUInt64.toNat,
    (swap n 1 2).1, add 1 2, opaquely (add 3) 4, 18446744073709551616 * n, (Task.spawn fun _ => tree.sum + n).get]
  -- This calls the runtime's object files, as the programs of `test` do.
  LeanBridge.Job.Line.start s.name |>.add s.flag |>.add numbers |>.send
