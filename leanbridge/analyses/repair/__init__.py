"""Asking a language model for theorems, and keeping those that check out."""

lazy from leanbridge.analyses.repair.gate import Gate
lazy from leanbridge.analyses.repair.model import Connection, Model
lazy from leanbridge.analyses.repair.run import Budget, Dialogue

__all__ = ["Budget", "Connection", "Dialogue", "Gate", "Model"]
