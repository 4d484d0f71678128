"""A language model, and getting a usable reply from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from leanbridge.analyses.repair.protocols import Chat, Completion, Turn, chat_with
from leanbridge.analyses.repair.server import ATTEMPTS, Server
from leanbridge.errors import ModelError
from leanbridge.limits import (
    DEFAULT_KEY_VARIABLE,
    DEFAULT_MODEL_SECONDS,
    DEFAULT_TEMPERATURE,
    DEFAULT_TOKENS,
)

MOST_REPLY_CHARACTERS = 50_000
_OPENING = re.compile(r"<think(?:ing)?>|\[THINK]")
_CLOSING = re.compile(r"</think(?:ing)?>|\[/THINK]")


@dataclass(frozen=True)
class Model:
    """Without a `server`, it is the one that `OLLAMA_URL` names. There is no other default."""

    name: str
    server: str | None = None
    key_variable: str = DEFAULT_KEY_VARIABLE
    """The environment variable that holds the key, if the server needs one."""
    temperature: float = DEFAULT_TEMPERATURE
    top_p: float = 1.0
    tokens: int = DEFAULT_TOKENS
    seconds: float = DEFAULT_MODEL_SECONDS


@dataclass(frozen=True)
class Reply:
    text: str
    is_cut_off: bool = False


class Connection:
    def __init__(self, model: Model) -> None:
        self._model, self._server = model, Server(model.server, model.key_variable, model.seconds)
        self._chat: Chat | None = None
        self._starts_in_thought = False
        """The server's template opens the block of reasoning, so a reply holds only its end."""

    @property
    def notes(self) -> list[str]:
        """What was done otherwise than the user asked."""
        return self._chat.notes if self._chat else []

    def ask(self, turns: Sequence[Turn], seed: int) -> Reply:
        """Asks again after a reply that is empty, or cut off before its first theorem."""
        for attempt in range(ATTEMPTS):
            found = self._completion(turns, (seed + attempt * 1_000_003) % 2**31)
            text = self._without_thoughts(found)
            is_cut_off = found.is_cut_off or len(text) > MOST_REPLY_CHARACTERS
            if found.is_refused:
                problem = "it refused to answer"
            elif is_cut_off and "sorry" not in text:
                was_thinking = not text.strip() and (found.has_thought or text != found.text)
                problem = (
                    f"its reply was cut off at {self._model.tokens:,} tokens"
                    f"{' while it was still reasoning' * was_thinking}; `--tokens` raises that"
                )
            elif not text.strip():
                problem = "its reply was empty"
            else:
                return Reply(self._server.clean(text[:MOST_REPLY_CHARACTERS]), is_cut_off)
        raise ModelError(f"{self._model.name} was asked {ATTEMPTS} times, and {problem}.", False)

    def _completion(self, turns: Sequence[Turn], seed: int) -> Completion:
        model = self._model
        sampling = {"temperature": model.temperature, "top_p": model.top_p}
        try:
            self._chat = self._chat or chat_with(self._server, model.name, sampling, model.tokens)
            return self._chat.complete(turns, seed)
        except AttributeError, LookupError, TypeError:
            raise self._server.fault("does not speak the chat protocol") from None

    def _without_thoughts(self, found: Completion) -> str:
        """Reasoning is full of theorems that the model goes on to reject."""
        *thoughts, rest = _CLOSING.split(found.text)
        self._starts_in_thought |= bool(thoughts) and not _OPENING.search(thoughts[0])
        if found.is_cut_off and self._starts_in_thought and not thoughts:
            return ""
        return _OPENING.split(rest)[0]

    def close(self) -> None:
        self._server.close()
