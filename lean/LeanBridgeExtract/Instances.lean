import LeanBridgeExtract.Terms

/-! The instances that are there already, and so must not be derived again. -/

namespace LeanBridge.Extract
open Lean Meta

/-- Who wrote an instance: Lean, the runtime or Plausible, an earlier `derive`, or the user. -/
def author (inst : Expr) : MetaM String := do
  let env ← getEnv
  let names ← inst.getUsedConstants.filterM fun name => isInstance name
  let written := names.map privateToUserName |>.filter fun name =>
    !isFromLeanItself env name && ![`LeanBridge, `Plausible].contains name.getRoot
  if written.isEmpty then return "library"
  return if written.all (·.getRoot == `Derived) then "derived" else "user"

def instanceAuthor? (goal : Expr) : ExtractM (Option String) := do
  let some inst ← (try synthInstance? goal catch _ => pure none) | return none
  if (← obstacleToInstance inst goal).isSome then return none
  author inst

/-- Whether the user has said how to make values of `type`, which must then be made whole. -/
def hasOwnProducer (type : Expr) : MetaM Bool := type.getAppFn.constName?.elim (pure false) isMade <||>
  [`LeanBridge.Arbitrary, `LeanBridge.Enum].anyM fun cls => do
    let .some inst ← (try trySynthInstance (.app (.const cls []) type) catch _ => pure .none) | return false
    let inst := if inst.isAppOf `LeanBridge.Plausible.oursFromTheirs then inst.appArg! else inst
    let some head := inst.getAppFn.constName? | return false
    return (← author (.const head [])) == "user"

def dataClasses : List Name :=
  [`LeanBridge.Arbitrary, `LeanBridge.Enum, `LeanBridge.ToValue, `LeanBridge.OfValue, ``DecidableEq, ``Hashable, ``Repr]

/-- The types among the arguments of `type`, as `Nat` is in `List Nat`. -/
def typeParts (type : Expr) : MetaM (Array Expr) :=
  (if type.isArrow then #[type.bindingDomain!, type.bindingBody!] else type.getAppArgs).filterM fun arg =>
    do isDefEq (← inferType arg) (.sort .one)

/-- The classes that `type` has an instance of, given that its parts have. -/
def dataInstances (type : Expr) : ExtractM Json := do
  let parts ← typeParts type
  let found ← dataClasses.filterMapM fun cls => do
    let some goal ← (observing? (mkAppM cls #[type]) : MetaM _) | return none
    let assumed ← parts.mapM fun part => return (`inst, ← mkAppM cls #[part])
    withLocalDeclsDND assumed fun _ => do
      return (← instanceAuthor? goal).map fun by_ => (cls.getString!, Json.str by_)
  return obj found

def producerClasses : List (String × Name) :=
  [("generator", `LeanBridge.ArbitrarySizedSuchThat), ("enumerator", `LeanBridge.EnumSizedSuchThat)]

/-- Whether some instance of `cls` could be about `relation`; most have none, and that is quick. -/
def mayHaveInstance (cls relation : Name) : MetaM Bool := withNewMCtxDepth do
  let (args, _, _) ← forallMetaTelescope (← getConstInfo cls).type
  let candidates ← (← getGlobalInstancesIndex).getUnify (mkAppN (.const cls []) args)
  candidates.anyM fun candidate => return (← inferType candidate.val).getUsedConstants.contains relation

/-- `fun p => body` over the tuple of `outputs`, with the tuple's type. -/
def overTuple (outputs : List Expr) (body : Expr) : MetaM (Expr × Expr) :=
  match outputs with
  | [] => throwError "no outputs"
  | [x] => return (← inferType x, ← mkLambdaFVars #[x] body)
  | x :: rest => do
    let (restType, restPredicate) ← overTuple rest body
    let type ← mkAppM ``Prod #[← inferType x, restType]
    withLocalDeclD `p type fun p => do
      let inner := restPredicate.beta #[← mkAppM ``Prod.snd #[p]]
      return (type, ← mkLambdaFVars #[p] (inner.replaceFVar x (← mkAppM ``Prod.fst #[p])))

def subsets : List α → List (List α)
  | [] => [[]]
  | a :: rest => subsets rest |>.flatMap fun others => [others, a :: others]

/-- The generators, enumerators and checkers that exist for `body`, each with its outputs. -/
def relationInstances (args : Array Expr) (body : Expr) : ExtractM (Array Json) := do
  let some relation := body.getAppFn.constName? | return #[]
  let entry (kind by_ : String) (outputs : List Expr) :=
    obj [("kind", kind), ("author", by_), ("outputs", toJson (outputs.map args.idxOf))]
  let mut found := #[]
  if let some by_ ← instanceAuthor? (.app (.const ``Decidable []) body) then
    found := found.push (entry "decidable" by_ [])
  else if ← mayHaveInstance `LeanBridge.DecOpt relation then
    if let some by_ ← instanceAuthor? (.app (.const `LeanBridge.DecOpt []) body) then
      found := found.push (entry "checker" by_ [])
  for (kind, cls) in producerClasses do
    unless ← mayHaveInstance cls relation do continue
    let data ← args.toList.filterM fun x => return !(← isStaticType (← inferType x))
    for outputs in subsets (data.take 8) do
      let some (type, predicate) ← (observing? (overTuple outputs body) : MetaM _) | continue
      if let some by_ ← instanceAuthor? (mkApp2 (.const cls []) type predicate) then
        found := found.push (entry kind by_ outputs)
  return found

end LeanBridge.Extract
