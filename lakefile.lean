import Lake
open Lake DSL

package leanbridge where
  srcDir := "lean"

/-- The runtime that derived modules import. It is compiled, so that `#eval` need not interpret it. -/
@[default_target]
lean_lib LeanBridge where
  precompileModules := true

/-- Lake builds this and the next two only for the editor commands, or for Plausible. -/
lean_lib LeanBridgeEditor where
  roots := #[`LeanBridge.Editor, `LeanBridge.Specimen, `LeanBridge.Plausible]

lean_lib LeanBridgeExtract

lean_lib LeanBridgeWorker

/--
The hook: brings the module's `Derived.lean` up to date. A library that holds only that file names it in
`needs`. Without the tool, the file is built as it was committed.
-/
module_facet derived (mod) : Unit := do
  let (built, setup) := (← mod.leanArts.fetch, ← mod.setup.fetch)
  (built.zipWith (fun _ setup => setup) setup).mapM fun setup => do
    let inputs := (← getTrace).hash
    setTrace .nil
    let read (path : System.FilePath) : IO String := IO.FS.readFile path <|> pure ""
    let state : IO String := do
      let texts ← [mod.leanFile.withExtension "" / "Derived.lean", mod.pkg.dir / "leanbridge.yaml"].mapM read
      return s!"{inputs} {hash texts}"
    let (stamp, setupFile) := (mod.irPath "derived.stamp", mod.irPath s!"derived.{← IO.Process.getPID}.json")
    if (← read stamp) == (← state) then return
    unless ← testProc { cmd := "leanbridge", args := #["--version"] } do
      return ← logInfo s!"leanbridge is not installed, so {mod.name}.Derived is built as it is."
    updateAction .build
    createParentDirs setupFile
    IO.FS.writeFile setupFile ((Lean.toJson setup).setObjVal! "leanArgs" (Lean.toJson (mod.weakLeanArgs ++ mod.leanArgs))).compress
    let env := (← getAugmentedEnv).push ("LEANBRIDGE_SETUP", setupFile.toString)
    try proc (quiet := true) { cmd := "leanbridge", args := #["derive", mod.leanFile.toString], env, cwd := mod.pkg.dir }
    finally IO.FS.removeFile setupFile
    IO.FS.writeFile stamp (← state)

/-- Runs `leanbridge test` on the project, or with the given arguments. It serves as a test driver. -/
script test (arguments) do
  let child ← IO.Process.spawn { cmd := "leanbridge", args := ("test" :: "--allow-untested" :: arguments).toArray, cwd := (← getRootPackage).dir }
  let status ← child.wait
  -- Lean's status for a program that cannot be started.
  if status == 255 then IO.eprintln "error: `lake test` needs `leanbridge` on PATH. Install it, or activate its environment."
  return status
