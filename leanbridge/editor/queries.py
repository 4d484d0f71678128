"""The tactic, `#sample` and `#tightness`."""

from click import unstyle

from leanbridge.editor.messages import Outcome, Remark, Sample, Score, Severity, Test
from leanbridge.editor.task import Task
from leanbridge.limits import (
    DEFAULT_EPSILON,
    DEFAULT_SIZE,
    DEFAULT_TEST_FUEL,
    DEFAULT_TEST_SECONDS,
    DEFAULT_TEST_SIZE,
    MAX_BOUND,
    MAX_SEED,
    MAX_SIZE,
)
lazy from leanbridge.analyses.relations import running
lazy from leanbridge.analyses.testing.campaign import Campaign, Settings
lazy from leanbridge.analyses.testing.report import details, headline
lazy from leanbridge.analyses.tightness.lean import file as lean
lazy from leanbridge.analyses.tightness.lean.scoring import Depth
lazy from leanbridge.analyses.tightness.report import lines
lazy from leanbridge.runtime.subjects import Conditions

SAMPLES, TESTS = 10, 1000
_SEVERITIES: dict[str, Severity] = {
    "passed": "information",
    "vacuous": "warning",
    "unknown": "warning",
}


def _seed(task: Task) -> int:
    return task.settings.seed & MAX_SEED


def _size(task: Task, default: int) -> int:
    return min(task.settings.size or default, MAX_SIZE)


def sample(task: Task, job: Sample) -> Outcome:
    samples = running.sample(
        task.session,
        job.spec,
        (),
        task.plan_options,
        count=SAMPLES,
        size=_size(task, DEFAULT_SIZE),
        seed=_seed(task),
        statistics=False,
    )
    return Outcome([Remark("information", "\n".join(samples.values))])


def test(task: Task, job: Test) -> Outcome:
    fuel = task.settings.fuel or DEFAULT_TEST_FUEL
    settings = Settings(
        Conditions(_seed(task), _size(task, DEFAULT_TEST_SIZE), fuel),
        task.settings.tests or TESTS,
        DEFAULT_TEST_SECONDS,
        jobs=1,
        uses_saved=False,
        missing_ok=False,
        options=task.plan_options,
        saves=False,
    )
    campaign = Campaign(task.session, [job.name], settings)
    (result,) = campaign.run(lambda _: None).theorems
    text = "\n  ".join([f"{result.verdict} {headline(result)}".rstrip(), *details(result)])
    return Outcome([Remark(_SEVERITIES.get(result.verdict, "error"), text)])


def tightness(task: Task, job: Score) -> Outcome:
    bound = min(task.settings.bound, MAX_BOUND) or None
    depth = Depth(DEFAULT_EPSILON, job.is_full)
    question = lean.Question(job.pre, (), bound, depth, _seed(task), task.plan_options)
    report = lean.tightness(task.session, job.targets, question)
    severity: Severity = "warning" if report.status == "contradictory" else "information"
    return Outcome([Remark(severity, unstyle("\n".join(lines([report], is_placed=False))))])
