import pytest

from leanbridge import InputError

from ..support import example, opened, verdicts

SOURCE = (
    example("SearchTree")
    + example("Typing")
    + example("Graph")
    + """
inductive Rising : List Nat → Prop where
  | nil : Rising []
  | one : Rising [x]
  | cons : x < y → Rising (y :: ys) → Rising (x :: y :: ys)

inductive Collatz : Nat → Prop where
  | one : Collatz 1
  | even : n % 2 = 0 → Collatz (n / 2) → Collatz n
  | odd : n % 2 = 1 → Collatz (3 * n + 1) → Collatz n

inductive Away : Nat → Prop where
  | up : Away (n + 1) → Away n
  | far : n = 10 ^ 12 → Away n

inductive Independent (a b : String) : Prop where
  | mk : ¬ DependsOn packages a b → Independent a b

inductive Sorted {α : Type} [LE α] : List α → Prop where
  | nil : Sorted []
  | cons : (∀ y ∈ ys, x ≤ y) → Sorted ys → Sorted (x :: ys)
"""
)

UNRUNNABLE = """
def unfinished (n : Nat) : Nat := sorry
axiom postulated : Nat → Nat
opaque hidden : Nat → Nat
noncomputable def chosen (n : Nat) : Nat := Classical.choice ⟨n⟩
def indirect (n : Nat) : Nat := hidden n * 2
axiom Oracle : Nat → Prop
instance : Decidable (Oracle n) := sorry
inductive Fine : Nat → Prop where
  | mk : Fine 0
inductive Consults : Nat → Prop where
  | zero : Consults 0
  | asks : Oracle n → Consults n
"""
CALLS = ["unfinished", "postulated", "hidden", "chosen", "indirect"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, SOURCE) as file:
        yield file


@pytest.fixture(scope="module")
def unrunnable(tmp_path_factory):
    relations = (
        f"inductive Uses.{name} : Nat → Prop where\n  | mk : _root_.{name} n = 0 → Uses.{name} n\n"
        for name in CALLS
    )
    with opened(tmp_path_factory, UNRUNNABLE + "".join(relations)) as file:
        yield file


def test_verdicts(file):
    expected = {
        'DependsOn packages "http" "http"': "holds",
        'DependsOn packages "log" "app"': "fails",
        "Typed [] (.app (.lam (.lit true)) (.lam (.var 0))) .bool": "holds",
        "∃ τ, Typed [] (.lam (.app (.var 0) (.var 0))) τ": "fails",
        "Collatz 27": "holds",
        "Collatz 0": "fails",
        "List.Sublist [1, 3] [1, 2, 3]": "holds",
        "List.Sublist [3, 1] [1, 2, 3]": "fails",
        'Sorted ["a", "ab", "b"]': "holds",
        "Sorted [(1 : Int), -1]": "fails",
        "∀ n ∈ [6, 7], Collatz n": "holds",
        "∀ n < 3, Collatz n": "fails",
        "Collatz 0 ↔ Rising [2, 1]": "holds",
        "Collatz 1 → Collatz 0": "fails",
        "∃ n : Nat, n * n = 144": "holds",
        "∀ n : Nat, n < 100": "fails",
        "∃ x : Int, x / (-2) = 3": "holds",
        "∃ x : Fin 5, x + 3 = 1": "holds",
    }
    assert verdicts(file, expected) == expected


def test_only_what_the_kernel_vouches_for_is_marked_proved(file):
    expected = {
        "Bst 0 9 (.node .leaf 4 .leaf)": ("holds", True),
        "Bst 0 9 (.node .leaf 9 .leaf)": ("fails", True),
        "¬ Bst 0 9 (.node .leaf 9 .leaf)": ("holds", True),
        'DependsOn packages "app" "time"': ("holds", True),
        'DependsOn packages "time" "app"': ("fails", False),
        'Independent "time" "app"': ("holds", False),
    }
    assert {r.prop: (r.verdict, r.proved) for r in file.check(list(expected))} == expected


def test_values_that_rest_on_a_negation_are_unproved(file):
    spec = '∃ p, p ∈ ["app", "time"] ∧ Independent "log" p'
    listed, sampled = file.enumerate(spec), file.sample(spec, count=1)
    assert (listed.values, listed.proved) == (sampled.values, sampled.proved) == (('"app"',), False)


def test_an_endless_search_is_unknown_and_so_is_its_negation(file):
    for result in file.check(["Away 0", "¬ Away 0"], fuel=10_000):
        assert (result.verdict, result.proved) == ("unknown", False)
        assert "--fuel" in result.reason


def test_a_known_side_decides_a_connective(file):
    expected = {"Away 0 ∨ Collatz 2": "holds", "Away 0 ∧ Collatz 0": "fails"}
    assert verdicts(file, expected, fuel=100_000) == expected


def test_more_fuel_gives_the_answer(file):
    prop = "Away (10 ^ 12 - 500)"
    assert [verdicts(file, [prop], fuel=fuel)[prop] for fuel in (10, 10**6)] == ["unknown", "holds"]


def test_a_list_of_a_million_elements(file):
    expected = {
        "Rising (List.range 1000000)": "holds",
        "Rising (List.range 1000000 ++ [0])": "fails",
    }
    assert verdicts(file, expected) == expected


@pytest.mark.parametrize("prop", ["Rising xs", "3", "Rising [", "", "Rising _"])
def test_text_that_is_no_closed_proposition_is_refused(file, prop):
    with pytest.raises(InputError):
        file.check([prop])


def test_code_that_cannot_run_gives_no_verdict(unrunnable):
    props = [f"{name} 1 = 0" for name in CALLS] + [f"Uses.{name} 1" for name in CALLS]
    props += ["Oracle 1", "Consults 1"]
    results = unrunnable.check([*props, *(f"¬ {prop}" for prop in props)])
    assert [r.prop for r in results if r.verdict != "unknown" or not r.reason] == []


def test_a_rule_that_can_run_still_proves_its_relation(unrunnable):
    assert verdicts(unrunnable, ["Consults 0"]) == {"Consults 0": "holds"}


def test_a_relation_that_cannot_run_is_skipped_by_name(unrunnable):
    derivation = unrunnable.derive()
    assert {entry.relation for entry in derivation.derived} == {"Fine"}
    reasons = {entry.relation: entry.reason for entry in derivation.skipped}
    assert "rule `Consults.asks`" in reasons.pop("Consults")
    assert {name: f"rule `{name}.mk`" in reason for name, reason in reasons.items()} == {
        f"Uses.{name}": True for name in CALLS
    }
