import json
import shutil

import pytest

from leanbridge import InputError, LeanFile, score_tightness

from ..support import REPOSITORY, example, run

LADDERS = REPOSITORY / "tests/cases/tightness/ladders"
SORTED_ONLY = example("Sorting").partition("theorem sort_length")[0]
DOUBLE = "def double (xs : List Nat) : List Nat := xs ++ xs\n"


def discovered(folder, text, *targets, **options):
    with LeanFile(folder.write("Subject.lean", text), time_limit=60) as file:
        return file.discover(targets, **options)


def claims(found):
    return [
        " ".join(law.text.split()).rpartition(") : ")[2][: -len(" := sorry")] for law in found.laws
    ]


def test_from_sorted_alone_it_reaches_one_and_writes_only_at_the_end(folder):
    saved = ("\ufeff" + SORTED_ONLY.rstrip()).replace("\n", "\r\n")
    path = folder.write("Sorting é.lean", saved)
    result = run("discover", path, "--write", "-f", "json")
    found = json.loads(result.stdout)
    assert path.read_bytes().startswith(saved.encode())
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    assert (found["scores"][0]["after"], found["stated_already"]) == (1, 1)
    assert [law["name"] for law in found["laws"] if law["is_in_short_set"]] == ["perm_sort"]
    assert score_tightness(path, "sort").targets[0].tightness == 1
    written = path.read_bytes()
    assert json.loads(run("discover", path, "--write", "-f", "json").stdout)["laws"] == []
    assert path.read_bytes() == written


def test_the_weak_step_of_a_ladder_becomes_complete(tmp_path):
    path = shutil.copy(LADDERS / "isqrt/1_weak.lean", tmp_path)
    (before,) = score_tightness(path, "isqrt").targets
    with LeanFile(path) as file:
        (score,) = file.discover(short=True, write=True).scores
    (after,) = score_tightness(path, "isqrt").targets
    assert (score.target, score.before, score.after) == ("isqrt", before.tightness, 1)
    assert before.tightness < after.tightness == 1


def test_a_law_that_only_a_rare_input_breaks_is_not_printed(folder):
    text = "def keep (xs : List Nat) := if xs.length > 11 then xs.drop 1 else xs"
    found = discovered(folder, text, size=4)
    assert "keep [] = []" in " ".join(law.text for law in found.laws)
    assert "keep xs = xs" not in claims(found)


def test_a_polymorphic_function_in_a_namespace_that_is_left_open(folder):
    text = "namespace Lists\ndef turn : List α → List α\n | [] => []\n | x :: xs => turn xs ++ [x]"
    found = discovered(folder, text, "turn", write=True)
    assert "xs.reverse = turn xs" in claims(found) or "turn xs = xs.reverse" in claims(found)
    assert (found.namespace, found.scores[0].after) == (None, 1)


def test_results_larger_than_the_usual_candidates_are_scored(folder):
    found = discovered(folder, DOUBLE, bound=2)
    assert (found.scores[0].before, found.scores[0].after) == (0, 1)


def test_a_slow_function_is_given_small_numbers(folder):
    text = "def fib : Nat → Nat\n | 0 => 0\n | 1 => 1\n | n + 2 => fib n + fib (n + 1)"
    assert "fib 0 = 0" in " ".join(law.text for law in discovered(folder, text, size=4).laws)


@pytest.mark.parametrize(
    "text, target, message",
    [
        ("opaque f : Nat → Nat", "f", "`repair` does without one"),
        ("def f (g : Nat → Nat) := g 0", "f", "cannot be part of a law"),
        (DOUBLE, "duoble", "Did you mean `double`"),
        (DOUBLE + "#exit\n", "double", "Lean stops reading"),
    ],
)
def test_what_cannot_be_done_is_said_and_changes_nothing(folder, text, target, message):
    with pytest.raises(InputError, match=message):
        discovered(folder, text, target, size=3, bound=1, write=True)
    assert (folder.root / "Subject.lean").read_text("utf-8") == text


def test_a_score_that_leaves_a_theorem_out_is_marked(folder):
    text = f"{DOUBLE}theorem any (g : List Nat → Nat) : g (double []) = g [] := sorry"
    (score,) = discovered(folder, text, "double", size=3, bound=1).scores
    assert score.is_before_lower_bound


def test_a_predicate_has_no_score_and_says_why(folder):
    found = discovered(folder, "def Short (xs : List Nat) : Prop := xs = []", "Short", size=3)
    assert "it is a predicate" in found.scores[0].reason


def test_a_predicate_with_the_name_of_the_librarys_keeps_its_negation(folder):
    text = """
inductive Stack | nil | push (x : Nat) (rest : Stack)
def mem (x : Nat) : Stack → Prop | .nil => False | .push y r => x = y ∨ mem x r
def remove (x : Nat) : Stack → Stack
  | .nil => .nil
  | .push y r => if x = y then remove x r else .push y (remove x r)
"""
    assert "¬mem x (remove x s)" in claims(discovered(folder, text, "remove", size=5, bound=1))


def test_a_target_may_take_a_proof(folder):
    text = """
def first (xs : List Nat) (h : xs ≠ []) : Nat := xs.head h
def nth (xs : List Nat) (i : Nat) (h : i < xs.length) : Nat := xs[i]
"""
    discovered(folder, text, "first", "nth", size=5, bound=1, short=False, write=True)
    written = " ".join((folder.root / "Subject.lean").read_text("utf-8").split())
    assert "(hxs : xs ≠ []) : first xs hxs ∈ xs" in written
    assert "(h : i < xs.length) : nth xs i h ∈ xs" in written
