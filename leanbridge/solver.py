"""Calling Z3 so that Ctrl-C ends the run, and is never taken for a limit of the solver.

Left alone, Z3 catches SIGINT itself and answers "unknown", and holds SIGTERM back until it is
done. Its Python objects also swallow a `KeyboardInterrupt` that is raised while one is freed.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor, wait

lazy import z3

_POLL_SECONDS = 0.05
_interrupted = threading.Event()


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _note(_number: int, _frame: FrameType | None) -> None:
    _interrupted.set()


@contextmanager
def using_z3() -> Iterator[None]:
    """Around code that makes or frees Z3's objects: an interrupt waits for `check`, or the end."""
    held = [
        number
        for number in (signal.SIGINT, signal.SIGTERM)
        if _is_main_thread() and signal.getsignal(number) is signal.default_int_handler
    ]
    try:
        for number in held:
            signal.signal(number, _note)
        yield
    finally:
        for number in held:
            signal.signal(number, signal.default_int_handler)
        if held and _interrupted.is_set():
            _interrupted.clear()
            raise KeyboardInterrupt


@cache
def _thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, "z3")


def check(solver: Any, *assumptions: Any) -> bool | None:
    """Whether a `Solver` or an `Optimize` is satisfiable. None only if it reached a limit."""
    solver.set("ctrl_c", False)
    if _is_main_thread():
        answer = _interruptibly(solver, assumptions)
    else:
        answer = solver.check(*assumptions)
    return None if answer == z3.unknown else bool(answer == z3.sat)


def _interruptibly(solver: Any, assumptions: tuple[Any, ...]) -> Any:
    """Python handles signals only between calls into C, so Z3 works in another thread."""
    work = _thread().submit(solver.check, *assumptions)
    try:
        while not _interrupted.is_set():
            if wait([work], _POLL_SECONDS).done:
                return work.result()
        raise KeyboardInterrupt
    finally:
        # Z3 forgets a request to stop that comes before it has begun.
        while not work.done():
            solver.ctx.interrupt()
            wait([work], _POLL_SECONDS)
