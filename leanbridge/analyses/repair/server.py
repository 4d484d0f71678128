"""Requests to a model's server, which take the file nowhere else and never show the key."""

import ipaddress
import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

lazy import openai

from leanbridge.errors import InputError, ModelError

ATTEMPTS = 3
"""At one request: for a failed connection, and again for a reply with no use."""
_SECONDS_FOR_A_QUESTION = 10
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


class Rejection(ModelError):
    """The server has `said` what it does not accept."""

    def __init__(self, message: str, said: str) -> None:
        super().__init__(message)
        self.said = said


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
            return server.rstrip("/") + "/v1" * (not parts.path.strip("/"))
    raise InputError("the server must be a URL such as http://localhost:11434.")


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Server:
    def __init__(self, url: str | None, key_variable: str, seconds: float) -> None:
        self.address, self._key_variable, self._seconds = _address(url), key_variable, seconds
        self._key = os.environ.get(key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{key_variable} holds a character that no key can have.")
        try:
            # Neither a redirect, nor a proxy for a local server, may take the file elsewhere.
            transport = openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not _is_local(self.address),
                event_hooks={"request": [self._strip]},
            )
        except ImportError:
            raise InputError(
                "this needs the `model` extra: run `pip install '.[model]'` in leanbridge's folder."
            ) from None
        self._client = openai.OpenAI(
            base_url=self.address,
            api_key="unused",
            timeout=seconds,
            max_retries=ATTEMPTS - 1,
            http_client=transport,
        )

    def _strip(self, request: Any) -> None:
        """The client adds headers from `OPENAI_` variables, which are not meant for this server."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def post(self, url: str, body: dict[str, Any]) -> Any:
        """The answer, as JSON if it is that."""
        try:
            return self._client.post(url, cast_to=object, body=body)
        except openai.APITimeoutError:
            problem = f"did not answer within {self._seconds:g} s; `--model-time` raises that"
        except openai.APIConnectionError:
            problem = "cannot be reached"
        except openai.APIStatusError as error:
            status, said = error.status_code, " ".join(self.clean(error.response.text).split())
            hint = f" Put a valid key in {self._key_variable}." * (status in (401, 403))
            problem = f"answered with status {status}: {said[:300]}{hint}"
            if status in (400, 413, 422):
                raise Rejection(str(self.fault(problem)), said) from None
        except openai.OpenAIError, ValueError:
            problem = "does not speak the chat protocol"
        raise self.fault(problem)

    def answer_if_any(self, url: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        """To a question that only some servers understand. It is asked once, and briefly."""
        seconds = min(self._seconds, _SECONDS_FOR_A_QUESTION)
        client = self._client.with_options(max_retries=0, timeout=seconds)
        with suppress(openai.OpenAIError, ValueError):
            if body is None:
                answer = client.get(url, cast_to=object)
            else:
                answer = client.post(url, cast_to=object, body=body)
            return answer if isinstance(answer, dict) else {}
        return {}

    def fault(self, problem: str) -> ModelError:
        return ModelError(f"the server at {self.address} {problem.rstrip('.')}.")

    def clean(self, text: str) -> str:
        """A server may repeat the key, or send what a terminal would obey."""
        text = text.replace(self._key, "[key]") if self._key else text
        return "".join(c if c.isprintable() or c == "\n" else " " * (c == "\t") for c in text)

    def close(self) -> None:
        self._client.close()
