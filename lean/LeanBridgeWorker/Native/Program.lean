module
public import Lean.Environment
import LeanBridgeWorker.Native.Function

/-! A job as one C file that holds only what the job reaches. `job.h` supplies `main`. -/

namespace LeanBridge.Worker.Native
open Lean IR

def emitAll (entry : Name) : ProgramM String := do
  -- The boxed form owns its arguments, like any closure; it exists only where it has to differ.
  let root ← reach (entry ++ `_boxed) <|> reach entry
  let mut definitions := ""
  let mut next := 0
  repeat
    let some callee := (← get).callees[next]? | break
    if let .emitted body := callee.linkage then
      definitions := definitions ++ (← emitFunction callee body)
    next := next + 1
  let prototypes := (← get).callees.foldl (· ++ ·.prototype) ""
  let closure := if root.decl.params.isEmpty then root.call #[]
    else s!"lean_alloc_closure((void*){root.symbol}, {root.decl.params.size}, 0)"
  let initializer := "runtime_initialize_" ++ if (← get).linked.isEmpty then "Init" else "LeanBridge"
  let start := s!"lean_object* {initializer}(uint8_t);\nstatic lean_object* job_initialize(void) \{ return {initializer}(1); }\n"
  return s!"{prototypes}{definitions}{start}static lean_object* job_entry(void) \{ return {closure}; }\n"

/-- The C code for `entry : List String → IO Unit`, or the reason why there can be none. -/
public def emitProgram (env : Environment) (entry : Name) (linked : List Name) : Except String String :=
  match (emitAll entry).run env |>.run { linked } with
  | .ok code _ => .ok code
  | .error reason _ => .error reason

end LeanBridge.Worker.Native
