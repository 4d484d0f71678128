inductive Path (edges : List (Nat × Nat)) : Nat → Nat → Prop where
  | here : Path edges a a
  | step : (a, b) ∈ edges → Path edges b c → Path edges a c
