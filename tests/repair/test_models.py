"""Reasoning models, and prompts that are too long."""

import json
from contextlib import closing
from urllib.request import urlopen

import pytest

from leanbridge import LeanFile, Model
from leanbridge.analyses.repair.model import Connection
from leanbridge.analyses.repair.protocols import PromptTooLong
from leanbridge.analyses.repair.replies import proposals
from leanbridge.errors import ModelError

LAW = "theorem law (n : Nat) : double n = 2 * n := sorry"
MUSING = "theorem maybe (n : Nat) : double n = n := sorry"


def asked(url, text="Go on.", times=1, name="m", **settings):
    with closing(Connection(Model(name, url, **settings))) as connection:
        replies = [connection.ask([{"role": "user", "content": text}], 0) for _ in range(times)]
        return proposals(replies[-1], 5), connection.notes


def rejection(message, parameter, code):
    error = {"message": message, "type": "invalid_request_error", "param": parameter, "code": code}
    return 400, {"error": error}


def cut_off(text):
    return {"message": {"content": text}, "finish_reason": "length"}


def reasoning_model(request):
    """In the words of OpenAI's server."""
    if "max_tokens" in request:
        message = (
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use "
            "'max_completion_tokens' instead."
        )
        return rejection(message, "max_tokens", "unsupported_parameter")
    if request.get("temperature", 1) != 1:
        message = "Unsupported value: 'temperature' does not support 0.7 with this model."
        return rejection(message, "temperature", "unsupported_value")
    return LAW


def test_a_reasoning_model_is_asked_in_its_own_terms_from_then_on(server):
    server.replies = [reasoning_model]
    found, notes = asked(server.url, times=2, tokens=900)
    assert (found, len(server.requests)) == ([LAW], 4)
    assert server.requests[-1][2]["max_completion_tokens"] == 900
    assert notes == ["m does not accept our `temperature`, so it used its own."]


def test_the_limit_on_a_reply_is_never_given_up(server):
    message = "max_tokens is too large: this model supports at most 100."
    server.replies = [rejection(message, "max_tokens", None)]
    with pytest.raises(ModelError, match="supports at most 100"):
        asked(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>\n{MUSING}\n</think>\n{LAW}",
        f"{MUSING}\n</think>\n{LAW}",
        cut_off(f"<think>\n```lean\n{MUSING}\n</think>\n{LAW}\n<think>\n{MUSING}"),
    ],
)
def test_reasoning_is_no_proposal(server, reply):
    server.replies = [reply]
    assert asked(server.url)[0] == [LAW]


@pytest.mark.parametrize(
    "replies",
    [
        [cut_off(f"<think>\n{MUSING}\nNo, wait")],
        [f"Hm.</think>{LAW}", cut_off(f"{MUSING}\nNo, wait")],
        [{"message": {"content": None, "reasoning_content": MUSING}, "finish_reason": "length"}],
    ],
)
def test_a_reply_that_ends_in_its_reasoning_says_so(server, replies):
    server.replies = replies
    with pytest.raises(ModelError, match="while it was still reasoning; `--tokens` raises"):
        asked(server.url, times=2)


def test_a_server_that_cuts_the_prompt_silently_is_noticed(server):
    choices = [{"message": {"content": LAW}}]
    server.replies = [(200, {"choices": choices, "usage": {"prompt_tokens": 4096}})]
    assert asked(server.url, "word " * 4000)[0] == [LAW]
    with pytest.raises(PromptTooLong, match="read 4,096 tokens of its 5,000 words"):
        asked(server.url, "word " * 5000)


def test_a_long_prompt_loses_other_definitions_and_says_so(folder, server):
    others = "".join(f'def other{i} := "{"x" * 500}"\n' for i in range(8))
    path = folder.write("Long.lean", f"{others}def double (n : Nat) := n + n")
    too_long = rejection("It is too long.", "messages", "context_length_exceeded")
    server.replies = [lambda request: too_long if len(str(request)) > 2500 else LAW]
    with LeanFile(path) as file:
        found = file.repair(Model("m", server.url), "double")
        assert (found.after, found.stopped) == (1, None)
        assert "too long for the model" in found.notes[0]
        assert "def double" in server.prompts()[-1] and "other7" not in server.prompts()[-1]
        server.replies = [too_long]
        assert "even the shortest" in file.repair(Model("m", server.url), "double").stopped


def test_ollama_is_given_a_context_and_never_cuts_the_prompt(ollama):
    """The model's own context has 8,192 tokens, and the server's default has 4,096."""
    with pytest.raises(PromptTooLong, match="context has 8,192 tokens"):
        asked(ollama, "word " * 9000, name="small", tokens=1)
    with urlopen(f"{ollama}/api/ps") as answer:
        assert [each["context_length"] for each in json.load(answer)["models"]] == [8192]
