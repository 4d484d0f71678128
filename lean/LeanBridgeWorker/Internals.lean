module
public import Lean.Elab.Command
import Lean
import all Lean.Environment

/-!
The parts of Lean that change from one release to the next, behind names of our own. A port to another
Lean starts here. The C back end in `Native` reads the compiler's IR itself, since the tool can do without it.
-/

public section
namespace LeanBridge.Internals
open Lean Elab

/-! ## Imports -/

/-- Where the built files of each module are. -/
abbrev ModuleFiles := NameMap ImportArtifacts

/-- The modules that have been read so far. -/
abbrev Imported := ImportState

/-- The files of the imports that Lake has resolved, and `others` for the rest. -/
def filesIn (setup : ModuleSetup) (others : ModuleFiles := {}) : ModuleFiles :=
  setup.importArts.foldl (·.insert · ·) others

def loadLibraries (setup : ModuleSetup) : IO Unit := do
  setup.dynlibs.forM loadDynlib
  setup.plugins.forM fun plugin => loadPlugin plugin.path plugin.initFn?

/-- Gives freshly imported `env` the name, package and options of the set-up. -/
def startModule (setup : ModuleSetup) (env : Environment) : IO Command.State :=
  return Command.mkState (env.setMainModule setup.name |>.setModulePackage setup.package?) {}
    (← Language.Lean.reparseOptions setup.options.toOptions)

/-- Reads the modules that `imports` add to those that are `known`. -/
def readImports (imports : Array Import) (level : OLeanLevel) (files : ModuleFiles) (known : Imported := default) : IO Imported :=
  (·.2) <$> (importModulesCore imports level files).run known

def environmentOf (imported : Imported) (imports : Array Import) (level : OLeanLevel) (options : Options) : IO Environment :=
  finalizeImport imported imports options (leakEnv := true) (loadExts := true) (level := level)

def moduleNames (imported : Imported) : Array Name := imported.moduleNames

/-- Whether a module declares the constant, even if it does not export it. -/
def declares (imported : Imported) (module constant : Name) : Bool :=
  (imported.moduleNameMap[module]?.bind (·.mainModule?)).any fun data =>
    data.constNames.contains constant || data.extraConstNames.contains constant

/-- Writes the `.olean` parts of `env` as if its header had held exactly `imports`. -/
def writeModuleImporting (env : Environment) (imports : Array Import) (path : System.FilePath) : IO Unit :=
  writeModule { env with base.private.header.imports := imports } path

/-! ## Elaborating -/

private def withRefSetTo (ref : IO.Ref α) (value : α) (action : IO β) : IO β := do
  let saved ← ref.swap value
  try action finally ref.set saved

def withoutLinters (action : IO α) : IO α :=
  withRefSetTo Command.lintersRef #[] (withRefSetTo Command.moduleLintersRef #[] action)

/-- Runs `action` with Lean's code generator switched off. The kernel still checks everything. -/
def withoutCodeGeneration (action : IO α) : IO α :=
  withRefSetTo compileDeclsRef (fun _ _ => pure ()) action

/-- Opens a scope for local and scoped attributes, as `section` does. -/
def pushScope (env : Environment) : IO Environment :=
  return (← scopedEnvExtensionsRef.get).foldl (fun env extension => extension.pushScope env) env

/-- Closes `count` scopes. The outermost one always stays. -/
def popScopes (env : Environment) (count : Nat) : IO Environment :=
  return (← scopedEnvExtensionsRef.get).foldl (fun env extension => count.repeat extension.popScope env) env

/-! ## Declarations -/

/-- The constants of the current module. -/
def localConstants (env : Environment) : BaseIO (Array Name) :=
  return (← env.getLocalConstantInfos (skipTheoremSubDecls := true)).map (·.name)

/-- The constants of the current module that stand in its text, each with the position of its name. -/
def writtenConstants (env : Environment) : BaseIO (Array (ConstantInfo × Position)) :=
  return (← env.getLocalConstantInfos (skipTheoremSubDecls := true)).filterMap fun constant =>
    (declRangeExt.find? (level := .server) env constant.name).map (constant.toConstantInfo, ·.selectionRange.pos)

/-- The body of a recursive definition, with its recursive calls as the user wrote them. -/
def recursiveBody? (env : Environment) (name : Name) : Option Expr :=
  (Structural.eqnInfoExt.find? env name).map (·.value) <|> (WF.eqnInfoExt.find? env name).map (·.value)

def isWellFounded (env : Environment) (name : Name) : Bool := (WF.eqnInfoExt.find? env name).isSome

/-- The definition that is compiled for one whose recursion the compiler cannot use. -/
def unsafeTwin? (env : Environment) (name : Name) : Option ConstantInfo := env.find? (Compiler.mkUnsafeRecName name)

/-- Keeps instance search from an instance. -/
def hideInstance (env : Environment) (name : Name) : Environment :=
  Meta.instanceExtension.modifyState env fun state => { state with erased := state.erased.insert name }

/-! ## Compiled code -/

def hasCode (env : Environment) (name : Name) : Bool := (IR.findEnvDecl env name).isSome

/-- A declaration with a `sorry` that the code of `name` reaches. -/
def sorryBehind? (env : Environment) (name : Name) : Option Name := IR.getSorryDep env name

/-- Whether the current module has an `initialize`. -/
def hasInitializers (env : Environment) : Bool := !(regularInitAttr.ext.getState env).1.isEmpty

/-- What `@[implemented_by]` names. -/
def implementation? (env : Environment) (name : Name) : Option Name := Compiler.getImplementedBy? env name

/-- The name of the implementation that Lean itself gives to what uses computed fields. -/
def overrideName (name : Name) : Name := name ++ `_override

/-- A `@[csimp]` lemma: the compiler calls `replacement` for some function, because of the theorem `proof`. -/
structure Csimp where
  replacement : Name
  proof : Name

def csimpOf? (env : Environment) (name : Name) : Option Csimp :=
  ((Compiler.CSimp.ext.getState env).map.find? name).map fun entry => ⟨entry.toDeclName, entry.thmName⟩

/-- The functions that `@[csimp]` lemmas replace. -/
def csimpTargets (env : Environment) : List Name := (Compiler.CSimp.ext.getState env).map.toList.map (·.1)

/-- Acts as a `@[csimp]` lemma would, with no proof. -/
def addCsimp (name : Name) (csimp : Csimp) : CoreM Unit :=
  Compiler.CSimp.ext.add ⟨name, csimp.replacement, csimp.proof⟩

/-- As `addCsimp`, for the current scope alone. -/
def addLocalCsimp (env : Environment) (name : Name) (csimp : Csimp) : Environment :=
  Compiler.CSimp.ext.modifyState env fun state => { state with map := state.map.insert name ⟨name, csimp.replacement, csimp.proof⟩ }

/-- Compiles the definitions that can be compiled. Their closed terms are evaluated at each call, and not once. -/
def compileUncached (names : Array Name) : CoreM Unit :=
  withOptions (·.setBool `compiler.extract_closed false) <| compileDecls names (logErrors := false)

end LeanBridge.Internals
