"""Faulty variants of a function: those that the user wrote, and mutants of its body."""
