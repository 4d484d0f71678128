module
public import LeanBridgeWorker.Native.Syntax
public import Lean.Environment
import Lean.Compiler.ExportAttr
import Lean.Compiler.IR.CompilerM
import Lean.Compiler.InitAttr
import Lean.Compiler.ModPkgExt
import Lean.Compiler.NameMangling
import Lean.Runtime

/-! Where the code of each declaration comes from, and how C refers to it. -/

public section
namespace LeanBridge.Worker.Native
open Lean IR

inductive Linkage where
  /-- We emit the body, as a `static` function that the C compiler is free to inline. -/
  | emitted (body : FnBody)
  /-- Compiled Lean code in the toolchain's `Init` library, or in the runtime's object files. -/
  | library
  /-- A C function, which takes no erased arguments. -/
  | foreign
  /-- A C expression with holes for the arguments. -/
  | pattern (text : String)

structure Callee where
  decl : Decl
  symbol : String
  linkage : Linkage

/-- The interpreter's view of a declaration: that of a `module` import holds no bodies. -/
private def findCode? (env : Environment) (name : Name) : Option Decl :=
  let full := do
    let entries := declMapExt.getModuleIREntries env (← env.getModuleIdxFor? name)
    entries.binSearch (.extern name #[] default default) (Name.quickLt ·.name ·.name)
  full <|> findEnvDecl env name

private def librarySymbol (env : Environment) (name : Name) : String :=
  match getExportNameFor? env name, name with
  | some exported, _ => exported.toString (escape := false)
  | none, .str function "_boxed" => mkMangledBoxedName (getSymbolStem env function)
  | none, _ => getSymbolStem env name

/-- The libraries that gain most from the job's allocator, and from being compiled with their callers. -/
private def hotModules : List Name :=
  [`Init.Prelude, `Init.Core, `Init.Data.List, `Init.Data.Option, `LeanBridge.Gen, `LeanBridge.Menu, `LeanBridge.Steps, `LeanBridge.Testing.Property]

/-- Finds a declaration's code, or says why a stand-alone program cannot have it. -/
def resolve (env : Environment) (name : Name) (freshSymbol : String) (linked : List Name) : Except String Callee := do
  let some decl := findCode? env name | throw s!"`{name}` has no compiled code"
  let module := env.getModuleIdxFor? name |>.map (env.header.modules[·.toNat]!.module)
  let library := module.map (·.getRoot)
  let isLinked := module.any fun module => (`Init :: linked).any (·.isPrefixOf module) && !hotModules.any (·.isPrefixOf module)
  match decl with
  | .fdecl (body := body) .. =>
    if isLinked then return { decl, symbol := librarySymbol env name, linkage := .library }
    if hasInitAttr env name then throw s!"`{name}` gets its value from `initialize`"
    return { decl, symbol := freshSymbol, linkage := .emitted body }
  | .extern (ext := data) .. =>
    if library == some `Lean then throw s!"`{name}` is part of Lean's own implementation"
    match getExternEntryFor data `c with
    | some (.standard _ symbol) => return { decl, symbol, linkage := .foreign }
    | some (.inline _ text) => return { decl, symbol := freshSymbol, linkage := .pattern text }
    | _ => throw s!"`{name}` has no compiled code"

namespace Callee

/-- Whether C passes this parameter. -/
def passes (callee : Callee) (param : Param) : Bool :=
  !param.ty.isVoid && !(param.ty.isErased && callee.linkage matches .foreign)

/-- Closures with very many parameters are given them as one array. -/
def takesArray (callee : Callee) : Bool :=
  callee.decl.params.size > closureMaxArgs && callee.decl.name matches .str _ "_boxed"

/-- Constants from outside are C variables. Ours are functions, evaluated on first use. -/
def isVariable (callee : Callee) : Bool :=
  callee.decl.params.isEmpty && callee.linkage matches .library

def signature (callee : Callee) (symbol := callee.symbol) : String :=
  let params := callee.decl.params.filter callee.passes |>.map fun p => s!"{cType p.ty} {cVariable p.x}"
  let params := if callee.takesArray then "lean_object** arguments"
    else if params.isEmpty then "void" else commas params
  s!"{cType callee.decl.resultType} {symbol}({params})"

def prototype (callee : Callee) : String :=
  match callee.linkage with
  | .pattern _ => ""
  | .emitted _ => s!"static {callee.signature};\n"
  | _ =>
    if callee.isVariable then s!"extern {cType callee.decl.resultType} {callee.symbol};\n"
    else s!"{callee.signature};\n"

def call (callee : Callee) (arguments : Array Arg) : String :=
  if let .pattern text := callee.linkage then
    expandExternPattern text (arguments.map cArgument).toList
  else if callee.isVariable then
    callee.symbol
  else
    let passed := callee.decl.params.zip arguments |>.filter (callee.passes ·.1)
    s!"{callee.symbol}({commas (passed.map (cArgument ·.2))})"

end Callee
end LeanBridge.Worker.Native
