"""One task, from the first line that Lean sends to the outcome."""

from dataclasses import asdict
from pathlib import Path

from leanbridge import __version__
from leanbridge.bridge.attached import Attached, Buffer, Parent
from leanbridge.bridge.runtime_place import VERSION_REMEDY
from leanbridge.bridge.session import Session
from leanbridge.editor.task import Outcome, Remark, Task
from leanbridge.errors import InputError, for_the_user
lazy from leanbridge.editor import queries
lazy from leanbridge.editor.deriving import derive


def serve() -> None:
    parent = Parent()
    fields = parent.task()
    source = Buffer.at(Path(fields["path"]))
    try:
        outcome = _outcome(Task(Session(source, None, None, Attached(source, parent)), fields))
    except Exception as error:
        text = str(for_the_user(error)).removeprefix(f"{source.path}: error: ")
        outcome = Outcome([Remark("error", text)])
    parent.finish(asdict(outcome))


def _outcome(task: Task) -> Outcome:
    if task.fields["version"] != __version__:
        raise InputError(
            f"this project has version {task.fields['version']} of leanbridge's Lean package, and "
            f"the tool has version {__version__}. {VERSION_REMEDY}"
        )
    if task.fields["task"] == "derive":
        return derive(task)

    tasks = {"sample": queries.sample, "test": queries.test, "tightness": queries.tightness}
    return tasks[task.fields["task"]](task)
