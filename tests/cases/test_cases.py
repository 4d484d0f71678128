"""Each Lean file here ends with comments that say what is true of its relations.

`holds` and `fails` give a proposition. `generate` and `computes` give `SPEC @ ARGUMENTS`, which has
at least five values or at least one.
"""

import re
from pathlib import Path

import pytest

from ..support import assert_all_hold, opened, verdicts

CLAIM = re.compile(r"^-- (generate|computes|holds|fails): (.+)$", re.MULTILINE)
UNTRUSTED = re.compile(r"\b(sorry|sorryAx|native_decide|unsafeCast|lcProof|axiom)\b")


@pytest.fixture(
    scope="module", params=sorted(Path(__file__).parent.glob("*.lean")), ids=lambda path: path.stem
)
def case(request, tmp_path_factory):
    text = request.param.read_text(encoding="utf-8")
    with opened(tmp_path_factory, CLAIM.sub("", text), request.param.stem) as file:
        yield file, CLAIM.findall(text)


def separate_arguments(text):
    """The cases put each argument that holds a space in parentheses."""
    arguments = []
    for word in text.split():
        if arguments and arguments[-1].count("(") > arguments[-1].count(")"):
            arguments[-1] += " " + word
        else:
            arguments.append(word)
    return arguments


def claim_about(value, spec, arguments):
    inputs, outputs, body = re.fullmatch(r"(.*?)∃ (.+?), (.+)", spec).groups()
    names = outputs.partition(":")[0].split()
    if len(names) == 1:
        return f"({inputs}fun {outputs} => {body}) {arguments} ({value})"
    return f"(Function.uncurry (({inputs}fun {outputs} => {body}) {arguments})) {value}"


def test_verdicts(case):
    file, claims = case
    expected = {prop: kind for kind, prop in claims if kind in ("holds", "fails")}
    assert verdicts(file, expected) == expected


def test_produced_values(case):
    file, claims = case
    goals = [
        (5 if kind == "generate" else 1, *text.partition(" @ ")[::2])
        for kind, text in claims
        if kind in ("generate", "computes")
    ]
    derivation = file.derive([spec for _, spec, _ in goals])
    assert derivation.skipped == ()
    assert derivation.text.count("ArbitrarySizedSuchThat") >= len(goals)
    assert UNTRUSTED.findall(derivation.text) == []

    props = []
    for least, spec, arguments in goals:
        sampled = file.sample(spec, separate_arguments(arguments), count=200, seed=1).values
        listed = file.enumerate(spec, separate_arguments(arguments), count=20).values
        assert len(sampled) == 200
        assert len(set(sampled)) >= least
        assert len(set(listed)) == len(listed) >= least
        props += [claim_about(value, spec, arguments) for value in sampled[:10] + listed[:10]]
    assert_all_hold(file, props)
