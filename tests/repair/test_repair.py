import json
import os
import signal
import subprocess
import time

import pytest

from leanbridge import InputError, LeanFile, Model, score_tightness

from ..support import COMMAND, example, run

SORTING = example("Sorting").partition("theorem sort_length")[0]
LENGTH = "theorem sort_length (xs : List Nat) : (sort xs).length = xs.length := sorry"
PERMUTES = "theorem sort_perm (xs : List Nat) :\n    (sort xs).Perm xs := sorry"


@pytest.fixture
def path(folder):
    return folder.write("Sorting.lean", SORTING)


def repaired(path, server, *replies, seconds=30, **options):
    server.replies = replies
    with LeanFile(path, time_limit=60) as file:
        return file.repair(Model("m", server.url, seconds=seconds), **options)


def test_feedback_leads_to_a_complete_specification(path, server):
    first = f"""Here you are:
```lean
theorem same (xs : List Nat) : sort xs = xs := sorry
theorem typo (xs : List Nat) : srot xs = xs := sorry
-- a comment
lemma sort_sorted (ys : List Nat) : Sorted (sort ys) := by sorry
theorem nothing (xs : List Nat) : (sort xs).length ≥ 0
{LENGTH}
```
I hope that helps."""
    found = repaired(path, server, first, PERMUTES, write=True)
    outcomes = [attempt.outcome for attempt in found.attempts]
    assert outcomes == ["false", "invalid", "useless", "useless", "kept", "kept"]
    assert (found.rounds, found.after, found.stopped) == (2, 1, None)
    opening, second = server.prompts()
    assert "def insertSorted" in opening and "sort [] may be" in opening
    assert "Perm" not in opening + second
    assert "xs := [1, 0]" in second and "srot" in second and LENGTH in second
    assert server.requests[0][0] == "/v1/chat/completions"
    assert path.read_text("utf-8").startswith(SORTING)
    assert score_tightness(path, "sort").targets[0].tightness == 1


def test_without_a_body_a_theorem_must_be_consistent(folder, server):
    text = """namespace Outer
opaque half : Nat → Nat
def halfBug1 (n : Nat) := n
theorem low (n : Nat) : 2 * half n ≤ n := sorry
end Outer
"""
    path = folder.write("Half.lean", text)
    reply = "theorem one : half 1 = 1 := sorry\ntheorem low (n : Nat) : n < 2 * half n + 2 := sorry"
    found = repaired(path, server, reply, write=True)
    assert [attempt.outcome for attempt in found.attempts] == ["contradictory", "kept"]
    assert (found.has_body, found.after, found.kept[0].name) == (False, 1, "Outer.low_2")
    assert "halfBug1" not in server.prompts()[0]
    assert score_tightness(path).targets[0].tightness == 1


def test_a_reply_is_never_run(path, server):
    act = f'IO.FS.writeFile "{path.with_name("ran")}" ""'
    pieces = [
        f"#eval {act}",
        f"theorem a : True := by\n  run_tac {act}",
        f"theorem b : (by run_tac {act}) := sorry",
        f"theorem c : (by_elab do {act}; return default) := sorry",
        f"theorem d : True := sorry #eval {act}",
        f"theorem e : (unsafe unsafeIO ({act})).isOk := sorry",
        f"theorem f : {act} = {act} := sorry",
        f"theorem g : True := sorry where h := {act}",
        'theorem h : (include_str "Sorting.lean") = "" := sorry',
        'theorem i (xs : List Nat) : dbgTrace "x" (fun _ => sort xs) = sort xs := sorry',
        "theorem j (n : Nat := by decide) : n = n := sorry",
        "theorem k : (sorry : Prop) := sorry",
        "theorem l : (let rec f : Nat := 0; f) = 0 := sorry",
        "theorem m : (open Nat in succ 0) = 1 := sorry",
        f"@[simp]\n{LENGTH}",
        f"set_option maxHeartbeats 0 in\n{LENGTH}",
        "axiom wrong : False",
        "instance : LE Nat := ⟨fun _ _ => True⟩",
        'notation "sort" => id',
        f"theorem n : {'(' * 5000}True{')' * 5000} := sorry",
    ]
    found = repaired(path, server, "\n".join(pieces), rounds=1, proposals=50, write=True)
    assert len(found.attempts) == len(pieces)
    assert [attempt for attempt in found.attempts if attempt.elaborates] == []
    assert not path.with_name("ran").exists()
    assert path.read_text("utf-8") == SORTING


def test_ordinary_syntax_is_accepted(path, server):
    reply = """\
theorem a (xs : List Nat) : ∀ x ∈ xs, ∃ i : Nat,
  (sort xs)[i]? = some x ∧ (sort xs)[i]! = x := sorry
theorem b {xs : List Nat} (h : 0 < (sort xs).length) :
  if xs = [] then True else (sort xs)[0] ∈ xs := sorry
theorem c (xs : List Nat) : let ys := sort xs
  match (ys, 'c', "s") with | ([], _) => True | _ => ys.all (· ∈ xs) := sorry
theorem d (xs : List Nat) : ((sort xs).map fun (x : Nat) => (x : Int)).sum = (xs.sum : Int) ∧
  (⟨1, 2⟩ : Nat × Nat).1 = 1 := sorry
"""
    found = repaired(path, server, reply, rounds=1)
    assert len(found.attempts) == 4
    assert [attempt.reason for attempt in found.attempts if not attempt.elaborates] == []


def choice(content, ending="stop", **more):
    return {"message": {"role": "assistant", "content": content, **more}, "finish_reason": ending}


@pytest.mark.parametrize(
    "fault, message, requests",
    [
        (choice(""), "its reply was empty", 3),
        (choice(None, refusal="No."), "refused to answer", 3),
        (choice("theorem t (xs : List Nat) : sort xs = sort", "length"), "cut off at", 3),
        (503, "status 503", 3),
        (404, "status 404", 1),
        (307, "status 307", 1),
        (b"<html>", "does not speak the chat protocol", 1),
        (b'{"choices": []}', "does not speak the chat protocol", 1),
        (5.0, "did not answer within 0.5 s", 3),
    ],
)
def test_a_fault_is_retried_a_few_times_and_finished_work_is_kept(
    path, server, fault, message, requests
):
    found = repaired(path, server, LENGTH, fault, seconds=0.5, write=True)
    assert message in found.stopped
    assert len(server.requests) == 1 + requests
    assert LENGTH in path.read_text("utf-8")


def test_ctrl_c_keeps_finished_work(path, server):
    server.replies = [LENGTH, 60.0]
    command = [*COMMAND, "repair", path, "--model", "m", "--server", server.url, "--write"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while len(server.requests) < 2 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert LENGTH in path.read_text("utf-8")


def test_only_the_named_key_is_sent_and_it_is_never_shown(path, server):
    server.replies = [401]
    secrets = {"LEANBRIDGE_API_KEY": "ours-123"} | dict.fromkeys(
        ["OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"], "theirs-456"
    )
    secrets["OPENAI_CUSTOM_HEADERS"] = "X-Token: theirs-456"
    environment = os.environ | secrets | {"OLLAMA_URL": server.url, "OPENAI_LOG": "debug"}
    result = run("repair", path, "--model", "m", "-f", "json", env=environment)
    ((_, headers, _),) = server.requests
    assert headers["Authorization"] == "Bearer ours-123"
    assert "theirs-456" not in str(headers)
    assert (result.returncode, "status 401" in json.loads(result.stdout)["stopped"]) == (2, True)
    assert "ours-123" not in result.stdout + result.stderr


def test_there_is_no_default_server_and_a_project_cannot_name_one(path, folder, monkeypatch):
    monkeypatch.delenv("OLLAMA_URL", raising=False)
    with LeanFile(path) as file, pytest.raises(InputError, match="There is no default"):
        file.repair(Model("m"))
    folder.write("leanbridge.yaml", "repair: {server: 'http://127.0.0.1:1'}")
    assert "unknown key `server`" in run("repair", path, "--model", "m").stderr


def test_a_theorem_that_fails_only_at_a_constant_is_not_kept(folder, server):
    path = folder.write("Page.lean", "def page (xs : List Nat) := xs.take (20 * 25)")
    reply = """\
theorem all (xs : List Nat) : page xs = xs := sorry
theorem most (xs : List Nat) : page xs = xs.take 1000000000 ∨ page xs = xs.take 500 := sorry
theorem some (xs : List Nat) : page xs = xs.take 500 := sorry"""
    found = repaired(path, server, reply, rounds=1)
    assert [attempt.outcome for attempt in found.attempts] == ["false", "untested", "kept"]
    assert "size 1,000,000,000" in found.attempts[1].reason
