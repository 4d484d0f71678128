"""Floats, fractions and signed integers, which are all described by `MadeFrom`."""

import json
import struct

import pytest

from leanbridge import LeanFile

SUBJECT = "Numbers"

SMALLEST = {
    "int8": {"a": "-128"},
    "int16": {"a": "-1"},
    "int32": {"a": "2147483647"},
    "isize": {"a": "-9223372036854775808"},
    "usize": {"a": "0"},
    "rat_square": {"q": "1 / 2"},
    "rat_inside": {"q": "some (-1 / 2)"},
    "not_a_number": {"x": "0.0 / 0.0"},
    "negative_zero": {"x": "-0.0"},
    "infinite": {"x": "1.0 / 0.0"},
    "tenths": {"x": "0.1"},
    "nested": {"ls": f"[{[0] * 11}]"},
}
TRUE = {"int32_comm", "rat_distributes", "float_asymm"}


@pytest.mark.parametrize("name", SMALLEST)
def test_a_counterexample_is_a_small_literal(by_name, name):
    assert by_name[name].counterexample == SMALLEST[name]


def test_exactly_the_false_theorems_are_refuted(by_name):
    assert {name for name, r in by_name.items() if r.verdict == "passed"} == TRUE
    assert {name for name, r in by_name.items() if not r.confirmed_by} == TRUE


def test_a_float_prints_exactly_and_in_as_few_digits_as_python_needs(file):
    def digits(text):
        return len(text.partition("e")[0].replace(".", "").strip("-0"))

    spec = "∃ (x : Float) (bits : UInt64), x.isFinite ∧ bits = x.toBits"
    pairs = [text.strip("()").split(", ") for text in file.sample(spec, count=400, seed=1).values]
    for text, bits in pairs:
        assert struct.pack("<d", float(text)) == struct.pack("<Q", int(bits))
        assert digits(text) == digits(repr(float(text))), text
    assert any((int(bits) + 1) % 2**52 == 0 for _, bits in pairs), "just below a power of two"


def test_each_value_is_listed_once(file):
    listed = file.enumerate("∃ x : Int8, x * x = x * x", count=300).values
    assert sorted(map(int, listed)) == list(range(-128, 128))
    fractions = file.enumerate("∃ q : Rat, q = q + 0", count=40).values
    assert len(set(fractions)) == 40


@pytest.mark.parametrize(
    ("statement", "wire", "text"),
    [
        ("(a : Int16) : a ≠ -12345", "1s(\x1f1r\x1f0n53191", "-12345"),
        (
            "(a : Rat) : a.den ≠ 9973",
            "1s(\x1f4r\x1f0n1\x1f0n9973" + "\x1f0l(by decide)" * 2,
            "1 / 9973",
        ),
    ],
)
def test_a_counterexample_that_was_saved_by_its_fields_is_replayed(folder, statement, wire, text):
    with LeanFile(folder.write("A.lean", "theorem t : False := sorry")) as file:
        file.test()
        (saved,) = folder.root.glob(".leanbridge/counterexamples/A/*.json")
        saved.write_text(json.dumps(json.loads(saved.read_text()) | {"value": wire}))
        folder.write("A.lean", f"theorem t {statement} := sorry")
        (result,) = file.test().theorems
    assert (result.replayed, result.counterexample) == (True, {"a": text})
