module

public import LeanBridge.Buckets

/-! One untyped view of data, which serves printing, measuring and spotting repeats. -/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- A value as the Lean term that builds it. -/
inductive Value where
  | number (n : Int)
  /-- Text that needs no parentheses, such as `true` or `(by decide)`. -/
  | literal (text : String)
  | string (text : String)
  | char (character : Char)
  | ctor (name : String) (fields : List Value)
  | record (fields : List Value)
  /-- `name := value`, in a record or as a named argument. -/
  | named (name : String) (value : Value)
  | sequence (opening closing : String) (items : List Value)
  /-- A value whose type has a `Repr` instance of the user's own. -/
  | withRepr (repr : Nat → Std.Format) (value : Value)
  /-- A value that stands for another, as a table does for a function. -/
  | spelled (text : Unit → String) (value : Value)
  | function
  deriving Inhabited

namespace Value

def tuple (items : List Value) : Value := .sequence "(" ")" items

def proof : Value := .literal "(by decide)"

mutual
/-- Appends the term to `out`; `custom` lets the user's `Repr` instances speak. -/
partial def write (custom argument : Bool) (out : String) : Value → String
  | .number n => if argument && n < 0 then out ++ s!"({n})" else out ++ toString n
  | .literal text | .ctor text [] => out ++ text
  | .string text => out ++ text.quote
  | .char character => out ++ character.quote
  | .spelled text _ =>
    let text := text ()
    if argument && (text.contains ' ' || text.startsWith "-") then out ++ s!"({text})" else out ++ text
  | .ctor name fields =>
    let out := (if argument then out.push '(' else out) ++ name
    let out := fields.foldl (fun out field => write custom true (out.push ' ') field) out
    if argument then out.push ')' else out
  | .record fields => writeAll custom (out ++ "{ ") fields ++ " }"
  | .named name value =>
    let out := write custom false ((if argument then out.push '(' else out) ++ name ++ " := ") value
    if argument then out.push ')' else out
  | .sequence opening closing items => writeAll custom (out ++ opening) items ++ closing
  | .withRepr repr value =>
    if custom then out ++ (repr (if argument then max_prec else 0)).pretty
    else write custom argument out value
  | .function => out ++ "<function>"

partial def writeAll (custom : Bool) (out : String) : List Value → String
  | [] => out
  | first :: rest =>
    rest.foldl (fun out item => write custom false (out ++ ", ") item) (write custom false out first)
end

/-- A Lean term, on one line, that elaborates to the value. -/
def text (value : Value) : String := value.write false false ""

def reprPrec (value : Value) (precedence : Nat) : Std.Format :=
  value.write true (precedence ≥ max_prec) ""

/-- Constructors in the value. Literals and tuples count for nothing; a list counts its cells. -/
partial def size : Value → Nat
  | .ctor _ parts | .record parts => parts.foldl (· + size ·) 1
  | .sequence "(" _ parts => parts.foldl (· + size ·) 0
  | .sequence _ _ parts => parts.foldl (· + size · + 1) 1
  | .named _ value | .withRepr _ value | .spelled _ value => size value
  | _ => 0

partial def digest : Value → UInt64
  | .number n => hash n
  | .literal text | .string text => hash text
  | .char character => hash character.toNat
  | .ctor name parts => parts.foldl (fun h part => mixHash h (digest part)) (hash name)
  | .record parts | .sequence _ _ parts => parts.foldl (fun h part => mixHash h (digest part)) 7
  | .named _ value | .withRepr _ value | .spelled _ value => digest value
  | .function => 11

/-- Whether two values of one type are known to be equal. Functions never are. -/
partial def same : Value → Value → Bool
  | .number m, .number n => m == n
  | .literal s, .literal t | .string s, .string t => s == t
  | .char c, .char d => c == d
  | .ctor f xs, .ctor g ys => f == g && xs.isEqv ys same
  | .record xs, .record ys | .sequence _ _ xs, .sequence _ _ ys => xs.isEqv ys same
  | .named _ x, .named _ y | .withRepr _ x, .withRepr _ y | .spelled _ x, .spelled _ y => same x y
  | _, _ => false

partial def hasFunction : Value → Bool
  | .ctor _ parts | .record parts | .sequence _ _ parts => parts.any hasFunction
  | .named _ value | .withRepr _ value | .spelled _ value => hasFunction value
  | .function => true
  | _ => false

end Value

abbrev ValueSet := Buckets Value

/-- Adds `value`, and says whether it is new. -/
def ValueSet.insert (set : ValueSet) (value : Value) : Bool × ValueSet :=
  let digest := value.digest
  if set.any digest value.same then (false, set)
  else (true, if value.hasFunction then set else set.add digest value)

class ToValue (α : Type) where
  toValue : α → Value

export ToValue (toValue)

/-- The instance for a type that has a `Repr`, which then prints it inside derived `Repr`s. -/
@[instance_reducible] def ToValue.keepingRepr [Repr α] (view : α → Value) : ToValue α :=
  ⟨fun a => .withRepr (reprPrec a) (view a)⟩

instance : ToValue Nat := ⟨(.number ·)⟩
instance : ToValue Int := ⟨.number⟩
instance : ToValue (Fin n) := ⟨(.number ·.val)⟩
instance : ToValue (BitVec n) := ⟨(.number ·.toNat)⟩
instance : ToValue UInt8 := ⟨(.number ·.toNat)⟩
instance : ToValue UInt16 := ⟨(.number ·.toNat)⟩
instance : ToValue UInt32 := ⟨(.number ·.toNat)⟩
instance : ToValue UInt64 := ⟨(.number ·.toNat)⟩
instance : ToValue Bool := ⟨(.literal <| toString ·)⟩
instance : ToValue Char := ⟨.char⟩
instance : ToValue String := ⟨.string⟩
instance : ToValue Unit := ⟨fun _ => .tuple []⟩
instance {α : Type} {β : α → Type} : ToValue ((a : α) → β a) := ⟨fun _ => .function⟩
instance [ToValue α] : ToValue (List α) := ⟨(.sequence "[" "]" <| ·.map toValue)⟩
instance [ToValue α] : ToValue (Array α) := ⟨(.sequence "#[" "]" <| ·.toList.map toValue)⟩
instance [ToValue α] : ToValue (Vector α n) := ⟨(.sequence "#v[" "]" <| ·.toList.map toValue)⟩
instance [ToValue α] [ToValue β] : ToValue (α × β) := ⟨fun (a, b) => .tuple [toValue a, toValue b]⟩

instance {β : α → Type} [ToValue α] [∀ a, ToValue (β a)] : ToValue (Sigma β) :=
  ⟨fun ⟨a, b⟩ => .sequence "⟨" "⟩" [toValue a, toValue b]⟩

instance [ToValue α] : ToValue (Option α) where
  toValue
    | none => .ctor "none" []
    | some a => .ctor "some" [toValue a]

instance [ToValue α] [ToValue β] : ToValue (α ⊕ β) where
  toValue
    | .inl a => .ctor "Sum.inl" [toValue a]
    | .inr b => .ctor "Sum.inr" [toValue b]

end LeanBridge
end
