"""The grammars of `.fol` and `.model` files."""

from functools import cache
from io import StringIO
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from leanbridge.errors import InputError
from leanbridge.lean.bridge.source import read_text

MOST_NESTING = 200

_SHARED = r"""
NAME: /[A-Za-z_][A-Za-z0-9_]*/
%ignore /\s+/
%ignore /--[^\n]*/
%ignore /\{-[\s\S]*?-\}/
"""

_GRAMMARS = {
    "fol": r"""
start: declaration* axiom*
?declaration: "sort" NAME "." -> sort
    | "const" NAME ":" NAME "." -> constant
    | "func" NAME ":" names _TO NAME "." -> function
    | "rel" NAME ":" names "." -> relation
names: NAME ("," NAME)*
axiom: AXIOM equivalence "."
?equivalence: implication | implication _IFF equivalence -> iff
?implication: disjunction | disjunction _TO implication -> implies
?disjunction: conjunction | conjunction _OR disjunction -> or
?conjunction: unary | unary _AND conjunction -> and
?unary: _NOT unary -> not
    | "true" -> true
    | "false" -> false
    | "(" equivalence ")"
    | ("forall" | "∀") NAME ":" NAME "." equivalence -> all
    | ("exists" | "∃") NAME ":" NAME "." equivalence -> any
    | term "=" term -> equal
    | term ("!=" | "≠") term -> differ
    | call -> holds
?term: NAME | call
call: NAME "(" (term ("," term)*)? ")"
AXIOM: "axiom"
_IFF: "<->" | "↔"
_TO: "->" | "→"
_OR: "\\/" | "∨"
_AND: "/\\" | "∧"
_NOT: "~" | "¬"
""",
    "model": r"""
start: (elements | fact)*
elements: "model" ELEMENT "=" "{" ELEMENT ("," ELEMENT)* "}" "."
fact: ELEMENT arguments "=" ELEMENT "."
arguments: ("(" (ELEMENT ("," ELEMENT)*)? ")")?
ELEMENT: /[A-Za-z0-9_]+/
""",
}
_WORDS = {
    "NAME": "a name",
    "ELEMENT": "a name",
    "_IFF": "`<->`",
    "_TO": "`->`",
    "_OR": "`\\/`",
    "_AND": "`/\\`",
    "_NOT": "`~`",
    "$END": "the end of the file",
}


def error(path: Path, place: Token | UnexpectedInput, message: str) -> InputError:
    return InputError(
        message, place=f"{path}:{max(place.line or 1, 1)}:{max((place.column or 1) - 1, 0)}"
    )


@cache
def _parser(kind: str) -> Lark:
    return Lark(_GRAMMARS[kind] + _SHARED, parser="lalr", lexer="basic")


def parse(path: Path, kind: str) -> list[Tree[Token]]:
    """The declarations, axioms or facts of a file."""
    parser, text = _parser(kind), StringIO(read_text(path), newline=None).read()
    try:
        items: list[Tree[Token]] = parser.parse(text).children  # type: ignore[assignment]
    except UnexpectedCharacters as fault:
        is_comment = text.startswith("{-", fault.pos_in_stream)
        raise error(
            path,
            fault,
            "this comment is not closed with `-}`."
            if is_comment
            else f"unexpected character `{fault.char}`.",
        ) from None
    except UnexpectedToken as fault:
        if (
            kind == "fol"
            and fault.token in ("sort", "const", "func", "rel")
            and "AXIOM" in fault.accepts
        ):
            raise error(path, fault, "declarations must come before the axioms.") from None
        wanted = sorted(
            _WORDS.get(name) or f"`{parser.get_terminal(name).pattern.value}`"
            for name in fault.accepts
        )
        found = "end of the file" if fault.token.type == "$END" else f"`{fault.token}`"
        raise error(path, fault, f"unexpected {found}; expected {', '.join(wanted)}.") from None
    for item in items:
        level = [item]
        for _ in range(MOST_NESTING):
            if not (
                level := [
                    child for tree in level for child in tree.children if isinstance(child, Tree)
                ]
            ):
                break
        else:
            first = item.children[0]
            assert isinstance(first, Token)
            raise error(
                path,
                first,
                f"this is nested more than {MOST_NESTING} deep. Split it into several axioms.",
            )
    return items
