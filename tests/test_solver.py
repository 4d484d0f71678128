"""A signal during a call of Z3 ends the run; only a limit gives "unknown"."""

import os
import signal
import threading
import time
from itertools import combinations

import pytest
import z3

from leanbridge.solver import check, using_z3


def pigeons(solver, count):
    """One more than there are holes, which takes Z3 minutes from about 14 on."""
    places = [[z3.Bool(f"p{i}_{j}") for j in range(count - 1)] for i in range(count)]
    solver.add(*map(z3.Or, places))
    for hole in zip(*places, strict=True):
        solver.add(*(z3.Not(z3.And(pair)) for pair in combinations(hole, 2)))
    return solver


@pytest.fixture
def handling():
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield signal.signal
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("make", [z3.Solver, z3.Optimize])
def test_a_signal_interrupts_at_once_and_the_next_question_is_answered(handling, number, make):
    handling(number, signal.default_int_handler)
    solver, start = pigeons(make(), 16), time.monotonic()
    threading.Timer(0.2, os.kill, (os.getpid(), number)).start()
    with pytest.raises(KeyboardInterrupt), using_z3():
        check(solver)
    assert time.monotonic() - start < 10
    assert check(pigeons(make(), 4)) is False


def test_a_signal_between_two_questions_is_not_lost(handling):
    handling(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), using_z3():
        signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_signal_that_the_process_ignores_changes_no_answer(handling):
    handling(signal.SIGINT, lambda *_: None)
    solver = pigeons(z3.Solver(), 9)
    timer = threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    assert check(solver) is False
    timer.join()


def test_a_limit_gives_no_answer():
    solver = pigeons(z3.Solver(), 12)
    solver.set("rlimit", 1000)
    assert check(solver) is None
