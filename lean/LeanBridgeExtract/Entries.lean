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
  if ← isPrimitive name then return if ← isMade name then "made" else "opaque"
  return if ← isInductive name then "data" else "opaque"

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
      return obj [("name", name), ("style", style), ("isProof", ← isProp decl.type)]
    let blanks ← (xs.extract 0 info.numParams).filterM fun x =>
      return (← x.fvarId!.getBinderInfo).isExplicit
    return obj [
      ("name", toJson (← constantCode ctor)), ("parameters", info.numParams), ("blanks", blanks.size),
      ("fields", .arr fields)]

/-- Python's `DataType`. The defaults describe a type of which nothing is known. -/
structure DataType where
  kind : String := "opaque"
  shape : Json := .null
  instances : Json := .mkObj []
  parts : Array Json := #[]
  layouts : List Json := []
  parameters : Int := 0
  isRecord : Bool := false
  isNested : Bool := false
  family : List Code := []
  target : Option Json := none
  deriving ToJson

/-- All but the `shape` of a type with `arity` arguments. -/
def dataType (kind : String) (arity : Nat) (type : Expr) : ExtractM DataType := do
  let env ← getEnv
  let instances ← dataInstances type
  let parts ← (← typeParts type).mapM typeJson
  let common : DataType := { kind, instances, parts, parameters := arity }
  if let some target ← unfoldDefinition? type then return { common with target := some (← typeJson target) }
  let some (.inductInfo info) := type.getAppFn.constName?.bind env.find? | return common
  if ← isPrimitive info.name then return common
  let layouts ← info.ctors.mapM constructorLayout
  let family ← info.all.mapM constantCode
  return { common with
    layouts, family, parameters := common.parameters - info.numIndices, isRecord := isStructure env info.name, isNested := info.isNested }

/-- A relation, or a data type with its constructors as the rules of its `shape`. -/
def entryJson (entry : Entry) : ExtractM Json := withReader ({ · with depth := entry.depth }) do
  lambdaBoundedTelescope entry.head entry.arity fun args body => do
    let subject := if entry.origin matches .test | .graph then body.appFn!.appArg! else body
    let constant := subject.getAppFn.constName?.filter fun _ => !(entry.origin matches .itself)
    let kind ← relationKind entry.origin body
    let isType : Bool := entry.origin matches .data
    let heading : List (String × Json) := [
      ("kind", Json.str (if isType then "data" else kind)), ("name", toJson (constant.map userName)),
      ("stem", Json.str (constant.elim "" fun name => (privateToUserName name).getString!)),
      ("position", (← constant.mapM (position ·)).getD .null)]
    let blank := ("code", toJson ({ text := "?" } : Code)) :: emptyArrays ["args", "rules", "instances"]
    let data ← IO.mkRef ({} : DataType)
    let fields ← orProblem (blank := blank) do
      let described : DataType ← if isType then dataType kind args.size body else pure {}
      let instances ← if kind == "inductive" || kind == "definition" then relationInstances args body else pure #[]
      let fields : List (String × Json) := [
        ("instances", .arr instances), ("code", toJson (← code body)), ("args", .arr (← args.mapM variableJson)),
        ("rules", .arr (← rulesJson entry (← sharedArguments args)))]
      data.set described
      return fields
    let shape := obj (heading ++ fields)
    let described : DataType ← data.get
    return if isType then toJson { described with shape } else shape

/-- The relations and the types, each keyed by their numbers. Describing one may register more. -/
def entriesJson : ExtractM (Json × Json) := do
  let mut relations : List (String × Json) := []
  let mut types : List (String × Json) := []
  let mut id := 0
  while id < (← get).entries.size do
    let entry := (← get).entries[id]!
    let described := (toString id, ← entryJson entry)
    if entry.origin matches .data then types := described :: types else relations := described :: relations
    id := id + 1
  return (obj relations, obj types)

end LeanBridge.Extract
