import LeanBridgeExtract.Basic

/-!
Text that we do not trust, taken as a theorem's statement and as nothing else.

Elaborating can run code, so the syntax is vetted first. Testing runs the statement, so its constants
are vetted next.
-/

namespace LeanBridge.Extract
open Lean Meta Elab

/-- Of Lean's own term syntax, these only ever build a term. -/
def plainSyntax : List Name := [
  `app, `paren, `tuple, `typeAscription, `hygienicLParen, `proj, `pipeProj, `dotIdent, `cdot, `hole, `explicit,
  `namedArgument, `anonymousCtor, `fun, `basicFun, `forall, `arrow, `depArrow, `explicitBinder, `implicitBinder,
  `strictImplicitBinder, `instBinder, `typeSpec, `type, `prop, `sort, `let, `letConfig, `letDecl, `letId, `letIdDecl,
  `letPatDecl, `match, `matchDiscr, `matchAlts, `matchAlt, `structInst, `structInstFields, `structInstField,
  `structInstLVal, `structInstFieldDef, `optEllipsis].map (`Lean.Parser.Term ++ ·)

/-- A notation passes, since it only rewrites; what has an elaborator of its own might do anything. -/
def isPlainSyntax (env : Environment) (kind : SyntaxNodeKind) : Bool :=
  if (`Lean.Parser).isPrefixOf kind then kind == ``Parser.Command.declSig || plainSyntax.contains kind
  else
    let hasEntry {γ} (table : KeyedDeclsAttribute γ) := !(table.getEntries env kind).isEmpty
    let isForeign := (Parser.parserExtension.getState env).categories.toList.any fun (name, category) =>
      [`tactic, `command, `conv, `doElem, `attr].contains name && category.kinds.contains kind
    [numLitKind, strLitKind, charLitKind, choiceKind].contains kind || !(hasEntry Term.termElabAttribute || isForeign)

partial def leaves : Syntax → List String
  | .node _ _ parts => parts.toList.flatMap leaves
  | .atom _ text => [text]
  | .ident _ text _ _ => if text.isEmpty then [] else [text.toString]
  | .missing => []

/-- The name and the signature, if the command is a bare theorem whose proof is `sorry`. -/
def vetSyntax (env : Environment) (command : Syntax) : Except String (Name × Syntax) := do
  let declaration := command[1]
  unless command.isOfKind ``Parser.Command.declaration && declaration.isOfKind ``Parser.Command.theorem do
    throw "it is not a theorem"
  unless (leaves command[0]).isEmpty && declaration[1][1].isNone do throw "it has an attribute or a modifier"
  unless [[":=", "sorry"], [":=", "by", "sorry"]].contains (leaves declaration[3]) do throw "its proof is not `sorry`"
  if let some part := declaration[2].find? fun part => part matches .node .. && !isPlainSyntax env part.getKind then
    throw s!"a statement may not use `{(leaves part).headD part.getKind.toString}`"
  return (declaration[1][0].getId, declaration[2])

/-- Whether the constant belongs to the parts of Lean that do more than compute a value. -/
def mayAct (env : Environment) (name : Name) : Bool :=
  name == ``sorryAx || [`Lean.reduceBool, `Lean.reduceNat].contains name || name.getRoot == `LeanBridge || (env.getModuleIdxFor? name).any fun index =>
      let module := env.header.modules[index.toNat]!.module
      [`Init.System, `Init.Util, `Init.Task, `Init.ShareCommon, `Lean].any (·.isPrefixOf module)
        || module.getRoot == `Std && !(`Std.Data).isPrefixOf module

def vetConstants (statement : Expr) : MetaM Unit := forEachExpr' statement fun part => do
  if (← isProof part) && !part.hasSorry then return false
  if let .const name _ := part then
    if (#[name] ++ (← getConstInfo name).type.getUsedConstants).any (mayAct (← getEnv)) then
      throwError "a statement may not use `{userName name}`"
  return true

end LeanBridge.Extract
