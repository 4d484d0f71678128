"""Checks of what callers pass. A message names the flag, since most callers are the commands."""

from collections.abc import Sequence

from leanbridge.errors import InputError
from leanbridge.limits import MAX_BOUND, MAX_SEED


def require_positive(**numbers: tuple[float | None, int]) -> None:
    for name, (value, most) in numbers.items():
        if value is not None and not 0 < value <= most:
            raise InputError(f"`--{name.replace('_', '-')}` must be above 0 and at most {most:,}.")


def listed(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def require_within(**numbers: tuple[int | None, int]) -> None:
    for name, (value, most) in numbers.items():
        if value is not None and not 0 <= value <= most:
            raise InputError(f"the {name} must be between 0 and {most:,}, and is {value:,}.")


def require_scorable(bound: int | None, seed: int, epsilon: float = 0) -> None:
    require_positive(model_bound=(bound, MAX_BOUND))
    require_within(seed=(seed, MAX_SEED))
    if not 0 <= epsilon <= 1:
        raise InputError("`--epsilon` must be between 0 and 1.")
