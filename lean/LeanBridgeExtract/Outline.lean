import LeanBridgeExtract.Rules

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

/-- A theorem's variables, hypotheses and conclusion. Its proof plays no part. -/
def statementJson (info : ConstantInfo) : ExtractM Json := do
  return obj <| ← orProblem <| forallTelescope (← inferType (atSmallestUniverse info)) fun xs conclusion => do
    let (hypotheses, variables) := (← xs.filterM (isProof ·), ← xs.filterM (not <$> isProof ·))
    return [
      ("variables", .arr (← variables.mapM variableJson)),
      ("hypotheses", .arr (← hypotheses.mapM fun h => do premiseJson (← variableId h.fvarId!) (← inferType h))),
      ("conclusion", ← premiseJson "conclusion#0" conclusion)]

def declarationKind? (info : ConstantInfo) : MetaM (Option String) := do
  match info with
  | .inductInfo _ =>
    if isClass (← getEnv) info.name then return none
    return if ← isPredicate info then "relation" else "type"
  | .thmInfo _ => return "theorem"
  | .defnInfo _ | .opaqueInfo _ =>
    return if ← isPredicate info <&&> isRecursiveDefinition info.name then "relation" else "definition"
  | _ => return none

/-- The declarations of the given kinds, each registered so that its entry is described too. -/
def outlineJson (kinds : Array String) : ExtractM (Array Json) := do
  if kinds.isEmpty then return #[]
  (← ownDeclarations).filterMapM fun info => do
    let some kind := (← declarationKind? info).filter kinds.contains | return none
    let detail ← orProblem do
      if kind == "theorem" then return [("statement", ← statementJson info)]
      return [("entry", toJson (← registerConstant info))]
    return obj <| detail ++ [
      ("kind", Json.str kind), ("name", userName info.name), ("position", ← position info.name),
      ("signature", (← ppExpr info.type).pretty 1000000)]

end LeanBridge.Extract
