module

/-! Reading requests from JSON. -/

public section
set_option autoImplicit true
namespace LeanBridge.Job

/-- A parsed request. Python writes no white space, no `null`, and no number but an integer. -/
inductive Json where
  | bool (value : Bool)
  | number (value : Int)
  | string (value : String)
  | array (items : List Json)
  | object (fields : List (String × Json))

/-! Each reader gives what it has read and the characters that are left. -/

private def readDigits (value : Nat) : List Char → Nat × List Char
  | all@(c :: rest) => if c.isDigit then readDigits (10 * value + (c.toNat - '0'.toNat)) rest else (value, all)
  | [] => (value, [])

/-- After the opening quote. Python gives a code only for a control character. -/
private def readString (out : String) : List Char → Option (String × List Char)
  | [] => none
  | c :: rest =>
    if c == '"' then some (out, rest)
    else if c != '\\' then readString (out.push c) rest
    else match rest with
      | 'u' :: _ :: _ :: high :: low :: rest =>
        let digit (c : Char) := if c.isDigit then c.toNat - '0'.toNat else c.toNat - 'a'.toNat + 10
        readString (out.push (.ofNat (16 * digit high + digit low))) rest
      | c :: rest =>
        readString (out.push ([('n', '\n'), ('t', '\t'), ('r', '\r'), ('b', '\x08'), ('f', '\x0c')].lookup c |>.getD c)) rest
      | [] => none

/-- After the opening bracket: items with commas between them, up to `closing`. -/
private partial def readItems (item : List Char → Option (α × List Char)) (closing : Char) (found : List α)
    (text : List Char) : Option (List α × List Char) := do
  if found.isEmpty && text.head? == some closing then return ([], text.tail)
  let (next, c :: rest) ← item text | none
  if c == ',' then readItems item closing (next :: found) rest
  else if c == closing then some ((next :: found).reverse, rest)
  else none

private partial def readValue (text : List Char) : Option (Json × List Char) := do
  let readField (text : List Char) := do
    let (.string name, ':' :: rest) ← readValue text | none
    (readValue rest).map fun (value, rest) => ((name, value), rest)
  let c :: rest := text | none
  if c == '"' then (readString "" rest).map (.map .string id)
  else if c == '[' then (readItems readValue ']' [] rest).map (.map .array id)
  else if c == '{' then (readItems readField '}' [] rest).map (.map .object id)
  else if c.isDigit then some ((readDigits 0 text).map (fun (n : Nat) => .number n) id)
  else if c == '-' && rest.head?.any Char.isDigit then some ((readDigits 0 rest).map (fun (n : Nat) => .number (-n)) id)
  else if "true".toList.isPrefixOf text then some (.bool true, text.drop 4)
  else if "false".toList.isPrefixOf text then some (.bool false, text.drop 5)
  else none

def Json.parse (text : String) : Except String Json :=
  match readValue text.toList with
  | some (json, []) | some (json, ['\n']) => .ok json
  | _ => .error "it is not JSON"

/-- Reads a value, or says what is wrong with it. -/
class Decode (α : Type) where
  decode : Json → Except String α

instance : Decode Bool := ⟨fun | .bool value => .ok value | _ => .error "`true` or `false` was expected"⟩
instance : Decode Int := ⟨fun | .number value => .ok value | _ => .error "a number was expected"⟩
instance : Decode Nat := ⟨fun | .number (.ofNat value) => .ok value | _ => .error "a natural number was expected"⟩
instance : Decode UInt64 := ⟨(Nat.toUInt64 <$> Decode.decode ·)⟩
instance : Decode String := ⟨fun | .string value => .ok value | _ => .error "a string was expected"⟩
instance [Decode α] : Decode (List α) := ⟨fun | .array items => items.mapM Decode.decode | _ => .error "a list was expected"⟩

@[nospecialize] def Json.field [Decode α] (json : Json) (name : String) : Except String α := do
  let .object fields := json | throw "an object was expected"
  let some value := fields.lookup name | throw s!"`{name}` is missing"
  (Decode.decode value).mapError (s!"in `{name}`, {·}")

end LeanBridge.Job
end
