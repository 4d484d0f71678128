"""Proven generators, enumerators and checkers for Lean 4 relations.

>>> with LeanFile("specs/SearchTree.lean") as file:  # doctest: +SKIP
...     file.sample("fun lo hi => ∃ t, Bst lo hi t", ["0", "10"], count=3).values
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leanbridge.api.file import LeanFile
    from leanbridge.api.results import Derivation, Enumeration, Samples, Verdict
    from leanbridge.api.scoring import score_tightness
    from leanbridge.derive.options import PlanOptions
    from leanbridge.errors import InputError, LeanBridgeError, LeanError
    from leanbridge.hunting.results import Hunt
    from leanbridge.testing.results import Testing, TheoremResult
    from leanbridge.tightness.results import Tightness

__version__ = "0.1.0"

__all__ = [
    "Derivation",
    "Enumeration",
    "Hunt",
    "InputError",
    "LeanBridgeError",
    "LeanError",
    "LeanFile",
    "PlanOptions",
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
    "api.results",
    "testing.results",
    "hunting.results",
    "tightness.results",
    "api.scoring",
    "api.file",
)


def __getattr__(name: str) -> object:
    """Names are imported on first use, so that `--help` loads none of them."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"leanbridge.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'leanbridge' has no attribute {name!r}")
