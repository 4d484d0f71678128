"""Readable names for variables and declarations that hide nothing of the user's."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import count

from leanbridge.compiler.ir.code import SCOPE_END, SCOPE_START, Code, cat, fresh_name, hint_of

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

_OUR_WORDS = frozenset(
    ["LeanBridge", "trivial", "rfl", "True", "PLift", "Int", "max", "min", "hash"]
)
_KEYWORDS = frozenset(
    [
        "at",
        "by",
        "do",
        "else",
        "end",
        "export",
        "for",
        "from",
        "fun",
        "have",
        "if",
        "in",
        "instance",
        "let",
        "match",
        "open",
        "section",
        "show",
        "then",
        "with",
        "where",
        "variable",
        "namespace",
        "class",
        "def",
        "local",
        "prefix",
        "infix",
        "postfix",
        "notation",
        "mutual",
    ]
)


def _variants(stem: str) -> Iterator[str]:
    yield stem
    for index in count(1):
        yield stem + str(index).translate(_SUBSCRIPTS)


def name_variables(code: Code, parameters: Mapping[str, str]) -> dict[str, str]:
    """A name for each hole; `parameters` come with their hints. An unused variable is `_`.

    No name hides another, since `subst` may reorder the context. Each is free after its scope.
    """
    uses = Counter(code.holes)
    taken = set(code.names | _OUR_WORDS | _KEYWORDS)
    names: dict[str, str] = {}
    scopes: list[list[str]] = [[]]
    for part in [*parameters, *code.holes_and_scopes]:
        if part == SCOPE_START:
            scopes.append([])
        elif part == SCOPE_END:
            taken.difference_update(scopes.pop())
        elif part not in names and uses[part] == 1 and part not in parameters:
            names[part] = "_"
        elif part not in names:
            hint = parameters.get(part) or hint_of(part)
            names[part] = next(name for name in _variants(hint) if name not in taken)
            taken.add(names[part])
            scopes[-1].append(names[part])
    return names


def scoped(code: Code) -> Code:
    """The variables that first occur in it occur nowhere after it."""
    return cat(SCOPE_START, code, SCOPE_END)


def localised(code: Code, shared: Collection[str]) -> Code:
    """With variables of its own, whose names other rules can use again."""
    own = (hole for hole in dict.fromkeys(code.holes) if hole not in shared)
    return scoped(code.substitute({hole: Code.variable(fresh_name(hole)) for hole in own}))


def camel(*words: str) -> str:
    """The words as one identifier, without the characters that would need escaping."""
    spaced = "".join(c if c.isascii() and c.isalnum() else " " for c in " ".join(words))
    first, *rest = spaced.split()
    return first + "".join(word[:1].upper() + word[1:] for word in rest)


class DeclarationNames:
    def __init__(self, reserved: Collection[str]) -> None:
        self._taken = set(reserved)

    def claim(self, *words: str) -> str:
        name = next(name for name in _variants(camel(*words)) if name not in self._taken)
        self._taken.add(name)
        return name


def string_literal(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c >= " " else f"\\x{ord(c):02x}" for c in escaped) + '"'


def comment_text(code: Code) -> Code:
    """Safe inside a block comment, whatever strings the user's terms hold."""
    return Code(code.text.replace("-/", "- /").replace("/-", "/ -"), code.uses, code.names)
