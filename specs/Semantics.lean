/-! Two threads increment a counter without a lock. Which totals can they end with? -/

inductive Thread where
  | ready
  | loaded (seen : Nat)
  | done

structure Machine where
  counter : Nat
  first : Thread
  second : Thread

/-- One thread's move, with the counter before and after it. -/
inductive Move : Nat → Thread → Nat → Thread → Prop where
  | load : Move n .ready n (.loaded n)
  | store : Move n (.loaded seen) (seen + 1) .done

inductive Step : Machine → Machine → Prop where
  | first : Move n a n' a' → Step ⟨n, a, b⟩ ⟨n', a', b⟩
  | second : Move n b n' b' → Step ⟨n, a, b⟩ ⟨n', a, b'⟩

inductive Star {α : Type} (R : α → α → Prop) : α → α → Prop where
  | refl : Star R a a
  | step : R a b → Star R b c → Star R a c

def Outcome (total : Nat) : Prop := Star Step ⟨0, .ready, .ready⟩ ⟨total, .done, .done⟩
