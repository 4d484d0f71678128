"""Giving the tool to the GitHub workflows that run `lake test` once there is a test driver."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

import yaml
from yaml import Node

from leanbridge.errors import InputError
from leanbridge.lean.bridge.declared import Table
from leanbridge.project import manifest
from leanbridge.project.changes import Change, editing
from leanbridge.project.lakefile import PACKAGE

_ACTION = "leanprover/lean-action"

# The job's own Python stays first on its PATH.
_STEPS = """\
- name: Get Python for leanbridge
  id: leanbridge-python
  uses: actions/setup-python@v6
  with:
    python-version: "{python}"
    update-environment: false
- name: Install leanbridge, which `lake test` runs
  shell: bash
  env:
    PYTHON: ${{{{ steps.leanbridge-python.outputs.python-path }}}}
  run: |
    cd "$GITHUB_WORKSPACE"{folder}
    "$PYTHON" -m venv "$RUNNER_TEMP/leanbridge"
    "$RUNNER_TEMP/leanbridge/bin/pip" install {source}
    mkdir "$RUNNER_TEMP/leanbridge/tool"
    ln -s ../bin/leanbridge "$RUNNER_TEMP/leanbridge/tool"
    echo "$RUNNER_TEMP/leanbridge/tool" >> "$GITHUB_PATH"
"""


class Unfit(InputError):
    """A workflow would run `lake test`, and cannot be given the tool."""


def workflow_changes(root: Path, entry: Table) -> Iterator[Change]:
    """`entry` is the package's, in the manifest."""
    repository = next((each for each in (root, *root.parents) if (each / ".git").exists()), root)
    for top in dict.fromkeys([root, repository]):
        folder = str(root.relative_to(top))
        steps = _STEPS.format(
            python="{}.{}".format(*sys.version_info),
            folder=f"/{shlex.quote(folder)}" * (root != top),
            source=_source(root, entry),
        )
        for path in sorted(top.glob(".github/workflows/*.y*ml")):
            change = editing(path, _Workflow(path, folder, steps).extended)
            if change.before != change.after:
                yield change


def _source(root: Path, entry: Table) -> str:
    """What pip installs, as a word of the shell. It is always the version that Lake builds."""
    if entry["type"] == "path":
        return shlex.quote(os.path.join(".", entry["dir"]))
    url = entry["url"]
    if "://" not in url:
        is_local = (root / url).exists()
        url = (root / url).resolve().as_uri() if is_local else "ssh://" + url.replace(":", "/", 1)
    revision = f"""$(jq -r '.packages[] | select(.name == "{PACKAGE}").rev' {manifest.NAME})"""
    below = shlex.quote(f"#subdirectory={entry['subDir']}") if entry.get("subDir") else ""
    return f'{shlex.quote(f"git+{url}@")}"{revision}"{below}'


def _member(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        pairs = node.value if isinstance(node, yaml.MappingNode) else ()
        node = next((value for name, value in pairs if name.value == key), None)
    return node


def _word(node: Node | None, *keys: str) -> str:
    found = _member(node, *keys)
    return found.value if isinstance(found, yaml.ScalarNode) else ""


def _written(node: Node | None) -> str:
    return yaml.serialize(node) if node else ""


@dataclass(frozen=True)
class _Workflow:
    path: Path
    folder: str
    """The project's, within the repository."""
    steps: str

    def extended(self, text: str) -> str:
        if _ACTION not in text and "lake test" not in text:
            return text
        try:
            for start in sorted(set(self._lacking(text)), reverse=True):
                text = self._inserted(text, start)
            if not any(self._lacking(text)):
                return text
        except yaml.YAMLError, RecursionError:
            raise Unfit(f"{self.path} is not valid YAML") from None
        raise Unfit(f"the steps of {self.path} are not written as a plain list")

    def _lacking(self, text: str) -> Iterator[int]:
        """In each job, where the first step starts that needs the tool and does not have it."""
        jobs = _member(yaml.compose(text, yaml.SafeLoader), "jobs")
        for _, job in jobs.value if isinstance(jobs, yaml.MappingNode) else ():
            steps = _member(job, "steps")
            for step in steps.value if isinstance(steps, yaml.SequenceNode) else ():
                if PACKAGE in _word(step, "run"):
                    break
                if self._runs_tests(step):
                    runners = _written(_member(job, "runs-on")) + _written(_member(job, "strategy"))
                    if "windows" in runners.lower():
                        raise Unfit(f"{self.path} runs on Windows, where leanbridge does not")
                    yield step.start_mark.index
                    break

    def _runs_tests(self, step: Node) -> bool:
        """The action runs `lake test` wherever there is a driver, unless it is told not to."""
        if _word(step, "uses").partition("@")[0] != _ACTION:
            return "lake test" in _word(step, "run")
        test, automatic, folder = (
            _word(step, "with", key) for key in ("test", "auto-config", "lake-package-directory")
        )
        is_off = test == "false" or (automatic == "false" and test in ("", "default"))
        return not is_off and ("${{" in folder or os.path.normpath(folder) == self.folder)

    def _inserted(self, text: str, start: int) -> str:
        """Above the step's dash and its comments; nowhere, if it has no dash."""
        found = re.search(r"(?m)^( *)(?:#.*\n\1)*-\s+\Z", text[:start])
        if found is None:
            return text
        return text[: found.start()] + indent(self.steps, found[1]) + text[found.start() :]
