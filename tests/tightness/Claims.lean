/-! Specifications whose small inputs and outputs give a false impression. -/

-- Open somewhere beyond the inputs.
def belowHundred (n result : Nat) : Prop := n < 100 → result = n
def exceptNegative (n result : Int) : Prop := n ≠ -42 → result = n + 1
def shortLists (xs : List Nat) (result : Nat) : Prop := xs.length ≤ 6 → result = xs.sum
def noHash (s : String) (result : Bool) : Prop := '#' ∉ s.toList → result = false
def threeDigits (n result : Nat) : Prop := (toString n).length ≤ 3 → result = n
def unsigned (x : BitVec 16) (result : Bool) : Prop := x.msb = false → result = true
def allThree (a b c : Nat) (result : Bool) : Prop :=
  (a ≠ 17 → result) ∧ (b ≠ 23 → result) ∧ (c ≠ 91 → result)

def magnitude (a : Int32) : Int32 := if a < 0 then -a else a
theorem magnitude_same (a : Int32) (h : a ≥ 0) : magnitude a = a := sorry

opaque count : Nat → Nat
theorem count_zero : count 0 = 0 := sorry
theorem count_next (n) (h : n < 50) : count (n + 1) = count n + 1 := sorry

def fee (n : Nat) : Nat := if n > 100 then 0 else 5
theorem fee_free (n : Nat) (h : n > 100) : fee n = 0 := sorry

structure Cache where
  cap : Nat
  items : List (Nat × Nat)
def Cache.WF (c : Cache) : Prop := (c.items.map (·.1)).Nodup ∧ c.items.length ≤ c.cap
def Cache.peek (c : Cache) (k : Nat) := c.items.lookup k
def Cache.put (c : Cache) (k v : Nat) : Cache :=
  { c with items := ((k, v) :: c.items.filter (·.1 != k)).take c.cap }
theorem wf_put (c : Cache) (k v) (h : c.WF) : (c.put k v).WF := sorry
theorem cap_put (c : Cache) (k v) (h : c.WF) : (c.put k v).cap = c.cap := sorry
theorem peek_put (c : Cache) (k v) (h : c.WF) (hc : 0 < c.cap) : (c.put k v).peek k = some v := sorry
theorem peek_put_ne (c : Cache) (j k v w) (h : c.WF) (hne : j ≠ k) (hp : (c.put k v).peek j = some w) :
    c.peek j = some w := sorry

-- No small input meets the precondition.
def modern (year : Nat) : Prop := year ≥ 1900
def leap (year : Nat) (result : Bool) (_ : modern year) : Prop := result = true → year % 4 = 0

-- The outputs are not among the candidates.
def lastTwoDigits (n result : Nat) : Prop := result % 100 = n % 100
def million (n result : Nat) : Prop := result = 1000000 + n
def squares (xs result : Array Int) : Prop :=
  result.size = xs.size ∧ ∀ i, i < xs.size → result[i]! = xs[i]! * xs[i]! + 10

def greet (s : String) : String := "Hello, " ++ s
theorem greet_eq (s : String) : greet s = "Hello, " ++ s := rfl

opaque pair : Nat → Nat → Nat
theorem pair_injective (a b c d : Nat) (h : pair a b = pair c d) : a = c ∧ b = d := sorry

opaque steep : Nat → Nat
theorem steep_rises (n) : steep n + 1000 < steep (n + 1) := sorry

-- Complete, and not to be doubted.
def grade (n : Nat) (result : Char) : Prop :=
  (n ≥ 90 → result = 'A') ∧ (80 ≤ n ∧ n < 90 → result = 'B') ∧ (n < 80 → result = 'F')

def first (a : Array Int) (h : 0 < a.size) : Int := a[0]
theorem first_eq (a) (h : 0 < a.size) : first a h = a[0] := rfl

def next (n : Nat) := n + 1
theorem map_next (xs : List Nat) : xs.map next = xs.map (· + 1) := sorry

structure Bag (α : Type) [BEq α] where
  items : List α
def bagSize (b : Bag Int) (result : Nat) : Prop := result = b.items.length

-- Nothing meets these.
axiom rank : Nat → Int
theorem rank_falls (n : Nat) : rank (n + 1) < rank n := sorry
theorem rank_repeats (n : Nat) : rank (n + 3) = rank n := sorry

opaque capped : Nat → Nat
theorem capped_ge (n) : n ≤ capped n := sorry
theorem capped_le (n) : capped n ≤ 500 := sorry

opaque falling : Nat → Nat
theorem falling_falls (n) : falling (n + 1) < falling n := sorry

-- Too little can be tried.
def pell (a b : Nat) : Prop := a * a = 2 * b * b + 1
def fewInputs (a b result : Nat) (_ : pell a b) : Prop := a ≤ 3 → result = a

def address (s : String) (result : Bool) : Prop :=
  !(s.startsWith "http" && s.endsWith ".com") → result = false

def step (n : Nat) := n + 1
def steps : List Nat → List Nat | [] => [] | x :: xs => step x :: steps xs
theorem steps_small (n) (h : n < 100) : steps [n] = [n + 1] := sorry

def tower : Nat → Nat | 0 => 1 | n + 1 => tower n + tower n + tower (n / 2)
def slow (n result : Nat) : Prop := tower (result * 4) = tower (n * 4)
