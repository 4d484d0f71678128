"""A report shows the part of a conclusion that fails."""

import pytest

from leanbridge.analyses.testing.report import details
from leanbridge.compiler.ir.literals import escaped

from ..support import assert_all_hold

SUBJECT = "Causes"

REPORTS = {
    "postcondition": ["xs := [0]", "false: largest xs h ∈ xs", "  largest xs h is 1"],
    "second_conjunct": ["n := 0", "false: b = true    for b := false"],
    "behind_iff": ["true:  True", "false: n ≠ 7    for n := 7"],
    "with_a_relation": [
        "xs := [0, 1]",
        "false: Sorted (List.reverse xs)",
        "  List.reverse xs is [1, 0]",
    ],
    "at_an_index": ["a := #[1]", "false: a[i] ≤ i    for i := 0", "  a[i] is 1"],
    "field": ["xs := [0]", "false: 0 < x    for x := 0"],
    "of_booleans": ["a := 0", "b := 1", "false: b ≤ a"],
    "with_a_function": [
        "f := fun _ => 2",
        "n := 0",
        "false: f n = 0",
        "  f n is 2",
        "false: f n = 1",
    ],
    "no_parts": ["a := 0", "b := 1", "left:  1    (a - b + b)", "right: 0    (a)"],
}
LITERALS = {
    '"é\x80"': r'"é\x80"',
    "'\u200b'": r"'\u200b'",
    '"\\"e\u0301"': r'"\"e\u0301"',
    "'\U000e0001'": "(Char.ofNat 0xe0001)",
    '"a\U000e0001"': '("a" ++ String.singleton (Char.ofNat 0xe0001))',
}


@pytest.mark.parametrize("name", REPORTS)
def test_the_cause_is_shown(by_name, name):
    *shown, confirmation = details(by_name[name])
    assert shown == REPORTS[name]
    assert confirmation.startswith("confirmed")


def test_a_counterexample_shows_every_character(by_name):
    assert by_name["one_byte_each"].counterexample == {"s": r'"\x80"'}


def test_lean_reads_an_escaped_literal_as_the_same_value(file):
    assert {text: escaped(text) for text in LITERALS} == LITERALS
    assert_all_hold(file, [f"{text} = {shown}" for text, shown in LITERALS.items()])
