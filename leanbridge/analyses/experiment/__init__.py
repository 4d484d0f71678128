"""Comparing the ways to tighten a specification, on faults that none of them has seen."""
