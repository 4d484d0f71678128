import Lean

/-! The options of the editor commands. -/

register_option leanbridge.command : String := { defValue := "leanbridge", descr := "the leanbridge program, or its path" }
register_option leanbridge.scoreType : String :=
  { defValue := "default", descr := "how to rank the orders of a rule's premises: default, worst-leaf or density" }
register_option leanbridge.searchLimit : Nat := { defValue := 0, descr := "partial orders to try for one rule; 0 for the default" }
register_option leanbridge.autoDeriveDeps : Bool := { defValue := true, descr := "derive what the premises need as well" }
register_option leanbridge.multiOutput : Bool := { defValue := true, descr := "let one step produce several arguments of a premise" }
register_option leanbridge.richOutput : Bool := { defValue := true, descr := "show the plan in the infoview" }
register_option leanbridge.textOutput : Nat :=
  { defValue := 0, descr := "show as text: 1 what was derived, 2 where it is slow, 3 the whole plan" }
register_option leanbridge.debug : Bool := { defValue := false, descr := "show the derived code" }
register_option leanbridge.fuel : Nat := { defValue := 0, descr := "the steps that one search in a test may take; 0 for the default" }
register_option leanbridge.tests : Nat := { defValue := 1000, descr := "tests for a goal" }
register_option leanbridge.size : Nat := { defValue := 0, descr := "the budget of constructors for a random value; 0 for the default" }
register_option leanbridge.seed : Nat := { defValue := 0, descr := "the seed of tests and samples" }
register_option leanbridge.bound : Nat := { defValue := 0, descr := "the size of inputs for `#tightness`; 0 for the default" }
