module

/-! Writing replies as JSON. Lean's own would bring `import Lean` into the user's file. -/

public section
set_option autoImplicit true
namespace LeanBridge.Job

/-- Appends a value to a text as JSON. -/
class Encode (α : Type) where
  encode : String → α → String

private def isPlainFrom (bytes : @& ByteArray) (index : Nat) : Bool :=
  if h : index < bytes.size then
    if bytes[index] < 32 || bytes[index] == '"'.toUInt8 || bytes[index] == '\\'.toUInt8 then false
    else isPlainFrom bytes (index + 1)
  else true

private def pushEscaped (out : String) (c : Char) : String :=
  if c == '"' || c == '\\' then (out.push '\\').push c
  else if c.toNat < 32 then ((out ++ "\\u00").push (c.toNat / 16).digitChar).push (c.toNat % 16).digitChar
  else out.push c

def encodeString (out text : String) : String :=
  (if isPlainFrom text.toUTF8 0 then out.push '"' ++ text else text.toList.foldl pushEscaped (out.push '"')).push '"'

instance : Encode String := ⟨encodeString⟩
instance : Encode Bool := ⟨(· ++ toString ·)⟩
instance : Encode Nat := ⟨(· ++ toString ·)⟩
instance : Encode Int := ⟨(· ++ toString ·)⟩

instance [Encode α] : Encode (List α) where
  encode
    | out, [] => out ++ "[]"
    | out, first :: rest => (rest.foldl (fun out => Encode.encode (out.push ',')) (Encode.encode (out.push '[') first)).push ']'

instance [Encode α] : Encode (Option α) := ⟨fun out value => value.elim (out ++ "null") (Encode.encode out)⟩

end LeanBridge.Job
end
