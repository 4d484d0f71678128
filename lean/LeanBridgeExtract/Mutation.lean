import LeanBridgeExtract.Terms
import LeanBridgeExtract.Specs

/-! The places in a function's body that can be changed, and making a change that Python chose. -/

namespace LeanBridge.Extract
open Lean Meta Elab

/-- In `text`, the term at the site is `it`, or `f a0 a1 …`, and its peers are `x0`, `x1` and so on. -/
structure Edit where
  site : Nat
  text : String
  deriving FromJson, ToJson

def explicitArguments (e : Expr) : MetaM (Array Expr) := do
  if !e.isApp || (← isMatcherApp e) || e.int?.isSome then return #[]
  let info ← getFunInfoNArgs e.getAppFn e.getAppNumArgs
  (e.getAppArgs.zip info.paramInfo).filterMapM fun (arg, parameter) => do
    return if parameter.isExplicit && !(← isProof arg) then some arg else none

/-- The variables in scope that could stand in for `e`, innermost first, without those that a `match` took apart. -/
def peers (e : Expr) (spent : Array Expr) : MetaM (Array Expr) := do
  let type ← inferType e
  (← getLCtx).getFVars.reverse.filterM fun x => do
    pure (x != e && !spent.contains x && !(← x.fvarId!.getUserName).hasMacroScopes) <&&> isDefEq (← inferType x) type

/-- An application with new arguments; the instances that no longer fit are found again. -/
def reapply (fn : Expr) (args : Array Expr) : MetaM Expr := args.foldlM (init := fn) fun fn arg => do
  let .forallE _ type _ .instImplicit ← whnfD (← inferType fn) | return fn.app arg
  return fn.app (← if ← isDefEq (← inferType arg) type then pure arg else synthInstance type)

/-- Offers each value and condition in `e` to `visit`, numbered in preorder; it may give a replacement. -/
partial def walkSites (next : IO.Ref Nat) (visit : Nat → Expr → Array Expr → TermElabM (Option Expr)) (spent : Array Expr)
    (e : Expr) : TermElabM Expr := do
  let walk := walkSites next visit
  match e with
  | .mdata _ inner => walk spent inner
  | .lam name type body info =>
    withLocalDecl name info type fun x => do mkLambdaFVars #[x] (← walk spent (body.instantiate1 x))
  | .letE name type value body nondep =>
    withLetDecl name type (← walk spent value) (nondep := nondep) fun x => do
      mkLetFVars #[x] (← walk spent (body.instantiate1 x)) (generalizeNondepLet := false)
  | _ =>
    if ← isProof e <||> (not <$> isProp e <&&> do isStaticType (← inferType e)) then return e
    if let some app ← matchMatcherApp? e then
      return { app with alts := ← app.alts.mapM (walk (spent ++ app.discrs)) }.toExpr
    unless (← whnfD (← inferType e)).isForall do
      if let some changed ← visit (← next.modifyGet fun n => (n, n + 1)) e spent then return changed
    let explicit ← explicitArguments e
    let args ← e.getAppArgs.mapM fun arg => if explicit.contains arg then walk spent arg else pure arg
    if args == e.getAppArgs then return e else reapply e.getAppFn args

/-- The sites of a function. Python tells their types apart by number. -/
def sitesJson (name : Name) (body : Expr) : TermElabM (Array Json) := do
  let sites ← IO.mkRef #[]
  let types ← IO.mkRef (#[] : Array Expr)
  let typeNumber (e : Expr) : MetaM Nat := do
    let type ← whnfR (← inferType e)
    types.modifyGet fun known => (known.idxOf type, if known.contains type then known else known.push type)
  discard <| walkSites (← IO.mkRef 0) (spent := #[]) (e := body) fun _ e spent => do
    let type ← whnfD (← inferType e)
    let constants ← match type.getAppFn.constName?.bind (← getEnv).find? with
      | some (.inductInfo info) => info.ctors.filterM fun ctor => return (← getConstInfoCtor ctor).numFields == 0
      | _ => pure []
    let site := obj [
      ("head", toJson (e.getAppFn.constName?.map userName)), ("recursive", e.isAppOf name), ("number", toJson e.int?),
      ("isNumber", ← hasArithmetic type), ("type", ← typeNumber e),
      ("arguments", toJson (← (← explicitArguments e).mapM (typeNumber ·))), ("peers", (← peers e spent).size),
      ("constants", toJson (← constants.mapM fun ctor => written (.mkSimple ctor.getString!)))]
    sites.modify (·.push site)
    return none
  sites.get

structure Mutant where
  body : Expr
  before : String
  after : String

def elaborateEdit (edit : Edit) (e : Expr) (spent : Array Expr) : TermElabM Expr := do
  let numbered (stem : String) (terms : Array Expr) := terms.mapIdx fun i term => (Name.mkSimple s!"{stem}{i}", term)
  let arguments ← explicitArguments e
  let head ← withLocalDeclsDND (← arguments.mapM fun arg => return (`a, ← inferType arg)) fun xs =>
    mkLambdaFVars xs (mkAppN e.getAppFn (e.getAppArgs.map fun arg => (arguments.idxOf? arg).elim arg (xs[·]!)))
  let named := #[(`it, e), (`f, head)] ++ numbered "a" arguments ++ numbered "x" (← peers e spent)
  withLocalDeclsDND (← named.mapM fun (name, term) => return (name, ← inferType term)) fun xs => do
    let changed ← Term.withoutErrToSorry (Term.elabTermAndSynthesize (← parseTerm edit.text) (← inferType e))
    return (changed.replaceFVars xs (named.map (·.2))).headBeta

/-- Nothing, if the edit changes nothing or the result is not well typed. -/
def mutate? (body : Expr) (edit : Edit) : TermElabM (Option Mutant) := do
  let texts ← IO.mkRef none
  let line (e : Expr) : MetaM String := return " ".intercalate (((← ppExpr e).pretty 1000000).splitOn "\n" |>.map (·.trimAscii.toString))
  try
    let changed ← walkSites (← IO.mkRef 0) (spent := #[]) (e := body) fun site e spent => do
      if site != edit.site then return none
      let changed ← elaborateEdit edit e spent
      unless ← isDefEq (← inferType changed) (← inferType e) do throwError "its type differs"
      texts.set (some (← line e, ← line changed))
      return changed
    let changed ← instantiateMVars changed
    let some (before, after) ← texts.get | return none
    if before == after || changed.hasMVar || changed.hasSorry then return none
    check changed
    return some { body := changed, before, after }
  catch _ => return none

end LeanBridge.Extract
