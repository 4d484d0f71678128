"""The tasks for VS Code, added to `tasks.json` without touching what is there."""

import json
from pathlib import Path
from textwrap import indent
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from leanbridge.errors import InputError

PROBLEM = r"^(.+\.(?:lean|fol|model|yaml)):(\d+):\d+: (error|warning): (.*)$"
"""The column is left out, since Lean counts it from 0 and VS Code from 1."""

# No JSON library keeps comments and tells where a value stands.
_JSON_WITH_COMMENTS = r"""
?start: object
?value: object | array | STRING | WORD
object: OPEN_BRACE (pair ("," pair)* ","?)? "}"
array: OPEN_BRACKET (value ("," value)* ","?)? "]"
pair: STRING ":" value
OPEN_BRACE: "{"
OPEN_BRACKET: "["
STRING: /"(\\.|[^"\\\n])*"/
WORD: /[\w.+-]+/
%ignore /\s+|\/\/[^\n]*|\/\*[\s\S]*?\*\//
"""


def _task(command: str, *flags: str) -> dict[str, Any]:
    return {
        "label": f"leanbridge: {command}",
        "type": "process",
        "command": "leanbridge",
        "args": [command, "${file}", *flags],
        "problemMatcher": {
            "owner": f"leanbridge {command}",
            "fileLocation": ["autoDetect", "${workspaceFolder}"],
            "pattern": {"regexp": PROBLEM, "file": 1, "line": 2, "severity": 3, "message": 4},
        },
    }


TASKS = [_task("test"), _task("tightness", "--lean-full"), _task("derive")]


def _member(tree: Any, key: str) -> Any:
    pairs = tree.children[1:] if isinstance(tree, Tree) and tree.data == "object" else ()
    return next((pair.children[1] for pair in pairs if pair.children[0] == f'"{key}"'), None)


def _prepended(text: str, container: Tree[Token], items: list[str], depth: int) -> str:
    opening = container.children[0]
    assert isinstance(opening, Token)
    new = "\n" + indent(",\n".join(items), "  " * depth) + "," * (len(container.children) > 1)
    return text[: opening.end_pos] + new + text[opening.end_pos :]


def extended(path: Path, text: str) -> str:
    """A task whose label is there already is the user's, and stays as it is."""
    if not text.strip():
        return json.dumps({"version": "2.0.0", "tasks": TASKS}, indent=2) + "\n"
    try:
        top = Lark(_JSON_WITH_COMMENTS, parser="lalr").parse(text)
    except UnexpectedInput as error:
        raise InputError(
            "this is not valid JSON.", place=f"{path}:{max(error.line, 1)}:0"
        ) from None
    if (tasks := _member(top, "tasks")) is None:
        return _prepended(text, top, [f'"tasks": {json.dumps(TASKS, indent=2)}'], 1)
    if not isinstance(tasks, Tree) or tasks.data != "array":
        raise InputError("`tasks` is not a list.", place=f"{path}:1:0")
    labels = [_member(task, "label") for task in tasks.children]
    missing = [json.dumps(t, indent=2) for t in TASKS if json.dumps(t["label"]) not in labels]
    return _prepended(text, tasks, missing, 2) if missing else text
