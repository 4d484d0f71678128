import LeanBridgeExtract.Mutation
import LeanBridgeExtract.Outline

/-!
Putting faulty variants in a function's place, in compiled code only.

The function is replaced by one that asks `LeanBridge.Variant.current` which variant to run, and all
that calls it is compiled again. So one program serves every variant, and no statement changes.
-/

namespace LeanBridge.Extract
open Lean Meta Elab

/-- The variants of one definition. Names are sent back as `targetJson` gave them. -/
structure Variation where
  target : Json
  written : Array Json
  edits : Array Edit
  /-- How many of the edits that Lean accepts to take. -/
  most : Nat
  deriving FromJson, ToJson

def nameOfJson (json : Json) : Name :=
  (json.getArr?.toOption.getD #[]).foldl (fun name part => part.getNat?.toOption.elim (name.str part.getStr?.toOption.get!) name.num) .anonymous

def nameJson (name : Name) : Json := toJson <| name.components.map fun
  | .num _ n => toJson n
  | part => Json.str part.getString!

def bodyText (body : Expr) : MetaM String := return (← ppExpr body).pretty 90

/-- The declaration that the user means, or else the several that fit and all that are known. -/
def resolveUsers (text : String) : TermElabM (Except (List String × Array String) Name) := do
  let declarations ← ownDeclarations
  let own := declarations.map (·.name) |>.filter (answersTo · text)
  let resolved := (← resolveGlobalName text.toName).filterMap fun (name, fields) => if fields.isEmpty then some name else none
  let exact := own.filter (userName · == text)
  let candidates := [exact.toList, resolved.filter (isUsers (← getEnv)), own.toList].find? (!·.isEmpty) |>.getD []
  if let [name] := candidates then return .ok name
  let known := declarations.filter (!·.isTheorem) |>.map (userName ·.name)
  return .error (candidates.map userName, known)

/-- A function that the user named: its helpers, the sites in their bodies, and the definitions of its type. -/
def targetJson (name : Name) : TermElabM Json := do
  let env ← getEnv
  let definitions := (← ownDeclarations).filter (· matches .defnInfo _ | .opaqueInfo _)
  let info ← getConstInfo name
  let some code := codeOf? env name | return obj [("tag", "unfit"), ("reason", "it is not a definition whose body can be seen here")]
  if !hasCode env name && !hasUnprovedCode env name || (← isTypeFormerType info.type) || isUnknown env name then
    return obj [("tag", "unfit"), ("reason", "it is not a function that can be run")]
  let isOfType (other : ConstantInfo) : MetaM Bool :=
    pure (other.name != name && other.levelParams.length == info.levelParams.length && hasCode env other.name)
      <&&> isDefEq (other.instantiateTypeLevelParams (info.levelParams.map .param)) info.type
  let everything := env.constants.fold (init := #[]) fun found other _ =>
    if other.getRoot == name.getRoot && isUsers env other && !(privateToUserName other).isInternalDetail then found.push other else found
  let alike ← ((definitions.map (·.name)) ++ everything.qsort Name.lt).toList.eraseDups.filterM fun other => do isOfType (← getConstInfo other)
  let helpers ← (reachedFrom env code).toList.filterM fun helper =>
    pure (helper != name && name.isPrefixOf helper && hasCode env helper && !(privateToUserName helper).isInternalDetail)
      <&&> not <$> isMatcher helper
  let described (name : Name) : List (String × Json) := [("id", nameJson name), ("name", userName name)]
  return obj <| described name ++ [
    ("tag", Json.str "target"), ("alike", toJson (alike.map fun other => obj (described other))),
    ("parts", toJson (← (name :: helpers).mapM fun part => do
      let body := (codeOf? env part).get!
      return obj (described part ++ [("body", Json.str (← bodyText body)), ("sites", .arr (← sitesJson part body))])))]

/-- Runs the variant in force if it is one of `variants`, and otherwise `usual`. -/
def dispatch (target : ConstantInfo) (usual : Name) (variants : Array (Nat × Name)) : MetaM Expr :=
  forallTelescope target.type fun xs result => do
    let call (name : Name) := mkAppN (.const name (target.levelParams.map .param)) xs
    let current := mkApp (.const `LeanBridge.Variant.current []) (.const ``Unit.unit [])
    withLetDecl `variant (.const ``Nat []) current fun variant => do
      let choice ← variants.foldrM (init := call usual) fun (number, name) rest => do
        return mkApp4 (.const ``cond [← getLevel result]) result (mkApp2 (.const ``Nat.beq []) variant (mkNatLit number)) (call name) rest
      mkLambdaFVars xs (← mkLetFVars #[variant] choice)

/-- The precondition `pre` at some arguments: at all of them, or at each that it fits if it takes one. -/
def preconditionAt (pre : Name) (arguments : Array Expr) : MetaM (Array Expr) := do
  let applied? (xs : Array Expr) : MetaM (Option Expr) := do
    let some p ← observing? (mkAppM pre xs) | return none
    if (← whnfD (← inferType p)).isConstOf ``Bool then mkEq p (toExpr true) else return if ← isProp p then some p else none
  if let some p ← applied? arguments then return #[p]
  let each ← arguments.filterMapM (applied? #[·])
  if each.isEmpty then throwError "the precondition `{userName pre}` is not a predicate on the target's arguments"
  return each

def dataAmong (xs : Array Expr) : MetaM (Array Expr) := xs.filterM fun x => do not <$> (isProof x <||> isStaticType (← inferType x))

/-- `∀ xs, pre xs → target xs = original xs`, which a variant breaks exactly if it differs from the target. -/
def sameAsOriginal (target : ConstantInfo) (number : Nat) (pre : Option Name) : MetaM Expr := do
  let name := jobName `original number
  let value := Expr.const target.name (target.levelParams.map .param)
  runAsDefined #[value]
  addAndCompile (.opaqueDecl { name, levelParams := target.levelParams, type := target.type, value, isUnsafe := false })
  let constant := atSmallestUniverse target
  forallTelescope (← inferType constant) fun xs _ => do
    let same ← mkEq (mkAppN constant xs) (mkAppN (.const name constant.constLevels!) xs)
    mkForallFVars xs (← mkArrowN (← pre.elim (pure #[]) (preconditionAt · (← dataAmong xs))) same)

/-- Numbers the variants from 1, and makes all code that is compiled from now on obey the one in force. -/
def installVariants (variations : Array Variation) (statements : Array Expr) : TermElabM (Array Json) := do
  let env ← getEnv
  let mut (definitions, described) := (#[], #[])
  let mut variants : NameMap (Array (Nat × Name)) := {}
  for variation in variations do
    let target ← getConstInfo (nameOfJson variation.target)
    let mut own := #[]
    for written in variation.written do
      described := described.push (obj [("tag", "written"), ("target", variation.target), ("written", written)])
      own := own.push (described.size, nameOfJson written)
    let mut bodies := #[]
    for edit in variation.edits do
      if bodies.size ≥ variation.most then break
      let some { body, before, after } ← mutate? (codeOf? env target.name).get! edit | continue
      if bodies.contains body then continue
      bodies := bodies.push body
      described := described.push (obj [("tag", "mutant"), ("target", variation.target), ("before", before), ("after", after), ("body", ← bodyText body)])
      definitions := definitions.push (standIn (jobName `mutant described.size) target body)
      own := own.push (described.size, jobName `mutant described.size)
    variants := variants.insert target.name own
  runAsDefined ((variations.flatMap (·.written)).map fun written => .const (nameOfJson written) [])
  redirect statements definitions (variants.foldl (init := {}) fun all name own => all.insert name (dispatch · · own))
  return described

end LeanBridge.Extract
