"""Cutting a reply into pieces, each of which Lean's parser then takes or refuses as a whole."""

from collections.abc import Iterator
from textwrap import dedent

from leanbridge.analyses.repair.model import Reply

MOST_CHARACTERS = 2000
"""Of one theorem. It also bounds how deeply one can be nested."""
_FENCE = "```"
_COMMENTS = ("--", "/-")


def _code(text: str) -> list[str]:
    """The lines between fences, or all if there is no fence."""
    lines = text.split("\n")
    fences = [index for index, line in enumerate(lines) if line.lstrip().startswith(_FENCE)]
    if not fences:
        return lines
    blocks = zip(fences[::2], [*fences[1::2], len(lines)], strict=False)
    return [
        line
        for start, end in blocks
        for line in dedent("\n".join(lines[start + 1 : end])).split("\n")
    ]


def _pieces(lines: list[str]) -> Iterator[list[str]]:
    """A piece starts at the margin. An attribute, or a command with `in`, takes the next."""
    piece: list[str] = []
    for line in (line.rstrip() for line in lines if line.strip()):
        is_open = piece and piece[-1].endswith((" in", "]")) and not piece[0].startswith("theorem")
        if piece and not (line[0].isspace() or is_open or line.startswith(":=")):
            yield piece
            piece = []
        piece.append(line.replace("lemma", "theorem", line.startswith("lemma ")))
    yield from [piece] * bool(piece)


def proposals(reply: Reply, most: int) -> list[str]:
    """The first few, those that look like theorems before the rest."""
    pieces = ["\n".join(piece) for piece in _pieces(_code(reply.text))]
    if reply.is_cut_off and pieces and not pieces[-1].endswith("sorry"):
        pieces.pop()  # Half a statement may be a statement too, but not the one that was meant.
    pieces = [piece for piece in dict.fromkeys(pieces) if not piece.startswith(_COMMENTS)]
    theorems = [piece for piece in pieces if "theorem " in piece]
    return (theorems + [piece for piece in pieces if piece not in theorems])[:most]
