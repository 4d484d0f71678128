"""Lean text with holes for variables."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count

from leanbridge.compiler.ir.record import Keyed, key_of

PRIVATE = "<private>"
"""Stands among the names of code that a public declaration may not show."""

SCOPE_START, SCOPE_END = "\x0e", "\x0f"
"""Marks around the text to which some variables are confined. They do not show."""

_UNMARKED = str.maketrans("", "", SCOPE_START + SCOPE_END)
_HOLE_OR_SCOPE = re.compile("\x01([^\x02]*)\x02|([\x0e\x0f])")
_HOLE = re.compile("\x01([^\x02]*)\x02")
_OPENING, _CLOSING = "([{⟨", ")]}⟩"
_PLAIN = re.compile(r"""(\w|#?[(\[{⟨]|\.(?=\D))[\w.'?]*|"[^"\\]*"|'.'""")
_serial = count()


class Code(Keyed, frozen=True):
    text: str
    uses: frozenset[str] = frozenset()
    """The variables that it depends on, whether or not the text shows them."""
    names: frozenset[str] = frozenset()
    """The names in it, which a variable must not hide."""

    key = key_of("text")

    @staticmethod
    def variable(name: str) -> Code:
        return Code(f"\x01{name}\x02", frozenset([name]))

    @property
    def holes(self) -> list[str]:
        return _HOLE.findall(self.text)

    @property
    def holes_and_scopes(self) -> list[str]:
        return [hole or mark for hole, mark in _HOLE_OR_SCOPE.findall(self.text)]

    @property
    def is_private(self) -> bool:
        return PRIVATE in self.names

    def substitute(self, values: Mapping[str, Code]) -> Code:
        """Fill holes. The values must be atomic, since they may land in any position."""
        replaced = [name for name in self.uses if name in values]
        if not replaced:
            return self
        return Code(
            _HOLE.sub(lambda m: values[m[1]].text if m[1] in values else m[0], self.text),
            self.uses.difference(replaced).union(*(values[name].uses for name in replaced)),
            self.names.union(*(values[name].names for name in replaced)),
        )

    def render(self, names: Mapping[str, str] | None = None) -> str:
        """The text, with each variable under its name in `names` or else the user's."""
        chosen = dict(names or {})
        for hole in self.holes:
            if hole not in chosen:
                primes = sum(name.rstrip("'") == hint_of(hole) for name in chosen.values())
                chosen[hole] = hint_of(hole) + "'" * primes
        return _HOLE.sub(lambda m: chosen[m[1]], self.text).translate(_UNMARKED)

    def atomic(self) -> Code:
        """In parentheses, unless it can stand as an argument as it is."""
        return self if _is_atomic(self.text) else cat("(", self, ")")

    def indented(self) -> Code:
        return Code("  " + self.text.replace("\n", "\n  "), self.uses, self.names)


def cat(*parts: Code | str) -> Code:
    codes = [part for part in parts if isinstance(part, Code)]
    return Code(
        "".join(part if isinstance(part, str) else part.text for part in parts),
        frozenset().union(*(code.uses for code in codes)),
        frozenset().union(*(code.names for code in codes)),
    )


def join(separator: str, parts: Iterable[Code | str]) -> Code:
    return cat(*[piece for part in parts for piece in (separator, part)][1:])


def apply(function: Code | str, *arguments: Code) -> Code:
    return join(" ", [function, *(argument.atomic() for argument in arguments)])


def hint_of(variable: str) -> str:
    """The name that the user gave a variable."""
    return variable.partition("#")[0]


def fresh_name(hint: str) -> str:
    return f"{hint_of(hint)}#f{next(_serial)}"


@lru_cache(maxsize=1 << 14)
def _is_atomic(text: str) -> bool:
    """A name, a number or one bracketed whole, with any projections. All else may be notation."""
    text = _HOLE.sub("x", text)
    if any(quote in text for quote in "\"'«"):
        # Brackets may stand inside a literal or a name, so they cannot be counted.
        return _PLAIN.fullmatch(text) is not None
    depth, outside = 0, ""
    for character in text:
        outside += character if depth == 0 else ""
        depth += (character in _OPENING) - (character in _CLOSING)
    return _PLAIN.fullmatch(outside) is not None
