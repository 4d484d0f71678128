import LeanBridgeExtract.Reach

/-! The values at which a conjecture is most likely to break: those that its definitions single out. -/

namespace LeanBridge.Extract
open Lean Meta

/-- Where a type of numbers wraps around or loses precision, as a power of two. -/
def widths : List (Name × Nat) := [
  (``UInt8, 8), (``UInt16, 16), (``UInt32, 32), (``UInt64, 64), (``USize, 64), (``Float32, 24), (``Float, 53),
  (``Int8, 7), (``Int16, 15), (``Int32, 31), (``Int64, 63), (``ISize, 63)]

/--
Whether code may relate a number to the size of a value. It does if it takes steps on numbers, or
uses a function of the library that speaks of both a number and a collection, as `List.take` does.
-/
def mayCount (env : Environment) (code : Expr) : Bool :=
  let isStep (e : Expr) := (e.isAppOfArity ``HAdd.hAdd 6 || e.isAppOfArity ``HSub.hSub 6) &&
    [e.appArg!, e.appFn!.appArg!].any fun operand => !operand.hasLooseBVars
  let measures (name : Name) := !isUsers env name && (env.find? name).any fun info =>
    let used := info.type.getUsedConstants
    name == ``Nat.succ || used.contains ``Nat.succ || used.any [``Nat, ``Fin, ``USize, ``String.Pos.Raw].contains &&
      used.any fun other => [``List, ``Array, ``Vector, ``String, ``ByteArray, ``Substring.Raw, `Std].any (·.isPrefixOf other)
  (code.find? isStep).isSome || code.getUsedConstants.any measures

structure Constants where
  numbers : List Nat := []
  words : List String := []
  limits : List Nat := []
  counts : Bool := false
  deriving ToJson

def constantsOf (statement : Expr) : MetaM Constants := do
  let env ← getEnv
  let code := (reachedFrom env statement).toList.flatMap (meaningOf env)
  let (numbers, words) ← literalsIn (statement :: code)
  let used := (statement :: code).flatMap (·.getUsedConstants.toList)
  let limits := widths.filterMap fun (type, width) => if used.any type.isPrefixOf then some (2 ^ width) else none
  -- A length in the statement itself meets no constant unless the statement has one.
  let hasOwn := (← literalsIn [statement]).1.any (· > 2)
  return {
    numbers := numbers.toList.eraseDups, words := words.toList.eraseDups, limits
    counts := (if hasOwn then statement :: code else code).any (mayCount env) }

end LeanBridge.Extract
