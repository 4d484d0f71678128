/-! Types of numbers that are made from simpler ones. -/

theorem int8 (a : Int8) : a.abs ≥ 0 := sorry
theorem int16 (a : Int16) : 0 ≤ a := sorry
theorem int32 (a : Int32) : a < a + 1 := sorry
theorem int64 (a b : Int64) (_ : 0 ≤ a) (_ : a ≤ b) : a ≤ (a + b) / 2 := sorry
theorem isize (a : ISize) : a - 1 < a := sorry
theorem usize (a : USize) : a - 1 ≤ a := sorry
theorem int32_comm (a b : Int32) : a + b = b + a := sorry

theorem rat_square (q : Rat) (_ : 0 < q) : q ≤ q * q := sorry
theorem rat_inside (q : Option Rat) : q.all (fun q => q.den = 1 ∨ 0 < q) := sorry
theorem rat_distributes (a b c : Rat) : a * (b + c) = a * b + a * c := sorry

theorem not_a_number (x : Float) : (x == x) = true := sorry
theorem negative_zero (x : Float) (_ : x == 0) : (1 / x > 0) := sorry
theorem infinite (x : Float) (_ : !x.isNaN) : (x - x == 0) = true := sorry
theorem absorbs (x : Float32) (_ : x.isFinite) : x < x + 1 := sorry
theorem tenths (x : Float) (_ : x.isFinite) (_ : x.abs < 1) : (x + 1 - 1 == x) = true := sorry
theorem float_asymm (a b : Float) (_ : a < b) : ¬ b < a := sorry

theorem nested (ls : List (List Int)) : (ls.map List.length).sum ≤ 10 := sorry
