from contextlib import closing

from leanbridge.analyses.discovery.ranking import Ranking
from leanbridge.analyses.tightness.lean.file import Question
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.session import Session

SEARCH = """\
def Ascending (xs : List Nat) : Prop := ∀ i j, i < j → j < xs.length → xs[i]! ≤ xs[j]!
def has (xs : List Nat) (key : Nat) : Bool := (xs.takeWhile (· ≤ key)).contains key
"""
LAW = "theorem law (xs : List Nat) (k : Nat) (h : Ascending xs) : has xs k = true ↔ k ∈ xs := sorry"


def test_work_that_runs_out_inside_a_hypothesis_gives_a_lower_bound(folder, monkeypatch):
    monkeypatch.setattr("leanbridge.analyses.tightness.lean.gains.MOST_WORK", 0)
    source, ranking = Source.locate(folder.write("Search.lean", SEARCH)), Ranking()
    with closing(Session(source, 60, None)) as session, session.assuming([LAW]):
        question = Question.of_the_score(None, 3, 0, PlanOptions())
        ranking.add_target(session, "has", ["law"], question)
    (score,) = ranking.scores
    assert (score.reason, score.before, score.is_lower_bound) == (None, 0, True)
    assert 0 < score.after < 1
