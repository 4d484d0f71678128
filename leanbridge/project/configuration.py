"""`leanbridge.yaml`: the flags of each command, for the whole project and for single files."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

lazy import yaml
lazy from yaml import Node

from leanbridge.errors import InputError, suggestion
from leanbridge.lean.bridge.source import read_text

NAME = "leanbridge.yaml"
FORMAT = "1"

Schema = Mapping[str, Collection[str]]
"""The flags of each command."""


@dataclass(frozen=True)
class Setting:
    value: str | tuple[str, ...]
    """As on the command line. A mapping gives `key=value` for each entry."""
    place: str


Sections = dict[str, dict[str, Setting]]


@dataclass(frozen=True)
class Configuration:
    root: Path
    general: Sections = field(default_factory=dict)
    files: dict[Path, Sections] = field(default_factory=dict)

    def settings(self, command: str, path: Path) -> dict[str, Setting]:
        own = self.files.get(path.resolve(), {})
        return self.general.get(command, {}) | own.get(command, {})

    def files_for(self, command: str) -> list[Path]:
        return [path for path, sections in self.files.items() if command in sections]


def find(start: Path) -> Path | None:
    """The nearest one in or above `start`."""
    folders = (start.resolve(), *start.resolve().parents)
    return next((folder / NAME for folder in folders if os.path.isfile(folder / NAME)), None)


def read(path: Path, schema: Schema) -> Configuration:
    return _Reader(path, schema).read()


class _Reader:
    def __init__(self, path: Path, schema: Schema) -> None:
        self._path, self._schema = path, schema

    def read(self) -> Configuration:
        try:
            top = yaml.compose(read_text(self._path), yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"{error.problem}.", place=f"{self._path}:{line}:0") from None
        except yaml.YAMLError, RecursionError:
            message = "it has a control character, or is nested too deeply"
            raise InputError(f"{message}.", place=f"{self._path}:1:0") from None
        found = Configuration(self._path.parent)
        for key, node in self._entries(top, ["format", "files", *self._schema]):
            if key.value == "format" and node.value != FORMAT:
                raise self._error(node, f"this leanbridge reads format {FORMAT}. Upgrade it.")
            if key.value in self._schema:
                found.general[key.value] = self._flags(key.value, node)
            for name, sections in self._entries(node, None) if key.value == "files" else ():
                if not (path := found.root / name.value).is_file():
                    raise self._error(name, f"there is no file `{name.value}`.")
                found.files[path.resolve()] = {
                    command.value: self._flags(command.value, flags)
                    for command, flags in self._entries(sections, self._schema)
                }
        return found

    def _place(self, node: Node) -> str:
        return f"{self._path}:{node.start_mark.line + 1}:{node.start_mark.column}"

    def _error(self, node: Node, message: str) -> InputError:
        return InputError(message, place=self._place(node))

    def _text(self, node: Node) -> str:
        if not isinstance(node.value, str):
            raise self._error(node, "a single value is needed here.")
        return node.value

    def _entries(
        self, node: Node | None, known: Collection[str] | None
    ) -> Iterator[tuple[Node, Node]]:
        if node is None or node.tag.endswith(":null"):
            return
        if not node.tag.endswith(":map"):
            raise self._error(node, "entries of the form `key: value` are needed here.")
        seen = set()
        for key, value in node.value:
            if (name := self._text(key)) in seen:
                raise self._error(key, f"`{name}` is given twice.")
            if known is not None and name not in known:
                hint = suggestion(name, known) or f" The keys here are {', '.join(known)}."
                raise self._error(key, f"unknown key `{name}`.{hint}")
            seen.add(name)
            yield key, value

    def _flags(self, command: str, section: Node) -> dict[str, Setting]:
        return {
            key.value: Setting(self._value(node), self._place(node))
            for key, node in self._entries(section, self._schema[command])
        }

    def _value(self, node: Node) -> str | tuple[str, ...]:
        if node.tag.endswith(":map"):
            return tuple(f"{k.value}={self._text(v)}" for k, v in self._entries(node, None))
        return tuple(map(self._text, node.value)) if node.tag.endswith(":seq") else self._text(node)
