"""Proven generators, enumerators and checkers for Lean 4 relations.

>>> with LeanFile("specs/SearchTree.lean") as file:  # doctest: +SKIP
...     file.sample("fun lo hi => ∃ t, Bst lo hi t", ["0", "10"], count=3).values
"""

lazy from leanbridge.analyses.discovery.results import Discovery
lazy from leanbridge.analyses.hunting.results import Hunt
lazy from leanbridge.analyses.relations.results import Derivation, Enumeration, Samples, Verdict
lazy from leanbridge.analyses.repair.model import Model
lazy from leanbridge.analyses.repair.results import Repair
lazy from leanbridge.analyses.testing.results import Testing, TheoremResult
lazy from leanbridge.analyses.tightness.results import Tightness
lazy from leanbridge.api.file import LeanFile
lazy from leanbridge.api.scoring import score_tightness
lazy from leanbridge.compiler.planning.options import PlanOptions
lazy from leanbridge.errors import InputError, LeanBridgeError, LeanError

__version__ = "0.2.0"

__all__ = [
    "Derivation",
    "Discovery",
    "Enumeration",
    "Hunt",
    "InputError",
    "LeanBridgeError",
    "LeanError",
    "LeanFile",
    "Model",
    "PlanOptions",
    "Repair",
    "Samples",
    "Testing",
    "TheoremResult",
    "Tightness",
    "Verdict",
    "score_tightness",
]
