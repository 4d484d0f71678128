"""Proven generators, enumerators and checkers for Lean 4 relations.

>>> with LeanFile("specs/SearchTree.lean") as file:  # doctest: +SKIP
...     file.sample("fun lo hi => ∃ t, Bst lo hi t", ["0", "10"], count=3).values
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leanbridge.api.file import LeanFile
    from leanbridge.api.scoring import score_tightness
    from leanbridge.derive.options import PlanOptions
    from leanbridge.discovery.results import Discovery
    from leanbridge.errors import InputError, LeanBridgeError, LeanError
    from leanbridge.hunting.results import Hunt
    from leanbridge.relations.results import Derivation, Enumeration, Samples, Verdict
    from leanbridge.repair.model import Model
    from leanbridge.repair.results import Repair
    from leanbridge.testing.results import Testing, TheoremResult
    from leanbridge.tightness.results import Tightness

__version__ = "0.1.0"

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

_HOMES = (
    "errors",
    "derive.options",
    "relations.results",
    "testing.results",
    "hunting.results",
    "tightness.results",
    "discovery.results",
    "repair.results",
    "repair.model",
    "api.scoring",
    "api.file",
)


def __getattr__(name: str) -> object:
    """Names are imported on first use, so that `--help` loads none of them."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"leanbridge.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'leanbridge' has no attribute {name!r}")
