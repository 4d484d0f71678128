"""`init`: the files that a project needs, as changes that can be shown before they are made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from leanbridge.errors import InputError
from leanbridge.files import write_atomically
from leanbridge.project import configuration, lakefile, tasks
from leanbridge.project.survey import Survey, run_lake
from leanbridge.toolchain.sources import package_files

COPY = ".lean-packages/leanbridge"
"""Hidden, so that `leanbridge test` does not take it for the user's code."""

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


@dataclass(frozen=True)
class Change:
    path: Path
    before: str | None
    after: str


def _change(path: Path, edit: Callable[[str], str]) -> Change:
    """The edit sees plain line ends and no byte-order mark, and the file keeps its own."""
    try:
        before = path.read_bytes().decode() if path.exists() else None
    except OSError, UnicodeDecodeError:
        raise InputError(f"{path} cannot be read as UTF-8 text.") from None
    saved = before or ""
    plain = saved.removeprefix("\ufeff").replace("\r\n", "\n")
    if (edited := edit(plain)) == plain:
        return Change(path, before, saved)
    edited = edited.replace("\n", "\r\n") if "\r\n" in saved else edited
    return Change(path, before, "\ufeff" * saved.startswith("\ufeff") + edited)


def _changes(survey: Survey, url: str | None) -> Iterator[Change]:
    root, required = survey.root, survey.requirement
    if required.get("path") == COPY if required else url is None:
        for name, text in package_files().items():
            yield _change(root / COPY / name, lambda _, text=text: text)  # type: ignore[misc]
        yield _change(root / COPY / ".gitignore", lambda _: "/.lake\n")
    additions = lakefile.Additions(
        None if required else url or COPY, bool(url), not survey.has_test_driver, survey.unhooked()
    )
    yield _change(survey.lakefile, lambda text: lakefile.extended(survey.lakefile, text, additions))
    yield _change(root / configuration.NAME, lambda text: text or _TEMPLATE)
    path = root / ".vscode" / "tasks.json"
    yield _change(path, lambda text: tasks.extended(path, text))


def plan(survey: Survey, url: str | None) -> list[Change]:
    """Without a git `url`, the project gets a copy of the Lean package, to be committed."""
    return [change for change in _changes(survey, url) if change.before != change.after]


def carry_out(survey: Survey, changes: list[Change]) -> None:
    """If Lake rejects the new lakefile, the old one is put back."""
    for change in changes:
        try:
            write_atomically(change.path, change.after)
        except OSError as error:
            raise InputError(f"cannot write {change.path}: {error.strerror}.") from None
    old = next((change.before for change in changes if change.path == survey.lakefile), None)
    try:
        if not survey.is_in_manifest:
            run_lake(survey.root, "update", "--keep-toolchain", lakefile.PACKAGE)
        elif old is not None:
            run_lake(survey.root, "scripts")
    except BaseException:
        if old is not None:
            write_atomically(survey.lakefile, old)
        raise
