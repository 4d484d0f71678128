import LeanBridgeExtract.Statements

/-! What the file itself declares: its types, relations, definitions and theorem statements. -/

namespace LeanBridge.Extract
open Lean Meta

def isBefore (a b : Position) : Bool := a.line < b.line || a.line == b.line && a.column < b.column

/-- All that the user wrote, in the order of the file, but for statements that Lean could not read. -/
def ownConstants : MetaM (Array (Position × ConstantInfo)) := do
  let env ← getEnv
  let mut found := #[]
  for (constant, position) in ← Internals.writtenConstants env do
    let name := constant.name
    if (privateToUserName name).isInternalDetail || env.isProjectionFn name || isAuxRecursor env name || isNoConfusion env name then continue
    if (flawsOf env).unread.any (·.position == position) then continue
    found := found.push (position, constant)
  return found.qsort (isBefore ·.1 ·.1)

/-- The declarations that other ones can refer to by name. -/
def ownDeclarations : MetaM (Array ConstantInfo) := do
  ((← ownConstants).map (·.2)).filterM fun info => return !Worker.isExample info.name && !(← isInstance info.name)

/-- What a declaration claims, with a name for each claim. An instance claims each law of its class. -/
def claimsOf (info : ConstantInfo) : MetaM (Array (String × Expr)) := do
  let type ← inferType (atSmallestUniverse info)
  unless info.isTheorem || info.isDefinition && (← isProp type) do return #[]
  let env ← getEnv
  forallTelescope type fun xs result => do
    let some name := result.getAppFn.constName?.filter (isStructure env) | return #[(userName info.name, type)]
    unless ← isInstance info.name do return #[(userName info.name, type)]
    (getStructureFieldsFlattened env name (includeSubobjectFields := false)).mapM fun field => do
      let law ← inferType (← mkProjection (mkAppN (atSmallestUniverse info) xs) field)
      return (s!"{userName info.name}.{field}", ← mkForallFVars xs law.cleanupAnnotations)

def ownClaims : MetaM (Array (String × Expr)) := do (← ownConstants).flatMapM (claimsOf ·.2)

def isPredicate (info : ConstantInfo) : MetaM Bool := forallTelescopeReducing info.type fun _ result => return result.isProp

/-- The relation or type that a constant names, with every argument a variable. -/
def registerConstant (info : ConstantInfo) : ExtractM (Option Nat) := do
  let constant := atSmallestUniverse info
  forallTelescopeReducing (← inferType constant) fun args result => do
    let applied := mkAppN constant args
    if result.isProp then
      let some (split, origin) ← namedCall? applied | return none
      register split.head split.args.size origin
    else if result.isSort then
      return (← typeJson applied).getObjValAs? Nat "id" |>.toOption
    else return (← graph? applied).map (·.1)

def declarationKind? (info : ConstantInfo) : MetaM (Option String) := do
  match info with
  | .inductInfo _ =>
    if isClass (← getEnv) info.name then return none
    return if ← isPredicate info then "relation" else "type"
  | .defnInfo _ | .opaqueInfo _ =>
    return if ← isPredicate info <&&> isRecursiveDefinition info.name then "relation" else "definition"
  | _ => return none

def isCalled (full text : String) : Bool := full == text || full.endsWith ("." ++ text)

/-- Whether the user means this declaration, by its full name or the end of it. -/
def answersTo (name : Name) (text : String) : Bool := isCalled (userName name) text

def declarationJson (kind name : String) (position : Json) (type : Option Expr) (detail : List (String × Json)) : ExtractM Json :=
  return obj <| detail ++ [
    ("kind", Json.str kind), ("name", name), ("position", position),
    ("signature", ((← type.mapM (ppExpr ·)).getD "").pretty 1000000)]

/--
The declarations of the given kinds, each registered so that its entry is described too. `theorems`
chooses among the claims, unless it is empty, and so does `isWanted`.
-/
def outlineJson (kinds theorems : Array String) (isWanted : Expr → Bool) (explains : Bool) : ExtractM (Array Json) := do
  if kinds.isEmpty then return #[]
  let mut found := #[]
  for (start, info) in ← ownConstants do
    let (place, claims) := (positionJson none start, ← claimsOf info)
    for (name, claim) in if kinds.contains "theorem" then claims else #[] do
      found := found.push <| Prod.mk start <| ← declarationJson "theorem" name place claim <| ← orProblem do
        unless theorems.isEmpty || theorems.any (isCalled name) do return []
        unless isWanted claim do return [("isUnreached", true)]
        return [("statement", obj (← statementFields claim explains))]
    if !claims.isEmpty || (← isInstance info.name) then continue
    let some kind := (← declarationKind? info).filter kinds.contains | continue
    found := found.push <| Prod.mk start <| ← declarationJson kind (userName info.name) place info.type <| ← orProblem do
      return [("entry", toJson (← registerConstant info))]
  for unread in (flawsOf (← getEnv)).unread.filter fun _ => kinds.contains "theorem" do
    found := found.push (unread.position, ← declarationJson "theorem" unread.name (positionJson none unread.position) none [("problem", unread.reason)])
  return (found.toList.mergeSort fun a b => !isBefore b.1 a.1).toArray.map (·.2)

end LeanBridge.Extract
