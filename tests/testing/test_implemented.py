"""Verdicts are about definitions, whatever the compiler is told to run in their place."""

from ..support import verdicts

SUBJECT = "Implemented"
FALSE = {"fast_agrees", "only_of_the_code", "false_csimp", "csimp_on_the_library"}


def test_exactly_the_false_theorems_are_refuted(by_name):
    assert {name for name, r in by_name.items() if r.confirmed_by == "kernel"} == FALSE
    assert {name for name, r in by_name.items() if r.verdict != "passed"} == {
        *FALSE,
        "of_noncomputable",
    }


def test_an_implementation_does_not_stand_in_for_a_definition_that_cannot_run(by_name):
    assert by_name["of_noncomputable"].verdict == "untestable"
    assert "not proved to agree" in by_name["of_noncomputable"].reason


def test_checking_and_enumerating_follow_the_definition(file):
    assert list(verdicts(file, ["total [] = 0", "total [] = 1"]).values()) == ["holds", "fails"]
    assert file.enumerate("∃ n, SumsToThree n", count=1).values == ("3",)


def test_a_hunt_mutates_the_definition(file):
    hunt = file.hunt(["total"], theorems=["total_is_sum"], mutants=3, runs=2, count=100, seed=1)
    assert not hunt.excluded
    assert hunt.bugs and not hunt.uncaught
