import LeanBridgeExtract.Runnable

/-! The user's declarations that a statement depends on. -/

namespace LeanBridge.Extract
open Lean Meta

def isUsers (env : Environment) (name : Name) : Bool := !isFromLeanItself env name && name.getRoot != `LeanBridge

/-- What the compiler ran for a constant: its body with the recursive calls as the user wrote them. -/
def codeOf? (env : Environment) (name : Name) : Option Expr :=
  let replacement := Compiler.getImplementedBy? env name <|> ((Compiler.CSimp.ext.getState env).map.find? name |>.map (·.toDeclName))
  let info := env.find? name
  (do return .const (← replacement) ((← info).levelParams.map .param))
    <|> (Elab.Structural.eqnInfoExt.find? env name).map (·.value) <|> (Elab.WF.eqnInfoExt.find? env name).map (·.value)
    <|> (env.find? (Compiler.mkUnsafeRecName name) <|> info).bind fun
      | .defnInfo { value, .. } | .opaqueInfo { value, .. } => some value
      | _ => none

/-- Whether the user has named a function or value, and has not yet said what it is. -/
def isUnknown (env : Environment) (name : Name) : Bool :=
  match env.find? name with
  | some (.axiomInfo _) => (IR.findEnvDecl env name).isNone
  | some (.opaqueInfo info) => isBodiless env info || info.value.hasSorry
  | some (.defnInfo _) => (codeOf? env name).any (·.hasSorry)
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

/-- The numbers and the strings that the terms spell out, a character counting as a string. -/
def literalsIn (terms : List Expr) : MetaM (Array Nat × Array String) := do
  let found ← IO.mkRef (#[], #[])
  for term in terms do
    term.forEach' fun e => do
      if e.isAppOf ``panicWithPosWithDecl then return false
      let isCharacter := e.isAppOfArity ``Char.ofNat 1 && e.appArg!.isRawNatLit
      found.modify fun (numbers, words) => match e with
        | .lit (.natVal n) => (numbers.push n, words)
        | .lit (.strVal text) => (numbers, words.push text)
        | _ => (numbers, if isCharacter then words.push (Char.ofNat e.appArg!.rawNatLit?.get!).toString else words)
      return !isCharacter
  found.get

end LeanBridge.Extract
