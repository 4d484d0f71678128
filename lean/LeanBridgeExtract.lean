import LeanBridgeExtract.Assuming
import LeanBridgeExtract.Contradiction
import LeanBridgeExtract.Entries
import LeanBridgeExtract.Outline
import LeanBridgeExtract.Specs
import LeanBridgeExtract.Spoiled
import LeanBridgeExtract.Vocabulary

/-! From an elaborated file to the IR that the Python planner reads. -/

namespace LeanBridge.Extract
open Lean Meta Elab

structure Request where
  specs : Array Spec
  /-- The kinds of the file's own declarations to describe. -/
  outline : Array String
  /-- The theorems whose statements to describe, if not all. -/
  theorems : Option (Array String)
  /-- Functions to describe for mutation. -/
  targets : Option (Array String)
  variations : Option (Array Variation)
  /-- The functions to compare with their variants. -/
  compared : Option (Array Json)
  /-- The function, or the relation between inputs and an output, whose specification to describe. -/
  specified : Option String
  /-- The precondition of the specified or compared functions. -/
  pre : Option String
  /-- Whether to say which functions each theorem mentions. -/
  mentions : Option Bool
  /-- Data types to describe, by name. -/
  types : Option (Array Json)
  /-- The definition in whose namespace the next three are read. -/
  beside : Option String
  /-- Theorems to add to the file. -/
  assumed : Option (Array String)
  /-- With these definitions among it, describe what theorems can be made of. -/
  vocabulary : Option (Array String)
  /-- Functions to describe as operations. -/
  terms : Option (Array String)
  /-- Whether to say which of the file's theorems states an assumed one. -/
  compares : Option Bool
  /-- Whether to describe the parts of each conclusion, so that a report can say which fails. -/
  explains : Option Bool
  /-- Theorems whose hypotheses to try to prove contradictory. -/
  doubted : Option (Array String)
  /-- These two are as in `Context`. -/
  elements : Option Nat
  isForExport : Option Bool
  deriving FromJson

/-- The parts of a private name, with which another module can still refer to it. -/
def privateNameJson (name : Name) : ExtractM Json :=
  return obj [("name", (← constantCode name).text), ("parts", nameJson name)]

/-- Installs the variants. Gives them, and for each compared function the statement that it is unchanged. -/
def variantFields (request : Request) (pre : Option Name) : ExtractM (List (String × Json)) := do
  let some variations := request.variations | return []
  let targets ← (request.compared.getD #[]).mapM (getConstInfo <| nameOfJson ·)
  let comparisons ← targets.mapIdxM fun number target => sameAsOriginal target number pre
  let theorems := (← ownClaims).map (·.2)
  orProblem do
    let variants ← installVariants variations (theorems ++ targets.map (.const ·.name []))
    return [("variants", .arr variants), ("comparisons", toJson (← (targets.zip comparisons).mapM fun (target, statement) => do
      declarationJson "theorem" (userName target.name) (← position target.name) statement (← orProblem (return [("statement", obj (← statementFields statement))]))))]

def describe (request : Request) (goals : Array (Except String Goal)) (specified pre : Option Name)
    (terms : Option (Array (Option Expr))) : ExtractM Json := do
  let goals ← goals.mapM fun
    | .error message => pure (obj [("error", message)])
    | .ok goal => do
      return obj [("id", ← register goal.head (goal.inputs + goal.outputs) .itself), ("outputs", goal.outputs)]
  let variants ← variantFields request pre
  let spoiled ← specified.mapM (spoiledTheorems · (request.theorems.getD #[]))
  let specification ← specified.mapM fun target => obj <$> orProblem (specificationFields target pre (request.theorems.getD #[]))
  let specification := specification <|> (← terms.mapM termsJson)
  let mentions ← if request.mentions.isSome then mentionsJson else pure .null
  -- A theorem that does not reach what is varied can catch no variant.
  let (env, varied) := (← getEnv, (request.variations.getD #[]).map (nameOfJson ·.target))
  let outline ← outlineJson request.outline (request.theorems.getD #[])
    (fun claim => varied.isEmpty || varied.any (reachedFrom env claim).contains) request.explains.isSome
  let types ← (request.types.getD #[]).mapM fun name => do registerConstant (← getConstInfo (nameOfJson name))
  let entries ← entriesJson
  unless (← read).isForExport do
    runAsDefined ((← get).printed.keysArray ++ (← get).obstacles.keysArray.map (.const · []))
  let hidden ← (← get).privateNames.toList.mapM privateNameJson
  return obj <| variants ++ [
    ("specification", toJson specification), ("mentions", mentions), ("goals", .arr goals), ("types", toJson types),
    ("outline", .arr outline), ("entries", .arr entries), ("private", toJson hidden), ("spoiled", toJson spoiled),
    ("vacuous", toJson (← provedVacuous (request.doubted.getD #[])))]

def runExtraction (action : ExtractM α) : TermElabM α := do action.run { lenient := ← lenientEnvironment } |>.run' {}

/-- The part of a request that is read in the namespace of a definition, and its terms. -/
def respondBeside (request : Request) : Command.CommandElabM (List (String × Json) × Option (Array (Option Expr))) := do
  let resolve (text : String) := Command.liftTermElabM (resolveUsers text)
  let named ← request.vocabulary.mapM (·.mapM resolve)
  let space ← ((← request.beside.mapM resolve).bind (·.toOption)).elim (pure .anonymous) namespaceAround
  inNamespace space do
    let vocabulary ← named.mapM fun named => Command.liftTermElabM (runExtraction (vocabularyJson (named.filterMap (·.toOption))))
    let assumed ← assumeAll (request.assumed.getD #[]) request.compares.isSome
    let fields := [
      ("namespace", if space.isAnonymous then .null else Json.str space.toString), ("vocabulary", toJson vocabulary), ("assumed", .arr assumed),
      ("unresolved", .arr ((named.getD #[]).map fun name => if let .error json := name then json else .null))]
    return (fields, ← request.terms.mapM fun texts => Command.liftTermElabM (texts.mapM elaborateTerm?))

/-- Specs mean what they would at the end of the file; the IR is what an importing module sees, unless it `keepsScopes`. -/
def respond (request : Json) (keepsScopes := false) : Command.CommandElabM Json := do
  let request : Request ← ofExcept (fromJson? request)
  let (beside, terms) ← respondBeside request
  let goals ← request.specs.mapM fun spec => Command.liftTermElabM <|
    tryCatchRuntimeEx (.ok <$> withOptions (maxRecDepth.set · 100000) (withTheReader Core.Context ({ · with maxRecDepth := 100000 }) (elaborateGoal spec)))
      fun error => return .error (← error.toMessageData.toString)
  let targets ← (request.targets.getD #[]).mapM fun text => Command.liftTermElabM do
    match ← resolveUsers text with
    | .ok name => targetJson name
    | .error unresolved => pure unresolved
  let (specified, pre) := (← request.specified.mapM (Command.liftTermElabM <| resolveUsers ·), ← request.pre.mapM (Command.liftTermElabM <| resolveUsers ·))
  let unresolved (name : Option (Except Json Name)) := if let some (.error json) := name then json else .null
  let scopes ← Command.getScopes
  unless keepsScopes do for _ in scopes do popScope
  modify fun state => { state with scopes := [{ header := "", opts := scopes.getLast!.opts }] }
  Command.liftTermElabM do
    if request.isForExport.isNone then forgetUnprovedInstances
    let described ← runExtraction <| withReader ({ · with elements := request.elements.getD 3, isForExport := request.isForExport.isSome }) <|
      describe request goals (specified.bind (·.toOption)) (pre.bind (·.toOption)) terms
    return described.mergeObj <| obj <| beside ++
      [("targets", .arr targets), ("unresolvedTarget", unresolved specified), ("unresolvedPre", unresolved pre)]

end LeanBridge.Extract
