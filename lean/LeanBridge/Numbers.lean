module

public import LeanBridge.MadeFrom

/-! Signed and machine-sized integers, and fractions. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- For a type that holds the integers from `least` to `most`. -/
@[instance_reducible] def MadeFrom.range (least most : Int) (ofInt : Int → α) (toInt : α → Int) : MadeFrom α Int where
  make n := if least ≤ n && n ≤ most then some (ofInt n) else none
  source := toInt
  text a := toString (toInt a)
  extremes := [least, most, least + 1, most - 1, most / 2, most / 2 + 1].map ofInt
  random := some <| ofInt <$> do
    match ← Gen.below 8 with
    | 0 => (least + ·) <$> Gen.below (most - least + 1).toNat
    | 1 => return (if (← Gen.below 2) == 0 then 1 else -1) * (2 ^ (← Gen.below most.toNat.log2.succ) + (← Gen.below 3) - 1 : Int)
    | _ => if least < 0 then Gen.anyInt else Gen.intFrom 0
  ofFields
    | .record [.number bits] => some (ofInt bits)
    | _ => none

instance : MadeFrom Int8 Int := .range (-2 ^ 7) (2 ^ 7 - 1) .ofInt (·.toInt)
instance : MadeFrom Int16 Int := .range (-2 ^ 15) (2 ^ 15 - 1) .ofInt (·.toInt)
instance : MadeFrom Int32 Int := .range (-2 ^ 31) (2 ^ 31 - 1) .ofInt (·.toInt)
instance : MadeFrom Int64 Int := .range (-2 ^ 63) (2 ^ 63 - 1) .ofInt (·.toInt)
instance : MadeFrom ISize Int := .range ISize.minValue.toInt ISize.maxValue.toInt .ofInt (·.toInt)
instance : MadeFrom USize Int := .range 0 (USize.size - 1) (fun n => .ofNat (n % USize.size).toNat) (·.toNat)

/-- The second number is one less than the denominator, so that zero is the simplest. -/
instance : MadeFrom Rat (Int × Nat) where
  make | (numerator, below) => some (mkRat numerator (below + 1))
  source q := (q.num, q.den - 1)
  text q := if q.den == 1 then toString q.num else s!"{q.num} / {q.den}"
  random := some do return mkRat (← Gen.anyInt) (← if (← Gen.below 4) == 0 then pure 1 else Gen.natFrom 1)
  ofFields
    | .record [.number numerator, .number denominator, _, _] => some (mkRat numerator denominator.toNat)
    | _ => none

end LeanBridge
end
