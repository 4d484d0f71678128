"""Scoring the theorems of a Lean file."""
