"""`LeanFile`: everything that can be asked about one Lean file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from leanbridge.api import deriving, running
from leanbridge.api.generated import Existing, Request
from leanbridge.api.results import Derivation, Enumeration, Samples, Verdict
from leanbridge.api.session import Progress, Session
from leanbridge.bridge import Source
from leanbridge.derive.options import PlanOptions
from leanbridge.errors import InputError
from leanbridge.limits import (
    DEFAULT_COUNT,
    DEFAULT_FUEL,
    DEFAULT_SIZE,
    MAX_SECONDS,
    MAX_SEED,
    MAX_SIZE,
)

if TYPE_CHECKING:
    from leanbridge.ir.model import Declaration


class LeanFile:
    """Keeps one Lean process for all calls, and loads the file again when it has changed.

    `time_limit` bounds, in seconds, each wait for Lean: loading, elaborating, and running.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        time_limit: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        if time_limit is not None and not 0 < time_limit <= MAX_SECONDS:
            raise InputError(f"`--time` must be above 0 and at most {MAX_SECONDS:,} seconds.")
        self._session = Session(Source.locate(Path(path)), time_limit, progress)

    def derive(
        self,
        specs: Sequence[str] = (),
        *,
        check: bool = False,
        explain: bool = False,
        reset: bool = False,
        options: PlanOptions | None = None,
    ) -> Derivation:
        """Write the derived module, or with `check` only say whether it is up to date.

        `specs` add to those that the module records, which `reset` forgets. Without any, each of
        the file's relations is derived in its natural modes.
        """
        return deriving.derive(
            self._session, _texts(specs), options, check=check, explain=explain, reset=reset
        )

    def recorded_options(self) -> PlanOptions:
        """The options with which the derived module was written; the defaults if there is none."""
        return (Existing.read(self._session.source.derived_path).request or Request()).options

    def sample(
        self,
        spec: str,
        arguments: Sequence[str] = (),
        *,
        count: int = DEFAULT_COUNT,
        size: int = DEFAULT_SIZE,
        seed: int | None = None,
        statistics: bool = False,
        options: PlanOptions | None = None,
    ) -> Samples:
        """Random values that satisfy `spec`, each of up to about `size` constructors."""
        seed = int.from_bytes(os.urandom(4)) if seed is None else seed
        _require_within(
            count=(count, running.UNLIMITED), size=(size, MAX_SIZE), seed=(seed, MAX_SEED)
        )
        return running.sample(
            self._session, spec, _texts(arguments), options or PlanOptions(),
            count=count, size=size, seed=seed, statistics=statistics,
        )  # fmt: skip

    def enumerate(
        self,
        spec: str,
        arguments: Sequence[str] = (),
        *,
        count: int | None = None,
        size: int | None = None,
        fuel: int = DEFAULT_FUEL,
        options: PlanOptions | None = None,
    ) -> Enumeration:
        """Values from small to large, each once: the first `count`, or all up to `size`."""
        count = DEFAULT_COUNT if count is None and size is None else count
        _require_within(
            count=(count, running.UNLIMITED - 1),
            size=(size, MAX_SIZE),
            fuel=(fuel, running.UNLIMITED),
        )
        return running.enumerate_values(
            self._session,
            spec,
            _texts(arguments),
            options or PlanOptions(),
            count=count,
            size=size,
            fuel=fuel,
        )

    def check(
        self, props: Sequence[str], *, fuel: int = DEFAULT_FUEL, options: PlanOptions | None = None
    ) -> list[Verdict]:
        """Decide closed propositions. `fuel` bounds the steps of each search."""
        _require_within(fuel=(fuel, running.UNLIMITED))
        return running.check(self._session, _texts(props), options or PlanOptions(), fuel=fuel)

    def declarations(self) -> list["Declaration"]:
        """The file's types, relations, definitions and theorem statements, in order."""
        self._session.start()
        from leanbridge.api.building import deep_recursion
        from leanbridge.ir.decode import decode

        with deep_recursion():
            return decode(
                self._session.extract([], ["type", "relation", "definition", "theorem"])
            ).outline

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _texts(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _require_within(**numbers: tuple[int | None, int]) -> None:
    for name, (value, most) in numbers.items():
        if value is not None and not 0 <= value <= most:
            raise InputError(f"the {name} must be between 0 and {most:,}, and is {value:,}.")
