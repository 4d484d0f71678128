"""`derive`: deciding what to ask for, and bringing the files on disk up to date."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from leanbridge.analyses.relations.generated import Existing, Request, sealed
from leanbridge.analyses.relations.results import Derivation, Derived, Skipped
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError
from leanbridge.lean.bridge import memo, runtime_text
from leanbridge.lean.bridge.session import RejectedSpec, Session
lazy from leanbridge.analyses.relations.module import make_module

type Choice = PlanOptions | Callable[[PlanOptions], PlanOptions] | None
"""The options, or how to make them from those that the module records."""


def derive(
    session: Session,
    specs: Sequence[str],
    options: Choice,
    *,
    check: bool,
    explain: bool,
    reset: bool,
) -> Derivation:
    """Starts again whenever another run writes first, so that both runs' specs are kept.

    A lock could not be held meanwhile, since the Lake that we wait for may run `derive` itself.
    """
    while True:
        module = Existing.read(session.source.derived_path)
        recorded = None if reset else module.request
        request = _merged(recorded, specs, options, check=check)
        made = _made(session, request, recorded, specs, explain=explain)
        runtime = made["runtime"] and Path(made["runtime"])
        files = [(Existing.read(runtime), sealed(runtime_text(), {}))] if runtime else []
        outdated = [
            (file, text) for file, text in [*files, (module, made["text"])] if file.text != text
        ]
        if check or all(file.replace(text) for file, text in outdated):
            return Derivation(
                module.path,
                made["text"],
                "unchanged" if not outdated else "stale" if check else "written",
                tuple(Derived(**entry) for entry in made["derived"]),
                tuple(Skipped(**entry) for entry in made["skipped"]),
                runtime,
                made["explanation"],
            )


def _made(
    session: Session,
    request: Request,
    recorded: Request | None,
    specs: Sequence[str],
    *,
    explain: bool,
) -> dict[str, Any]:
    made: dict[str, Any] | None = memo.recall(memo.key(session.source, "derive", request, explain))
    if made is None:
        try:
            new = set(request.specs) - set(recorded.specs if recorded else ())
            made = _make(session, request, new, explain=explain)
        except RejectedSpec as error:
            if recorded and not any(error.text in spec for spec in specs):
                raise InputError(
                    f"{error.message}\nThis spec is recorded in {session.source.derived_path}. "
                    "`--reset` forgets the recorded specs.",
                    place=error.place,
                ) from None
            raise
        if not any(entry["requested"] for entry in made["skipped"]):
            memo.remember(memo.key(session.source, "derive", request, explain), made)
    return made


def _merged(
    recorded: Request | None, specs: Sequence[str], options: Choice, *, check: bool
) -> Request:
    """New specs add to the recorded ones. Without any, the natural modes do, except in a check."""
    before = recorded or Request()
    natural = before.natural or not (specs or (check and recorded))
    return Request(
        natural,
        tuple(dict.fromkeys([*before.specs, *map(str.strip, specs)])),
        options(before.options) if callable(options) else options or before.options,
    )


def _make(session: Session, request: Request, new: set[str], *, explain: bool) -> dict[str, Any]:
    session.start()

    made = make_module(session, request, new, explain=explain)
    runtime = session.load().runtime_copy
    return asdict(made) | {"runtime": runtime and str(runtime)}
