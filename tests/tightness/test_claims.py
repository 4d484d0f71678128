"""What is said of a specification holds for its real types, and not only within the bounds."""

from pathlib import Path

import pytest

from leanbridge.analyses.tightness.lean import settling

from ..support import assert_all_hold, opened, run

CLAIMS = Path(__file__).with_name("Claims.lean")
PRECONDITIONS = {"Cache.put": "Cache.WF"}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, CLAIMS.read_text("utf-8")) as file:
        yield file


@pytest.fixture
def scored(file):
    def score(name, **options):
        (target,) = file.tightness([name], pre=PRECONDITIONS.get(name), **options).targets
        return target

    return score


@pytest.mark.parametrize(
    ("name", "input", "outputs"),
    [
        ("belowHundred", ["100"], ("0", "1")),
        ("exceptNegative", ["-42"], ("0", "1")),
        ("shortLists", ["[0, 0, 0, 0, 0, 0, 0]"], ("0", "1")),
        ("threeDigits", ["1000"], ("0", "1")),
        ("allThree", ["17", "23", "91"], ("false", "true")),
        ("count", ["51"], ("0", "1")),
        ("leap", ["1900"], ("false", "true")),
        ("lastTwoDigits", ["0"], ("0", "100")),
    ],
)
def test_a_gap_beyond_the_bounds_is_found(scored, name, input, outputs):
    target = scored(name)
    assert (target.status, target.is_complete) == ("scored", False)
    witness = target.witness
    assert (list(witness.input.values()), witness.outputs) == (input, outputs)
    assert not witness.is_bounded


def test_special_characters_and_the_upper_half_of_a_word_are_tried(file, scored):
    assert "#" in scored("noHash").witness.input["s"]
    unsigned, signed = scored("unsigned").witness.input["x"], scored("magnitude").witness.input["a"]
    assert_all_hold(file, [f"({unsigned} : BitVec 16).msb = true", f"({signed} : Int32) < 0"])


def test_a_cache_is_only_complete_while_it_is_small(file, scored):
    witness = scored("Cache.put").witness
    cache, key, value = witness.input.values()
    one, other = (f"({output} : Cache)" for output in witness.outputs)
    claims = [f"{one}.items ≠ {other}.items"]
    for result in (one, other):
        claims += [
            f"({result}.items.map (·.1)).Nodup ∧ {result}.items.length ≤ {result}.cap",
            f"{result}.cap = ({cache} : Cache).cap",
            f"{result}.peek {key} = some {value}",
            f"∀ e ∈ {result}.items, e.1 = {key} ∨ e ∈ ({cache} : Cache).items",
        ]
    assert_all_hold(file, claims)


def test_a_theorem_about_large_inputs_rules_something_out(scored):
    target = scored("fee")
    assert (target.rules_out_nothing, dict(target.allowed)["101"]) == (False, 1)


@pytest.mark.parametrize("name", ["million", "squares", "greet", "grade", "first", "bagSize"])
def test_a_complete_specification_scores_1(scored, name):
    target = scored(name)
    assert (target.tightness, target.is_complete, target.unevaluated) == (1, True, ())
    assert target.bounds.beyond > 0


def test_a_theorem_about_a_list_reaches_every_input_of_its_items(scored):
    assert scored("next").tightness == 1


def test_too_few_candidates_for_an_injective_function_are_no_contradiction(scored):
    target = scored("pair")
    assert (target.status, target.tightness, target.rules_out_nothing) == ("scored", 0, False)
    assert target.witness.is_bounded


def test_a_contradiction_is_proved(scored):
    assert scored("rank").conflict.theorems == ("rank_falls", "rank_repeats")
    conflict = scored("capped").conflict
    assert conflict.theorems == ("capped_ge", "capped_le")
    assert [list(each.values()) for each in conflict.inputs] == [["501"]]


def test_an_unproved_lemma_of_the_users_proves_no_contradiction(tmp_path_factory):
    text = """
@[simp] theorem nonsense (a b : Nat) : a + 1000 < b ↔ False := sorry
opaque f : Nat → Nat
theorem rises (n) : f n + 1000 < f (n + 1) := sorry
"""
    with opened(tmp_path_factory, text) as file:
        assert file.tightness(["f"]).status == "unknown"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("steep", "one with other outputs may"),
        ("falling", "no input with two allowed outputs could be confirmed"),
        ("fewInputs", "rests on only 2 inputs"),
        ("address", "no input at which"),
        ("step", "through other code"),
    ],
)
def test_what_cannot_be_told_is_unknown(scored, name, reason):
    target = scored(name)
    assert (target.status, target.tightness, target.witness) == ("unknown", None, None)
    assert reason in target.reason


def test_a_lowered_bound_gives_no_score_of_1(scored, monkeypatch):
    monkeypatch.setattr(settling, "MOST_INPUTS", 30)
    assert "lowered to `-n 1`" in scored("bagSize").reason
    assert scored("bagSize", bound=2).is_complete


def test_no_witness_is_made_of_outputs_that_were_never_evaluated(scored):
    target = scored("slow")
    assert (target.status, target.witness, target.unconstrained) == ("unknown", None, ())


def test_min_fails_on_an_unknown_score():
    done = run("tightness", CLAIMS, "--target", "fewInputs", "--min", "1")
    assert done.returncode == 1
    assert "not known to reach --min 1" in done.stderr
