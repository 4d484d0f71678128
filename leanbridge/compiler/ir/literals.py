"""Lean's character and string literals, written so that a reader sees every character."""

import re
lazy import unicodedata

_LITERAL = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""")
_GREATEST_ESCAPE = 0xFFFF


def escaped(text: str) -> str:
    """Lean itself escapes only the control characters of ASCII."""
    return text if text.isascii() else _LITERAL.sub(_literal, text)


def _is_visible(character: str) -> bool:
    """A combining mark would merge with the quote before it."""
    return character.isascii() or (
        character.isprintable() and not unicodedata.category(character).startswith("M")
    )


def _literal(match: re.Match[str]) -> str:
    """Lean has no escape for the highest characters, so they are given by number."""
    quote, pieces = match[0][0], [""]
    for character in match[0][1:-1]:
        code = ord(character)
        if _is_visible(character):
            pieces[-1] += character
        elif code <= _GREATEST_ESCAPE:
            pieces[-1] += f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
        elif quote == "'":
            return f"(Char.ofNat 0x{code:x})"
        else:
            pieces += [f"String.singleton (Char.ofNat 0x{code:x})", ""]
    if len(pieces) == 1:
        return f"{quote}{pieces[0]}{quote}"
    terms = (piece if index % 2 else f'"{piece}"' for index, piece in enumerate(pieces) if piece)
    return f"({' ++ '.join(terms)})"
