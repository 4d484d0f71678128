"""Scoring first-order specifications: `.fol` files, with `.model` files as implementations."""
