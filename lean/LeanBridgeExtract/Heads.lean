import LeanBridgeExtract.Code

/-!
Splitting an application into a head and arguments.

Types, instances, relations and functions are fixed in the head, so `Star Step` and `Tree Nat` are
each described on their own. Variables inside the fixed parts become leading arguments.
-/

namespace LeanBridge.Extract
open Lean Meta

/-- Whether values of this type are fixed when deriving rather than passed when running. -/
def isStaticType (type : Expr) : MetaM Bool :=
  isTypeFormerType type <||> return (← isClass? type).isSome

structure Split where
  head : Expr
  args : Array Expr

/-- `body` over its other free variables and then `holes`, which stand for `values`. -/
def splitOver (body : Expr) (holes values : Array Expr) : MetaM Split := do
  let captured := (← freeVariables #[body]).filter (!holes.contains ·)
  return { head := ← mkLambdaFVars (captured ++ holes) body, args := captured ++ values }

/-- Every free variable becomes an argument. -/
def splitWhole (e : Expr) : MetaM Split := splitOver e #[] #[]

/-- Which arguments stay in the head: the static ones, and those that their types mention. -/
def fixedArguments (fn : Expr) (args : Array Expr) (isFixed : Nat → Bool) : MetaM (Array Bool) := do
  forallBoundedTelescope (← inferType fn) args.size fun binders _ => do
    let mut fixed := Array.replicate args.size true
    let mut needed : FVarIdSet := {}
    for i in (List.range binders.size).reverse do
      let type ← inferType args[i]!
      let isFunction := !args[i]!.isFVar && (← whnfR type).isForall && (← isSelfContained args[i]!)
      if isFixed i || needed.contains binders[i]!.fvarId! || isFunction || (← isStaticType type <||> isProp type) then
        needed := (collectFVars {} (← inferType binders[i]!)).fvarIds.foldl (·.insert ·) needed
      else fixed := fixed.set! i false
    return fixed
where
  /-- A function that is updated from rule to rule, such as a state, must stay an argument. -/
  isSelfContained (f : Expr) : MetaM Bool := do
    let some name := fn.constName? | return true
    let some (.inductInfo info) := (← getEnv).find? name | return f.isLambda || !f.hasFVar
    return (args.extract 0 info.numParams).contains f

/-- Splits `wrap (fn args)`. `wrap` may add arguments of its own. -/
partial def splitApplication (e : Expr) (wrap : Expr → (Expr → Array Expr → MetaM Split) → MetaM Split := fun e k => k e #[])
    (isFixed : Nat → Bool := fun _ => false) : MetaM Split := do
  let args := e.getAppArgs
  let fixed ← fixedArguments e.getAppFn args isFixed
  let rec go (i : Nat) (fn : Expr) (holes values : Array Expr) : MetaM Split := do
    if h : i < args.size then
      if fixed[i]! then return ← go (i + 1) (fn.app args[i]) holes values
      let .forallE name type _ _ ← whnfD (← inferType fn) | throwError "`{e}` has too many arguments"
      withLocalDeclD name type.headBeta.cleanupAnnotations fun x =>
        go (i + 1) (fn.app x) (holes.push x) (values.push args[i])
    else wrap fn fun body extra => splitOver body (holes ++ extra) values
  go 0 e.getAppFn #[] #[]

/-- The constant with its universes chosen so that its type parameters range over `Type`. -/
def atSmallestUniverse (info : ConstantInfo) : Expr :=
  .const info.name <| info.levelParams.map fun level =>
    if (info.type.find? (· == .sort (.param level))).isSome then .one else .zero

end LeanBridge.Extract
