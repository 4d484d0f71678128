"""Emission: from plans to Lean commands."""
