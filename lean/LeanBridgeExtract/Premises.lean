import LeanBridgeExtract.Decision

/-! A premise: its text, whether Lean can decide it, and the forms in which it can give values. -/

namespace LeanBridge.Extract
open Lean Meta

/-- `left < right` or `left ≤ right`, in the standard order of a type that ranges serve. -/
def comparison? (p : Expr) : MetaM (Option (Bool × Expr × Expr)) := do
  let ordered (type : Expr) (strict : Bool) (left right : Expr) : MetaM _ := do
    let type ← whnfR type
    let isOrdinal := ordinalTypes.any (type.isAppOf ·.1)
    let env ← getEnv
    let standard := (p.getArg! 1).getAppFn.constName?.any (isFromLeanItself env)
    return if standard && (isOrdinal || (← isNumberType type)) then some (strict, left, right) else none
  match_expr p with
  | LT.lt type _ a b => ordered type true a b
  | LE.le type _ a b => ordered type false a b
  | GT.gt type _ a b => ordered type true b a
  | GE.ge type _ a b => ordered type false b a
  | _ => return none

def sides (kind : String) (left right : Expr) : ExtractM (Option Json) :=
  return obj [("kind", kind), ("left", ← termJson left), ("right", ← termJson right)]

/-- The forms that the planner solves by itself. -/
def shape? (p : Expr) : ExtractM (Option Json) := do
  let compare (strict : Bool) := sides (if strict then "less" else "atMost")
  if let some (strict, left, right) ← comparison? p then return ← compare strict left right
  if let some (type, left, right) := p.eq? then
    return ← if ← isStaticType type then pure none else sides "equal" left right
  if let some (_, left, right) := p.ne? <|> p.not?.bind (tidy · |>.eq?) then return ← sides "differ" left right
  if let some inner := p.not? then
    let some (strict, left, right) ← comparison? (tidy inner) | return none
    return ← compare (!strict) right left
  let_expr Membership.mem _ container inst items x := p | return none
  unless (← whnfR container).isAppOf ``List && inst.isAppOf ``List.instMembership do return none
  sides "member" x items

/-- What must have no proof for `p` to hold: `q` for `¬q`, and a counterexample for `∀`. -/
def opposite? (p : Expr) : MetaM (Option Expr) := do
  if let some inner := p.not? then return some (tidy inner)
  let .forallE name type body _ := p | return none
  if body.isConstOf ``False then return some type
  withLocalDeclD name type fun x => do
    let body := body.instantiate1 x
    mkAppM ``Exists #[← mkLambdaFVars #[x] (body.not?.getD (mkNot body))]

def premiseJson (id : String) (p : Expr) : ExtractM Json := do
  let p := tidy (← instantiateMVars p)
  -- Only the notation has a `Decidable` instance.
  let p ← match_expr p with
    | Nat.le a b => mkLE a b
    | Nat.lt a b => mkLT a b
    | _ => pure p
  let shape ← shape? p
  let decision ← decisionFields p
  let isArithmetic := (← comparison? (p.not?.getD p)).isSome
  let isSettled := !p.hasFVar && decision == [("needs", toJson ({} : Needs))]
  let optional (find : ExtractM (Option Json)) : ExtractM (Option Json) :=
    if isArithmetic || isSettled then pure none else tryCatchRuntimeEx find fun _ => pure none
  let call ← optional (relationCall? p)
  let opposite ← optional do
    if call.isSome || shape.isSome then return none
    (← opposite? p).bindM relationCall?
  return obj <| decision ++ [
    ("name", Json.str id), ("code", toJson (← code p)), ("shape", toJson shape), ("atom", toJson call),
    ("opposite", toJson opposite)]

end LeanBridge.Extract
