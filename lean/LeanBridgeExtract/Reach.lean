import LeanBridgeExtract.Basic

/-! The user's declarations that a statement depends on. -/

namespace LeanBridge.Extract
open Lean Meta

/-- `opaque f : T` with no body evaluates to a default that the user never chose. -/
def isBodiless (env : Environment) (info : OpaqueVal) : Bool :=
  let rec body : Expr → Expr
    | .lam _ _ e _ => body e
    | e => e
  let implemented := (implementation? env info.name).isSome || isExtern env info.name
    || (unsafeTwin? env info.name).isSome
  !implemented && [``Inhabited.default, ``Classical.ofNonempty].any (body info.value).isAppOf

def axiomsOf (env : Environment) (name : Name) : Array Name :=
  let _ : MonadEnv Id := ⟨env, fun _ => ()⟩
  collectAxioms (m := Id) name

/-- Whether the constant rests on a `sorry`, or on an axiom of the user's. -/
def isUnproved (env : Environment) (name : Name) : Bool :=
  isUsers env name && (axiomsOf env name).any fun assumed => assumed == ``sorryAx || isUsers env assumed

def jobName (kind : Name) (number : Nat) : Name := `LeanBridgeJob ++ kind.appendIndexAfter number

/-- The start of the names of the copies that run a function as it is defined. -/
def faithfulSpace : Name := `LeanBridgeJob.Faithful

/-- Whether the compiler runs something else for a definition, with no proof that it is the same. -/
def hasUnprovedCode (env : Environment) (name : Name) : Bool :=
  if let some entry := csimpOf? env name then entry.proof.getRoot != `LeanBridgeJob && isUnproved env entry.proof
  else
    -- Lean itself implements computed fields.
    let isImplemented := (implementation? env name).any (· != Internals.overrideName name)
    (isImplemented || isExtern env name) && isUsers env name && env.find? name matches some (.defnInfo _)

/-- The code that gives a constant its meaning: its body with the recursive calls as the user wrote them. -/
def codeOf? (env : Environment) (name : Name) : Option Expr :=
  let replacement := ((csimpOf? env name).map (·.replacement) <|> implementation? env name).filter fun other =>
    !faithfulSpace.isPrefixOf other && !hasUnprovedCode env name
  let info := env.find? name
  (do return .const (← replacement) ((← info).levelParams.map .param))
    <|> recursiveBody? env name
    <|> (unsafeTwin? env name <|> info).bind fun
      | .defnInfo { value, .. } | .opaqueInfo { value, .. } => some value
      | _ => none

/-- Whether the user has named a function or value, and has not yet said what it is. -/
def isUnknown (env : Environment) (name : Name) : Bool :=
  match env.find? name with
  | some (.axiomInfo _) => !hasCode env name
  | some (.opaqueInfo info) => isBodiless env info || hasGap info.value || (flawsOf env).misread.contains name
  | some (.defnInfo _) => (codeOf? env name).any hasGap || (flawsOf env).misread.contains name
  | _ => false

/-- The terms that give a constant its meaning. Proofs have none. -/
def meaningOf (env : Environment) (name : Name) : List Expr :=
  match env.find? name with
  | some (.inductInfo info) => info.type :: info.ctors.filterMap fun ctor => (env.find? ctor).map (·.type)
  | some (.thmInfo _) | none => []
  | some info => info.type :: (codeOf? env name).toList

partial def reachedFrom (env : Environment) (e : Expr) (found : NameSet := {}) (stopsAt : Name → Bool := fun _ => false) : NameSet :=
  e.getUsedConstants.foldl (init := found) fun found name =>
    if found.contains name || !isUsers env name then found
    else if stopsAt name then found.insert name
    else (meaningOf env name).foldl (fun found part => reachedFrom env part found stopsAt) (found.insert name)

/-- The value of sums, products and powers of numerals, such as `60 * 60 * 24`. -/
partial def foldedNumber? (e : Expr) : Option Nat := do
  let operands (_ : Unit) := (·, ·) <$> foldedNumber? e.appFn!.appArg! <*> foldedNumber? e.appArg!
  let is (operator : Name) := e.isAppOfArity operator 6
  if is ``HAdd.hAdd then (operands ()).map fun (a, b) => a + b
  else if is ``HSub.hSub then (operands ()).map fun (a, b) => a - b
  else if is ``HMul.hMul then (operands ()).map fun (a, b) => a * b
  else if is ``HDiv.hDiv then (operands ()).map fun (a, b) => a / b
  else if is ``HPow.hPow then (operands ()).bind fun (a, b) => if a.log2 * b ≤ 256 && b ≤ 256 then some (a ^ b) else none
  else if is ``HShiftLeft.hShiftLeft then (operands ()).bind fun (a, b) => if b ≤ 256 then some (a <<< b) else none
  else e.nat? <|> e.rawNatLit?

/-- The numbers and the strings that the terms spell out, a character counting as a string. -/
def literalsIn (terms : List Expr) : MetaM (Array Nat × Array String) := do
  let found ← IO.mkRef (#[], #[])
  for term in terms do
    term.forEach' fun e => do
      if e.isAppOf ``panicWithPosWithDecl || e.isAppOf ``sorryAx then return false
      let isCharacter := e.isAppOfArity ``Char.ofNat 1 && e.appArg!.isRawNatLit
      found.modify fun (numbers, words) => match e with
        | .lit (.natVal n) => (numbers.push n, words)
        | .lit (.strVal text) => (numbers, words.push text)
        | _ =>
          if isCharacter then (numbers, words.push (Char.ofNat e.appArg!.rawNatLit?.get!).toString)
          else (if e.getAppNumArgs == 6 then numbers ++ (foldedNumber? e).toArray else numbers, words)
      return !isCharacter
  found.get

end LeanBridge.Extract
