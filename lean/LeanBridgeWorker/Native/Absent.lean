module
public import Lean.Environment

/-!
Takes the place of `Program.lean` when the C back end does not build with the user's Lean, so that
the worker still does. `leanbridge/lean/toolchain/build.py` makes the exchange.
-/

public def LeanBridge.Worker.Native.emitProgram (_env : Lean.Environment) (_entry : Lean.Name) (_linked : List Lean.Name) :
    Except String String :=
  .error "leanbridge was built without its C back end."
