import LeanBridgeExtract.Rules
import LeanBridgeExtract.Instances

/-! Describing each registered relation and type, until no new one turns up. -/

namespace LeanBridge.Extract
open Lean Meta

def typeKind (type : Expr) : MetaM String := do
  if !(← isDefEq (← inferType type) (.sort .one)) then return "large"
  if type.getAppFn.isFVar then return "variable"
  if type.isArrow then return "function"
  let some name := type.getAppFn.constName? | return "opaque"
  if name == ``Nat then return "nat"
  if name == ``Int then return "int"
  if ordinalTypes.any (·.1 == name) then return "ordinal"
  return if !isPrimitive name && (← isInductive name) then "data" else "opaque"

def relationKind (origin : Origin) (body : Expr) : MetaM String :=
  match origin with
  | .constructors name => return if [``And, ``Or, ``Exists, ``True, ``False].contains name then "connective" else "inductive"
  | .introductions _ | .rewrite _ => return "connective"
  | .proposition => return if ← isMatcherApp body then "connective" else "definition"
  | .test => return "test"
  | .graph => return "graph"
  | .itself => return "spec"
  | .data => typeKind body

/-- Static arguments, and those that their types mention, are the same in every rule. -/
def sharedArguments (args : Array Expr) : MetaM (Array (Option Expr)) := do
  let needed ← freeVariables (← args.filterM fun x => do isStaticType (← inferType x))
  return args.map fun x => if needed.contains x then some x else none

/-- How a constructor prints: its name, and how each field does. -/
def constructorLayout (ctor : Name) : ExtractM Json := do
  let info ← getConstInfoCtor ctor
  forallTelescope info.type fun xs result => do
    let fields ← (xs.extract info.numParams).mapM fun x => do
      let decl ← x.fvarId!.getDecl
      let inferred := !decl.binderInfo.isExplicit && (result.containsFVar x.fvarId! || decl.userName.hasMacroScopes)
      let style := if inferred then "hidden" else if decl.binderInfo.isExplicit then "positional" else "named"
      let name ← written decl.userName.eraseMacroScopes
      return obj [("name", name), ("style", style), ("proof", ← isProp decl.type)]
    let blanks ← (xs.extract 0 info.numParams).filterM fun x =>
      return (← x.fvarId!.getBinderInfo).isExplicit
    return obj [
      ("name", toJson (← constantCode ctor)), ("parameters", info.numParams), ("blanks", blanks.size),
      ("fields", .arr fields)]

def dataFields (type : Expr) : ExtractM (List (String × Json)) := do
  let env ← getEnv
  let common := [("instances", ← dataInstances type), ("parts", Json.arr (← (← typeParts type).mapM typeJson))]
  if let some target ← unfoldDefinition? type then return ("target", ← typeJson target) :: common
  let some (.inductInfo info) := type.getAppFn.constName?.bind env.find? | return common
  if isPrimitive info.name then return common
  return common ++ [
    ("layouts", toJson (← info.ctors.mapM constructorLayout)), ("record", isStructure env info.name),
    ("indices", info.numIndices), ("nested", info.isNested), ("family", toJson (← info.all.mapM constantCode))]

def entryJson (entry : Entry) : ExtractM Json := withReader ({ · with depth := entry.depth }) do
  lambdaBoundedTelescope entry.head entry.arity fun args body => do
    let subject := if entry.origin matches .test | .graph then body.appFn!.appArg! else body
    let constant := subject.getAppFn.constName?.filter fun _ => !(entry.origin matches .itself)
    let kind ← relationKind entry.origin body
    let heading : List (String × Json) := [
      ("kind", kind), ("type", toJson (entry.origin matches .data)), ("name", toJson (constant.map userName)),
      ("stem", toJson (constant.map fun name => (privateToUserName name).getString!)),
      ("position", (← constant.mapM (position ·)).getD .null)]
    return obj <| heading ++ (← orProblem do
      let particular ← match entry.origin with
        | .data => dataFields body
        | _ => pure [("instances", Json.arr (← if kind == "inductive" || kind == "definition" then relationInstances args body else pure #[]))]
      return particular ++ [
        ("code", toJson (← code body)), ("args", .arr (← args.mapM variableJson)),
        ("rules", .arr (← rulesJson entry (← sharedArguments args)))])

/-- Every entry in the order of its number; describing one may register more. -/
def entriesJson : ExtractM (Array Json) := do
  let mut described := #[]
  while described.size < (← get).entries.size do
    described := described.push (← entryJson (← get).entries[described.size]!)
  return described

end LeanBridge.Extract
