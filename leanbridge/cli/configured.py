"""Laying the flags of the command line over those of `leanbridge.yaml`."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from leanbridge.cli.group import leanbridge
from leanbridge.errors import InputError
from leanbridge.project import configuration
from leanbridge.project.configuration import Configuration

_COMMANDS = ("derive", "test", "hunt", "tightness", "discover", "repair")
_ONLY_FOR_ONE_RUN = {
    *("format", "out", "junit", "decimal_comma", "refutations", "seed", "watch"),
    *("check", "reset", "explain", "implementations", "write", "fresh"),
    # A project that was only cloned must not choose where its user's files and keys are sent.
    *("model", "server", "key_env", "cluster"),
}


def _flags(command: click.Command) -> dict[str, click.Parameter]:
    return {
        max(each.opts, key=len).removeprefix("--"): each
        for each in command.params
        if isinstance(each, click.Option) and each.name not in _ONLY_FOR_ONE_RUN
    }


def nearest(start: Path) -> Configuration | None:
    path = configuration.find(start)
    return _read(path) if path else None


@cache
def _read(path: Path) -> Configuration:
    return configuration.read(path, {name: _flags(leanbridge.commands[name]) for name in _COMMANDS})


forget = _read.cache_clear


def values(command: click.Command, found: Configuration, path: Path) -> dict[str, Any]:
    """Each as the command would get it from its flag."""
    flags, converted = _flags(command), {}
    for key, setting in found.settings(command.name or "", path).items():
        flag, value = flags[key], setting.value
        if not (flag.multiple or isinstance(value, str)):
            raise InputError(f"`{key}` takes a single value.", place=setting.place)
        value = (value,) if flag.multiple and isinstance(value, str) else value
        try:
            converted[flag.name or ""] = flag.process_value(click.Context(command), value)
        except click.BadParameter as error:
            raise InputError(f"`{key}`: {error.message}", place=setting.place) from None
    return converted


def options_for(path: Path) -> dict[str, Any]:
    """All the parameters of the command that is running, as they are for one file."""
    context, found = click.get_current_context(), nearest(path.parent)
    return context.params | {
        name: value
        for name, value in (values(context.command, found, path) if found else {}).items()
        if context.get_parameter_source(name) is not ParameterSource.COMMANDLINE
    }


def chosen_files(given: Sequence[Path]) -> Sequence[Path]:
    """Without any, `test` takes the whole project, and other commands the files set up for them."""
    if given:
        return given
    command, found = click.get_current_context().command.name or "", nearest(Path())
    files = [] if not found else [found.root] if command == "test" else found.files_for(command)
    if not files:
        raise InputError(f"name a file, or give one a `{command}` entry in {configuration.NAME}.")
    return [Path(os.path.relpath(file)) for file in files]
