import LeanBridgeExtract.Heads
import LeanBridgeExtract.Runnable

/-! Terms and types as the planner sees them. -/

namespace LeanBridge.Extract
open Lean Meta

/-- The finite types with an `Ordinal` instance, and the function that numbers each. -/
def ordinalTypes : List (Name × Name) := [
  (``Fin, ``Fin.val), (``Char, ``Char.toNat), (``BitVec, ``BitVec.toNat), (``UInt8, ``UInt8.toNat),
  (``UInt16, ``UInt16.toNat), (``UInt32, ``UInt32.toNat), (``UInt64, ``UInt64.toNat)]

/-- Whether an instance of `MadeFrom` says how to make values of the type. -/
def isMade (type : Name) : MetaM Bool := withNewMCtxDepth do
  let some info := (← getEnv).find? `LeanBridge.MadeFrom | return false
  let (args, _, _) ← forallMetaTelescope info.type
  (← (← getGlobalInstancesIndex).getUnify (mkAppN (.const info.name []) args)).anyM fun candidate =>
    return ((← inferType candidate.val).getForallBody.getArgD 0 (.bvar 0)).isAppOf type

/-- Types whose constructors users never see. -/
def isPrimitive (type : Name) : MetaM Bool := do
  pure ([``Nat, ``Int, ``String, `LeanBridge.Fun].contains type || ordinalTypes.any (·.1 == type))
    <||> pure (!isUsers (← getEnv) type) <&&> isMade type

/-- Structures that are taken apart when a rule uses their fields. -/
def plainStructure? (type : Expr) : MetaM (Option ConstructorVal) := do
  let some name := (← whnfD type).getAppFn.constName? | return none
  let env ← getEnv
  if (← isPrimitive name) || isClass env name then return none
  let some ctor := getNonRecStructureCtor? env name | return none
  forallTelescope ctor.type fun fields result => do
    if ← isProp result <||> (fields.extract ctor.numParams).anyM (isProof ·) then return none
    return ctor

/-- Whether the instance in `e`, an operator on `Nat` or `Int`, is the standard one. -/
def hasStandardInstance (e : Expr) (instancePosition : Nat) : MetaM Bool := do
  let env ← getEnv
  let inst := e.getArg! instancePosition
  return !inst.hasFVar && inst.getUsedConstants.all (isFromLeanItself env)

def isNumberType (type : Expr) : MetaM Bool := do
  let type ← whnfR type
  return type.isConstOf ``Nat || type.isConstOf ``Int

/-- Whether the type has numerals, sums, products and an order. -/
def hasArithmetic (type : Expr) : MetaM Bool := do
  unless ← isDefEq (← inferType type) (.sort .one) do return false
  let goals := mkApp2 (.const ``OfNat [.zero]) type (mkRawNatLit 1) :: [``Add, ``Mul, ``LE].map fun cls => .app (.const cls [.zero]) type
  goals.allM fun goal => return (← trySynthInstance goal) matches .some _

/-- An arithmetic operator that the planner understands, and its operands. -/
def arithmetic? (e : Expr) : MetaM (Option (String × Array Expr)) := do
  let binary (op : String) (a b : Expr) : MetaM _ := do
    if ← isNumberType (← inferType a) <&&> isNumberType (← inferType b) <&&> hasStandardInstance e 3 then
      return some (op, #[a, b])
    return none
  match_expr e with
  | HAdd.hAdd _ _ _ _ a b => binary "add" a b
  | HSub.hSub _ _ _ _ a b => binary "sub" a b
  | HMul.hMul _ _ _ _ a b => binary "mul" a b
  | HDiv.hDiv _ _ _ _ a b => binary "div" a b
  | HMod.hMod _ _ _ _ a b => binary "mod" a b
  | Int.natAbs a => return some ("abs", #[a])
  | Nat.succ a => return some ("add", #[a, mkNatLit 1])
  | Neg.neg type _ a =>
    return if ← isNumberType type <&&> hasStandardInstance e 1 then some ("neg", #[a]) else none
  | Int.ofNat a => return some ("cast", #[a])
  | Nat.cast type _ a => return if ← isNumberType type then some ("cast", #[a]) else none
  | _ =>
    let isView := ordinalTypes.any fun (_, view) => e.isAppOf view
    return if isView && !(← inferType e).isForall then some ("ordinal", #[e.appArg!]) else none

def literal? (e type : Expr) : MetaM (Option Json) := do
  if let .lit (.strVal text) := e then return Json.str text
  if e.isConstOf ``Nat.zero then return toJson 0
  if let some n := e.rawNatLit? then return toJson n
  if let some c ← getCharValue? e then return toJson c.toNat
  unless ← isNumberType type do return none
  let some n := e.int? | return none
  let env ← getEnv
  return if e.getUsedConstants.all (isFromLeanItself env) then toJson n else none

def natLiteral? (e : Expr) : MetaM (Option Nat) := do
  let type ← inferType e
  unless (← whnfR type).isConstOf ``Nat do return none
  return (← literal? e.headBeta.cleanupAnnotations type).bind (·.getNat?.toOption)

/-- `e` as `base + step` on `Nat`, with all its literal summands on the right added up. The step is 0 if there is none. -/
partial def splitOffset (e : Expr) : MetaM (Expr × Nat) := do
  let some ("add", operands) ← arithmetic? e.headBeta.cleanupAnnotations | return (e, 0)
  let step := (← natLiteral? operands[1]!).getD 0
  if step == 0 then return (e, 0)
  let (base, inner) ← splitOffset operands[0]!
  return (base, inner + step)

/-- Sees through instances and abbreviations to the function that does the work. -/
partial def exposeFunction (e : Expr) : MetaM Expr := do
  if (← isMatcherApp e) then return e
  let some name := e.getAppFn.constName? | return e
  let env ← getEnv
  if name == ``Nat.max || name == ``Nat.min then exposeFunction ((← unfoldDefinition? e).getD e.appArg!)
  else if (env.getProjectionFnInfo? name).any (·.fromClass) then
    let some unfolded ← unfoldProjInst? e | return e
    exposeFunction unfolded.headBeta
  else return e

/-- The equations in the runtime that stand in for the definitions of these functions. -/
def inverses : List (Name × Name) := [
  (``List.reverse, `reverse), (``Array.append, `arrayAppend), (``Array.push, `arrayPush),
  (``String.ofList, `stringOfList), (``String.toList, `stringToList), (``String.length, `stringLength),
  (``String.append, `stringAppend)].map fun (function, lemma) => (function, `LeanBridge.Inverse ++ lemma)

/-- Functions of Lean's own library that are worth running backwards. -/
def isUnfoldable (e : Expr) : MetaM Bool := do
  if ← isMatcherApp e then return true
  let some name := e.getAppFn.constName? | return false
  let env ← getEnv
  if (inverses.lookup name).isSome then return true
  let some (.defnInfo _) := env.find? name | return false
  if env.isProjectionFn name then return false
  -- A function whose code has been replaced may not obey its equations.
  if !isFromLeanItself env name then return name.getRoot != `LeanBridge && !(csimpOf? env name).isSome
  return [`List, `Option].contains name.getRoot || [``Array.size, ``Array.isEmpty].contains name

/-- The arguments of a matcher other than the values that it inspects stay in the head. -/
def matcherFixes (e : Expr) : MetaM (Nat → Bool) := do
  let some info ← e.getAppFn.constName?.bindM getMatcherInfo? | return fun _ => false
  return fun i => i < info.getFirstDiscrPos || i ≥ info.getFirstAltPos

/-- A closed term deeper than this is one opaque piece, however it is built. -/
def maxClosedDepth : UInt32 := 24

mutual
partial def typeJson (type : Expr) : ExtractM Json := do
  let type := (← instantiateMVars type).headBeta.cleanupAnnotations
  if ← isStaticType type <||> isProp type then return obj [("code", toJson (← code type))]
  let entry (form : Expr) : ExtractM (List (String × Json)) := do
    let split ← if form.getAppFn.isConst then splitApplication form else splitWhole form
    let id ← register split.head split.args.size .data
    return [("code", toJson (← code type)), ("id", id), ("args", .arr (← split.args.mapM termJson))]
  let (visible, unfolded) := (← whnfR type, ← whnfD type)
  let isAlias := visible != unfolded && visible.getAppFn.isConst
  let alias ← if isAlias then pure [("alias", obj (← entry visible))] else pure []
  return obj (alias ++ (← entry unfolded))

/-- A constructor applied to its fields, where it can stand in a pattern. -/
partial def constructorJson? (e : Expr) : ExtractM (Option (Array Json)) := do
  let some ctor ← isConstructorAppCore? e | return none
  let fields := e.getAppArgs.extract ctor.numParams
  if ← isPrimitive ctor.induct then return none
  if ← fields.anyM fun field => do isProof field <||> isStaticType (← inferType field) then return none
  let (binders, names) ← forallTelescope ctor.type fun xs _ => do
    return (← xs.mapM (·.fvarId!.getBinderInfo), ← xs.mapM (·.fvarId!.getUserName))
  let explicit := (binders.extract ctor.numParams).all (·.isExplicit)
  let blanks := if explicit then (binders.extract 0 ctor.numParams).countP (·.isExplicit) else ctor.numParams
  let name ← constantCode ctor.name
  let text := (if explicit then "" else "@") ++ name.text ++ String.join (.replicate blanks " _")
  return some #[
    "ctor", Json.str ctor.name.toString, .arr (← fields.mapM termJson), toJson { name with text },
    toJson ((names.extract ctor.numParams).map (·.eraseMacroScopes.toString))]

/-- The relation `f args = r` and the `args`, so that the planner can run the call backwards. -/
partial def graph? (e : Expr) : ExtractM (Option (Nat × Array Json)) := do
  let exposed ← exposeFunction e
  -- `max` and `min` are an `if` behind an instance.
  let isChoice := exposed.isAppOf ``ite && !e.isAppOf ``ite
  let call := if isChoice then e else exposed
  unless e.hasFVar && (← mayUnfold <&&> (pure isChoice <||> isUnfoldable call)) do return none
  if (← whnfD (← inferType e)).isForall then return none
  let wrap (call : Expr) (k : Expr → Array Expr → MetaM Split) := do
    withLocalDeclD `result (← inferType call) fun result => do k (← mkEq call result) #[result]
  let split ← splitApplication call wrap (← matcherFixes call)
  if ← split.args.anyM (isProof ·) then return none
  let id ← register split.head (split.args.size + 1) .graph (deeper := true)
  return some (id, ← split.args.mapM termJson)

/-- An array of a tag and the fields of that class in `leanbridge/compiler/ir/terms.py`, in their order. -/
partial def termJson (e : Expr) : ExtractM Json := do
  let e := (← instantiateMVars e).headBeta.cleanupAnnotations
  let type ← inferType e
  let typed (fields : Array Json) : ExtractM Json := do return .arr (fields.push (← typeJson type))
  if let .fvar fvar := e then return ← typed #["var", Json.str (← variableId fvar)]
  if let some value ← literal? e type then return ← typed #["lit", value, toJson (← code e)]
  if e.hasFVar || e.approxDepth ≤ maxClosedDepth then
    if let some fields ← constructorJson? e then return ← typed fields
  let (base, step) ← splitOffset e
  if step > 0 then
    let some n ← natLiteral? base | return .arr #["offset", ← termJson base, toJson step, ← typeJson (← inferType base)]
    return ← typed #["lit", toJson (n + step), toJson ({ text := toString (n + step) } : Code)]
  let (text, obstacle) := (← code e, ← obstacleTo e)
  let call (args : Array Json) (op : Option String) (graph : Option Nat) : ExtractM Json := do
    return .arr #["call", toJson text, ← typeJson type, .arr args, toJson op, toJson graph, toJson obstacle]
  if let some (op, args) ← arithmetic? e then return ← call (← args.mapM termJson) (some op) none
  let graph ← try graph? e catch _ => pure none
  call (graph.elim #[] (·.2)) none (graph.map (·.1))
end

def callJson (split : Split) (origin : Origin) (deeper := false) : ExtractM Json := do
  if ← split.args.anyM (isProof ·) then throwError "it takes a proof as an argument"
  let args ← split.args.mapM termJson
  return obj [("relation", ← register split.head split.args.size origin deeper), ("args", .arr args)]

end LeanBridge.Extract
