import LeanBridgeExtract.Basic

/-! Terms as Lean text with holes for variables, checked to elaborate back to the same term. -/

namespace LeanBridge.Extract
open Lean Meta Elab

/-- Text in which `\x01 id \x02` stands for a variable. -/
structure Code where
  text : String
  /-- The variables that it depends on, whether or not the text shows them. -/
  uses : Array String := #[]
  /-- The names in it, which a variable must not hide. -/
  names : Array String := #[]

instance : ToJson Code := ⟨fun code => .arr #[code.text, toJson code.uses, toJson code.names]⟩

def hole (id : String) : String := s!"\x01{id}\x02"

/-- The user's name for a variable where it is a plain identifier, and a number that is unique. -/
def variableId (fvar : FVarId) : MetaM String := do
  let decl ← fvar.getDecl
  let plain := match decl.userName.eraseMacroScopes with
    | name@(.str .anonymous text) => if name.toString == text && !text.startsWith "_" then some text else none
    | _ => none
  let tokens := Parser.getTokenTable (← getEnv)
  let fallback := if ← isProp decl.type then "h" else "x"
  let unnamed := decl.userName.hasMacroScopes && (← isClass? decl.type).isNone
  let hint := (plain.filter fun text => !unnamed && (tokens.find? text).isNone).getD fallback
  return s!"{hint}#{decl.index}"

/-- The variables of `e` and of their types, in the order of the context. -/
def freeVariables (e : Array Expr) : MetaM (Array Expr) := do
  let found ← (e.foldl collectFVars {}).addDependencies
  return (← sortFVarIds found.fvarSet.toArray).map .fvar

/-- An identifier that no user writes, which survives printing and parsing. -/
def marker (index : Nat) : String := s!"Ϟ{index}Ϟ"

/-- From the most readable printing to the most explicit. -/
def printingStyles : List (List (Name × Bool)) := [
  [],
  [(`pp.numericTypes, true), (`pp.coercions.types, true), (`pp.funBinderTypes, true),
    (`pp.structureInstanceTypes, true), (`pp.fieldNotation, false)],
  [(`pp.explicit, true), (`pp.funBinderTypes, true), (`pp.notation, false), (`pp.fieldNotation, false),
    (`pp.structureInstances, false)],
  [(`pp.all, true)]]

def styled (style : List (Name × Bool)) (hasPrivate : Bool) (options : Options) : Options :=
  -- `xs.f` would mean another `f` where the derived code knows `xs` under another name for its type.
  let always := [(`pp.fieldNotation.generalized, false), (`pp.proofs, true), (`pp.deepTerms, true),
    (`pp.piBinderTypes, true)]
  -- Another module cannot reach a private function through a dot.
  let dots := if hasPrivate then [(`pp.fieldNotation, false), (`pp.structureInstances, false)] else []
  (always ++ dots ++ style).foldl (fun options (name, value) => options.setBool name value)
    (options.set `pp.maxSteps (10000000 : Nat))

partial def rootNames (stx : Syntax) (found : Array String := #[]) : Array String :=
  match stx with
  | .ident _ _ name _ =>
    let root := name.getRoot.toString
    if root.startsWith "Ϟ" || found.contains root then found else found.push root
  | _ => stx.getArgs.foldl (fun found child => rootNames child found) found

def elaboratesTo (stx : Syntax) (e : Expr) (promptly : Bool) : TermElabM Bool := do
  let saved ← Term.saveState
  try
    let again ← Term.withoutErrToSorry do
      let again ← Term.elabTermEnsuringType stx (← inferType e)
      if promptly && (← instantiateMVars again).hasExprMVar then throwError "it is settled too late"
      Term.synthesizeSyntheticMVarsNoPostponing
      return again
    let again ← instantiateMVars again
    return !again.hasExprMVar && !again.hasSyntheticSorry && (again == e || (← isDefEq again e))
  catch _ => return false
  finally saved.restore (restoreInfo := true)

/-- The most readable text, on one line, that elaborates to `e`; and the names in it. -/
def printFaithfully (e : Expr) (hasPrivate : Bool) : TermElabM (String × Array String) := do
  -- Under a binder, a numeral or a field waits for its type, but instance search and unification do not.
  let env ← getEnv
  let waits (part : Expr) := part.isRawNatLit || part.isProj || (part.constName?.bind env.getProjectionFnInfo?).any (!·.fromClass)
  let mayWait := (e.find? fun part => part.isBinding && (part.find? waits).isSome).isSome
  let fixedMatch := "match (generalizing := false) "
  let isPlainMatch := (e.find? fun | .lit (.strVal text) => text.contains "match " | _ => false).isNone
  for style in printingStyles do
    let format ← withOptions (styled style hasPrivate) (PrettyPrinter.ppExpr e)
    let lines := (format.pretty 1000000).splitOn "\n"
    let text := " ".intercalate (lines.map (·.trimAscii.toString))
    -- Otherwise it would take in the hypotheses around it, and become another term.
    let text := if isPlainMatch then ((" " ++ text).replace " match " s!" {fixedMatch}").replace "(match " s!"({fixedMatch}"
      |>.trimAscii.toString else text
    if let .ok stx := Parser.runParserCategory (← getEnv) `term text then
      if ← elaboratesTo stx e (mayWait && style.isEmpty) then return (text, rootNames stx)
  throwError "`{e}` cannot be written outside its own file"

partial def markBinders (e : Expr) (count : Nat) (index := 0) : Expr :=
  match e with
  | .lam _ type body info =>
    if index < count then .lam (.mkSimple (marker index)) type (markBinders body count (index + 1)) info else e
  | _ => e

/-- Stands among the names of code that a public declaration may not show. -/
def privateMark : String := "<private>"

def isHidden (env : Environment) (name : Name) : Bool :=
  isPrivateName name || !(env.setExporting true).contains name

def code (e : Expr) : ExtractM Code := do
  let e ← instantiateMVars e
  let variables ← freeVariables #[e]
  let ids ← variables.mapM (variableId ·.fvarId!)
  if let .fvar fvar := e then return { text := hole (← variableId fvar), uses := ids }
  let closed := markBinders (← mkLambdaFVars variables e) variables.size
  let (template, names) ← (← get).printed[closed]?.getDM do
    if (e.find? fun | .lit (.strVal text) => text.contains 'Ϟ' | _ => false).isSome then
      throwError "a string in a rule may not contain the letter Ϟ"
    for name in e.getUsedConstants do
      if let some doubt := (flawsOf (← getEnv)).misread.find? name then throwError "`{userName name}` {doubt}"
    if (← read).isForExport && e.hasSorry then throwError "`{e}` has a `sorry`"
    let hidden := e.getUsedConstants.filter isPrivateName
    let (text, names) ← withLCtx {} #[] <| lambdaBoundedTelescope closed variables.size fun _ body =>
      printFaithfully body (!hidden.isEmpty)
    let printed := (text, if e.getUsedConstants.any (isHidden (← getEnv)) then names.push privateMark else names)
    modify fun s => { s with
      printed := s.printed.insert closed printed, privateNames := hidden.foldl (·.insert ·) s.privateNames
      names := s.names.insertMany names }
    return printed
  let text := ids.zipIdx.foldl (fun text (id, index) => text.replace (marker index) (hole id)) template
  return { text, uses := ids, names }

/-- The name, with `«»` around the parts that need them, keywords included. -/
def written (name : Name) : CoreM String := do
  let tokens := Parser.getTokenTable (← getEnv)
  return name.toStringWithToken (isToken := fun text => (tokens.find? text).isSome)

/-- The name of a constant as the derived module writes it. -/
def constantCode (name : Name) : ExtractM Code := do
  if isPrivateName name then modify fun s => { s with privateNames := s.privateNames.insert name }
  let visible ← if isPrivateName name then pure (privateToUserName name) else unresolveNameGlobal name
  modify fun s => { s with names := s.names.insert visible.getRoot.toString }
  return {
    text := ← written visible
    names := #[visible.getRoot.toString] ++ if isHidden (← getEnv) name then #[privateMark] else #[] }

end LeanBridge.Extract
