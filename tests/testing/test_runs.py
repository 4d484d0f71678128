"""Seeds, saved counterexamples, and dividing the work."""

import json
from dataclasses import replace

import pytest

from leanbridge import InputError, LeanFile

RARE = """
def scramble (xs : List Nat) : Nat := xs.foldl (fun h x => (h * 31 + x + 1) % 40009) 7
theorem rare (xs : List Nat) : scramble xs + 3 ≠ scramble xs.reverse * 2 + 1000 := sorry
theorem easy (xs : List Nat) : xs.reverse.length = xs.length := sorry
"""
SHORT = "def limit := {}\ntheorem short (xs : List Nat) : xs.length < limit := sorry\n"


def test_a_seed_gives_the_same_results_with_any_jobs_and_any_neighbours(folder):
    def timeless(testing):
        return [replace(result, seconds=0) for result in testing.theorems]

    with LeanFile(folder.write("Rare.lean", RARE)) as file:
        alone, many = (timeless(file.test(seed=2, count=1_000_000, jobs=jobs)) for jobs in (1, 7))
        (only,) = timeless(file.test(["rare"], seed=2, count=1_000_000, jobs=3))
    assert alone == many
    assert alone[0] == only
    assert (only.verdict, only.tests > 10_000, alone[1].tests) == ("falsified", True, 1_000_000)


def test_a_failure_is_tried_first_unless_there_is_a_seed(folder):
    with LeanFile(folder.write("Short.lean", SHORT.format(12))) as file:
        first, again, seeded = (file.test(seed=seed).theorems[0] for seed in (None, None, 1))
        assert (first.replayed, again.replayed, again.tests, seeded.replayed) == (
            False,
            True,
            1,
            False,
        )
        assert again.counterexample == first.counterexample == {"xs": str([0] * 12)}
        folder.write("Short.lean", SHORT.format(1000))
        assert file.test(count=100).theorems[0].verdict == "passed"
        folder.write("Short.lean", SHORT.format(12).replace("List Nat", "List Bool"))
        assert file.test().theorems[0].counterexample == {"xs": str([False] * 12).lower()}


def test_format_1_of_a_saved_counterexample_opens(folder):
    source = folder.write("Big.lean", "theorem big (n : Nat) : n * n ≠ 1522756 := sorry\n")
    record = {
        "format": 1,
        "theorem": "big",
        "counterexample": {"n": "1234"},
        "value": "1s(\x1f0n1234",
        "test": 0,
        "conditions": {"seed": 1, "size": 40, "fuel": 20000, "ranks": 2500, "uses_literals": True},
    }
    folder.write(".leanbridge/counterexamples/Big/big-f3de650a.json", json.dumps(record))
    with LeanFile(source) as file:
        (result,) = file.test(count=1).theorems
    assert (result.replayed, result.counterexample) == (True, {"n": "1234"})


@pytest.mark.parametrize("text", ["{", '{"format": 2}', '{"format": 1, "value": 3}'])
def test_a_saved_file_that_cannot_be_read_is_named_and_kept(folder, text):
    with LeanFile(folder.write("Short.lean", SHORT.format(2))) as file:
        file.test()
        (path,) = folder.root.glob(".leanbridge/**/*.json")
        path.write_text(text)
        testing = file.test()
    assert (testing.theorems[0].verdict, path.read_text()) == ("falsified", text)
    assert path.name in testing.notes[0]


def test_an_unknown_theorem_is_answered_with_the_nearest(folder):
    with (
        LeanFile(folder.write("Short.lean", SHORT.format(2))) as file,
        pytest.raises(InputError, match="Did you mean `short`"),
    ):
        file.test(["shrot"])
