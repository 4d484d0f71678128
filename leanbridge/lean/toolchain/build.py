"""Building the worker and the runtime, one module at a time, each cached by its content."""

import json
import os
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Semaphore

from leanbridge.errors import Killed, ToolchainError
from leanbridge.lean.toolchain.artifacts import Artifacts
from leanbridge.lean.toolchain.cache import (
    is_intact,
    keep_within_limit,
    locked,
    publish,
    publish_text,
    scratch_directory,
    writing_to_cache,
)
from leanbridge.lean.toolchain.formats import plain_setup
from leanbridge.lean.toolchain.installation import TESTED_VERSION
from leanbridge.lean.toolchain.processes import Command, ProcessGroup, finish
from leanbridge.lean.toolchain.sources import RUNTIME, WORKER, Module, modules_under

# The worker spends its time in Lean's own library, so optimising it would only delay the first run.
_WORKER_FLAGS = ("-O0",)
# Without LEAN_EXPORTING the interpreter finds no symbol, and silently interprets the runtime.
_RUNTIME_FLAGS = ("-O2", "-DLEAN_EXPORTING", "-fno-semantic-interposition")
_MOST_PROCESSES = 8


def build(artifacts: Artifacts) -> None:
    """Make whatever is missing. Other processes wait, and then find it made.

    The C back end reads Lean's least stable interfaces. If it does not build, the worker is made
    without it, and jobs stay interpreted.
    """
    with locked(artifacts.directory.name), writing_to_cache():
        if artifacts.are_built():
            return
        if not artifacts.directory.exists():
            version = artifacts.toolchain.version
            print(f"Building leanbridge's helpers for Lean {version} (once).", file=sys.stderr)
        if not is_intact(artifacts.worker):
            artifacts.back_end_log.unlink(missing_ok=True)
        try:
            _build(artifacts, modules_under(WORKER))
        except _BackEndFailed as failure:
            publish_text(f"leanbridge's C back end is left out: {failure}", artifacts.back_end_log)
            _build(artifacts, modules_under(WORKER, has_back_end=False))
    keep_within_limit()


class _BackEndFailed(ToolchainError):
    """Everything that does not import the C back end has been built."""


def _build(artifacts: Artifacts, worker: Sequence[Module]) -> None:
    modules = {module.name: module for module in (*worker, *modules_under(RUNTIME))}
    # The group closes first, so that an interrupt frees the threads that the pool waits for.
    with (
        scratch_directory() as scratch,
        ThreadPoolExecutor(2 * len(modules) + 2) as pool,
        ProcessGroup(artifacts.toolchain.environment()) as group,
    ):
        _Build(artifacts, modules, scratch, group).run(pool, worker)


class _Build:
    """Each step has a thread that waits for the step's inputs, and then for a free core."""

    def __init__(
        self, artifacts: Artifacts, modules: dict[str, Module], scratch: Path, group: ProcessGroup
    ) -> None:
        self._artifacts = artifacts
        self._modules = modules
        self._scratch = scratch
        self._group = group
        self._cores = Semaphore(min(os.cpu_count() or 1, _MOST_PROCESSES))
        self._elaborated: dict[str, Future[None]] = {}
        self._compiled: dict[str, Future[Path]] = {}

    def run(self, pool: ThreadPoolExecutor, worker: Sequence[Module]) -> None:
        artifacts, runtime = self._artifacts, modules_under(RUNTIME)
        for name, module in self._modules.items():
            self._elaborated[name] = pool.submit(self._elaborate, module)
            self._compiled[name] = pool.submit(self._compile, module)
        library = pool.submit(self._link, runtime, artifacts.runtime_library, ["-shared"])
        needed = {*modules_under(WORKER, has_back_end=False), *runtime}
        for steps in (self._elaborated, self._compiled):
            for name, step in steps.items():
                if self._modules[name] in needed:
                    step.result()
        library.result()
        rpath = f"-Wl,-rpath,{artifacts.toolchain.prefix / 'lib' / 'lean'}"
        try:
            self._link(worker, artifacts.worker, ["-leanshared", "-lleanshared", rpath])
        except ToolchainError as error:
            raise _BackEndFailed(str(error)) from None

    def _elaborate(self, module: Module) -> None:
        for name in module.imports:
            self._elaborated[name].result()
        olean = self._artifacts.olean(module)
        if self._artifacts.is_elaborated(module):
            return
        source = Path(f"{module.stem}.lean")
        draft = self._scratch / module.key
        draft.mkdir()
        (self._scratch / source).parent.mkdir(parents=True, exist_ok=True)
        (self._scratch / source).write_text(module.text, encoding="utf-8")
        files = {name: self._artifacts.files(other) for name, other in self._modules.items()}
        setup = draft / "setup.json"
        setup.write_text(json.dumps(plain_setup(module.name, files), ensure_ascii=False), "utf-8")
        outputs = ["-o", str(draft / olean.name), "-c", str(draft / "module.c")]
        self._call("lean", [source, "--setup", setup, *outputs])
        publish(draft, olean.parent)

    def _compile(self, module: Module) -> Path:
        self._elaborated[module.name].result()
        target = self._artifacts.object_file(module)
        if not is_intact(target):
            flags = _RUNTIME_FLAGS if module in modules_under(RUNTIME) else _WORKER_FLAGS
            source = self._artifacts.olean(module).with_suffix(".c")
            draft = self._scratch / target.name
            self._call("leanc", ["-c", "-DNDEBUG", *flags, source, "-o", draft])
            publish(draft, target)
        return target

    def _link(self, modules: Sequence[Module], target: Path, flags: list[str]) -> None:
        objects = [self._compiled[module.name].result() for module in modules]
        if not is_intact(target):
            draft = self._scratch / target.name
            self._call("leanc", [*objects, *flags, "-o", draft])
            publish(draft, target)

    def _call(self, program: str, arguments: Command) -> None:
        toolchain = self._artifacts.toolchain
        with self._cores:
            command = [toolchain.program(program), *arguments]
            process = self._group.spawn(command, cwd=self._scratch)
            output, _ = finish(process)
        if process.returncode == -signal.SIGKILL:
            raise Killed(
                f"{program} was killed, perhaps for lack of memory. Run the command again."
            )
        if process.returncode != 0:
            remedy = (
                f"If the cache is damaged, delete {self._artifacts.directory}."
                if toolchain.version == TESTED_VERSION
                else f"leanbridge is tested with Lean {TESTED_VERSION}: try that version."
            )
            raise ToolchainError(
                f"could not build leanbridge's helpers with Lean {toolchain.version} "
                f"({toolchain.prefix}):\n{output.strip()}\n{remedy}"
            )
