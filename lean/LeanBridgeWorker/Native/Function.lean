module
public import LeanBridgeWorker.Native.Linkage
import Lean.Runtime

/-!
One IR function as C. Lean's own emitter cannot serve here: it reads a form of the code that is not
kept in `.olean` files, so it handles only the current module, whereas the IR is kept for all.
-/

namespace LeanBridge.Worker.Native
open Lean IR

public structure Program where
  /-- The declarations reached so far, in the order in which they were met. -/
  callees : Array Callee := #[]
  indices : Std.HashMap Name Nat := {}
  /-- The runtime's modules whose code is taken from its object files, by the start of their names. -/
  linked : List Name

public abbrev ProgramM := ReaderT Environment (EStateM String Program)

/-- Looks a declaration up, and adds it to the program if it is new. -/
public def reach (name : Name) : ProgramM Callee := do
  let program ← get
  if let some callee := program.indices[name]?.bind (program.callees[·]?) then return callee
  let index := program.callees.size
  -- Numbered symbols keep the text, and so the cached program, the same wherever the file lies.
  let callee ← ofExcept (resolve (← read) name s!"job_f{index}" program.linked)
  modify fun p => { p with callees := p.callees.push callee, indices := p.indices.insert name index }
  return callee

structure Body where
  text : String := ""
  declarations : String := ""
  types : Std.HashMap Index IRType := {}
  /-- For a variable that is a field of a constructor, that constructor and the field's number. -/
  fields : Std.HashMap Index (VarId × Nat) := {}
  joinPoints : Std.HashMap Index (Array Param) := {}

abbrev BodyM := StateT Body ProgramM

def line (text : String) : BodyM Unit :=
  modify fun body => { body with text := (body.text ++ text).push '\n' }

def declare (x : VarId) (type : IRType) : BodyM Unit :=
  modify fun body => { body with
    declarations := body.declarations ++ s!"{cType type} {cVariable x};\n"
    types := body.types.insert x.idx type }

def allocation (info : CtorInfo) : String :=
  s!"job_alloc_ctor({info.cidx}, {info.size}, {scalarOffset info.usize info.ssize})"

def emitAssignment (target : VarId) (type : IRType) (value : IR.Expr) : BodyM Unit := do
  let z := cVariable target
  let assign (text : String) := line s!"{z} = {text};"
  let fill (setter : String) (arguments : Array Arg) : BodyM Unit := do
    for argument in arguments, i in 0...* do line s!"{setter}({z}, {i}, {cArgument argument});"
  match value with
  | .ctor info fields =>
    if info.isRef then assign (allocation info); fill "lean_ctor_set" fields
    else assign (if type.isScalar then toString info.cidx else s!"lean_box({info.cidx})")
  | .reset fields x => assign s!"job_reset({cVariable x}, {fields})"
  | .reuse x info retag fields =>
    assign s!"lean_is_scalar({cVariable x}) ? {allocation info} : {cVariable x}"
    if retag then line s!"lean_ctor_set_tag({z}, {info.cidx});"
    fill "lean_ctor_set" fields
  | .proj i x =>
    modify fun body => { body with fields := body.fields.insert target.idx (x, i) }
    assign s!"lean_ctor_get({cVariable x}, {i})"
  | .uproj i x => assign s!"lean_ctor_get_usize({cVariable x}, {i})"
  | .sproj words bytes x =>
    assign s!"lean_ctor_get_{scalarName type}({cVariable x}, {scalarOffset words bytes})"
  | .fap name arguments => assign ((← reach name).call arguments)
  | .pap name arguments =>
    let callee ← reach name
    assign s!"lean_alloc_closure((void*){callee.symbol}, {callee.decl.params.size}, {arguments.size})"
    fill "lean_closure_set" arguments
  | .ap f arguments =>
    let list := commas (arguments.map cArgument)
    if arguments.size ≤ 2 then assign s!"job_apply_{arguments.size}({cVariable f}, {list})"
    else if arguments.size ≤ closureMaxArgs then assign s!"lean_apply_{arguments.size}({cVariable f}, {list})"
    else assign s!"lean_apply_m({cVariable f}, {arguments.size}, (lean_object*[])\{{list}})"
  | .box boxed x => assign s!"job_box{boxSuffix boxed}({cVariable x})"
  | .unbox x => assign s!"lean_unbox{boxSuffix type}({cVariable x})"
  | .lit literal => assign (cLiteral type literal)
  | .isShared x => assign s!"!lean_is_exclusive({cVariable x})"

/-- Assigns all parameters at once, since an argument may be one of them, and jumps. -/
def emitJump (label : String) (params : Array Param) (arguments : Array Arg) : BodyM Unit := do
  let pairs := params.zip arguments |>.filter (!·.1.ty.isVoid)
  line "{"
  for (p, argument) in pairs do line s!"{cType p.ty} t{p.x.idx} = {cArgument argument};"
  for (p, _) in pairs do line s!"{cVariable p.x} = t{p.x.idx};"
  line s!"goto {label}; }"

def increment (x : VarId) (count : Nat) (check : Bool) : String :=
  s!"lean_inc{if check then "" else "_ref"}_n({cVariable x}, {count});"

/--
Emits a run of projections and increments, and gives what follows it. If the run ends by dropping a
constructor whose fields it has just taken, an unshared constructor hands them over and is freed.
-/
partial def emitRun (pending : Array (VarId × Nat × Bool)) : FnBody → BodyM FnBody
  | .inc x count check persistent rest => emitRun (if persistent then pending else pending.push (x, count, check)) rest
  | .vdecl x type value@(.proj ..) rest | .vdecl x type value@(.sproj ..) rest => do
    declare x type
    emitAssignment x type value
    emitRun pending rest
  | next => do
    let dropped := if let .dec x 1 _ false _ := next then some x else none
    let mut (taken, copies) := (0, "")
    for (x, count, check) in pending do
      let field := (← get).fields[x.idx]?.filter fun (owner, i) => dropped == some owner && count == 1 && i < 32 && !taken.testBit i
      match field with
      | some (_, i) => (taken, copies) := (taken ||| 2 ^ i, copies ++ increment x 1 check)
      | none => line (increment x count check)
    let (some x, _ + 1) := (dropped, taken) | return next
    line s!"if (!job_take({cVariable x}, {taken}u)) \{ {copies} lean_dec_ref({cVariable x}); }"
    return next.body

partial def emitBody (self : Decl) : FnBody → BodyM Unit
  | .vdecl x type value rest => do
    if let (.fap name arguments, .ret (.var result)) := (value, rest) then
      if name == self.name && result == x && !arguments.isEmpty then
        return ← emitJump "start" self.params arguments
    declare x type
    emitAssignment x type value
    emitBody self rest
  | .jdecl j params target rest => do
    params.forM fun p => declare p.x p.ty
    modify fun body => { body with joinPoints := body.joinPoints.insert j.idx params }
    emitBody self rest
    line s!"j{j.idx}:;"
    emitBody self target
  | .jmp j arguments => do emitJump s!"j{j.idx}" (← get).joinPoints[j.idx]! arguments
  | .set x i y rest => step s!"lean_ctor_set({cVariable x}, {i}, {cArgument y});" rest
  | .setTag x tag rest => step s!"lean_ctor_set_tag({cVariable x}, {tag});" rest
  | .uset x i y rest => step s!"lean_ctor_set_usize({cVariable x}, {i}, {cVariable y});" rest
  | .sset x words bytes y type rest =>
    let offset := scalarOffset words bytes
    step s!"lean_ctor_set_{scalarName type}({cVariable x}, {offset}, {cVariable y});" rest
  | .dec _ _ _ (persistent := true) rest => emitBody self rest
  | run@(.inc ..) => do emitBody self (← emitRun #[] run)
  | .dec x _ check _ rest => step s!"job_dec{if check then "" else "_ref"}({cVariable x});" rest
  | .del x rest => step s!"job_del({cVariable x});" rest
  | .case _ x _ alternatives => do
    let isScalar := (← get).types[x.idx]?.any (·.isScalar)
    line s!"switch ({if isScalar then cVariable x else s!"lean_obj_tag({cVariable x})"}) \{"
    for alternative in alternatives, i in 1...* do
      match alternative with
      | .ctor info _ => line (if i == alternatives.size then "default:;" else s!"case {info.cidx}:;")
      | .default _ => line "default:;"
      emitBody self alternative.body
    line "}"
  | .ret x => line s!"return {cArgument x};"
  | .unreachable => line "lean_internal_panic_unreachable();"
where
  step (text : String) (rest : FnBody) : BodyM Unit := do
    line text
    emitBody self rest

/-- Whether a constant is a small number, which the C compiler can work out and need not store. -/
partial def isNumeral : FnBody → Bool
  | .vdecl _ _ (.lit (.num n)) rest => n < 2 ^ 31 && isNumeral rest
  | .vdecl _ _ (.fap name _) rest => [``Int32.ofNat, ``Int32.neg, ``Int.ofNat, ``Int.neg].contains name && isNumeral rest
  | .inc _ _ _ _ rest | .dec _ _ _ _ rest => isNumeral rest
  | body => body matches .ret _

/-- The C definition of a declaration. Whatever it calls joins the program. -/
public def emitFunction (callee : Callee) (code : FnBody) : ProgramM String := do
  let { decl, symbol, .. } := callee
  let emit : BodyM Unit := do
    for p in decl.params, i in 0...* do
      if callee.takesArray then
        declare p.x p.ty
        line s!"{cVariable p.x} = arguments[{i}];"
      else if callee.passes p then
        modify fun body => { body with types := body.types.insert p.x.idx p.ty }
      else
        declare p.x p.ty
        line s!"{cVariable p.x} = lean_box(0);"
    line "start:;"
    emitBody decl code
  let (_, body) ← emit.run {}
  let block := s!" \{\n{body.declarations}{body.text}}\n"
  if !decl.params.isEmpty || isNumeral code then return s!"static {callee.signature}{block}"
  let kind := if decl.resultType.isScalar then "SCALAR" else "OBJECT"
  return s!"JOB_COLD static {callee.signature (symbol ++ "_value")}{block}\
    JOB_{kind}_CONSTANT({cType decl.resultType}, {symbol})\n"

end LeanBridge.Worker.Native
