"""A job and Python understand each other exactly, or say that they do not."""

import json
from contextlib import closing

import pytest
from msgspec.structs import replace

from leanbridge import PlanOptions
from leanbridge.errors import InternalError
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.questions import Theorems
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.compiling import ENTRY
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions
from leanbridge.runtime.suite import Suite
from leanbridge.runtime.tasks import Draw, Probe, Sweep

from ..support import job_lines

AWKWARD = 'a"b\\c\t\n\r\b\f\0\x1f\x7f é 𝔸'


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    path = tmp_path_factory.mktemp("protocol") / "Words.lean"
    path.write_text('theorem t (s : String) : s ++ "" = s := sorry', encoding="utf-8")
    with closing(Session(Source.locate(path), 60, None)) as session:
        yield session


@pytest.fixture(scope="module")
def setting(session):
    (subject,) = Suite(session, session.extract(Theorems([])).extract, [], PlanOptions()).subjects
    return Conditions(seed=1, size=10, fuel=100).of(subject)


def test_any_character_reaches_the_job_and_comes_back(session, setting):
    request = Draw(replace(setting, words=[AWKWARD]), 0, 200)
    drawn = [reply.input.read().value.parts[0].text for reply in Runner(session).ask(request)]
    assert AWKWARD in drawn


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda r: r.pop("stop"), "`stop` is missing"),
        (lambda r: r["setting"].pop("seed"), "in `setting`, `seed` is missing"),
        (lambda r: r.update(start=-1), "in `start`, a natural number was expected"),
        (lambda r: r.update(start="0"), "in `start`, a natural number was expected"),
        (lambda r: r.update(start=0.5), "it is not JSON"),
        (lambda r: r.update(tag="mesure"), "no task `mesure`"),
        (lambda r: r["setting"].update(number=1), "nothing with the number 1"),
    ],
)
def test_a_malformed_request_is_an_error(session, setting, change, complaint):
    request = Draw(setting, 0, 1)
    change(fields := json.loads(request.line()))
    line = json.dumps(fields, separators=(",", ":"))
    with pytest.raises(InternalError, match=complaint):
        list(request.replies(list(job_lines(session.worker, ENTRY, [line], native=False))))


def test_a_task_of_another_job_is_an_error(session, setting):
    with pytest.raises(InternalError, match="neither judges nor probes"):
        list(Runner(session).ask(Probe(setting)))


def test_a_reply_to_another_request_is_an_error(session, setting):
    lines = list(job_lines(session.worker, ENTRY, [Draw(setting, 0, 1).line()], native=False))
    with pytest.raises(InternalError, match=r"reply is malformed.*drawn"):
        list(Sweep(setting).replies(lines))
