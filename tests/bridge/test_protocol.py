"""A message that does not have its type is an error, on either side."""

import pytest
from msgspec import defstruct

from leanbridge.compiler.ir.record import Case
from leanbridge.errors import InternalError
from leanbridge.lean.bridge.protocol import Extraction, Request, Spell, Spelled
from leanbridge.lean.bridge.questions import Relations


def request(tag, reply=Spelled, **fields):
    """A request with any fields, which expects any reply."""

    class Malformed(Request[reply], tag=tag):
        __annotations__ = dict.fromkeys(fields, object)

    return Malformed(**fields)


def spelled(*fields):
    return defstruct("Spelled", fields, bases=(Case,))


@pytest.fixture
def worker(folder, start):
    return start(folder.write("A.lean", "inductive Even : Nat → Prop | zero : Even 0"))


def test_lean_refuses_a_malformed_request_and_goes_on(worker):
    for malformed, complaint in [
        (request("spel", name="A"), "malformed request `spel`"),
        (request("spell"), "malformed request `spell`"),
        (request("spell", name=1), "malformed request `spell`"),
        (request("spell", name="A", loudly=True), "unknown field `loudly`"),
        (request("emit", entry="run"), "linksRuntime"),
        (request("elaborate", text="", mode="append"), "malformed request `elaborate`"),
    ]:
        with pytest.raises(InternalError, match=complaint):
            worker._call(malformed)
    assert worker._call(Spell("module")) == Spelled("«module»")


def test_python_refuses_a_reply_of_another_type(worker):
    for expected, complaint in [
        (spelled(), "unknown field `name`"),
        (spelled(("name", str), ("length", int)), "missing required field `length`"),
        (spelled(("name", int)), "Expected `int`"),
        (defstruct("Other", [], bases=(Case,)), "Invalid value 'spelled'"),
    ]:
        with pytest.raises(InternalError, match=complaint):
            worker._call(request("spell", expected, name="A"))


def test_a_sorry_is_told_apart_from_a_warning_that_mentions_one(worker):
    text = (
        'example : False := sorry\n@[deprecated "no `sorry`" (since := "")] def a := 1\ndef b := a'
    )
    assert [(each.line, each.rejects) for each in worker.verify(text)] == [(1, True), (3, False)]


def test_the_extractor_refuses_a_malformed_question(worker):
    for fields, complaint in [
        ({"tag": "theorem"}, "malformed request `theorem`"),
        ({"tag": "theorems", "names": [], "explains": False}, "elements"),
        ({"tag": "specification", "target": "Even", "theorems": []}, "pre"),
        ({"tag": "contradictions", "names": [], "seconds": 1}, "unknown field `seconds`"),
    ]:
        with pytest.raises(InternalError, match=complaint):
            worker._call(Extraction(None, (), fields))


def test_a_nested_field_of_a_question_is_checked_too(worker):
    for spec, complaint in [
        ({"text": "Even 0", "produces": False}, "missing field `arguments`"),
        ({"text": "Even 0", "produces": False, "arguments": [], "x": 1}, "unknown field `x`"),
    ]:
        with pytest.raises(InternalError, match=complaint):
            worker.extract(Relations([spec]))


def test_a_damaged_description_is_not_read_as_an_empty_one(worker):
    question = Relations([], natural=True)
    answer = bytes(worker._call(Extraction(None, (), question)).answer)
    (even,) = question.read_answer(answer).extract.relations.values()
    assert [rule.name for rule in even.rules] == ["zero"]
    for sent, damaged, complaint in [
        (b'"premises":[],', b"", "missing required field `premises`"),
        (b'"refines"', b'"refine"', "unknown field `refine`"),
        (b'["lit",', b'["literal",', "Invalid value 'literal'"),
    ]:
        with pytest.raises(InternalError, match=complaint):
            question.read_answer(answer.replace(sent, damaged))


def test_the_axioms_of_a_theorem_come_as_names(worker):
    assert worker.axioms("theorem t : Even 0 := .zero", "t", 60) == []
    assert worker.axioms("theorem t : Even 1 := sorry", "t", 60) == ["sorryAx"]
    assert worker.axioms("theorem t : Even 1 := .zero", "t", 60) is None
