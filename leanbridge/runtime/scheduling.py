"""Sharing trials out: a first round in the interpreter, and the rest natively if that pays."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from functools import partial
from math import inf

from leanbridge.runtime.runner import Runner
from leanbridge.runtime.trial import FIRST_ROUND, Trial

FIRST_ROUND_SECONDS = 0.3
LONG_RUN = 200_000
"""Beyond so many tests, one thoroughly optimised program serves any count."""
_REFRESH_SECONDS = 0.1


def side_by_side[T](
    runner: Runner, tasks: Sequence[Callable[[], T]], jobs: int, tick: Callable[[], None]
) -> Iterator[tuple[int, T]]:
    """Each task's position and result, as it ends. An error or Ctrl-C stops them all."""
    with ThreadPoolExecutor(jobs) as pool:
        waiting = {pool.submit(task): index for index, task in enumerate(tasks)}
        try:
            while waiting:
                done, _ = wait(waiting, _REFRESH_SECONDS, FIRST_COMPLETED)
                tick()
                for future in sorted(done, key=waiting.__getitem__):
                    yield waiting.pop(future), future.result()
        except BaseException:
            runner.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise


def run_trials(runner: Runner, trials: Sequence[Trial], jobs: int) -> Iterator[Trial]:
    """Each trial when it is over. While the caller has one, Lean is free for it."""

    def tick() -> None:
        total = sum(t.tests if t.is_over else t.count for t in trials)
        runner.session.progress(
            "Testing", sum(t.tests for t in trials), total if total < 2**60 else None
        )

    left = []
    for trial in trials:
        trial.advance(FIRST_ROUND, FIRST_ROUND_SECONDS)
        tick()
        if trial.is_over:
            yield trial
        else:
            left.append(trial)
    is_long = any(trial.count > LONG_RUN for trial in left)
    work = inf if is_long else sum(trial.work_left for trial in left)
    runner.compiler.compile_if_it_pays(sum(trial.seconds_left for trial in left), work)
    if not runner.is_native:
        for trial in left:
            list(side_by_side(runner, [trial.advance], 1, tick))
            yield trial
        return
    tasks = [partial(trial.advance, jobs=max(1, jobs // len(left))) for trial in left]
    ended, unreported = list[Trial](), list(left)
    for index, _ in side_by_side(runner, tasks, jobs, tick):
        ended.append(left[index])
        # A failure is told at once, and the rest in the order of the file.
        if left[index].failure:
            yield left[index]
        while unreported and unreported[0] in ended:
            if not (trial := unreported.pop(0)).failure:
                yield trial
