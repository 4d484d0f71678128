"""Talking to Lean: its toolchain, Lake projects, and the worker that holds a file."""
