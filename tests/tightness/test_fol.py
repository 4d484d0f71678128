"""Reading `.fol` and `.model` files, and judging mutants by implementations."""

import pytest

from leanbridge import score_tightness
from leanbridge.errors import InputError

HEADING = "sort A. sort B. const c : A. rel r : A. func f : A -> B.\n"


def written(folder, name, text):
    (folder / name).write_text(text, "utf-8", newline="")
    return folder / name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("axiom r(c, c).", "2:6: error: `r` takes 1 argument, and is given 2"),
        ("axiom r(f(c)).", "is a term of sort `B`, where a term of sort `A` is needed"),
        ("axiom f(c) = c.", "is a term of sort `A`, where a term of sort `B` is needed"),
        ("axiom f(c).", "where a formula is needed"),
        ("axiom r(x).", "neither a bound variable nor a constant"),
        ("axiom forall x : C . true.", "`C` is not a declared sort"),
        ("rel c : A.", "declared twice"),
        ("axiom true. sort C.", "before the axioms"),
        ("{- axiom true.", "not closed"),
        ("axiom r(c)", "unexpected end of the file"),
        (f"axiom {'~' * 5000}true.", "nested more than 200 deep"),
    ],
    ids=range(11),
)
def test_faults(tmp_path, text, message):
    with pytest.raises(InputError, match=f"bad.fol:.*{message}"):
        score_tightness(written(tmp_path, "bad.fol", HEADING + text))


def test_line_ends_and_a_byte_order_mark_change_nothing(tmp_path):
    text = HEADING + "-- all alike\naxiom forall x : A . r(x) -> f(x) = f(c).\n"
    clean = score_tightness(written(tmp_path, "clean.fol", text))
    saved = score_tightness(written(tmp_path, "é 1.fol", "\ufeff" + text.replace("\n", "\r\n")))
    assert saved.targets == clean.targets
    old = score_tightness(written(tmp_path, "old.fol", text.replace("\n", "\r")))
    assert old.targets == clean.targets


def test_a_contradiction_names_its_axioms(tmp_path):
    text = HEADING + "axiom r(c). axiom f(c) = f(c). axiom forall x : A . ~r(x)."
    (target,) = score_tightness(written(tmp_path, "no.fol", text)).targets
    assert (target.tightness, target.conflict.theorems) == (None, ("axiom 1", "axiom 3"))


def test_an_implementation_kills_the_mutants_that_it_tells_apart(tmp_path):
    theory = written(tmp_path, "some.fol", HEADING + "axiom exists x : A . r(x).")
    elements = "model A = {a, b}. model B = {u}. r(a) = true.\n"

    def is_killed(facts):
        model = written(tmp_path, "one.model", elements + facts)
        (target,) = score_tightness(theory, implementations=[model], epsilon=1).targets
        (mutant,) = (m for m in target.mutants if m.statement == "∀ x : A . r(x)")
        return not mutant.survives

    assert is_killed("")
    assert not is_killed("r(b) = true.")
    with pytest.raises(InputError, match=r"one.model:2:2: error: `z` is not an element of `A`"):
        is_killed("r(z) = true.")


def test_a_sampled_score_has_an_interval_around_the_true_one(tmp_path):
    text = "sort A. rel r : A, A. func f : A -> A. axiom forall x : A . r(x, f(x))."
    (target,) = score_tightness(written(tmp_path, "many.fol", text), bound=4).targets
    # Of the 15 rows of `r` that are not empty, 4 allow one result, 6 two, 4 three and 1 four.
    exact = (4 + 6 / 2 + 4 * (1 - 0.7924812503605781)) / 15
    assert target.interval[0] < exact < target.interval[1]
    assert not target.is_complete
