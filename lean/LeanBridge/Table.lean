module

public import LeanBridge.Steps

/-!
Search that remembers. Each distinct query is worked on once, and a rule that meets it again waits
for its answers, so cycles and transitivity come to an end. Cheaper derivations go first.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge

/-- The queries of one mode, or of the others that it is mutually recursive with. -/
inductive Query (α β : Type) where
  | this (inputs : α)
  | other (query : β)
  deriving DecidableEq, Hashable

/-- Tells the answers to one query apart. -/
class Answer (α : Type) where
  digest : α → UInt64
  same : α → α → Bool

instance {p : Prop} : Answer (PLift p) := ⟨fun _ => 0, fun _ _ => true⟩
instance {α : Type} {p : α → Prop} [Hashable α] [DecidableEq α] : Answer { a // p a } :=
  ⟨(hash ·.1), (·.1 = ·.1)⟩

@[reducible] def Query.answer (first : α → Type) (rest : β → Type) : Query α β → Type
  | .this inputs => first inputs
  | .other query => rest query

/-- Derived code spells these out: instance search gives up on long chains of modes. -/
@[instance_reducible] def Query.answers {α β : Type} {first : α → Type} {rest : β → Type} (own : ∀ a, Answer (first a))
    (others : ∀ b, Answer (rest b)) : ∀ q, Answer (Query.answer first rest q)
  | .this inputs => own inputs
  | .other query => others query

/-- Work that a rule leaves for later, with the budget that it has left. -/
inductive Tabled.Task {Q : Type} (A : Q → Type) where
  | answer (budget : Nat) (entry : Nat) (query : Q) (value : A query)
  | ask (budget : Nat) (query : Q) (resume : A query → Nat → UInt64 → Search.State (List (Task A)))

abbrev Tabled.State {Q : Type} (A : Q → Type) := Search.State (List (Tabled.Task A))

/-- A `Search` that may also `ask` a query whose answers have type `A query`. -/
def Tabled {Q : Type} (A : Q → Type) (α : Type) :=
  (α → Nat → Tabled.State A → Tabled.State A) → Nat → Tabled.State A → Tabled.State A

namespace Tabled
variable {Q α β : Type} {A : Q → Type} {p : α → Prop} {q : Prop}

@[inline] def draw (source : Search α) (next : α → Tabled A β) : Tabled A β :=
  fun yield budget s => source _ (fun a budget s => next a yield budget s) budget s

@[inline] def done (a : α) (h : p a) : Tabled A { a // p a } := fun yield => yield ⟨a, h⟩
@[inline] def proved (h : q) : Tabled A (PLift q) := fun yield => yield ⟨h⟩
@[inline] def fail : Tabled A α := fun _ _ s => s
@[inline] def giveUp : Tabled A α := fun _ _ s => { s with incomplete := true }

@[inline] def either (first second : Tabled A α) : Tabled A α :=
  fun yield budget s => second yield budget (first yield budget s)

@[inline] def require (q : Prop) [Decidable q] (next : q → Tabled A β) : Tabled A β :=
  fun yield budget s => if h : q then next h yield budget s else s

@[inline] def test (premise : Test q) (next : q → Tabled A β) : Tabled A β :=
  fun yield budget s => if h : premise.1 = true then next (premise.2 h) yield budget s else s

@[inline] def compute (a : α) (next : (b : α) → a = b → Tabled A β) : Tabled A β := next a rfl

@[inline] def call (premise : Search { a // p a }) (next : (a : α) → p a → Tabled A β) : Tabled A β :=
  draw premise fun a => next a.1 a.2

@[inline] def each (answers : Answers p) (next : (a : α) → p a → Tabled A β) : Tabled A β :=
  call (.ofList answers) next

@[inline] def verify (premise : Search (PLift q)) (next : q → Tabled A β) : Tabled A β :=
  draw (.verify premise .proved) fun h => next h.down

@[inline] def refute (premise : Search (PLift q)) (next : Tabled A β) : Tabled A β :=
  draw (.refute premise (.pure ())) fun _ => next

@[inline] def ask (query : Q) (next : A query → Tabled A β) : Tabled A β := fun yield budget s =>
  let resume a budget steps := next a yield budget { found := [], steps }
  { s with found := .ask budget query resume :: s.found }

structure Entry (A : Q → Type) where
  query : Q
  /-- What the first to ask had left. No later one has more. -/
  budget : Nat
  answers : Array (Nat × A query) := #[]
  waiting : List (Nat × (A query → Nat → UInt64 → State A)) := []

structure Tables (A : Q → Type) where
  entries : Array (Option (Entry A)) := #[]
  queries : Buckets Nat := {}
  /-- The entry and position of every answer. -/
  known : Buckets (Nat × Nat) := {}
  /-- The tasks, by the budget that they have used. -/
  agenda : Array (List (Task A)) := #[]
  /-- The part of the agenda that is being worked on. -/
  level : Nat := 0
  budget : Nat
  steps : UInt64
  cutOff : Bool := false
  incomplete : Bool := false

def Task.budget : Task A → Nat
  | .answer budget .. | .ask budget .. => budget

def Tables.absorb (t : Tables A) (s : State A) : Tables A :=
  let { agenda, level, budget, .. } := t
  let t := { t with agenda := #[] }
  let agenda := s.found.foldl (init := agenda) fun agenda task =>
    let used := max level (budget - task.budget)
    (if used < agenda.size then agenda else agenda.rightpad (2 * used + 1) []).modify used (task :: ·)
  { t with agenda, steps := s.step.steps, cutOff := t.cutOff || s.cutOff, incomplete := t.incomplete || s.incomplete }

def Tables.resume (t : Tables A) (cost budget : Nat) (a : α) (resume : α → Nat → UInt64 → State A) : Tables A :=
  if budget < cost then { t with cutOff := true }
  else
    let steps := t.steps
    t.absorb (resume a (budget - cost) steps)

/-- Changes an entry in place. -/
@[inline] def Tables.update (t : Tables A) (index : Nat) (change : Entry A → Entry A) : Tables A :=
  { t with entries := t.entries.modify index (·.map change) }

variable [DecidableEq Q] [Hashable Q] [∀ query, Answer (A query)]

@[inline] def sameQuery (a b : Q) : Decidable (a = b) := withPtrEqDecEq a b fun _ => inferInstance

@[inline] def Tables.entry? (t : Tables A) (index : Nat) : Option (Entry A) := t.entries.getD index none

def Tables.start (t : Tables A) (rules : (query : Q) → Tabled A (A query)) (entry : Entry A) (digest : UInt64) :
    Tables A :=
  let { query, budget, .. } := entry
  let index := t.entries.size
  let steps := t.steps
  let t := { t with entries := t.entries.push (some entry), queries := t.queries.add digest index }
  if budget == 0 then { t with cutOff := true }
  else t.absorb <| rules query (fun a left s => { s with found := .answer left index query a :: s.found })
    (budget - 1) { found := [], steps }

def Tables.ask (t : Tables A) (rules : (query : Q) → Tabled A (A query)) (budget : Nat) (query : Q)
    (resume : A query → Nat → UInt64 → State A) : Tables A :=
  let digest := hash query
  let asked : Option (Nat × Array (Nat × A query)) := t.queries.findSome? digest fun index => do
    let entry ← t.entry? index
    match sameQuery entry.query query with
    | isTrue h => some (index, h ▸ entry.answers)
    | isFalse _ => none
  match asked with
  | none => t.start rules { query, budget, waiting := [(budget, resume)] } digest
  | some (index, answers) =>
    let t := t.update index fun entry =>
      match sameQuery query entry.query with
      | isTrue h => { entry with waiting := (budget, h ▸ resume) :: entry.waiting }
      | isFalse _ => entry
    answers.foldl (fun t (cost, a) => t.resume cost budget a resume) t

/-- Records an answer and passes it on, unless it is known. Says whether it was new. -/
def Tables.answer (t : Tables A) (left index : Nat) (query : Q) (a : A query) : Bool × Tables A :=
  match t.entry? index with
  | none => (false, t)
  | some ⟨asked, budget, answers, waiting⟩ =>
    match sameQuery query asked with
    | isFalse _ => (false, t)
    | isTrue h =>
      let a : A asked := h ▸ a
      let digest := mixHash index.toUInt64 (Answer.digest a)
      if t.known.any digest fun (i, j) => i == index && answers[j]?.any (Answer.same ·.2 a) then (false, t)
      else
        let cost := budget - left
        let t := { t with entries := t.entries.setIfInBounds index none, known := t.known.add digest (index, answers.size) }
        let t := { t with entries := t.entries.setIfInBounds index (some ⟨asked, budget, answers.push (cost, a), waiting⟩) }
        (true, waiting.foldl (fun t (budget, resume) => t.resume cost budget a resume) t)

partial def drain (rules : (query : Q) → Tabled A (A query)) (root : Q)
    (yield : A root → Nat → Search.State σ → Search.State σ) (t : Tables A)
    (tasks : List (Task A)) (s : Search.State σ) : Search.State σ :=
  let finish (stopped : Bool) :=
    { s with steps := t.steps, stopped, cutOff := s.cutOff || t.cutOff, incomplete := s.incomplete || t.incomplete }
  if t.steps == 0 then finish true
  else match tasks with
  | [] =>
    match t.agenda[t.level]? with
    | none => finish false
    | some [] => drain rules root yield { t with level := t.level + 1 } [] s
    | some tasks => drain rules root yield { t with agenda := t.agenda.setIfInBounds t.level [] } tasks s
  | .ask budget query resume :: tasks => drain rules root yield (t.ask rules budget query resume) tasks s
  | .answer left index query a :: tasks =>
    let (isNew, t) := t.answer left index query a
    if isNew && index == 0 then
      match sameQuery query root with
      | isTrue h =>
        let s := yield (h ▸ a) left { s with steps := t.steps }
        if s.stopped then s else drain rules root yield { t with steps := s.steps } tasks s
      | isFalse _ => drain rules root yield t tasks s
    else drain rules root yield t tasks s

/-- The answers to `root`, each once. -/
def solve (rules : (query : Q) → Tabled A (A query)) (root : Q) : Search (A root) := fun _ yield budget s =>
  let t : Tables A := { budget, steps := s.steps }
  drain rules root yield (t.start rules { query := root, budget } (hash root)) [] s

omit [∀ query, Answer (A query)] in
@[inline] def solveWith (rules : (query : Q) → Tabled A (A query)) (answers : ∀ query, Answer (A query)) (root : Q) :
    Search (A root) := @solve Q A _ _ answers rules root

end Tabled
end LeanBridge
end
