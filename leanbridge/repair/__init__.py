"""Asking a language model for theorems, and keeping those that check out."""
