"""Phrases that every report uses."""

import re
from collections.abc import Mapping


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} := {text}" for name, text in values.items())


def without(namespace: str, text: str) -> str:
    """The text as one would write it inside the namespace. String literals are left alone."""
    if not namespace:
        return text
    return re.sub(rf"""("(?:\\.|[^"\\])*")|(?<![\w.»]){re.escape(namespace)}\.""", r"\1", text)
