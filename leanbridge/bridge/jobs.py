"""Running a job in the interpreter, and moving it to native code once that pays."""

import time
from collections.abc import Generator
from contextlib import closing

from leanbridge.bridge.channel import Channel
from leanbridge.bridge.program import Compilation, Program, note_interpreted
from leanbridge.errors import JobCrashed, NativeUnavailable, StackOverflow, ToolchainError
from leanbridge.toolchain.processes import Deadline
lazy from leanbridge.bridge import protocol

_SECONDS_BEFORE_COMPILING = 1.0
_POLL_SECONDS = 0.05


def run_job(
    process: Channel,
    request: protocol.Run,
    deadline: Deadline,
    compilation: Compilation | None,
    cache_key: str | None,
) -> Generator[str]:
    """Interpret the job until it ends or `compilation` has a program to take it over."""
    results = 0
    program = None
    compile_at = time.monotonic() + _SECONDS_BEFORE_COMPILING
    process.send(request)
    try:
        while not (process.has_replied or program):
            line = process.line(deadline, _POLL_SECONDS if compilation else None)
            if line is not None:
                text = line.decode(errors="replace")
                results += not _is_note(text)
                yield text
            if compilation and time.monotonic() >= compile_at and not process.has_replied:
                try:
                    compilation.start()
                    program = compilation.finish(deadline) if compilation.has_ended else None
                except (NativeUnavailable, ToolchainError) as error:
                    note_interpreted(error)
                    compilation = None
                compile_at = time.monotonic() + _POLL_SECONDS
    except StackOverflow as overflow:
        # Native frames are many times smaller than the interpreter's.
        if compilation is None:
            raise
        try:
            program = compilation.finish(deadline)
        except NativeUnavailable, ToolchainError:
            raise overflow from None
    finally:
        if not process.has_replied:
            process.close()
    if program:
        yield from run_program(program, request.arguments, deadline, cache_key, skip=results)
    elif thrown := process.receive(request, deadline).thrown:
        raise JobCrashed(f"the job threw an exception: {thrown}")


def run_program(
    program: Program, arguments: list[str], deadline: Deadline, cache_key: str | None, skip: int = 0
) -> Generator[str]:
    """Jobs are deterministic, so the first `skip` results are those that were already given."""
    if cache_key is not None:
        program.remember(cache_key)
    with closing(program.lines(arguments, deadline)) as lines:
        for line in lines:
            if skip and not _is_note(line):
                skip -= 1
            else:
                yield line


def _is_note(line: str) -> bool:
    return line.startswith("#")
