import LeanBridgeExtract.Constants
import LeanBridgeExtract.Outline
import LeanBridgeExtract.Vetting

/-! Further theorems, as if they stood at the end of the file. -/

namespace LeanBridge.Extract
open Lean Meta Elab Command

/-- What has to be opened at the end of the file to be beside `name`. The namespace of a type is left closed. -/
def namespaceAround (name : Name) : CommandElabM Name := do
  let (env, current) := (← getEnv, ← getCurrNamespace)
  let mut space := (privateToUserName name).getPrefix
  for _ in name.components do
    if env.contains space || env.contains (mkPrivateName env space) then space := space.getPrefix
  return if current.isPrefixOf space then space.replacePrefix current .anonymous else .anonymous

def inNamespace (space : Name) (action : CommandElabM α) : CommandElabM α := do
  if space.isAnonymous then return ← action
  elabCommand (← `(namespace $(mkIdent space)))
  action <* elabCommand (← `(end $(mkIdent space)))

/-- With a relation such as `Equivalent a b` written out. -/
def spelledOut (p : Expr) : MetaM Expr := do
  if ← p.getAppFn.constName?.elim (pure true) (isRecursiveDefinition ·) then return p
  return ((← unfoldDefinition? p).filter (·.isEq)).getD p

def bothWays (p : Expr) : List Expr :=
  p :: if p.isEq || p.isAppOf ``Ne || p.isAppOf ``Iff then [mkApp2 p.appFn!.appFn! p.appArg! p.appFn!.appArg!] else []

/-- The first of the `facts` that has the statement as an instance. -/
def statedBy (facts : Array ConstantInfo) (statement : Expr) : MetaM (Option Name) := forallTelescope statement fun xs goal => do
  let given := (← xs.toList.mapM fun x => do spelledOut (← inferType x)).flatMap bothWays
  let goals := bothWays (← spelledOut goal)
  let found ← facts.findM? fun fact => goals.anyM fun goal => withoutModifyingMCtx do
    let (arguments, _, claim) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels fact.name))
    let fits (wanted : Expr) (among : List Expr) := do
      let wanted ← spelledOut (← instantiateMVars wanted)
      withReducibleAndInstances (among.anyM (isDefEq wanted ·))
    fits claim [goal] <&&> arguments.allM fun argument => do not <$> isProof argument <||> do fits (← inferType argument) given
  return found.map (·.name)

partial def unusedName (stem : String) (number := 1) : CommandElabM Name := do
  let name := Name.mkSimple (if number == 1 then stem else s!"{stem}_{number}")
  let isFree := (← resolveGlobalName name).isEmpty && ((Parser.getTokenTable (← getEnv)).find? name.toString).isNone
  if isFree then return name else unusedName stem (number + 1)

/-- What Lean made of a text: a theorem with a `name`, or else a `refusal` or an `error`. -/
structure Reading where
  name : Option String := none
  text : String := ""
  statedBy : Option String := none
  refusal : Option String := none
  error : Option String := none
  constants : Constants := {}
  deriving ToJson

/-- Elaborates the theorem as if it began on `line`, or else changes nothing. The `text` of the answer is what was elaborated. -/
def assume (offered : String) (line : Nat) (facts : Array ConstantInfo) (describes : Bool) : CommandElabM Reading := do
  let (saved, env) := (← get, ← getEnv)
  let parse (text : String) := Parser.runParserCategory env `command text (fileName := "line")
  let command ← match parse offered with
    | .ok command => pure command
    | .error message => match parse (offered ++ "\n := sorry") with
      | .ok command => pure command
      | .error _ => return { error := some (message.replace "line:" "at ") }
  let (wished, signature) ← match vetSyntax env command with
    | .ok parts => pure parts
    | .error reason => return { refusal := some reason }
  let name ← unusedName (if let .str _ last := wished then last else "conjecture")
  let text := s!"theorem {name} {(signature.getSubstring? false false).elim "" (·.toString)} := sorry"
  let padded := "".pushn '\n' (line - 1) ++ text
  try
    let command ← ofExcept (parse padded)
    discard <| ofExcept (vetSyntax env command)
    modify ({ · with messages := {} })
    withReader ({ · with fileMap := padded.toFileMap }) <|
      withScope (fun scope => { scope with opts := (maxHeartbeats.set scope.opts 20000).setBool `warn.sorry false }) (elabCommand command)
    if let some fault := (← get).messages.toArray.find? (·.severity == .error) then throwError fault.data
    let (full, _) :: _ ← resolveGlobalName name | throwError "it declares nothing"
    let statement := (← getConstInfo full).type
    try liftTermElabM (vetConstants statement) catch error =>
      set saved
      return { refusal := some (← error.toMessageData.toString) }
    let stated ← liftTermElabM (tryCatchRuntimeEx (statedBy facts statement) fun _ => pure none)
    let constants : Constants ← if describes then liftTermElabM (constantsOf statement) else pure {}
    return { name := some (userName full), text, statedBy := stated.map userName, constants }
  catch error =>
    set saved
    return { error := some (← error.toMessageData.toString) }

def assumeAll (texts : Array String) (compares : Bool) : CommandElabM (Array Reading) := do
  let facts ← if compares then (·.filter (·.isTheorem)) <$> liftTermElabM ownDeclarations else pure #[]
  let lines := (← getFileMap).positions.size
  texts.mapIdxM fun index text => assume text (lines + 1 + index) facts compares

end LeanBridge.Extract
