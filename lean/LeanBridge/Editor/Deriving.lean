import LeanBridge.Editor.Tool
import LeanBridge.Editor.Widget

/-! The commands that derive instances in the file itself. -/

namespace LeanBridge.Editor
open Lean Elab Command Meta

/-- A namespace for the derived code that no other command or module has. -/
partial def freshNamespace (env : Environment) (number := 1) : Name :=
  let name := `Derived ++ env.mainModule ++ (`part).appendIndexAfter number
  if env.isNamespace name then freshNamespace env (number + 1) else name

def derive (kind : AttributeKind) (specs : Array String) (className : Option String := none) (types : Array Name := #[]) : CommandElabM Unit := do
  if kind == .scoped && (← getCurrNamespace).isAnonymous then throwError "`scoped` needs a namespace"
  let space := freshNamespace (← getEnv)
  let (outcome, env) ← runCommandTask (.derive specs className (types.map Extract.nameJson) space.toString (kind == .global))
  let some modes := outcome.plan | return
  setEnv env
  -- Unless they are global, the instances were declared `scoped` in a namespace that nobody opens.
  for entry in (instanceExtension.ext.getState env).scopedEntries.map.findD space {} do
    liftCoreM (instanceExtension.add entry kind)
  unless modes.isEmpty do
    liftCoreM <| Widget.savePanelWidgetInfo planWidget.javascriptHash.1 (pure (.mkObj [("modes", .arr modes)])) (← getRef)

def deriveSpecs (kind : Syntax) (specs : Array (String × Syntax)) : CommandElabM Unit := do
  derive (← liftMacroM (toAttributeKind kind)) (specs.map fun (what, spec) => s!"{what} {sourceOf spec}")

syntax deriveEntry := (&"generator" <|> &"enumerator" <|> &"checker")? term

/-- Derives a `generator` (the default), an `enumerator` or a `checker` for each spec, such as `fun n => ∃ t, P n t`. -/
elab kind:attrKind "derive_mutual" entries:deriveEntry,+ : command =>
  deriveSpecs kind <| entries.getElems.map fun entry => (if entry.raw[0].isNone then "generator" else sourceOf entry.raw[0][0], entry.raw[1])

/-- Derives an instance of `ArbitrarySizedSuchThat` for a spec such as `fun n => ∃ t, P n t`. -/
elab kind:attrKind "derive_generator" spec:term : command => deriveSpecs kind #[("generator", spec)]

/-- Derives an instance of `EnumSizedSuchThat` for a spec such as `fun n => ∃ t, P n t`. -/
elab kind:attrKind "derive_enumerator" spec:term : command => deriveSpecs kind #[("enumerator", spec)]

/-- Derives an instance of `DecOpt`, and where it can of `Decidable`, for a spec such as `fun n t => P n t`. -/
elab kind:attrKind "derive_checker" spec:term : command => deriveSpecs kind #[("checker", spec)]

initialize
  for cls in [``Arbitrary, ``Enum] do
    registerDerivingHandler cls fun types => do
      derive .global #[] (some cls.getString!) types
      return true

end LeanBridge.Editor
