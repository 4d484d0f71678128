from hypothesis import given, settings
from hypothesis import strategies as st

from leanbridge.compiler.emit.naming import (
    DeclarationNames,
    camel,
    comment_text,
    name_variables,
    scoped,
    string_literal,
)
from leanbridge.compiler.ir.code import Code, cat, fresh_name

hints = st.sampled_from(["x", "x₁", "t", "fun", "size", "LeanBridge"])


def twice(hole):
    return cat(Code.variable(hole), " ", Code.variable(hole), " ")


@settings(derandomize=True, deadline=None)
@given(st.lists(hints, max_size=8))
def test_variables_hide_neither_each_other_nor_a_name_in_the_code(hints):
    holes = [fresh_name(hint) for hint in hints]
    names = name_variables(cat(Code("size", names=frozenset({"size"})), *map(twice, holes)), {})
    assert len(set(names.values())) == len(holes)
    assert not set(names.values()) & {"fun", "size", "LeanBridge", "_"}


def test_a_name_is_free_again_after_its_scope():
    first, second, unused = fresh_name("x"), fresh_name("x"), fresh_name("y")
    code = cat(scoped(twice(first)), scoped(twice(second)), Code.variable(unused))
    assert name_variables(code, {}) == {first: "x", second: "x", unused: "_"}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=3)))
def test_declarations_get_distinct_plain_names(words):
    names = DeclarationNames(["gen"])
    claimed = [names.claim("gen", word) for word in words]
    assert len({"gen", *claimed}) == len(words) + 1
    assert all(name.rstrip("₀₁₂₃₄₅₆₇₈₉").isidentifier() for name in claimed)


def test_escaped_names_become_one_word():
    assert camel("gen", "Heap.«well-formed?»", "t") == "genHeapWellFormedT"


def test_string_literals_are_escaped():
    assert string_literal('a"b\\c\né') == r'"a\"b\\c\x0aé"'


@settings(derandomize=True, deadline=None)
@given(st.text("-/ a"))
def test_text_neither_ends_nor_opens_a_comment(text):
    safe = comment_text(Code(text)).text
    assert "-/" not in safe
    assert "/-" not in safe
