"""Proven generators, enumerators and checkers for Lean 4 relations.

>>> with LeanFile("specs/SearchTree.lean") as file:  # doctest: +SKIP
...     file.sample("fun lo hi => ∃ t, Bst lo hi t", ["0", "10"], count=3).values
"""

lazy from leanbridge.api.file import LeanFile
lazy from leanbridge.api.scoring import score_tightness
lazy from leanbridge.derive.options import PlanOptions
lazy from leanbridge.discovery.results import Discovery
lazy from leanbridge.errors import InputError, LeanBridgeError, LeanError
lazy from leanbridge.hunting.results import Hunt
lazy from leanbridge.relations.results import Derivation, Enumeration, Samples, Verdict
lazy from leanbridge.repair.model import Model
lazy from leanbridge.repair.results import Repair
lazy from leanbridge.testing.results import Testing, TheoremResult
lazy from leanbridge.tightness.results import Tightness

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
