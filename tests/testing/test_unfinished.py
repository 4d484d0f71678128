"""Files with errors and open proofs."""

import pytest

from leanbridge import LeanError, LeanFile

from ..support import run, verdicts

SUBJECT = "Unfinished"

TESTED = {
    "unknown_lemma": "passed",
    "failed_tactic": "falsified",
    "half_typed": "falsified",
    "empty_proof": "passed",
    "on_failed_termination_proof": "passed",
    "on_open_bound": "falsified",
    "on_false_bound": "unknown",
    "on_open_subtype": "passed",
    "bound_in_statement": "passed",
    "on_false_instance": "passed",
    "example@60": "falsified",
    "example@66": "passed",
    "example@68": "passed",
    "lawful.rfl": "passed",
    "lawful.eq_of_beq": "falsified",
    "as_definition": "falsified",
    "at_the_end": "passed",
}
SPOILED = {
    "cut_short": "it has a syntax error on line 11",
    "ill_typed": "it has an error on line 12",
    "on_wrong_type": "`wrongType`, which has an error on line 15",
    "on_missing_case": "`missingCase`, which has an error on line 19",
    "on_forever": "`forever`, which has an error on line 22",
    "on_truncated": "`truncated`, which has a syntax error on line 25",
    "on_dropped": "it uses a declaration that has an error",
    "on_cut_type": "`Colour`, which has an error on line 33",
    "on_cut_relation": "`Small`, which has a syntax error on line 38",
    "example@62": "it has an error on line 62",
}
SORTING = """\
opaque arrange : List Nat → List Nat
theorem arrange_length (xs : List Nat) : (arrange xs).length = xs.length := by omega
"""


def test_every_statement_that_elaborated_is_tested(by_name):
    assert {name: r.verdict for name, r in by_name.items() if name not in SPOILED} == TESTED


@pytest.mark.parametrize("name", SPOILED)
def test_an_error_costs_what_depends_on_it(by_name, name):
    assert by_name[name].verdict == "untestable"
    assert SPOILED[name] in by_name[name].reason


def test_a_second_theorem_of_one_name_is_not_left_out(tested):
    found = [(r.line, r.verdict) for r in tested if r.name == "failed_tactic"]
    assert found == [(6, "falsified"), (13, "untestable")]


def test_an_example_stands_at_its_keyword(by_name):
    assert (by_name["example@60"].line, by_name["example@60"].column) == (60, 0)


def test_a_false_bound_is_named_and_no_memory_is_read(by_name):
    (incident,) = by_name["on_false_bound"].incidents
    assert "`third` relies on `2 < a.size`, which is false" in incident.message


def test_a_relation_that_was_cut_short_decides_nothing(file):
    found = verdicts(file, ["twice 2 = 4", "Small 1", "truncated 1 = 2"])
    assert list(found.values()) == ["holds", "unknown", "unknown"]


def test_errors_are_notes_also_when_lean_is_not_started(folder):
    path = folder.write("A.lean", "inductive R : Nat → Prop | one : R 1\nexample : 0 = 1 := rfl\n")
    for _ in range(2):
        done = run("derive", path)
        assert done.returncode == 0
        assert done.stderr.count(f"{path}:2:19: note: Lean has an error here: ") == 1


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("theorem t (xs : List Nat : arrange xs = := sorry", "a syntax error on line 3"),
        ("def Ok (xs : List Nat) : Prop := xs.nope\ntheorem t : Ok (arrange []) := sorry", "`Ok`"),
    ],
)
def test_no_score_leaves_out_a_spoiled_theorem(folder, more, reason):
    with (
        LeanFile(folder.write("A.lean", SORTING + more)) as file,
        pytest.raises(LeanError, match=f"`t` has to be mended first: .*{reason}"),
    ):
        file.tightness(["arrange"])


def test_an_error_elsewhere_leaves_the_score(folder):
    with LeanFile(folder.write("A.lean", SORTING + "theorem t : 1 = := sorry")) as file:
        (target,) = file.tightness(["arrange"]).targets
    assert 0 < target.tightness < 1
