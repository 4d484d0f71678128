"""Adding the package to `lake-manifest.json`, and nothing else.

`lake update leanbridge` would also fetch every other dependency and run its `post_update` hook. So
Lake resolves the package in an empty project, and its entry is taken from there.
"""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from leanbridge.errors import InputError
from leanbridge.files import write_atomically
from leanbridge.lean.bridge.declared import Table
from leanbridge.lean.bridge.lake import Lake
from leanbridge.lean.toolchain.discovery import require_toolchain
from leanbridge.lean.toolchain.sources import package_files
from leanbridge.project.changes import plain, text_of
from leanbridge.project.lakefile import PACKAGE

NAME = "lake-manifest.json"


def read(root: Path) -> Table | None:
    if (text := text_of(root / NAME)) is None:
        return None
    try:
        manifest = dict(json.loads(plain(text)))
        return manifest | {"packages": list(map(dict, manifest.get("packages", ())))}
    except ValueError, TypeError:
        raise InputError(
            "this is no manifest. Restore it, or run `lake update`.", place=f"{root / NAME}:1:0"
        ) from None


def entry_in(manifest: Table | None) -> Table | None:
    entries = manifest["packages"] if manifest else ()
    return next((entry for entry in entries if entry.get("name") == PACKAGE), None)


def resolved(root: Path, package: Table, requirement: Table, *, is_copy: bool) -> Table:
    """The manifest of the project, were this its only requirement. The project's Lake loads it."""
    with TemporaryDirectory() as folder:
        trial, places = Path(folder), {}
        if is_copy:
            for name, text in package_files().items():
                write_atomically(trial / requirement["path"] / name, text)
        else:
            local = (key for key in ("path", "git") if isinstance(requirement.get(key), str))
            places = {k: str(place) for k in local if (place := root / requirement[k]).exists()}
        lakefile = {"name": package.get("name", "trial"), "require": [requirement | places]}
        write_atomically(trial / "lakefile.toml", tomlkit.dumps(lakefile))
        with closing(Lake(require_toolchain(root), trial, root)) as lake:
            lake.run("update", "--keep-toolchain")
        manifest = read(trial) or {}
    if (entry := entry_in(manifest)) is None:
        raise InputError(f"Lake did not find {PACKAGE}. Check its `require` in the lakefile.")
    entry |= {{"path": "dir", "git": "url"}[key]: requirement[key] for key in places}
    return manifest | {
        key: package[key] for key in ("packagesDir", "fixedToolchain") if key in package
    }


def merged(manifest: Table | None, own: Table) -> str:
    """Lake lists the last requirement first."""
    others = [e for e in (manifest["packages"] if manifest else ()) if e.get("name") != PACKAGE]
    whole = (manifest or own) | {"packages": [entry_in(own), *others]}
    return _as_lake_writes(whole | {"packagesDir": whole.get("packagesDir") or own["packagesDir"]})


def _as_lake_writes(manifest: Table) -> str:
    """So that the difference is the new entry alone."""

    def field(key: str, value: Any) -> str:
        if key != "packages":
            return f'"{key}": {json.dumps(value, ensure_ascii=False)}'
        entries = (",\n   ".join(field(*pair) for pair in entry.items()) for entry in value)
        return '"packages":\n [{' + "},\n  {".join(entries) + "}]"

    return "{" + ",\n ".join(field(*pair) for pair in manifest.items()) + "}\n"
