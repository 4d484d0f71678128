import Lake
open Lake DSL

package leanbridge

/-- The runtime that derived modules import. The Python package builds the rest of `lean/`. -/
@[default_target]
lean_lib LeanBridge where
  srcDir := "lean"
