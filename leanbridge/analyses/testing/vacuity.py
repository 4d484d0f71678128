"""Why a theorem had no input: the first hypothesis that none meets along with those before it."""

from dataclasses import dataclass

from leanbridge.runtime.suite import Weakened
from leanbridge.runtime.trial import ATTEMPTS_FOR_A_FIRST_INPUT, Trial

SECONDS_FOR_A_PREFIX = 5.0


@dataclass(frozen=True)
class Blame:
    reason: str
    is_certain: bool = False
    """No input exists, at the types that were chosen."""
    position: int = -1
    """The index of the hypothesis that no input meets."""
    is_runnable: bool = True


def weakened_trial(trial: Trial, weakened: Weakened, met: int, count: int, seconds: float) -> Trial:
    subject = trial.subject._replace(number=met)
    return Trial(trial.runner, subject, trial.conditions, count, seconds, entry=weakened.entry)


def blame(trial: Trial, weakened: Weakened) -> Blame:
    prefixes = weakened.prefixes
    if not prefixes:
        if trial.is_exhaustive:
            return Blame("there is no value for its variables.", True)
        return Blame("no value was found for its variables.")
    position, last = len(prefixes) - 1, trial
    for met in sorted(weakened.numbers - {0}):
        partial = weakened_trial(trial, weakened, met, 1, SECONDS_FOR_A_PREFIX)
        partial.advance()
        if not (partial.tests or partial.failure):
            position, last = met - 1, partial
            break
    prefix = prefixes[position]
    if prefix.obstacle:
        return Blame(
            f"the hypothesis `{prefix.hypothesis}` cannot be established: {prefix.obstacle}",
            is_runnable=False,
        )
    what = f"`{prefix.hypothesis}`" + " together with the hypotheses before it" * (position > 0)
    if prefix.is_impossible or last.is_exhaustive:
        return Blame(f"no input exists that meets {what}.", True, position)
    if prefixes[-1].is_impossible or trial.is_exhaustive:
        reason = (
            f"no input exists that meets all its hypotheses, and none was found that meets {what}."
        )
        return Blame(reason, True, position)
    if trial.index < ATTEMPTS_FOR_A_FIRST_INPUT // 10:
        return Blame(f"its time ran out before an input met {what}; `--time` raises it.")
    reason = f"no input was found that meets {what}, in {last.index:,} attempts. There may be one."
    return Blame(reason, False, position)
