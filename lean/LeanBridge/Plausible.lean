import LeanBridge
import Plausible

/-! Generators in both directions, for a project that requires Plausible. Nothing else imports this. -/

namespace LeanBridge.Plausible
open _root_.Plausible hiding Gen Arbitrary GenError
variable {α : Type}

def toTheirs (g : LeanBridge.Gen α) : _root_.Plausible.Gen α := do
  let seed := (← (Rand.next : _root_.Plausible.Gen Nat)).toUInt64
  match g (.start seed 0 (← _root_.Plausible.Gen.getSize)) with
  | .found a _ => pure a
  | .missed _ => throw (.genError "the generator found no value")

def toOurs (g : _root_.Plausible.Gen α) : LeanBridge.Gen α := do
  match ReaderT.run (StateT.run g ⟨mkStdGen (← LeanBridge.Gen.bits).toNat⟩) ⟨← LeanBridge.Gen.getSize⟩ with
  | .ok (a, _) => pure a
  | .error _ => LeanBridge.Gen.giveUp

instance (priority := low) theirsFromOurs [LeanBridge.Arbitrary α] : _root_.Plausible.Arbitrary α := ⟨toTheirs LeanBridge.arbitrary⟩

instance (priority := low) oursFromTheirs [_root_.Plausible.Arbitrary α] : LeanBridge.Arbitrary α :=
  ⟨toOurs _root_.Plausible.Arbitrary.arbitrary⟩

instance (priority := low) [LeanBridge.Arbitrary α] : Shrinkable α := {}

/-- A variable that is followed by a hypothesis with a derived generator is drawn from that. -/
instance (priority := high) {p : α → Prop} {q : (x : α) → p x → Prop} {name hypothesis : String} [ArbitrarySizedSuchThat α p] [Repr α]
    [∀ x, Testable (NamedBinder hypothesis (∀ h : p x, q x h))] :
    Testable (NamedBinder name (∀ x : α, NamedBinder hypothesis (∀ h : p x, q x h))) where
  run configuration minimise := do
    let x ← toTheirs (ArbitrarySuchThat.arbitraryST p)
    let result ← Testable.runProp (NamedBinder hypothesis (∀ h : p x, q x h)) configuration minimise
    return TestResult.addVarInfo name x (· x) result

end LeanBridge.Plausible
