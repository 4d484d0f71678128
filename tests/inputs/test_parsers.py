"""Whatever our parsers are given, they read it or name a fault; and past a limit, quickly."""

import resource
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leanbridge import InputError, score_tightness
from leanbridge.analyses.experiment.plan import read_plan
from leanbridge.analyses.repair.model import Reply
from leanbridge.analyses.repair.replies import proposals
from leanbridge.project import configuration, tasks
from leanbridge.runtime.values import from_wire

from ..support import COMMAND, REPOSITORY

THEORY = """sort S . const c : S . func f : S , S -> S . rel r : S .
axiom forall x : S . r ( x ) /\\ ~ f ( x , c ) = c -> exists y : S . ( y != x <-> true ) ."""
MODEL = "model S = { a , b } . c = a . r ( b ) = true . f ( a , b ) = b ."
YAML = "format: 1 \n test: { count: 3 , theorem: [ a , b ] } \n files: { x: &a { test: *a } }"
TASKS = '{ "version" : 2 , /* c */ "tasks" : [ { "label" : "x" } , 1 , [ ] ] }'
TOML = (REPOSITORY / "experiments/small.toml").read_text("utf-8").partition("[[tasks]]\n")[0]
REPLY = "Sure: \n``` lean \n@[simp] \ntheorem a : \n  x := sorry \n``` \nlemma b </think>"

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@st.composite
def damaged(draw, text):
    """The text with a few words dropped, moved or made up."""
    words = text.split(" ")
    others = st.sampled_from([*words, "", "\0", "é", "{-", "--", "[]", "{}"]) | st.text(max_size=3)
    for _ in range(draw(st.integers(0, 3))):
        place = draw(st.integers(0, len(words) - 1))
        words[place : place + draw(st.integers(0, 1))] = [draw(others)]
    return " ".join(words).replace("\n ", "\n")


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def write(name, text):
        (folder / name).write_text(text, "utf-8")
        return folder / name

    write("x", "")
    return write


def reads_or_names(path, read):
    try:
        read()
    except InputError as error:
        assert str(error).startswith(str(path.parent)), error


@seeded
@given(damaged(THEORY))
def test_theories(write, text):
    reads_or_names(path := write("t.fol", text), lambda: score_tightness(path, bound=2))


@seeded
@given(damaged(MODEL))
def test_models(write, text):
    theory, path = write("t.fol", THEORY), write("m.model", text)
    reads_or_names(path, lambda: score_tightness(theory, ["c"], bound=1, implementations=[path]))


@seeded
@given(damaged(YAML), damaged(TOML))
def test_configurations(write, yaml, toml):
    schema = {"test": ["count", "theorem", "test"]}
    reads_or_names(path := write("c.yaml", yaml), lambda: configuration.read(path, schema))
    reads_or_names(path := write("c.toml", toml), lambda: read_plan(path))


@seeded
@given(damaged(TASKS))
def test_tasks(text):
    with suppress(InputError):
        once = tasks.extended(Path("tasks.json"), text)
        assert tasks.extended(Path("tasks.json"), once) == once


@seeded
@given(damaged(REPLY), st.booleans())
def test_replies(text, is_cut_off):
    for piece in proposals(Reply(text, is_cut_off), 5):
        assert all(word in text.replace("lemma", "theorem") + text for word in piece.split())


@seeded
@given(damaged("0n1 \x1f 2s[ \x1f 0n-3 \x1f 1csome \x1f 0ltrue"))
def test_saved_values(text):
    with suppress(ValueError):
        value = from_wire(text.replace(" ", ""))
        assert from_wire(value.wire) == value


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("s.lean", "-- \n" * 4_200_000, "limit of 16 MiB"),
        ("s.fol", "sort S.\n" * 140_000, "limit of 1 MiB"),
        ("s.fol", f"axiom {'~' * 200_000}true.", "nested more than 200 deep"),
        ("s.fol", "sort S. rel r : S. axiom " + "forall x : S . " * 60 + "r(x).", "instances"),
        ("s.fol", f"sort S. rel r : {', '.join('S' * 40)}.", "entries"),
        ("leanbridge.yaml", "test: " + "[" * 200_000, "nested too deeply"),
        ("leanbridge.yaml", "#" * 1_100_000, "limit of 1 MiB"),
    ],
    ids=range(7),
)
def test_a_limit_is_met_within_little_time_and_memory(folder, name, text, message):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10,) * 2)

    folder.write("s.fol", "sort S.")
    path = folder.write(name, text)
    command = [*COMMAND, "tightness", "s.fol" if path.suffix == ".yaml" else name]
    result = subprocess.run(
        command, cwd=folder.root, preexec_fn=cap, capture_output=True, encoding="utf-8"
    )
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr[:300]
