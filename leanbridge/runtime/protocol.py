"""Requests to a job, and its replies. `lean/LeanBridge/Job/Serving.lean` is the other side."""

from collections.abc import Iterable, Iterator
from functools import cache
from types import get_original_bases
from typing import Any, get_args

import msgspec

from leanbridge.compiler.ir.record import Case
from leanbridge.errors import InternalError


class Reply(Case, frozen=True, array_like=True):
    """A line with a JSON array: the reply's name, and then its fields in order."""


class Alive(Reply, frozen=True):
    """Breaks the silence of a long task, which would otherwise be taken for a loop."""


class Malformed(Reply, frozen=True):
    reason: str


class Request[R](Case, frozen=True):
    """A request whose replies have the type `R`."""

    def line(self) -> str:
        return msgspec.json.encode(self).decode()

    def replies(self, lines: Iterable[str]) -> Iterator[R]:
        """Raises `InternalError` if either side does not understand the other."""
        decode = _decoder(type(self)).decode
        for line in filter(is_reply, lines):
            try:
                reply = decode(line)
            except msgspec.DecodeError as error:
                raise InternalError(
                    f"internal error: a job's reply is malformed: {error}"
                ) from None
            if type(reply) is Malformed:
                raise InternalError(f"internal error: a job refused a request: {reply.reason}")
            if type(reply) is not Alive:
                yield reply


def is_reply(line: str) -> bool:
    """The user's unsafe code may print lines of its own."""
    return line.startswith('["')


@cache
def _decoder(request: type) -> msgspec.json.Decoder[Any]:
    (expected,) = get_args(get_original_bases(request)[0])
    return msgspec.json.Decoder(expected | Alive | Malformed)
