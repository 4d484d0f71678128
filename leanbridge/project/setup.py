"""`init`: the files that a project needs, as changes that can be shown before they are made."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from leanbridge.lean.bridge.declared import Table
from leanbridge.project import configuration, copying, lakefile, manifest, tasks
from leanbridge.project.changes import Change, editing, made
from leanbridge.project.copying import COPY
from leanbridge.project.survey import Survey, lake_in
from leanbridge.project.workflows import Unfit, workflow_changes

_TEMPLATE = f"""\
# Each key under a command is one of its flags. Flags on the command line override these.
format: {configuration.FORMAT}

# test:
#   count: 10000
#
# files:
#   Demo/Trees.lean:
#     derive:
#       spec: ["fun lo hi => ∃ t, Bst lo hi t"]
#       weight: {{Bst.node: 3}}
#     tightness:
#       target: insert
#       pre: Valid
#       model-bound: 3
"""


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, *changes: Change) -> None:
        self.changes += (change for change in changes if change.before != change.after)


def plan(survey: Survey, url: str | None) -> Plan:
    """Without a git `url`, the project gets a copy of the Lean package, to be committed.

    The lakefile comes last, so that a run which is killed leaves a project that builds.
    """
    root, found = survey.root, Plan()
    source = {"git": url} if url else {"path": COPY}
    requirement = survey.requirement or {"name": lakefile.PACKAGE} | source
    is_copy = requirement.get("path") == COPY and copying.is_ours(root)
    found.add(editing(root / configuration.NAME, lambda text: text or _TEMPLATE))
    path = root / ".vscode" / "tasks.json"
    found.add(editing(path, partial(tasks.extended, path)))
    entry = _lock(found, survey, requirement, is_copy=is_copy)

    workflows, can_test = [], survey.test_driver in (None, *lakefile.DRIVERS)
    try:
        workflows = list(workflow_changes(root, entry)) if can_test else []
    except Unfit as reason:
        can_test = False
        outcome = "`lake test` may fail in CI" if survey.test_driver else "No test driver is added"
        found.notes.append(
            f"{outcome}, since {reason}. Give that job a step that installs leanbridge, or its "
            "action `test: false`, and run `leanbridge init` again."
        )
    if is_copy:
        found.add(*copying.copy_changes(root, with_tool=bool(workflows)))
    additions = lakefile.Additions(
        None if survey.requirement else url or COPY,
        bool(url),
        can_test and survey.test_driver is None,
        survey.unhooked(),
    )
    edit = partial(lakefile.extended, survey.lakefile, additions=additions)
    found.add(*workflows, editing(survey.lakefile, edit))
    return found


def _lock(found: Plan, survey: Survey, requirement: Table, *, is_copy: bool) -> Table:
    """Plans the manifest, and gives the package's entry in it."""
    root, package = survey.root, survey.declared.package
    present = manifest.read(root)
    if survey.requirement and (entry := manifest.entry_in(present)):
        return entry
    own = manifest.resolved(root, package, requirement, is_copy=is_copy)
    if present or all(each == requirement for each in package.get("require", ())):
        found.add(editing(root / manifest.NAME, manifest.merged(present, own)))
    else:
        found.notes.append(
            f"The project has no {manifest.NAME} yet. `lake update` writes it, and fetches every "
            "dependency."
        )
    return manifest.entry_in(own) or {}


def carry_out(survey: Survey, changes: list[Change]) -> None:
    """If a file cannot be written, or Lake rejects the new lakefile, all is put back."""
    with made(changes), closing(lake_in(survey.root)) as lake:
        if any(change.path == survey.lakefile for change in changes):
            lake.translated()
