"""An experiment's configuration file."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from leanbridge.analyses.repair import Budget, Model
from leanbridge.errors import InputError, suggestion
from leanbridge.lean.bridge.source import read_text
from leanbridge.limits import (
    DEFAULT_KEY_VARIABLE,
    DEFAULT_MODEL_SECONDS,
    DEFAULT_PROPOSALS,
    DEFAULT_ROUNDS,
    DEFAULT_SECONDS,
    DEFAULT_TEMPERATURE,
    DEFAULT_TOKENS,
)

_REQUIRED = None
_DEFAULTS: dict[str, dict[str, Any]] = {
    "experiment": {
        "name": "",
        "base_seed": 0,
        "replicates": 3,
        "rounds": DEFAULT_ROUNDS,
        "proposals": DEFAULT_PROPOSALS,
    },
    "generation": {
        "temperature": DEFAULT_TEMPERATURE,
        "top_p": 1.0,
        "max_tokens": DEFAULT_TOKENS,
        "generation_timeout_sec": float(DEFAULT_MODEL_SECONDS),
        "ollama_url": "",
    },
    "analysis": {"n": 0, "lean_timeout_sec": float(DEFAULT_SECONDS)},
    "models": {"name": _REQUIRED, "server": "", "key_env": DEFAULT_KEY_VARIABLE},
    "tasks": {"file": _REQUIRED, "faults": _REQUIRED, "target": _REQUIRED, "pre": ""},
}
_MAY_BE_ZERO = ("base_seed", "temperature", "n")
_LARGEST = 1_000_000


@dataclass(frozen=True)
class Task:
    path: Path
    target: str
    pre: str | None
    faults: str
    """Lean text that only the judge reads: definitions named like `sortBug1`."""


@dataclass(frozen=True)
class Plan:
    name: str
    seed: int
    replicates: int
    budget: Budget
    bound: int | None
    seconds: float
    models: tuple[Model, ...]
    tasks: tuple[Task, ...]


def _refuse_unknown(path: Path, table: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    for key in table:
        if key not in known:
            hint = suggestion(key, known) or f" The keys here are {', '.join(known)}."
            raise InputError(f"unknown key `{key}`.{hint}", place=path)


def _section(path: Path, name: str, table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"an entry of `{name}` is not a table.", place=path)
    _refuse_unknown(path, table, _DEFAULTS[name])
    values = _DEFAULTS[name] | table
    for key, default in _DEFAULTS[name].items():
        value, wanted = values[key], "some text"
        is_fit = isinstance(value, str) and (value != "" or default is not _REQUIRED)
        if isinstance(default, int | float):
            wanted = f"a {'whole ' * isinstance(default, int)}number, at most {_LARGEST:,}"
            wanted += " and above 0" * (key not in _MAY_BE_ZERO)
            is_fit = type(value) in (int, type(default)) and (
                0 < value <= _LARGEST or (value == 0 and key in _MAY_BE_ZERO)
            )
        if not is_fit:
            raise InputError(f"`{name}.{key}` must be {wanted}.", place=path)
    return values


def read_plan(path: Path) -> Plan:
    try:
        top = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(str(error), place=path) from None
    _refuse_unknown(path, top, _DEFAULTS)
    experiment, generation, analysis = (
        _section(path, name, top.get(name, {})) for name in ("experiment", "generation", "analysis")
    )
    models, tasks = top.get("models"), top.get("tasks")
    if not (models and tasks and isinstance(models, dict) and isinstance(tasks, list)):
        raise InputError("it needs a `[models.NAME]` and a `[[tasks]]` table.", place=path)
    plan = Plan(
        experiment["name"] or path.stem,
        experiment["base_seed"],
        experiment["replicates"],
        Budget(experiment["rounds"], experiment["proposals"]),
        analysis["n"] or None,
        analysis["lean_timeout_sec"],
        tuple(
            Model(
                each["name"],
                each["server"] or generation["ollama_url"] or None,
                each["key_env"],
                generation["temperature"],
                generation["top_p"],
                generation["max_tokens"],
                generation["generation_timeout_sec"],
            )
            for each in (_section(path, "models", table) for table in models.values())
        ),
        tuple(
            Task(
                path.parent / each["file"],
                each["target"],
                each["pre"] or None,
                read_text(path.parent / each["faults"]),
            )
            for each in (_section(path, "tasks", table) for table in tasks)
        ),
    )
    names = [*(model.name for model in plan.models), *(task.path.stem for task in plan.tasks)]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two models or tasks are called `{repeated[0]}`.", place=path)
    return plan
