"""The functions that a file's theorems are about, when the user names none."""

import re
from collections import Counter

from leanbridge.compiler.ir.record import Case, Record
from leanbridge.lean.bridge.questions import Question
from leanbridge.lean.bridge.session import Session

MOST_TARGETS = 8
_RELATION = re.compile(
    r"(?i)(^|[._])(post|postcond|postcondition|spec)$|[a-z](Post|Postcond|Spec)$"
)


class Use(Record, frozen=True):
    """A call of one of the user's functions."""

    name: str
    wraps: list[str]
    """The user's functions in its arguments."""
    unknown: bool
    """It has no body."""


class Theorem(Record, frozen=True):
    name: str
    functions: list[Use]


class Overview(Record, frozen=True):
    theorems: list[Theorem]
    predicates: list[str]


class Mentioned(Case, frozen=True):
    mentions: Overview


class Mentions(Question[Mentioned], frozen=True):
    """Asks which functions each theorem mentions."""


def find_targets(session: Session) -> list[str]:
    """Functions without a body, if there are any; or else those that do more than look at another's
    result.

    A relation named like `post` or `sort_spec` is taken if no theorem mentions a function.
    """
    mentions = session.extract(Mentions()).mentions
    uses = [(theorem.name, use) for theorem in mentions.theorems for use in theorem.functions]
    counts = Counter(
        name for _, name in dict.fromkeys((theorem, use.name) for theorem, use in uses)
    )
    wrapped = {inner for _, use in uses for inner in use.wraps if inner != use.name}
    wrapping = {use.name for _, use in uses if set(use.wraps) - {use.name}}
    unknown = {use.name for _, use in uses if use.unknown}
    named = {
        use.name
        for theorem, use in uses
        if theorem.rpartition(".")[2].lower().startswith(use.name.rpartition(".")[2].lower())
    }
    acting = counts.keys() - (wrapping - wrapped)
    chosen = unknown or (acting & named) or acting
    relations = [name for name in mentions.predicates if _RELATION.search(name)]
    return [name for name, _ in counts.most_common() if name in chosen][:MOST_TARGETS] or relations
