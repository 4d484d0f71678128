module

/-!
Decision procedures that the kernel can run.

A `Test` is a `Bool` and `Answers` is a `List` once proofs are erased. Both are sound by their
types. Each way to build one has a lemma of the same name under `Passes` or `Has`, and a proof that
every derivation is found is those lemmas in the same order as the code.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- `p`, with the way to decide it that instance search would not find. -/
def Decided (p : Prop) (_ : Decidable p) : Prop := p

instance (decision : Decidable p) : Decidable (Decided p decision) := decision

def Test (p : Prop) : Type := { passed : Bool // passed = true → p }

def Answers {α : Type} (p : α → Prop) : Type := List { a : α // p a }

structure Test.Passes (test : Test p) : Prop where
  passed : test.1 = true

structure Answers.Has {α : Type} {p : α → Prop} (answers : Answers p) (a : α) : Prop where
  member : ∃ h, List.Mem ⟨a, h⟩ answers

/-- The members of a list. -/
@[inline] def Answers.members (items : List α) : Answers (· ∈ items) := items.attach

theorem Answers.Has.members {items : List α} (h : a ∈ items) : (Answers.members items).Has a :=
  ⟨h, List.mem_attach ..⟩

namespace Test
variable {α : Type} {p q : Prop} {r : α → Prop}

@[inline] def done (h : p) : Test p := ⟨true, fun _ => h⟩

@[inline] def fail : Test p := ⟨false, nofun⟩

@[macro_inline] def either (first second : Test p) : Test p :=
  ⟨first.1 || second.1, fun h => (Bool.or_eq_true_iff.mp h).elim first.2 second.2⟩

@[inline] def require (q : Prop) [Decidable q] (next : q → Test p) : Test p :=
  if h : q then next h else fail

@[inline] def test (premise : Test q) (next : q → Test p) : Test p :=
  if h : premise.1 = true then next (premise.2 h) else fail

/-- The last premise of a rule, which compiles to a tail call. -/
@[inline] def last (premise : Test q) (conclude : q → p) : Test p :=
  ⟨premise.1, fun h => conclude (premise.2 h)⟩

@[inline] def compute (a : α) (next : (b : α) → a = b → Test p) : Test p := next a rfl

@[inline] def each (answers : Answers r) (next : (a : α) → r a → Test p) : Test p :=
  ⟨List.any answers fun a => (next a.1 a.2).1, fun h =>
    (List.any_eq_true.mp h).elim fun a found => (next a.1 a.2).2 found.2⟩

/-- A test that passes whenever `p` holds decides `p`. -/
@[inline, instance_reducible] def decide (test : Test p) (complete : p → test.Passes) : Decidable p :=
  decidable_of_iff (test.1 = true) ⟨test.2, fun h => (complete h).passed⟩

namespace Passes

theorem done {h : p} : (Test.done h).Passes := ⟨rfl⟩

theorem left {first second : Test p} (h : first.Passes) : (either first second).Passes :=
  ⟨Bool.or_eq_true_iff.mpr (.inl h.passed)⟩

theorem right {first second : Test p} (h : second.Passes) : (either first second).Passes :=
  ⟨Bool.or_eq_true_iff.mpr (.inr h.passed)⟩

theorem require {_ : Decidable q} {next : q → Test p} (h : q) (rest : (next h).Passes) :
    (Test.require q next).Passes := by
  rwa [Test.require, dif_pos h]

theorem test {premise : Test q} {next : q → Test p} (h : premise.Passes)
    (rest : (next (premise.2 h.passed)).Passes) : (Test.test premise next).Passes := by
  rwa [Test.test, dif_pos h.passed]

theorem last {premise : Test q} {conclude : q → p} (h : premise.Passes) :
    (Test.last premise conclude).Passes := ⟨h.passed⟩

theorem compute {a b : α} {next : (b : α) → a = b → Test p} (h : a = b) (rest : (next b h).Passes) :
    (Test.compute a next).Passes := by
  subst h; exact rest

theorem each {answers : Answers r} {next : (a : α) → r a → Test p} {a : α} (h : answers.Has a)
    (rest : (next a h.member.1).Passes) : (Test.each answers next).Passes :=
  h.member.elim fun _ member => ⟨List.any_eq_true.mpr ⟨_, member, rest.passed⟩⟩

end Passes
end Test

namespace Answers
variable {α β : Type} {p : β → Prop} {q : Prop} {r : α → Prop}

@[inline] def done (b : β) (h : p b) : Answers p := [⟨b, h⟩]

@[inline] def fail : Answers p := []

@[inline] def either (first second : Answers p) : Answers p := List.append first second

@[inline] def require (q : Prop) [Decidable q] (next : q → Answers p) : Answers p :=
  if h : q then next h else fail

@[inline] def test (premise : Test q) (next : q → Answers p) : Answers p :=
  if h : premise.1 = true then next (premise.2 h) else fail

@[inline] def compute (a : α) (next : (b : α) → a = b → Answers p) : Answers p := next a rfl

/-- `List.flatMap`, quick on the single answer that is usual. -/
def concatMap (next : α → List β) : List α → List β
  | [] => []
  | [a] => next a
  | items => items.flatMap next

theorem concatMap_eq (next : α → List β) (items : List α) : concatMap next items = items.flatMap next := by
  unfold concatMap; split <;> simp

@[inline] def each (answers : Answers r) (next : (a : α) → r a → Answers p) : Answers p :=
  concatMap (fun a : Subtype r => next a.1 a.2) answers

namespace Has
variable {b : β}

theorem done {h : p b} : (Answers.done b h).Has b := ⟨h, .head _⟩

theorem left {first second : Answers p} (h : first.Has b) : (either first second).Has b :=
  h.member.elim fun hb member => ⟨hb, List.mem_append_left _ member⟩

theorem right {first second : Answers p} (h : second.Has b) : (either first second).Has b :=
  h.member.elim fun hb member => ⟨hb, List.mem_append_right _ member⟩

theorem require {_ : Decidable q} {next : q → Answers p} (h : q) (rest : (next h).Has b) :
    (Answers.require q next).Has b := by
  rwa [Answers.require, dif_pos h]

theorem test {premise : Test q} {next : q → Answers p} (h : premise.Passes)
    (rest : (next (premise.2 h.passed)).Has b) : (Answers.test premise next).Has b := by
  rwa [Answers.test, dif_pos h.passed]

theorem compute {a c : α} {next : (c : α) → a = c → Answers p} (h : a = c) (rest : (next c h).Has b) :
    (Answers.compute a next).Has b := by
  subst h; exact rest

theorem each {answers : Answers r} {next : (a : α) → r a → Answers p} {a : α} (h : answers.Has a)
    (rest : (next a h.member.1).Has b) : (Answers.each answers next).Has b := by
  obtain ⟨_, member⟩ := h.member
  obtain ⟨hb, found⟩ := rest.member
  have all := List.mem_flatMap_of_mem (f := fun a : Subtype r => next a.1 a.2) member found
  exact ⟨hb, (concatMap_eq _ _).symm.subst (motive := List.Mem _) all⟩

end Has
end Answers
end LeanBridge
end
