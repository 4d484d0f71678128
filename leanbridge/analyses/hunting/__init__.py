"""Which theorem catches which faulty variant, and after how many tests."""

lazy from leanbridge.analyses.hunting.hunt import Hunter, Quarry

__all__ = ["Hunter", "Quarry"]
