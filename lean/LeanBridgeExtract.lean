import LeanBridgeExtract.Contradiction
import LeanBridgeExtract.Entries
import LeanBridgeExtract.Questions
import LeanBridgeExtract.Spoiled
import LeanBridgeExtract.Vocabulary
import LeanBridgeWorker.Wire

/-! From an elaborated file to the IR that the Python planner reads. -/

namespace LeanBridge.Extract
open Lean Meta Elab
open Command (CommandElabM liftTermElabM)

/-- The parts of a private name, with which another module can still refer to it. -/
def privateNameJson (name : Name) : ExtractM Json :=
  return obj [("name", (← constantCode name).text), ("parts", nameJson name)]

/-- Adds every relation and type that has been registered so far, so it has to come last. -/
def completed (description : Description) : ExtractM Description := do
  let (relations, types) ← entriesJson
  unless (← read).isForExport do
    runAsDefined ((← get).printed.keysArray ++ (← get).obstacles.keysArray.map (.const · []))
  let privateNames ← (← get).privateNames.toList.mapM privateNameJson
  let names := (← get).names.toArray
  return { description with relations, types, privateNames, names }

def runExtraction (action : ExtractM α) : TermElabM α := do action.run { lenient := ← lenientEnvironment } |>.run' {}

/-- Closes the file's namespaces and sections, unless it `keepsScopes`, so that the IR is what an importing module sees. -/
def fromOutside (keepsScopes isForExport : Bool) (action : ExtractM Answer) : CommandElabM Answer := do
  let scopes ← Command.getScopes
  unless keepsScopes do for _ in scopes do popScope
  modify fun state => { state with scopes := [{ header := "", opts := scopes.getLast!.opts }] }
  liftTermElabM do
    unless isForExport do forgetUnprovedInstances
    runExtraction (withReader ({ · with isForExport }) action)

def withResolved (texts : Array String) (k : Array Name → CommandElabM Answer) : CommandElabM Answer := do
  let mut names := #[]
  for text in texts do
    match ← liftTermElabM (resolveUsers text) with
    | .ok name => names := names.push name
    | .error (candidates, known) => return .unresolved text candidates known
  k names

def withGoals (specs : Array Spec) (k : Array Goal → CommandElabM Answer) : CommandElabM Answer := do
  let mut goals : Array Goal := #[]
  for spec in specs do
    let goal : Except String Goal ← liftTermElabM <|
      tryCatchRuntimeEx (.ok <$> withOptions (maxRecDepth.set · 100000) (withTheReader Core.Context ({ · with maxRecDepth := 100000 }) (elaborateGoal spec)))
        fun error => return .error (← error.toMessageData.toString)
    match goal with
    | .ok goal => goals := goals.push goal
    | .error reason => return .rejected goals.size reason
  k goals

/-- An error in `action` is the user's to mend, and is answered. One in `k` is our own fault. -/
def unlessImpossible (action : ExtractM α) (k : α → ExtractM Answer) : ExtractM Answer := do
  let result : Except String α ← tryCatchRuntimeEx (Except.ok <$> action) fun error => return .error (← error.toMessageData.toString)
  match result with
  | .ok value => k value
  | .error reason => return .impossible reason

def answerOutline (kinds theorems : Array String) (explains : Bool) : ExtractM Answer := do
  let outline ← outlineJson kinds theorems (fun _ => true) explains
  return .described (← completed { outline })

def answerRelations (goals : Array Goal) (natural : Bool) (types : Array Json) : ExtractM Answer := do
  let goals ← goals.mapM fun goal => do
    return obj [("relation", ← register goal.head (goal.inputs + goal.outputs) .itself), ("outputs", goal.outputs)]
  let outline ← outlineJson (if natural then #["relation"] else #[]) #[] (fun _ => true) false
  let namedTypes ← types.mapM fun name => do registerConstant (← getConstInfo (nameOfJson name))
  return .described (← completed { goals, outline, namedTypes })

def answerVariants (variations : Array Variation) (compared : Array Json) (theorems : Array String) (pre : Option Name) :
    ExtractM Answer := do
  let targets ← compared.mapM (getConstInfo <| nameOfJson ·)
  let statements ← targets.mapIdxM fun number target => sameAsOriginal target number pre
  let roots := (← ownClaims).map (·.2) ++ targets.map (Expr.const ·.name [])
  unlessImpossible (installVariants variations roots) fun (variants : Array Json) => do
    let comparisons ← (targets.zip statements).mapM fun (target, statement) => do
      declarationJson "theorem" (userName target.name) (← position target.name) statement (← orProblem (return [("statement", obj (← statementFields statement))]))
    -- A theorem that does not reach what is varied can catch no variant.
    let (env, varied) := (← getEnv, variations.map (nameOfJson ·.target))
    let outline ← outlineJson #["theorem"] theorems (fun claim => varied.isEmpty || varied.any (reachedFrom env claim).contains) false
    return .varied (← completed { outline, comparisons }) variants

def answerSpecification (target : Name) (pre : Option Name) (theorems : Array String) : ExtractM Answer := do
  let spoiled ← spoiledTheorems target theorems
  unless spoiled.isEmpty do return .spoiled spoiled
  unlessImpossible (specificationOf target pre theorems) fun specification => do
    return .specified (← completed {}) specification

/-- Names and specs mean what they would at the end of the file. New theorems and terms are read inside `space`. -/
def answer (space : Name) (assumed : Array String) (question : Question) (keepsScopes : Bool) : CommandElabM Answer := do
  -- The vocabulary is that of the file alone.
  let assumed := if question matches .vocabulary _ then #[] else assumed
  let readings ← inNamespace space (assumeAll assumed (question matches .readings))
  let extracting := fromOutside keepsScopes false
  match question with
  | .declarations => extracting (answerOutline #["type", "relation", "definition", "theorem"] #[] false)
  | .relations specs natural types isForExport =>
    withGoals specs fun goals => fromOutside keepsScopes isForExport (answerRelations goals natural types)
  | .theorems names explains elements =>
    extracting (withReader ({ · with elements }) (answerOutline #["theorem"] names explains))
  | .contradictions names => extracting do return .contradictory (← provedVacuous names)
  | .targets texts => withResolved texts fun names => do
    return .mutable (← names.mapM fun name => liftTermElabM (targetJson name))
  | .variants variations compared theorems pre =>
    withResolved pre.toArray fun names => extracting (answerVariants variations compared theorems names[0]?)
  | .mentions => extracting do return .mentioned (← mentionsJson)
  | .specification target pre theorems =>
    withResolved (#[target] ++ pre.toArray) fun names => extracting (answerSpecification names[0]! names[1]? theorems)
  | .terms texts =>
    let terms ← inNamespace space (liftTermElabM (texts.mapM elaborateTerm?))
    extracting do
      let specification ← asOperations terms
      return .specified (← completed {}) specification
  | .vocabulary texts => withResolved texts fun names => do
    let vocabulary ← inNamespace space (liftTermElabM (runExtraction (vocabularyJson names)))
    return .listed vocabulary (if space.isAnonymous then none else some space.toString)
  | .readings => return .read readings

/-- Answers as if the `assumed` theorems stood at the end of the file, in the namespace of the definition `beside`. -/
def respond (keepsScopes : Bool) (beside : Option String) (assumed : Array String) (question : Json) : CommandElabM Json := do
  let question : Question ← ofExcept (Worker.decode question)
  let resolved ← beside.mapM fun text => liftTermElabM (resolveUsers text)
  let space ← (resolved.bind (·.toOption)).elim (pure .anonymous) namespaceAround
  return Worker.encode (← answer space assumed question keepsScopes)

end LeanBridge.Extract
