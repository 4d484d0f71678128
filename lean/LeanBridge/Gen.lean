module

/-! Random generation: the monad, its budget, and drawing numbers. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- Why a generator or a checker has no answer. -/
inductive GenError where
  | genError (message : String)
  deriving Repr, BEq, Inhabited

instance : ToString GenError := ⟨fun (.genError message) => message⟩

/-- The numbers and strings in the user's text, and the strings drawn so far. -/
structure Gen.Memory where
  literals : Array Int := #[]
  words : Array String := #[]
  deriving Inhabited

/-- Threaded linearly and made of scalars, so that compiled code updates it in place. -/
structure Gen.State where
  /-- The rules applied so far, each with the number of its goal; kept only when `tracing`. -/
  trace : List (UInt32 × String) := []
  memory : Gen.Memory := {}
  /-- How many draws in 256 try an earlier number first, so that values collide. -/
  echo : UInt8 := 0
  /-- The two latest numbers, in 32 bits each. -/
  latest : UInt64 := 0
  /-- Likewise two each of four numbers sampled from the `keys` that were drawn within bounds. -/
  someKeys : UInt64 := 0
  otherKeys : UInt64 := 0
  keys : UInt32 := 0
  seed : UInt64
  /-- Constructors left to spend. It goes below zero when a value cannot be finished cheaply. -/
  size : Int32
  /-- How far below zero `size` may go. -/
  overdraft : Int32 := 24
  /-- The greatest magnitude of an unconstrained number. -/
  scale : UInt32
  /-- How many more times a rule may be abandoned after work was spent on it. -/
  patience : UInt32 := 256
  /-- The patience that even the smallest part of a value gets. -/
  grit : UInt32 := 8
  /-- Goals entered so far. -/
  goals : UInt32 := 0
  /-- Past this many, a value is too large to be worth solving for its numbers. -/
  mostGoals : UInt32 := 0xffffffff
  /-- Attempts at a whole value that came to nothing. -/
  failures : UInt32 := 0
  /-- Whether a recursion that its input bounds may also stop before the budget is spent. -/
  stopsEarly : Bool := false
  /-- No choice has been left untried, so a miss means that there is no value. -/
  exhaustive : Bool := true
  tracing : Bool := false

/-- A miss is an exhausted search when `state.exhaustive` holds, and a cut-off otherwise. -/
inductive Gen.Result (α : Type) where
  | found (value : α) (state : Gen.State)
  | missed (state : Gen.State)

def Gen (α : Type) := Gen.State → Gen.Result α

namespace Gen

/-- Larger sizes are treated as this one. -/
def maxSize : Nat := 100000000

/-- The output function of SplitMix64. -/
@[inline] def mix (z : UInt64) : UInt64 :=
  let z := (z ^^^ (z >>> 30)) * 0xbf58476d1ce4e5b9
  let z := (z ^^^ (z >>> 27)) * 0x94d049bb133111eb
  z ^^^ (z >>> 31)

@[inline] def nextSeed (seed : UInt64) : UInt64 := seed + 0x9e3779b97f4a7c15

/-- Scales random bits to below `count ≤ 2 ^ 32` without a division. -/
@[inline] def scaleBits (bits count : UInt64) : UInt64 := ((bits >>> 32) * count) >>> 32

/-- The state for the `index`-th value of a run, which does not depend on the values before it. -/
def State.start (seed index : UInt64) (size : Nat) (tracing := false) : State :=
  let size := (min size maxSize).toUInt32
  { seed := mix (mix seed + index), size := size.toInt32, scale := size, tracing }

@[inline] def State.spendable (s : State) : UInt32 := if s.size > 0 then s.size.toUInt32 else 0

@[inline] protected def pure (a : α) : Gen α := fun s => .found a s

@[inline] protected def bind (g : Gen α) (next : α → Gen β) : Gen β := fun s =>
  match g s with
  | .found a s => next a s
  | .missed s => .missed s

/-- No value fits. -/
@[inline] def fail : Gen α := fun s => .missed s

/-- A value may fit, but none was found. -/
def giveUp : Gen α := fun s => .missed { s with exhaustive := false }

instance : Inhabited (Gen α) := ⟨fail⟩

@[always_inline] instance : Monad Gen where
  pure := Gen.pure
  bind := Gen.bind

instance : Alternative Gen where
  failure := giveUp
  orElse g other := fun s =>
    match g s with
    | .missed s => other () s
    | found => found

/-- 64 random bits. -/
@[inline] def bits : Gen UInt64 := fun s =>
  let seed := nextSeed s.seed
  .found (mix seed) { s with seed, exhaustive := false }

def belowLarge (count : Nat) : Gen Nat := do
  let mut n := 0
  for _ in [0 : count.log2 / 64 + 2] do
    n := n <<< 64 + (← bits).toNat
  return n % count

/-- A number below `count`, which must be positive. -/
@[inline] def below (count : Nat) : Gen Nat :=
  if count ≤ 0x1000000 then bits.bind fun r => .pure (scaleBits r count.toUInt64).toNat
  else belowLarge count

/-- The constructors left to spend. -/
def getSize : Gen Nat := fun s => .found s.spendable.toNat s

/-- The greatest magnitude of an unconstrained number. -/
@[inline] def getScale : Gen Nat := fun s => .found s.scale.toNat s

/-- Runs `g` with another size, and does not charge what it spends. -/
def resize (change : Nat → Nat) (g : Gen α) : Gen α := fun s =>
  let size := s.size
  match g { s with size := (min (change s.spendable.toNat) maxSize).toInt32 } with
  | .found a s => .found a { s with size }
  | .missed s => .missed { s with size }

/-- Runs `g` with a random part of the size, so that values of every size turn up. -/
def upToSize (g : Gen α) : Gen α := do
  let size ← below ((← getSize) + 1)
  resize (fun _ => size) g

/-- A number from `lo` up to but not including `hi`, each as likely as the others. -/
@[inline] def uniform (lo hi : Nat) : Gen Nat :=
  if lo < hi then (below (hi - lo)).bind fun n => .pure (lo + n) else fail

@[inline] def bitsAt (r position mask : UInt64) : UInt64 := (r >>> position) &&& mask

/-- `word` with the half of it that `slot` names, if it is 0 or 1, replaced. -/
@[inline] def withHalf (word slot half : UInt64) : UInt64 :=
  let shift : UInt64 := slot * 32
  let mask : UInt64 := (if slot < 2 then (0xffffffff : UInt64) else 0) <<< shift
  (word &&& ~~~mask) ||| ((half <<< shift) &&& mask)

@[inline] def halfOf (word slot : UInt64) : Int32 := (word >>> (slot * 32)).toUInt32.toInt32

/-- `r` decides whether a key joins the sample, so that each has the same chance to be in it. -/
def State.remember (s : State) (seed : UInt64) (n : Int32) (isKey : Bool) (r : UInt64) : State :=
  let half := n.toUInt32.toUInt64
  let latest := (s.latest <<< 32) ||| half
  if !isKey then { s with seed, latest, exhaustive := false }
  else
    let slot : UInt64 := if s.keys < 4 then s.keys.toUInt64 else scaleBits r (s.keys.toUInt64 + 1)
    let both : UInt64 := half * 0x100000001
    { s with
      seed, latest, exhaustive := false, keys := s.keys + 1
      someKeys := if s.keys == 0 then both else withHalf s.someKeys slot half
      otherKeys := if s.keys == 0 then both else withHalf s.otherKeys (slot - 2) half }

def remember (n : Int) : Gen Unit := fun s =>
  .found () <| if s.echo == 0 then s else s.remember s.seed (.ofInt n) true (mix (s.seed + s.keys.toUInt64))

/-- A key or one of the latest numbers; now and then its neighbour, or one between it and a key. -/
def State.recall (s : @& State) (r : UInt64) (isKey : Bool) : Int32 :=
  let keys := if bitsAt r 11 1 == 0 then s.someKeys else s.otherKeys
  let number := halfOf (if s.keys != 0 && (isKey || bitsAt r 8 7 < 6) then keys else s.latest) (bitsAt r 12 1)
  let change := bitsAt r 13 31
  if change ≥ 4 then number else if change == 0 then number + 1 else if change == 1 then number - 1
  else (number + halfOf s.someKeys (bitsAt r 18 1)) / 2

@[noinline] def Memory.literal (memory : @& Memory) (r : UInt64) : Int :=
  let number := memory.literals.getD (scaleBits r memory.literals.size.toUInt64).toNat 0
  match bitsAt r 13 7 with
  | 0 => number + 1
  | 1 => number - 1
  | 2 => if bitsAt r 16 1 == 0 then -number else number
  | _ => number

@[noinline] def farFrom (lo : Int) (count : Nat) : Gen Int := (belowLarge count).bind fun n => .pure (lo + n)

/-- An earlier number or a literal that `fits`, or else a new one of the `count` from `lo`. -/
@[inline] def echoing (lo : Int) (count : Nat) (fits : Int → Bool) (isKey : Bool) : Gen Int := fun s =>
  if count == 0 then .missed s
  else if count > 0x1000000 && (s.echo == 0 || s.seed &&& 1 == 0) then farFrom lo count s
  else
    let seed := nextSeed s.seed
    let r := mix seed
    let fresh : Int := lo + (scaleBits r (min count 0x1000000).toUInt64).toNat
    let n :=
      if r.toUInt8 ≥ s.echo then fresh
      else
        let earlier := if !s.memory.literals.isEmpty && bitsAt r 19 3 == 0 then s.memory.literal r else (s.recall r isKey).toInt
        if fits earlier then earlier else fresh
    .found n (s.remember seed (.ofInt n) isKey (r * 0x9e3779b97f4a7c15))

def echoingBetween (lo hi : Int) : Gen Int := fun s =>
  echoing lo (if lo < hi then (hi - lo).natAbs else 0) (fun n => lo ≤ n && n < hi) true s

def echoingFrom (lo : Int) (count : Nat) : Gen Int := fun s => echoing lo count (lo ≤ ·) (lo != 0) s

/-- A number from `lo` up to but not including `hi`. -/
def natRange (lo hi : Nat) : Gen Nat := fun s =>
  if s.echo == 0 then uniform lo hi s else (echoingBetween lo hi).bind (.pure ·.natAbs) s

def natFrom (lo : Nat) : Gen Nat := fun s =>
  let count := s.scale.toNat + 1
  if s.echo == 0 then uniform lo (lo + count) s else (echoingFrom lo count).bind (.pure ·.natAbs) s

/-- An integer from `lo` up to but not including `hi`. -/
def intRange (lo hi : Int) : Gen Int := fun s =>
  if s.echo != 0 then echoingBetween lo hi s
  else if lo < hi then (below (hi - lo).natAbs).bind (fun n => .pure (lo + n)) s
  else .missed s

/-- An integer no less than `lo`; a negative bound does not crowd out the positive numbers. -/
def intFrom (lo : Int) : Gen Int := fun s =>
  let hi := max lo 0 + s.scale.toNat + 1
  if s.echo == 0 then intRange lo hi s else echoingFrom lo (hi - lo).natAbs s

def intBelow (hi : Int) : Gen Int := fun s =>
  let lo := min (hi - 1) 0 - s.scale.toNat
  if s.echo == 0 then intRange lo hi s else echoing lo (hi - lo).natAbs (· < hi) true s

def anyInt : Gen Int := fun s =>
  let scale := s.scale.toNat
  echoing (-scale) (2 * scale + 1) (fun _ => true) false s

/-- A remembered string, or a `fresh` one. -/
def echoingWord (fresh : Gen String) : Gen String := fun s =>
  if s.echo == 0 then fresh s
  else
    let seed := nextSeed s.seed
    let r := mix seed
    let words := s.memory.words
    match words[(scaleBits r words.size.toUInt64).toNat]?.filter fun _ => r.toUInt8 < s.echo with
    | some word => .found word { s with seed, exhaustive := false }
    | none => fresh.bind (fun word s => .found word { s with memory.words := s.memory.words.push word }) { s with seed }

def chooseNatLt (lo hi : Nat) (h : lo < hi) : Gen { n : Nat // lo ≤ n ∧ n < hi } := do
  let n ← natRange lo hi
  return if within : lo ≤ n ∧ n < hi then ⟨n, within⟩ else ⟨lo, Nat.le_refl lo, h⟩

def elements (items : List α) : Gen α := do
  match items[← uniform 0 items.length]? with
  | some item => pure item
  | none => fail

/-- `count` values, which share the size. -/
def vectorOf (count : Nat) (g : Gen α) : Gen (List α) :=
  resize (fun size => size / count + min size 2) do
    let mut items := []
    for _ in [0:count] do
      items := (← g) :: items
    return items

def listOf (g : Gen α) : Gen (List α) := do vectorOf (← below ((← getSize) + 1)) g

def maxAttempts : UInt32 := 20000

/-- Goals after which no further attempt at one value is started. -/
def maxGoals : UInt32 := 2000000

/--
Each attempt draws its budget; later ones may try harder and draw larger numbers. The budget is the
greater of two draws, since small values are few and would soon repeat.
-/
def State.forAttempt (s : State) (size attempt : UInt32) : State :=
  let seed := nextSeed s.seed
  let r := mix seed
  let budget := (scaleBits (max r (mix r)) (size.toUInt64 + 1)).toUInt32
  let effort : UInt32 := if attempt == 0 then 1 else (2 : UInt32) <<< ((r.toUInt32 >>> 1) % (attempt.log2 + 1))
  { s with
    seed, size := budget.toInt32, scale := size + effort / 4, overdraft := (24 * effort).toInt32
    patience := effort * 256 + 8 * budget, grit := 8 * effort, stopsEarly := r &&& 1 == 0
    exhaustive := true }

partial def attemptFrom (size : UInt32) (g : Gen α) (attempt start : UInt32) : Gen α := fun s =>
  let trace := s.trace
  match g (s.forAttempt size attempt) with
  | .missed s =>
    let s := { s with trace, failures := s.failures + 1 }
    if s.exhaustive || attempt ≥ maxAttempts || s.goals - start > maxGoals then .missed s
    else attemptFrom size g (attempt + 1) start s
  | found => found

/-- Runs a derived generator until it gives a value, with a budget of up to `size` each time. -/
def attempts (size : Nat) (g : Gen α) : Gen α := fun s =>
  let { size := outer, overdraft, scale, patience, grit, exhaustive, .. } := s
  let restore (s : State) :=
    { s with size := outer, overdraft, scale, patience, grit, exhaustive := exhaustive && s.exhaustive }
  match attemptFrom (min size maxSize).toUInt32 g 0 s.goals s with
  | .found a s => .found a (restore s)
  | .missed s => .missed (restore s)

/-- Runs a generator with a seed from `IO.stdGenRef`, which `IO.setRandSeed` fixes. -/
def run (g : Gen α) (size : Nat) : IO α := do
  let seed ← IO.rand 0 0x3fffffffffffffff
  for attempt in [0:100] do
    match g (.start seed.toUInt64 attempt.toUInt64 size) with
    | .found a _ => return a
    | .missed s =>
      if s.exhaustive then throw (.userError "there is no such value")
      if s.failures > 0 then break
  throw (.userError "no value was found; try a larger size")

end Gen
end LeanBridge
end
