"""A language model behind the OpenAI-compatible protocol."""

import ipaddress
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypedDict
from urllib.parse import urlsplit

lazy import openai

from leanbridge.errors import InputError, ModelError
from leanbridge.limits import (
    DEFAULT_KEY_VARIABLE,
    DEFAULT_MODEL_SECONDS,
    DEFAULT_TEMPERATURE,
    DEFAULT_TOKENS,
)

ATTEMPTS = 3
"""At one request: for a failed connection, and again for a reply with no use."""
MOST_REPLY_CHARACTERS = 50_000
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


class Turn(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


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


def _address(server: str | None) -> str:
    if not (server := server or os.environ.get("OLLAMA_URL")):
        raise InputError(
            "name the model's server with `--server URL` or OLLAMA_URL. There is no default, "
            "since the file's definitions are sent there."
        )
    with suppress(ValueError):
        parts = urlsplit(server)
        if parts.username is not None or parts.query:
            raise InputError("the server's URL must hold no key. Put that in the environment.")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return server if parts.path.strip("/") else f"{server.rstrip('/')}/v1"
    raise InputError("the server must be a URL such as http://localhost:11434.")


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Connection:
    def __init__(self, model: Model) -> None:
        self._model, self._address = model, _address(model.server)
        try:
            import openai
        except ImportError:
            raise InputError(
                "this needs the `model` extra: run `pip install '.[model]'` in leanbridge's folder."
            ) from None
        self._key = os.environ.get(model.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{model.key_variable} holds a character that no key can have.")
        # Neither a redirect, nor a proxy for a local server, may take the file elsewhere.
        transport = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=not _is_local(self._address),
            event_hooks={"request": [self._strip]},
        )
        self._client = openai.OpenAI(
            base_url=self._address,
            api_key="unused",
            timeout=model.seconds,
            max_retries=ATTEMPTS - 1,
            http_client=transport,
        )

    def _strip(self, request: Any) -> None:
        """The client adds headers from `OPENAI_` variables, which are not meant for this server."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def ask(self, turns: Sequence[Turn], seed: int) -> Reply:
        """Asks again after a reply that is empty, or cut off before its first theorem."""
        for attempt in range(ATTEMPTS):
            choice = self._choice(turns, (seed + attempt * 1_000_003) % 2**31)
            text, ending = str(choice.message.content or ""), choice.finish_reason
            is_cut_off = ending == "length" or len(text) > MOST_REPLY_CHARACTERS
            if getattr(choice.message, "refusal", None) or ending == "content_filter":
                problem = "it refused to answer"
            elif is_cut_off and "sorry" not in text:
                problem = (
                    f"its reply was cut off at {self._model.tokens:,} tokens; `--tokens` raises "
                    "that"
                )
            elif not text.strip():
                problem = "its reply was empty"
            else:
                return Reply(self._clean(text[:MOST_REPLY_CHARACTERS]), is_cut_off)
        raise ModelError(f"{self._model.name} was asked {ATTEMPTS} times, and {problem}.", False)

    def _choice(self, turns: Sequence[Turn], seed: int) -> Any:
        model, messages = self._model, list[Any](turns)
        try:
            choice = self._client.chat.completions.create(
                model=model.name,
                messages=messages,
                temperature=model.temperature,
                top_p=model.top_p,
                max_tokens=model.tokens,
                seed=seed,
            ).choices[0]
            if hasattr(choice.message, "content"):
                return choice
            problem = "answered with no message"
        except openai.APITimeoutError:
            problem = f"did not answer within {model.seconds:g} s; `--model-time` raises that"
        except openai.APIConnectionError:
            problem = "cannot be reached"
        except openai.APIStatusError as error:
            hint = f" Put a valid key in {model.key_variable}." * (error.status_code in (401, 403))
            said = " ".join(self._clean(error.response.text).split())[:300]
            problem = f"answered with status {error.status_code}: {said}{hint}"
        except openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError:
            problem = "does not speak the chat protocol"
        raise ModelError(f"the server at {self._address} {problem.rstrip('.')}.", True)

    def _clean(self, text: str) -> str:
        """A server may repeat the key, or send what a terminal would obey."""
        text = text.replace(self._key, "[key]") if self._key else text
        return "".join(c if c.isprintable() or c == "\n" else " " * (c == "\t") for c in text)

    def close(self) -> None:
        self._client.close()
