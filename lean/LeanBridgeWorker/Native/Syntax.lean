module
public import Lean.Compiler.IR.Basic

/-! The C spelling of the types, variables and literals of Lean's IR. -/

public section
namespace LeanBridge.Worker.Native
open Lean IR

def cType : IRType → String
  | .float => "double"
  | .float32 => "float"
  | .uint8 => "uint8_t"
  | .uint16 => "uint16_t"
  | .uint32 => "uint32_t"
  | .uint64 => "uint64_t"
  | .usize => "size_t"
  | _ => "lean_object*"

/-- How `lean.h` names a scalar type, as in `lean_ctor_get_uint8`. -/
def scalarName : IRType → String
  | .float => "float"
  | .float32 => "float32"
  | .uint8 => "uint8"
  | .uint16 => "uint16"
  | .uint32 => "uint32"
  | .uint64 => "uint64"
  | _ => "usize"

/-- What follows `lean_box` and `lean_unbox` for a type. -/
def boxSuffix : IRType → String
  | type@.float | type@.float32 | type@.uint32 | type@.uint64 | type@.usize => "_" ++ scalarName type
  | _ => ""

def cVariable (x : VarId) : String := s!"x{x.idx}"

def cArgument : Arg → String
  | .var x => cVariable x
  | .erased => "lean_box(0)"

def commas (items : Array String) : String := ", ".intercalate items.toList

def scalarOffset (words bytes : Nat) : String := s!"sizeof(void*) * {words} + {bytes}"

/-- Octal escapes have a fixed width, so unlike hexadecimal ones they cannot swallow a digit. -/
def cString (text : String) : String :=
  let escape (quoted : String) (byte : UInt8) :=
    let n := byte.toNat
    let c := Char.ofNat n
    if 32 ≤ n && n < 127 && c != '"' && c != '\\' && c != '?' then quoted.push c
    else quoted ++ s!"\\{n / 64}{n / 8 % 8}{n % 8}"
  (text.toUTF8.foldl escape "\"").push '"'

def cLiteral (type : IRType) : LitVal → String
  | .str text => s!"lean_mk_string_unchecked({cString text}, {text.utf8ByteSize}, {text.length})"
  | .num n =>
    if type.isScalar then s!"{n}ULL"
    else if n < UInt32.size then s!"lean_unsigned_to_nat({n}u)"
    else s!"lean_cstr_to_nat(\"{n}\")"

end LeanBridge.Worker.Native
