module

public import LeanBridge.MadeFrom

/-!
Floating-point numbers, made from decimals: `(25, -2)` is `25e-2`. So they shrink towards few digits.

With no digits, the exponent names a special value: 0 is `0.0`, -1 is `-0.0`, 1 is NaN, and ±2 are the infinities.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- An IEEE 754 format: the widths of its fields, and its values as bits. -/
structure FloatFormat (α : Type) where
  fraction : Nat
  exponent : Nat
  ofBits : Nat → α
  toBits : α → Nat
  ofScientific : (digits : Nat) → (isNegative : Bool) → (exponent : Nat) → α

namespace FloatFormat
variable (format : FloatFormat α)

def signBit : Nat := 2 ^ (format.fraction + format.exponent)
def infinity : Nat := format.signBit - 2 ^ format.fraction
def bias : Nat := 2 ^ (format.exponent - 1) - 1

def signed (isNegative : Bool) (bits : Nat) : α := format.ofBits (bits + if isNegative then format.signBit else 0)

def magnitude (digits : Nat) (exponent : Int) : Nat := format.toBits (format.ofScientific digits (exponent < 0) exponent.natAbs)

def make : Int × Int → Option α
  | (0, 0) => format.ofBits 0
  | (0, -1) => format.signed true 0
  | (0, 1) => format.ofBits (format.infinity + 2 ^ (format.fraction - 1))
  | (0, 2) => format.signed false format.infinity
  | (0, -2) => format.signed true format.infinity
  | (digits, exponent) =>
    if digits == 0 || exponent.natAbs > 400 then none else format.signed (digits < 0) (format.magnitude digits.natAbs exponent)

/-- The fewest digits that Lean reads as these bits, of a positive finite number. A whole number keeps its zeros. -/
def shortest (bits : Nat) : Nat × Int := Id.run do
  let (field, fraction) := (bits >>> format.fraction, bits % 2 ^ format.fraction)
  let (whole, shift) := (if field == 0 then fraction else fraction + 2 ^ format.fraction, (max field 1 : Int) - format.bias - format.fraction)
  let (above, below) := (whole <<< shift.toNat, 1 <<< (-shift).toNat)
  if above % below == 0 && above / below < 2 ^ format.fraction then return (above / below, 0)
  -- A power of ten above the number, since log₁₀ 2 < 0.30103.
  let top : Int := (whole.log2 + 1 + shift) * 30103 / 100000 + 2
  let rounded (exponent : Int) := (2 * above * 10 ^ (-exponent).toNat / (below * 10 ^ exponent.toNat) + 1) / 2
  for count in [0:20] do
    let exponent := top - count
    if rounded exponent != 0 && format.magnitude (rounded exponent) exponent == bits then return (rounded exponent, exponent)
  return (rounded (top - 20), top - 20)

def source (x : α) : Int × Int :=
  let (sign, bits) : Int × Nat := (if format.toBits x ≥ format.signBit then -1 else 1, format.toBits x % format.signBit)
  if bits > format.infinity then (0, 1)
  else if bits == format.infinity then (0, 2 * sign)
  else if bits == 0 then (0, min sign 0)
  else let (digits, exponent) := format.shortest bits; (sign * digits, exponent)

def text : Int × Int → String
  | (0, 0) => "0.0"
  | (0, -1) => "-0.0"
  | (0, 1) => "0.0 / 0.0"
  | (0, exponent) => s!"{exponent.sign}.0 / 0.0"
  | (digits, exponent) =>
    let (sign, shown) := (if digits < 0 then "-" else "", (toString digits.natAbs).toList)
    let pointed (shown : List Char) (before : Nat) := s!"{sign}{String.ofList (shown.take before)}.{String.ofList (shown.drop before)}"
    let power := exponent + shown.length - 1
    if exponent == 0 then s!"{digits}.0"
    else if exponent < 0 && power ≥ -4 then pointed (.replicate (-power).toNat '0' ++ shown) (power.toNat + 1)
    else (if shown.length == 1 then toString digits else pointed shown 1) ++ s!"e{power}"

/-- Mostly numbers that people write, and otherwise the neighbours of a power of two, or any bits. -/
def random : Gen α := do
  let decimal (exponent : Int) : Gen α := do
    let digits ← Gen.anyInt
    (format.make (digits, if digits == 0 then 0 else exponent)).elim Gen.fail pure
  let nearPower (reach : Nat) : Gen α := do
    let field := format.bias + (← Gen.below (2 * reach + 1)) - reach
    return format.signed ((← Gen.below 4) == 0) (field <<< format.fraction + (← Gen.below 3) - 1)
  match ← Gen.below 16 with
  | 0 => format.ofBits <$> Gen.below (2 * format.signBit)
  | 1 => nearPower format.bias
  | 2 | 3 => nearPower (format.fraction + 12)
  | 4 | 5 => nearPower 3
  | 6 => decimal ((← Gen.below 41) - 20 : Int)
  | kind => decimal (if kind < 11 then 0 else if kind < 14 then -1 else -2)

@[instance_reducible] def madeFrom : MadeFrom α (Int × Int) where
  make := format.make
  source := format.source
  text x := text (format.source x)
  extremes := [0, -1, 1, 2, -2].filterMap (fun special => format.make (0, special)) ++
    [1, format.infinity - 1, (format.bias + format.fraction + 1) <<< format.fraction].map format.ofBits
  random := some format.random

end FloatFormat

instance : MadeFrom Float (Int × Int) := FloatFormat.madeFrom
  { fraction := 52, exponent := 11, ofBits := (.ofBits ·.toUInt64), toBits := (·.toBits.toNat), ofScientific := Float.ofScientific }

instance : MadeFrom Float32 (Int × Int) := FloatFormat.madeFrom
  { fraction := 23, exponent := 8, ofBits := (.ofBits ·.toUInt32), toBits := (·.toBits.toNat), ofScientific := Float32.ofScientific }

end LeanBridge
end
