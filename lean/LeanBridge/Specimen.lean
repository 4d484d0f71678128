import LeanBridge.Editor

/-! The editor commands, with the root-level names and the options that Specimen's users know. -/

export LeanBridge (
  Gen Gen.run Gen.chooseNatLt Gen.elements Gen.listOf Gen.getSize Gen.resize GenError Enumerator
  Arbitrary Arbitrary.arbitrary ArbitraryFueled ArbitraryFueled.arbitraryFueled runArbitrary
  Enum Enum.enum EnumSized EnumSized.enumSized runEnum
  ArbitrarySizedSuchThat ArbitrarySizedSuchThat.arbitrarySizedST ArbitrarySuchThat ArbitrarySuchThat.arbitraryST runSizedGen
  EnumSizedSuchThat EnumSizedSuchThat.enumSizedST EnumSuchThat EnumSuchThat.enumST runSizedEnum
  DecOpt DecOpt.decOpt)

register_option specimen.scoreType : String := { defValue := "Scoring.DefaultScore", descr := "as `leanbridge.scoreType`" }
register_option specimen.searchLimit : Nat := { defValue := 0, descr := "as `leanbridge.searchLimit`" }
register_option specimen.richOutput : Bool := { defValue := true, descr := "as `leanbridge.richOutput`" }
register_option specimen.textOutput : Nat := { defValue := 0, descr := "as `leanbridge.textOutput`" }
register_option specimen.debug : Bool := { defValue := false, descr := "as `leanbridge.debug`" }
register_option specimen.fuel : Nat := { defValue := 0, descr := "as `leanbridge.fuel`" }
register_option specimen.autoDeriveDeps : Bool := { defValue := true, descr := "as `leanbridge.autoDeriveDeps`" }
register_option specimen.multiOutput : Bool := { defValue := true, descr := "as `leanbridge.multiOutput`" }

/-- As `leanbridge_test`. Where Plausible is imported, its tactic of this name goes first. -/
macro (priority := low) "plausible" : tactic => `(tactic| leanbridge_test)
