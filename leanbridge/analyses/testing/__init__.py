"""Running theorems: finding, shrinking and confirming counterexamples."""

lazy from leanbridge.analyses.testing.campaign import Campaign, Settings
lazy from leanbridge.analyses.testing.doubts import doubt, second_looks
lazy from leanbridge.analyses.testing.evidence import Minimiser

__all__ = ["Campaign", "Minimiser", "Settings", "doubt", "second_looks"]
