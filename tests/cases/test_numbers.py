"""Types that `MadeFrom` describes work in every analysis, as does a type with its own `Enum`."""

import pytest

from ..support import opened

TYPES = ["Float", "Float32", "Rat", "Int8", "Int64", "USize"]
EACH = """\
namespace On{type}
def twice (x : {type}) : {type} := x + x
theorem twice_eq (x : {type}) : twice x = x + x := sorry
opaque above (x : {type}) : {type}
theorem above_ge (x : {type}) : x ≤ 3 → x ≤ above x := sorry
end On{type}
"""
OTHERS = """\
opaque magnitude (x : Float) : Float
theorem magnitude_pos (x : Float) : 0 ≤ x → magnitude x = x := sorry
theorem magnitude_neg (x : Float) : x < 0 → magnitude x = -x := sorry

structure Port where
  number : Nat
instance : LeanBridge.Enum Port := { enum := .ofList [⟨80⟩, ⟨443⟩] }
opaque rank : Port → Nat
theorem rank_small (p : Port) : rank p < 2 := sorry
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    text = "".join(EACH.format(type=type) for type in TYPES) + OTHERS
    with opened(tmp_path_factory, text) as file:
        yield file


@pytest.mark.parametrize("type", TYPES)
def test_a_score_tells_a_complete_specification_from_a_loose_one(file, type):
    complete, loose = file.tightness([f"On{type}.twice", f"On{type}.above"]).targets
    zero = "0.0" if type.startswith("Float") else "0"
    assert (complete.tightness, loose.witness.input) == (1, {"x": zero})


def test_a_specification_that_forgets_nan_is_not_complete(file):
    (target,) = file.tightness(["magnitude"]).targets
    assert target.tightness < 1
    assert target.witness.input == {"x": "0.0 / 0.0"}


def test_a_score_lists_inputs_by_the_users_enum(file):
    (target,) = file.tightness(["rank"]).targets
    assert target.witness.input == {"p": "{ number := 80 }"}


def test_a_hunt_catches_their_mutants(file):
    hunt = file.hunt([f"On{type}.twice" for type in TYPES], mutants=3, runs=2, count=200, seed=1)
    assert [bug.status for bug in hunt.bugs] == ["caught"] * 3 * len(TYPES)


@pytest.mark.parametrize("type", ["Float32", "Rat", "Int32"])
def test_laws_are_stated_in_their_arithmetic(tmp_path_factory, type):
    with opened(tmp_path_factory, f"def twice (x : {type}) : {type} := 2 * x") as file:
        laws = [" ".join(law.text.split()) for law in file.discover(["twice"], size=4).laws]
    assert any(law.endswith(": twice x = x + x := sorry") for law in laws), laws
