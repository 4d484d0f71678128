"""One request for a reply: in OpenAI's chat protocol, or in Ollama's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypedDict

from leanbridge.analyses.repair.server import Rejection, Server
from leanbridge.errors import ModelError

_LEAST_CONTEXT = 4096
_LEAST_CUT = 500
"""No server cuts a prompt to fewer tokens, so a smaller count is no count at all."""
_UNSUPPORTED = re.compile(r"unsupported|(not|n't) support|deprecated", re.IGNORECASE)
_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)


class Turn(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Completion:
    text: str
    is_cut_off: bool
    is_refused: bool = False
    has_thought: bool = False
    """The server has kept the model's reasoning apart from the text."""


class PromptTooLong(ModelError):
    """For the model's context. The message says how that is known."""


class Chat(Protocol):
    notes: list[str]

    def complete(self, turns: Sequence[Turn], seed: int) -> Completion: ...


class OpenAiChat:
    """Most servers know only `max_tokens`, which OpenAI's reasoning models reject along with a
    temperature. A model's name does not tell its kind, so we follow the server's complaints.
    """

    def __init__(self, server: Server, name: str, sampling: dict[str, float], tokens: int) -> None:
        self._server, self._name = server, name
        self._settings: dict[str, Any] = sampling | {"max_tokens": tokens, "seed": 0}
        self.notes: list[str] = []

    def complete(self, turns: Sequence[Turn], seed: int) -> Completion:
        answer = self._answer(turns, seed)
        choice, usage = answer["choices"][0], answer.get("usage") or {}
        message, ending = choice["message"], choice.get("finish_reason")
        # A word is at least one token.
        read, words = usage.get("prompt_tokens") or 0, sum(len(t["content"].split()) for t in turns)
        if _LEAST_CUT <= read < words:
            raise PromptTooLong(f"the server read {read:,} tokens of its {words:,} words")
        reasoned = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        return Completion(
            str(message.get("content") or ""),
            ending == "length",
            bool(message.get("refusal")) or ending == "content_filter",
            bool(reasoned or message.get("reasoning") or message.get("reasoning_content")),
        )

    def _answer(self, turns: Sequence[Turn], seed: int) -> Any:
        while True:
            settings = self._settings | ({"seed": seed} if "seed" in self._settings else {})
            try:
                body = {"model": self._name, "messages": turns} | settings
                return self._server.post("/chat/completions", body)
            except Rejection as rejection:
                if _TOO_LONG.search(rejection.said):
                    raise PromptTooLong(str(rejection)) from None
                if not self._adapt(rejection.said):
                    raise

    def _adapt(self, complaint: str) -> bool:
        settings = self._settings
        named = [name for name in settings if re.search(rf"\b{name}\b", complaint)]
        if "max_tokens" in named and (
            "max_completion_tokens" in complaint or "unsupported_parameter" in complaint
        ):
            settings["max_completion_tokens"] = settings.pop("max_tokens")
            return True
        # A limit on the reply's length is never given up.
        optional = [name for name in named if not name.endswith("tokens")]
        if not (optional and _UNSUPPORTED.search(complaint)):
            return False
        for name in optional:
            del settings[name]
            self.notes.append(f"{self._name} does not accept our `{name}`, so it used its own.")
        return True


class OllamaChat:
    """Ollama's OpenAI-compatible endpoint cannot ask for a context, and silently cuts a prompt to
    the default of 4,096 tokens. Its own endpoint can ask for one, and refuse instead of cutting.
    """

    def __init__(
        self, server: Server, name: str, sampling: dict[str, float], tokens: int, longest: int
    ) -> None:
        self._server, self._name, self._tokens, self._longest = server, name, tokens, longest
        self._options = sampling | {"num_predict": tokens}
        # It never shrinks, since each change makes Ollama load the model again.
        self._context = _LEAST_CONTEXT
        self.notes: list[str] = []

    def complete(self, turns: Sequence[Turn], seed: int) -> Completion:
        guess = sum(len(turn["content"].encode()) for turn in turns) // 2 + self._tokens
        self._context = min(self._longest, max(self._context, 1 << guess.bit_length()))
        while (answer := self._answer(turns, seed)) is None:
            if self._context == self._longest:
                raise PromptTooLong(f"the model's context has {self._longest:,} tokens")
            self._context = min(self._longest, 2 * self._context)
        message = answer["message"]
        return Completion(
            str(message.get("content") or ""),
            answer.get("done_reason") == "length",
            has_thought=bool(message.get("thinking")),
        )

    def _answer(self, turns: Sequence[Turn], seed: int) -> Any:
        """None if the prompt does not fit."""
        body = {"model": self._name, "messages": turns, "stream": False}
        body |= {"truncate": False, "shift": False}
        body["options"] = self._options | {"num_ctx": self._context, "seed": seed}
        try:
            answer = self._server.post(f"{_ollama_root(self._server)}/chat", body)
        except Rejection as rejection:
            if _TOO_LONG.search(rejection.said):
                return None
            raise
        # An older Ollama knows no `truncate`, and fills the context.
        return None if answer.get("prompt_eval_count", 0) >= self._context else answer


def _ollama_root(server: Server) -> str:
    return f"{server.address.removesuffix('/v1')}/api"


def chat_with(server: Server, name: str, sampling: dict[str, float], tokens: int) -> Chat:
    """Ollama is known by its answers, and not by its address."""
    root = _ollama_root(server)
    if server.address.endswith("/v1") and "version" in server.answer_if_any(f"{root}/version"):
        facts = server.answer_if_any(f"{root}/show", {"model": name}).get("model_info") or {}
        longest = facts.get(f"{facts.get('general.architecture')}.context_length")
        if isinstance(longest, int) and longest > 0:
            return OllamaChat(server, name, sampling, tokens, longest)
    return OpenAiChat(server, name, sampling, tokens)
