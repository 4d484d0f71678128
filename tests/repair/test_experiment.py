import json
import shutil

import pytest

from leanbridge import InputError, LeanFile, Model
from leanbridge.analyses.experiment.plan import read_plan
from leanbridge.analyses.experiment.report import estimate

from ..support import REPOSITORY, run

EXPERIMENTS = REPOSITORY / "experiments"
FILTER = "theorem is_filter (x : Nat) (xs : List Nat) : remove x xs = xs.filter (· != x) := sorry"


def configure(folder, url, model):
    shutil.copytree(EXPERIMENTS / "tasks", folder.root / "tasks")
    return folder.write(
        "plan.toml",
        f"""
experiment = {{replicates = 1, rounds = 2, proposals = 1}}
generation = {{ollama_url = "{url}", max_tokens = 60}}
models.one.name = "{model}"
tasks = [{{file = "tasks/Remove.lean", faults = "tasks/Remove.faults", target = "remove"}}]
""",
    )


def test_a_stopped_experiment_goes_on_and_no_prompt_holds_a_fault(folder, server):
    command = ("experiment", configure(folder, server.url, "m"), "-o", folder.root / "out")
    server.replies = ["theorem wrong : oops oops := sorry", "Sorry.", 404]
    assert run(*command).returncode == 2
    assert len(list(folder.root.glob("out/runs/*.json"))) == 2
    server.replies += ["theorem same (x : Nat) (xs : List Nat) : remove x xs = xs := sorry", FILTER]
    result = run(*command)
    assert (result.returncode, len(server.requests)) == (0, 5), result.stderr
    retry, again, _, opening, corrected = server.prompts()
    assert retry == again and "may be" not in retry
    assert "may be" in opening and "It is false" in corrected
    assert not any("Bug" in prompt or "filter" in prompt for prompt in server.prompts())
    arms = json.loads((folder.root / "out/report.json").read_text("utf-8"))["arms"]
    assert [(arm["compile_rate"], arm["caught_change"]["mean"]) for arm in arms[1:]] == [
        (0, 0),
        (1, 1),
    ]
    assert arms[0]["proposals"] <= 2 and arms[0]["caught_change"]["mean"] > 0
    assert "hidden faults" in (folder.root / "out/report.svg").read_text("utf-8")


def test_against_a_real_server(folder, ollama):
    result = run("experiment", configure(folder, ollama, "small"), "-o", folder.root / "out")
    assert result.returncode == 0, result.stderr
    arms = json.loads((folder.root / "out/report.json").read_text("utf-8"))["arms"]
    assert all(arm["lost_rounds"] + arm["proposals"] > 0 for arm in arms)
    with LeanFile(folder.root / "tasks/Remove.lean") as file:
        assert "status 404" in file.repair(Model("absent", ollama)).stopped


def test_each_fault_differs_from_its_target_and_escapes_the_given_theorems(folder):
    for task in read_plan(EXPERIMENTS / "small.toml").tasks:
        path = folder.write(task.path.name, task.path.read_text("utf-8") + task.faults)
        with LeanFile(path) as file:
            hunt = file.hunt([task.target], runs=1, count=1000, seed=0)
        assert [bug.status for bug in hunt.bugs] == ["survived"] * 4


def test_the_interval_is_that_of_a_mean_over_tasks():
    found = estimate([0, 1] * 50)
    assert (found.mean, found.interval) == (0.5, pytest.approx((0.4, 0.6), abs=0.011))


@pytest.mark.parametrize(
    "text, message",
    [
        ("[experiment]\nreplicate = 1", "Did you mean `replicates`"),
        ("[experiment]\nrounds = 0", "`experiment.rounds` must be a whole number"),
        ("[experiment\n", "line 1"),
        ("", "it needs a"),
    ],
)
def test_a_bad_configuration(folder, text, message):
    with pytest.raises(InputError, match=message):
        read_plan(folder.write("plan.toml", text))
