"""Whether a proposed theorem is kept: it must elaborate, pass its tests, and add tightness."""

from dataclasses import replace
from functools import partial

from leanbridge.analyses.discovery import Prober, Reading, read_theorems, read_vocabulary
from leanbridge.analyses.repair.replies import MOST_CHARACTERS
from leanbridge.analyses.repair.results import Attempt, Outcome
from leanbridge.analyses.testing import Campaign, Settings
from leanbridge.analyses.testing import report as theorems
from leanbridge.analyses.tightness import NOTHING, Question, prepared, scored, with_one_more, within
from leanbridge.analyses.tightness import report as scores
from leanbridge.errors import InputError, JobCrashed, TimeLimitError
from leanbridge.lean.bridge.session import Session
from leanbridge.limits import DEFAULT_TEST_FUEL, DEFAULT_TEST_SIZE
from leanbridge.runtime.subjects import Conditions

TESTS, SECONDS = 5000, 5


class Gate:
    """Holds the theorems that have been kept for one target, and the score with them."""

    def __init__(self, session: Session, name: str, question: Question) -> None:
        self._session = session
        self.vocabulary = read_vocabulary(session, [name, *filter(None, [question.pre])])
        self.target = self.vocabulary.named[name]
        program = prepared(session, self.target.name, question)
        if program.reading.described.is_relation:
            raise InputError(f"`{name}` is a relation, and theorems can only tighten a function.")
        self.has_body: bool = program.reading.described.has_body and not self.target.obstacle
        self.score = scored(session, program, question)
        if self.score.tightness is None:
            raise InputError(f"`{name}`: {scores.headline(self.score)}; `tightness` says more.")
        self.before = self.tightness = self.score.tightness
        self.began_partial = self.score.is_lower_bound
        self._question = replace(question, bound=self.score.bounds.n)
        self._conditions = Conditions(question.seed, DEFAULT_TEST_SIZE, DEFAULT_TEST_FUEL)
        self._prober = Prober(session, question.options)
        self.kept: list[str] = []

    def judge(self, text: str, round: int) -> Attempt:
        if len(text) > MOST_CHARACTERS:
            reason = f"it is longer than {MOST_CHARACTERS:,} characters"
            return Attempt(round, text[:200], "refused", reason)
        attempt = Attempt(round, text, "invalid")
        try:
            with self._session.assuming(self.kept):
                (reading,) = read_theorems(self._session, [text])
            if reading.name is None:
                outcome = replace(attempt, outcome="refused") if reading.refusal else attempt
                return replace(outcome, reason=reading.refusal or reading.error)
            attempt = Attempt(round, reading.text, "untested", name=reading.name)
            if reading.stated_by:
                return replace(attempt, outcome="useless", reason=f"`{reading.stated_by}` says so")
            with self._session.assuming(self.kept):
                attempt = self._judged(attempt, reading, reading.name)
        except (InputError, JobCrashed, TimeLimitError) as error:
            return replace(attempt, reason=str(error))
        self.kept += [attempt.text] * (attempt.outcome == "kept")
        return attempt

    def _judged(self, attempt: Attempt, reading: Reading, name: str) -> Attempt:
        if self.has_body:
            with self._session.assuming([reading.text]):
                failed = self._failed(attempt, name)
            if failed := failed or self._failed_at_a_constant(attempt, reading, name):
                return failed
        with self._session.assuming([reading.text]):
            return self._scored(attempt, name)

    def _failed_at_a_constant(
        self, attempt: Attempt, reading: Reading, name: str
    ) -> Attempt | None:
        found = self._prober.findings([reading], self._conditions).get(name)
        if found is None:
            return None
        if found.doubt:
            return replace(attempt, reason=found.doubt)
        return replace(attempt, outcome="false", reason=found.text)

    def _failed(self, attempt: Attempt, name: str) -> Attempt | None:
        settings = Settings(
            self._conditions, TESTS, SECONDS, jobs=1, uses_saved=False, missing_ok=False,
            options=self._question.options, saves=False,
        )  # fmt: skip
        (result,) = Campaign(self._session, [name], settings).run(lambda _: None).theorems
        if result.verdict == "passed" and not result.undecided:
            return None
        outcome: Outcome = "false" if result.verdict == "falsified" else "untested"
        return replace(attempt, outcome=outcome, reason="; ".join(theorems.findings(result)))

    def _scored(self, attempt: Attempt, name: str) -> Attempt:
        session, question = self._session, self._question
        program = prepared(session, self.target.name, question)
        compare = partial(with_one_more, name=name, bound=question.bound)
        before, score = within(session, program, compare)
        if score.status == "contradictory":
            return replace(attempt, outcome="contradictory", reason=next(scores.remarks(score)))
        if before is None or score.tightness is None or score.tightness <= before + NOTHING:
            unread = (each.reason for each in score.unevaluated if each.theorem == name)
            reason = next(unread, score.reason or "it rules out no output that the others allow")
            return replace(attempt, outcome="useless", reason=reason)
        self.score, self.tightness = score, score.tightness
        return replace(attempt, outcome="kept", tightness=score.tightness)
