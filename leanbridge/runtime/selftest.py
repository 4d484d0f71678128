"""Whether our C back end makes correct programs with this Lean. It is tried before it is used."""

from pathlib import Path

from leanbridge.errors import (
    InputError,
    InternalError,
    JobCrashed,
    LeanError,
    NativeUnavailable,
    TimeLimitError,
)
from leanbridge.lean.bridge import Source, Worker
from leanbridge.lean.bridge.client import Client
from leanbridge.lean.bridge.compilation import header
from leanbridge.lean.toolchain.cache import digest, is_intact, publish_text
from leanbridge.lean.toolchain.processes import Deadline
from leanbridge.lean.toolchain.sources import BACK_END, module_text

_MODULE, _ENTRY, _ARGUMENTS = f"{BACK_END}.SelfTest", "selfTest", ["one"]
_SECONDS = 120


def self_test(folder: Path) -> None:
    """Raises `NativeUnavailable` unless a job prints the same when compiled as when interpreted.

    It uses the Lean that a file in `folder` would get.
    """
    path = folder / "SelfTest.lean"
    try:
        with Worker(Source(path, path, None, path, draft=module_text(_MODULE)), _SECONDS) as worker:
            if errors := worker.load().errors:
                raise LeanError(errors)
            worker.elaborate("")
            deadline = Deadline(_SECONDS, "it")
            expected = list(worker.interpret(_ENTRY, _ARGUMENTS, deadline))
            program = worker.compile(_ENTRY, links_runtime=True)
            if list(program.lines(_ARGUMENTS, deadline)) == expected:
                return
        fault = "its native code gave a wrong result."
    except NativeUnavailable:
        raise
    except (InputError, InternalError, JobCrashed, TimeLimitError) as error:
        fault = str(error)
    raise NativeUnavailable(f"leanbridge's C back end fails its self-test with this Lean: {fault}")


def require_working_back_end(client: Client) -> None:
    """Only a pass is remembered, since a failure may come from a C compiler that gets mended."""
    artifacts = client.artifacts()
    parts = (artifacts.worker.name, artifacts.runtime_library.name, header(), module_text(_MODULE))
    stamp = artifacts.directory / f"self-test-{digest(*parts)}"
    if not is_intact(stamp):
        self_test(client.source.real_path.parent)
        publish_text("", stamp)
