"""Adding the package, the test driver and the hooks to a lakefile of either kind."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from leanbridge.errors import InputError

PACKAGE = "leanbridge"
DRIVERS = (f"{PACKAGE}/test", "leanbridgeTest")
"""What a lakefile calls our test driver, in TOML and in Lean."""
_OLDER_CALL = """\
  (← IO.Process.spawn { cmd := "leanbridge", args := ("test" :: arguments).toArray }).wait"""
_CALL = """\
  let args := #["test", "--allow-untested"] ++ arguments
  (← IO.Process.spawn { cmd := "leanbridge", args }).wait"""
_LEAN_DRIVER = f"@[test_driver]\nscript {DRIVERS[1]} (arguments) do\n{_CALL}"


@dataclass(frozen=True)
class Hook:
    """A library of its own for a module's derived module."""

    module: str
    source_folder: str | None


@dataclass(frozen=True)
class Additions:
    source: str | None
    """A git URL or a path; None if the package is required already."""
    is_git: bool
    test_driver: bool
    hooks: Sequence[Hook]


def extended(path: Path, text: str, additions: Additions) -> str:
    if path.suffix == ".lean":
        text, blocks = text.replace(_OLDER_CALL, _CALL), _lean_blocks(additions)
        return text.rstrip("\n") + "".join(f"\n\n{b}" for b in blocks) + "\n" if blocks else text
    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise InputError(str(error), place=path) from None

    def append(key: str, entry: dict[str, Any]) -> None:
        document.setdefault(key, tomlkit.aot()).append(entry)

    if additions.test_driver:
        document["testDriver"] = DRIVERS[0]
    if additions.source:
        append(
            "require", {"name": PACKAGE, "git" if additions.is_git else "path": additions.source}
        )
    for hook in additions.hooks:
        library = {"name": f"{hook.module}.Derived", "needs": [f"+{hook.module}:derived"]}
        append("lean_lib", library | ({"srcDir": hook.source_folder} if hook.source_folder else {}))
    return tomlkit.dumps(document)


def _lean_blocks(additions: Additions) -> list[str]:
    source = "git " * additions.is_git + json.dumps(additions.source, ensure_ascii=False)
    return [
        *[f"require {PACKAGE} from {source}"] * bool(additions.source),
        *[_LEAN_DRIVER] * additions.test_driver,
        *(
            f"lean_lib {hook.module}.Derived where\n  needs := #[`+{hook.module}:derived]"
            + f"\n  srcDir := {json.dumps(hook.source_folder, ensure_ascii=False)}"
            * bool(hook.source_folder)
            for hook in additions.hooks
        ),
    ]
