"""One task, from the first line that Lean sends to the outcome."""

from pathlib import Path

from leanbridge import __version__
from leanbridge.editor import messages
from leanbridge.editor.messages import Outcome, Remark
from leanbridge.editor.task import Task
from leanbridge.errors import InputError, InternalError, for_the_user
from leanbridge.lean.bridge.attached import Attached, Buffer, Parent
from leanbridge.lean.bridge.protocol import decode
from leanbridge.lean.bridge.runtime_place import VERSION_REMEDY
from leanbridge.lean.bridge.session import Session
lazy from leanbridge.editor import queries
lazy from leanbridge.editor.deriving import derive


def serve() -> None:
    parent = Parent()
    line = parent.first_line()
    greeting = decode(line, messages.Greeting)
    source = Buffer.at(Path(greeting.path))
    try:
        session = Session(source, None, None, Attached(source, parent))
        outcome = _outcome(session, _opening(line, greeting.version))
    except Exception as error:
        outcome = Outcome([Remark("error", for_the_user(error).within(source.path))])
    parent.finish(outcome)


def _opening(line: bytes, version: str) -> messages.Opening:
    if version != __version__:
        raise InputError(
            f"this project has version {version} of leanbridge's Lean package, and the tool has "
            f"version {__version__}. {VERSION_REMEDY}"
        )
    try:
        return decode(line, messages.Opening)
    except InternalError as error:
        # Two builds between releases have the same version, and may yet differ.
        raise InputError(
            f"this project's copy of leanbridge's Lean package does not fit the tool "
            f"({error.__cause__}). {VERSION_REMEDY}"
        ) from None


def _outcome(session: Session, opening: messages.Opening) -> Outcome:
    task = Task(session, opening.settings)
    match job := opening.job:
        case messages.Derive():
            return derive(task, job)
        case messages.Sample():
            return queries.sample(task, job)
        case messages.Test():
            return queries.test(task, job)
        case messages.Score():
            return queries.tightness(task, job)
