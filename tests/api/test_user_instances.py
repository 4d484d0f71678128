import pytest

from ..support import opened, verdicts

SOURCE = """
import LeanBridge
open LeanBridge

structure Port where
  number : Nat
  deriving DecidableEq

instance : Arbitrary Port := ⟨Gen.elements [⟨80⟩, ⟨443⟩]⟩
instance : Enum Port := { enum := .ofList [⟨80⟩, ⟨443⟩] }

inductive Listens : Option Port → Prop where
  | mk (p : Port) : Listens (some p)

inductive Numbered : Nat → Prop where
  | mk (p : Port) : Numbered (p.number + 1)

inductive Level where
  | off
  | on (n : Nat)

def Level.square : Level → Nat
  | .off => 0
  | .on n => n * n

instance : Enum Level := { enum := .ofList [.off, .on 80] }

inductive Squared : Nat → Prop where
  | mk (l : Level) : Squared l.square

inductive Lit : Option Level → Prop where
  | mk (l : Level) : Lit (some l)

inductive Side where
  | left
  | right

instance : Enum Side := { enum := .ofList [.right, .left], complete := true }

inductive Even : Nat → Prop where
  | zero : Even 0
  | more : Even n → Even (n + 2)

instance : ArbitrarySizedSuchThat Nat (fun n => Even n) := ⟨fun _ => Gen.elements [100, 101, 102]⟩
instance : EnumSizedSuchThat Nat (fun n => Even n) :=
  ⟨fun size => { search := .ofList [100], size }⟩

inductive Boxed : List Nat → Prop where
  | mk : Even n → Boxed [n]

inductive Far : Nat → Prop where
  | zero : Far 0
  | down : Far (n + 1) → Far n

theorem Far.eq_zero (h : Far n) : n = 0 := by induction h <;> omega

instance : Decidable (Far n) := decidable_of_iff (n = 0) ⟨(· ▸ .zero), Far.eq_zero⟩
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, SOURCE) as file:
        yield file


def test_the_users_arbitrary_draws_the_values_of_a_type(file):
    values = file.sample("∃ p, Listens p", count=50, seed=1).values
    assert {"80" in value or "443" in value for value in values} == {True}
    assert len(set(values)) == 2


def test_the_users_arbitrary_also_draws_a_structure_whose_field_is_read(file):
    assert set(file.sample("∃ n, Numbered n", count=50, seed=1).values) == {"81", "444"}


def test_the_users_enum_is_not_taken_to_be_complete(file):
    found = file.enumerate("∃ l, Lit l", fuel=10_000)
    assert (found.values, found.exhausted) == (("some Level.off", "some (Level.on 80)"), False)


def test_an_enum_that_says_it_is_complete_can_be_exhausted(file):
    found = file.enumerate("∃ _side : Side, True")
    assert (found.values, found.exhausted) == (("Side.right", "Side.left"), True)


def test_an_incomplete_enum_never_leads_to_fails(file):
    found = verdicts(file, ["Squared 6400", "Squared 9", "¬ ¬ Squared 9"], fuel=10_000)
    assert found.pop("Squared 6400") == "holds"
    assert "fails" not in found.values()


def test_the_users_generator_serves_a_premise_and_its_values_are_checked(file):
    assert set(file.sample("∃ xs, Boxed xs", count=50, seed=1).values) == {"[100]", "[102]"}


def test_the_users_generator_serves_its_own_spec(file):
    assert set(file.sample("∃ n, Even n", count=50, seed=1).values) == {"100", "102"}


def test_the_users_enumerator_is_not_taken_to_be_complete(file):
    found = file.enumerate("∃ xs, Boxed xs", fuel=10_000)
    assert (found.values, found.exhausted) == (("[100]",), False)


def test_the_users_decidable_ends_an_endless_search(file):
    (result,) = file.check(["Far 3"])
    assert (result.verdict, result.proved) == ("fails", True)


def test_no_second_instance_is_written(file):
    derivation = file.derive()
    existing = {(entry.relation, entry.kind) for entry in derivation.derived if entry.existing}
    assert existing == {("Even", "generator"), ("Even", "enumerator"), ("Far", "checker")}
    assert "Arbitrary Port" not in derivation.text
    assert "Enum Level" not in derivation.text
