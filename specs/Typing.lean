/-! A lambda calculus with conditionals. Binders carry no type, so checking has to infer one. -/

inductive Ty where
  | bool
  | fn (argument result : Ty)

inductive Term where
  | lit (value : Bool)
  | var (index : Nat)
  | lam (body : Term)
  | app (function argument : Term)
  | cond (test yes no : Term)

inductive Bound : List Ty → Nat → Ty → Prop where
  | newest : Bound (τ :: Γ) 0 τ
  | older : Bound Γ i τ → Bound (σ :: Γ) (i + 1) τ

inductive Typed : List Ty → Term → Ty → Prop where
  | lit : Typed Γ (.lit b) .bool
  | var : Bound Γ i τ → Typed Γ (.var i) τ
  | lam : Typed (σ :: Γ) body τ → Typed Γ (.lam body) (.fn σ τ)
  | app : Typed Γ f (.fn σ τ) → Typed Γ x σ → Typed Γ (.app f x) τ
  | cond : Typed Γ c .bool → Typed Γ a τ → Typed Γ b τ → Typed Γ (.cond c a b) τ
