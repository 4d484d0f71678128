import LeanBridgeExtract.Statements

/-! What the file itself declares: its types, relations, definitions and theorem statements. -/

namespace LeanBridge.Extract
open Lean Meta

/-- The declarations that the user wrote, in the order of the file. -/
def ownDeclarations : MetaM (Array ConstantInfo) := do
  let env ← getEnv
  let mut found := #[]
  for constant in ← env.getLocalConstantInfos (skipTheoremSubDecls := true) do
    let name := constant.name
    if (privateToUserName name).isInternalDetail || env.isProjectionFn name || isAuxRecursor env name
      || isNoConfusion env name || (← isInstance name) then continue
    let some ranges := declRangeExt.find? (level := .server) env name | continue
    found := found.push (ranges.selectionRange.pos, constant.toConstantInfo)
  return (found.qsort fun (a, _) (b, _) => a.line < b.line || a.line == b.line && a.column < b.column).map (·.2)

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
    else return (← graphJson applied).lookup "graph" |>.bind (·.getNat?.toOption)

def declarationKind? (info : ConstantInfo) : MetaM (Option String) := do
  match info with
  | .inductInfo _ =>
    if isClass (← getEnv) info.name then return none
    return if ← isPredicate info then "relation" else "type"
  | .thmInfo _ => return "theorem"
  | .defnInfo _ | .opaqueInfo _ =>
    return if ← isPredicate info <&&> isRecursiveDefinition info.name then "relation" else "definition"
  | _ => return none

/-- Whether the user means this declaration, by its full name or the end of it. -/
def answersTo (name : Name) (text : String) : Bool := userName name == text || (userName name).endsWith ("." ++ text)

def declarationJson (kind : String) (name : Name) (type : Expr) (detail : List (String × Json)) : ExtractM Json :=
  return obj <| detail ++ [
    ("kind", Json.str kind), ("name", userName name), ("position", ← position name), ("signature", (← ppExpr type).pretty 1000000)]

/--
The declarations of the given kinds, each registered so that its entry is described too. `theorems`
chooses among the theorems, unless it is empty, and so does `isWanted`.
-/
def outlineJson (kinds theorems : Array String) (isWanted : ConstantInfo → Bool) : ExtractM (Array Json) := do
  if kinds.isEmpty then return #[]
  (← ownDeclarations).filterMapM fun info => do
    let some kind := (← declarationKind? info).filter kinds.contains | return none
    declarationJson kind info.name info.type <| ← orProblem do
      if kind != "theorem" then return [("entry", toJson (← registerConstant info))]
      unless theorems.isEmpty || theorems.any (answersTo info.name) do return []
      unless isWanted info do return [("unwanted", true)]
      return [("statement", obj (← statementFields (← inferType (atSmallestUniverse info))))]

end LeanBridge.Extract
