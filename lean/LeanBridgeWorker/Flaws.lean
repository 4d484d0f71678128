module
public import LeanBridgeWorker.Examples
public import LeanBridgeWorker.Internals

/-!
What a file's errors mean for its declarations.

Lean goes on after an error, and mostly leaves a `sorry` where it was. But it may also drop a
declaration, or make one of half its text. A later use of a dropped name then becomes a variable.
-/

public section
namespace LeanBridge.Worker
open Lean Elab

/-- A theorem or an `example` of which Lean has no statement, or not the one that was written. -/
structure Unread where
  name : String
  position : Position
  reason : String
  /-- The words of its text. -/
  mentions : Array Name

structure Flaws where
  /-- The line of an error in each of these declarations. -/
  errors : NameMap Nat := {}
  /-- Why each of these may not be what the user wrote, as a clause that follows "it". -/
  misread : NameMap String := {}
  unread : Array Unread := #[]
  deriving Inhabited

initialize flawsExtension : EnvExtension Flaws ← registerEnvExtension (pure {}) (asyncMode := .local)

def flawsOf (env : Environment) : Flaws := flawsExtension.getState env

/-- Whether `e` is a `sorry` that stands for a proof. -/
def isOpenProof (e : Expr) : Bool := e.isAppOf ``sorryAx && e.getAppFn.constLevels!.all (·.isAlwaysZero)

/-- Whether a `sorry` stands for something other than a proof, so that the term has no meaning yet. -/
def hasGap (e : Expr) : Bool := Option.isSome <| e.find? fun part =>
  -- Lean fills a missing case with a failed proof that it cannot arise.
  let isMissingCase := part.isAppOfArity ``False.elim 2 && part.appArg!.hasSyntheticSorry && !part.getAppFn.constLevels!.all (·.isAlwaysZero)
  part.isConstOf ``sorryAx && !isOpenProof part || isMissingCase

/-- A command as it was read. -/
structure Step where
  command : Syntax
  space : Name
  /-- Where the parser began, which is before the command if it had to skip text. -/
  start : String.Pos.Raw
  /-- The line of an error in its syntax. -/
  syntaxError? : Option Nat
  /-- The line of its first error of any kind. -/
  error? : Option Nat
  /-- It is an `example` of a proposition. -/
  isExample := false

private partial def nodes (keep : Syntax → Bool) (stx : Syntax) : Array Syntax :=
  if keep stx then #[stx] else if stx.isQuot then #[] else stx.getArgs.flatMap (nodes keep)

private def namesIn (stx : Syntax) : Array Name := (nodes (·.isIdent) stx).map (·.getId.eraseMacroScopes) |>.filter (!·.isAnonymous)

private structure Declared where
  name : Name
  position : Position
  isStatement : Bool
  /-- The text that gives it its meaning, which leaves out a statement's proof. -/
  meaning : Syntax
  /-- It is a statement, and the parser got as far as its proof. -/
  isStatedWhole : Bool

private def Step.declared (step : Step) (text : FileMap) : Array Declared :=
  let isExample (stx : Syntax) := step.isExample && stx.isOfKind ``Parser.Command.example
  (nodes (fun stx => isExample stx || stx[1].isOfKind ``Parser.Command.declId) step.command).filterMap fun stx => do
    let (label, signature, value) := if isExample stx then (stx[0], stx[1], stx[2]) else (stx[1][0], stx[2], stx[3])
    let (written, position) := (label.getId, text.toPosition (← label.getPos?))
    let isStatement := isExample stx || ["theorem", "lemma"].contains stx[0].getAtomVal
    let name := if isExample stx then exampleName position.line
      else if written.getRoot == `_root_ then written.replacePrefix `_root_ .anonymous else step.space ++ written
    return {
      name, position, isStatement, meaning := if isStatement then signature else stx
      isStatedWhole := isStatement && !signature.hasMissing && value.getPos?.isSome }

/-- The line of text that the parser skipped before `next`, if its indentation makes it the rest of the command before. -/
private def strayLine? (text : FileMap) (next : Step) : Option Nat :=
  let skipped := text.toPosition next.start
  if next.start < next.command.getPos?.getD 0 && skipped.column > 0 then some skipped.line else none

/-- The environment, with a record of what the errors of the steps have spoiled. -/
def withFlaws (env : Environment) (text : FileMap) (steps : Array Step) : IO Environment := do
  let strays := steps.mapIdx fun index _ => steps[index + 1]?.bind (strayLine? text)
  unless steps.any (fun step => step.error?.isSome || step.isExample) || strays.any (·.isSome) do return env
  let constants ← Internals.writtenConstants env
  let byLine := constants.groupByKey (·.2.line)
  let mut flaws : Flaws := {}
  let mut dropped : Array (Name × String) := #[]
  let mut hasErred := false
  for step in steps, stray? in strays, index in 0...steps.size do
    let (syntaxError?, error?) := (step.syntaxError? <|> stray?, step.error? <|> stray?)
    hasErred := hasErred || error?.isSome
    let some range := step.command.getRange?.filter fun _ => hasErred || step.isExample | continue
    let declared := step.declared text
    let made := ((text.toPosition range.start).line...=(text.toPosition range.stop).line).toArray.flatMap (byLine.getD · #[])
      |>.filter fun (_, position) => range.contains (text.ofPosition position)
    -- Lean is silent about an error that follows from another.
    let fault := error?.elim "uses a declaration that has an error" (s!"has an error on line {·}")
    let doubt? (meaning : Syntax) (isStatedWhole : Bool) : Option String :=
      (syntaxError?.filter fun _ => !isStatedWhole).map (s!"has a syntax error on line {·}") <|> dropped.findSome? fun (name, fault) => do
        guard ((namesIn meaning).any fun used => used.isSuffixOf name || used.getRoot.isSuffixOf name)
        return s!"uses `{name}`, which {fault}"
    for (info, position) in made do
      let own? := declared.find? (·.position == position)
      if let some line := error? then flaws := { flaws with errors := flaws.errors.insert info.name line }
      let faulty? := if info.type.hasSyntheticSorry && hasGap info.type then some fault else none
      if let some doubt := doubt? (own?.elim step.command (·.meaning)) (own?.any (·.isStatedWhole)) <|> faulty? then
        flaws := { flaws with misread := flaws.misread.insert info.name doubt }
    for each in declared do
      let constant? := (made.find? (·.2 == each.position)).map (·.1.name)
      if each.isStatement then
        let missing := (doubt? each.meaning each.isStatedWhole).getD (if hasErred then fault else "has a hole that only its proof fills")
        let some doubt := constant?.elim (some missing) flaws.misread.find? | continue
        -- The parser may have skipped most of it.
        let stop := (steps[index + 1]?.bind (·.command.getPos?)).getD text.source.rawEndPos
        let words := (String.Pos.Raw.extract text.source (text.ofPosition each.position) stop).split (!isIdRest ·)
        let mentions := words.toArray.map (Name.mkSimple ·.toString)
        flaws := { flaws with unread := flaws.unread.push { name := shownName each.name, position := each.position, reason := s!"it {doubt}", mentions } }
      else if constant?.isNone && !constants.any (privateToUserName ·.1.name == each.name) then
        dropped := dropped.push (each.name, fault)
    if step.command.isOfKind ``Parser.Command.variable && syntaxError?.isSome then
      dropped := dropped ++ step.command[1].getArgs.flatMap fun binder => (namesIn binder[1]).map (·, fault)
  return flawsExtension.setState env flaws

end LeanBridge.Worker
