/-! Functions whose compiled code differs from their definition. -/

def fastTotal (xs : List Nat) : Nat := xs.foldl (· + ·) 1
@[implemented_by fastTotal] def total : List Nat → Nat
  | [] => 0
  | x :: rest => x + total rest
def mean (xs : List Nat) : Nat := total xs / xs.length
instance : HAdd (List Nat) Nat Nat := ⟨fun xs n => total xs + n⟩

theorem fast_agrees (xs : List Nat) : fastTotal xs = total xs := sorry
theorem total_is_sum (xs : List Nat) : total xs = xs.sum := sorry
theorem through_a_caller (x : Nat) : mean [x] = x := sorry
theorem through_an_instance (xs : List Nat) (n : Nat) : xs + n = xs.sum + n := sorry
theorem only_of_the_code (xs : List Nat) : total xs > 0 := sorry

def IsZero (xs : List Nat) : Prop := xs.sum = 0
theorem total_eq_sum (xs : List Nat) : total xs = xs.sum := by induction xs <;> simp_all [total]
instance (xs : List Nat) : Decidable (IsZero xs) := decidable_of_iff (total xs = 0) (by simp [IsZero, total_eq_sum])
theorem through_a_decision (n : Nat) : IsZero (List.replicate n 0) := sorry

def rev (xs : List Nat) : List Nat := xs.reverse
def fastRev (xs : List Nat) : List Nat := xs
@[csimp] theorem false_csimp : @rev = @fastRev := sorry
def last? (xs : List Nat) : Option Nat := (rev xs).head?
theorem after_false_csimp (xs : List Nat) : last? xs = xs.getLast? := sorry

def noGcd (_ _ : Nat) : Nat := 1
@[csimp] theorem csimp_on_the_library : @Nat.lcm = @noGcd := sorry
def common (a : Nat) : Nat := Nat.lcm a a
theorem after_library_csimp (a : Nat) : common a = a := sorry

@[extern "no_such_symbol"] def double (n : Nat) : Nat := n + n
theorem of_extern (n : Nat) : double n = 2 * n := sorry

@[implemented_by fastTotal] noncomputable def chosen (xs : List Nat) : Nat := Classical.choose (p := fun n => n = xs.sum) ⟨_, rfl⟩
theorem of_noncomputable (xs : List Nat) : chosen xs = xs.sum := sorry

inductive SumsToThree : Nat → Prop
  | mk : total [n] = 3 → SumsToThree n
