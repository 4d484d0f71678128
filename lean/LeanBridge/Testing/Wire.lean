module

public import LeanBridge.Value

/-!
Values on their way to Python and back, where they are shrunk and saved.

A value is its nodes in preorder, with `\x1f` between them. A node is the number of its children, a
letter for its kind, and a label.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

namespace Value

partial def nodes (out : Array String) : Value → Array String
  | .number n => out.push s!"0n{n}"
  | .literal text => out.push ("0l" ++ text)
  | .char character => out.push s!"0h{character.toNat}"
  | .string text => text.toList.foldl (fun out c => nodes out (.char c)) (out.push s!"{text.length}t")
  | .ctor name parts => parts.foldl nodes (out.push s!"{parts.length}c{name}")
  | .record parts => parts.foldl nodes (out.push s!"{parts.length}r")
  | .sequence opening _ parts => parts.foldl nodes (out.push s!"{parts.length}s{opening}")
  | .named _ value | .withRepr _ value | .spelled _ value => nodes out value
  | .function => out.push "0f"

def wire (value : Value) : String := "\x1f".intercalate (value.nodes #[]).toList

/-- Names of fields and closing brackets do not come back; reading needs neither. -/
def ofWire (text : String) : Value :=
  let push (node : String) (stack : List Value) :=
    let (digits, rest) := node.toList.span Char.isDigit
    let (parts, stack) := stack.splitAt (String.ofList digits).toNat!
    let label := String.ofList rest.tail
    (· :: stack) <| match rest.headD 'f' with
      | 'n' => .number (label.toInt?.getD 0)
      | 'l' => .literal label
      | 'h' => .char (.ofNat (label.toNat?.getD 0))
      | 't' => .string (.ofList (parts.filterMap fun | .char c => some c | _ => none))
      | 'c' => .ctor label parts
      | 'r' => .record parts
      | 's' => .sequence label "" parts
      | _ => .function
  ((text.splitOn "\x1f").foldr push []).headD .function

/-- The fields, if the value is this constructor or a record, and has `count` of them. -/
def fields? (value : Value) (name : String) (count : Nat) : Option (Nat → Value) :=
  let parts? := match value with
    | .ctor label parts | .sequence label _ parts => if label == name then some parts else none
    | .record parts => if name.isEmpty then some parts else none
    | _ => none
  (parts?.filter (·.length == count)).map fun parts => (parts.getD · .function)

end Value

/-- The inverse of `ToValue`. It refuses what is not a value of the type. -/
class OfValue (α : Type) where
  ofValue : Value → Option α

export OfValue (ofValue)

instance : OfValue Int := ⟨fun | .number n => some n | _ => none⟩
instance : OfValue Nat := ⟨(ofValue · >>= Int.toNat?)⟩
instance : OfValue (Fin n) := ⟨fun value => do let i ← ofValue value; if h : i < n then some ⟨i, h⟩ else none⟩
instance : OfValue (BitVec n) := ⟨(.ofFin <$> ofValue ·)⟩
instance : OfValue UInt8 := ⟨(.ofBitVec <$> ofValue ·)⟩
instance : OfValue UInt16 := ⟨(.ofBitVec <$> ofValue ·)⟩
instance : OfValue UInt32 := ⟨(.ofBitVec <$> ofValue ·)⟩
instance : OfValue UInt64 := ⟨(.ofBitVec <$> ofValue ·)⟩
instance : OfValue Bool := ⟨fun | .literal text => some (text == "true") | _ => none⟩
instance : OfValue Char := ⟨fun | .char character => some character | _ => none⟩
instance : OfValue String := ⟨fun | .string text => some text | _ => none⟩
instance : OfValue Unit := ⟨fun value => discard (value.fields? "(" 0)⟩
instance [OfValue α] : OfValue (List α) := ⟨fun | .sequence _ _ items => items.mapM ofValue | _ => none⟩
instance [OfValue α] : OfValue (Array α) := ⟨(List.toArray <$> ofValue ·)⟩

instance [OfValue α] : OfValue (Vector α n) where
  ofValue value := do
    let items : Array α ← ofValue value
    if h : items.size = n then some ⟨items, h⟩ else none

instance [OfValue α] [OfValue β] : OfValue (α × β) where
  ofValue value := do
    let field ← value.fields? "(" 2
    return (← ofValue (field 0), ← ofValue (field 1))

instance [OfValue α] : OfValue (Option α) where
  ofValue value :=
    (value.fields? "none" 0).map (fun _ => none) <|> (value.fields? "some" 1).bind (fun field => (ofValue (field 0)).map some)

instance [OfValue α] [OfValue β] : OfValue (α ⊕ β) where
  ofValue value :=
    (value.fields? "Sum.inl" 1).bind (fun field => .inl <$> ofValue (field 0))
      <|> (value.fields? "Sum.inr" 1).bind (fun field => .inr <$> ofValue (field 0))

end LeanBridge
end
