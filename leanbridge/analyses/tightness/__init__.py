"""How much a specification says about a function."""

lazy from leanbridge.analyses.tightness.lean.file import Question, prepared, scored, within
lazy from leanbridge.analyses.tightness.lean.gains import NOTHING, best_additions, with_one_more
lazy from leanbridge.analyses.tightness.lean.messages import Terms
lazy from leanbridge.analyses.tightness.lean.program import Program
lazy from leanbridge.analyses.tightness.lean.targets import MOST_TARGETS, Mentions, find_targets

__all__ = [
    "MOST_TARGETS",
    "NOTHING",
    "Mentions",
    "Program",
    "Question",
    "Terms",
    "best_additions",
    "find_targets",
    "prepared",
    "scored",
    "with_one_more",
    "within",
]
