"""Theorems that are not in the file yet: having Lean read them, and writing them at its end."""

from collections.abc import Sequence
from contextlib import closing

from leanbridge.analyses.discovery.extremes import Constants
from leanbridge.analyses.tightness import Mentions
from leanbridge.compiler.ir.record import Case, Record
from leanbridge.errors import InputError, LeanError, writing
from leanbridge.files import write_if_unchanged
from leanbridge.lean.bridge.questions import Question
from leanbridge.lean.bridge.session import Session


class Reading(Record, frozen=True):
    """What Lean made of a text: a theorem with a `name`, or else a `refusal` or an `error`."""

    name: str | None
    text: str
    stated_by: str | None
    """The theorem of the file that has it as an instance."""
    refusal: str | None
    error: str | None
    constants: Constants


class Read(Case, frozen=True):
    readings: list[Reading]


class Readings(Question[Read], frozen=True):
    """Asks what became of each theorem that the session assumes."""


def read_theorems(session: Session, texts: Sequence[str]) -> list[Reading]:
    """Each after those that the session assumes. Names are changed where they are taken."""
    with session.assuming(texts):
        return session.extract(Readings()).readings[len(session.assumed) - len(texts) :]


def block(namespace: str | None, heading: str, texts: Sequence[str]) -> list[str]:
    """As paragraphs."""
    paragraphs = [f"-- {heading}", *texts]
    return [f"namespace {namespace}", *paragraphs, f"end {namespace}"] if namespace else paragraphs


def append(session: Session, read: str, paragraphs: Sequence[str], names: Sequence[str]) -> None:
    """Adds to the file, if it is still as it was `read` and Lean then finds the named theorems."""
    source, newline = session.source, "\r\n" if "\r\n" in read else "\n"
    added = "\n" * (not read.endswith("\n")) + "".join(f"\n{each}\n" for each in paragraphs)
    added = added.replace("\n", newline)

    def refusal(cause: str) -> InputError:
        return InputError(f"nothing was written, since {cause}", place=source.path)

    known = len(session.load().errors)
    session.close()
    with closing(Session(source.holding(read + added), session.time_limit, None)) as after:
        if len(errors := after.load().errors) > known:
            raise refusal(f"Lean would reject the file:\n{LeanError(errors)}")
        found = after.extract(Mentions()).mentions.theorems
    if not {each.name for each in found}.issuperset(names):
        raise refusal("Lean stops reading before the end of the file.")
    with writing(source.path):
        saved = source.path.read_bytes()
        if saved.decode("utf-8-sig", "replace") != read:
            raise refusal("the file has been edited meanwhile.")
        write_if_unchanged(source.path, saved, saved + added.encode())
