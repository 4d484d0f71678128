"""`tightness` for a file of either kind."""

import os
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from leanbridge.bridge import Source
from leanbridge.bridge.session import Progress, Session
from leanbridge.derive.options import PlanOptions
from leanbridge.errors import InputError
from leanbridge.limits import DEFAULT_EPSILON, MAX_BOUND, MAX_SEED
from leanbridge.tightness.results import Tightness


def score_tightness(
    path: str | os.PathLike[str],
    targets: Sequence[str] = (),
    *,
    pre: str | None = None,
    theorems: Sequence[str] = (),
    bound: int | None = None,
    epsilon: float = DEFAULT_EPSILON,
    full: bool = False,
    implementations: Sequence[str | os.PathLike[str]] = (),
    seed: int = 0,
    options: PlanOptions | None = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Tightness:
    """How tightly the theorems of a Lean file, or the axioms of a `.fol` file, pin the targets
    down.

    `full` adds the view of each theorem, and the wrong programs that pass them all.
    """
    file, targets = Path(path), [targets] if isinstance(targets, str) else targets
    if (
        not (bound is None or 1 <= bound <= MAX_BOUND)
        or not 0 <= epsilon <= 1
        or not 0 <= seed <= MAX_SEED
    ):
        raise InputError(
            f"`-n` must be between 1 and {MAX_BOUND}, `-e` between 0 and 1, and the seed a "
            "natural number below 2^64."
        )
    if file.suffix.lower() == ".fol":
        if pre or theorems:
            raise InputError(f"{file}: error: `--pre` and `--theorem` are for Lean files.")
        from leanbridge.tightness.fol import file as fol

        return fol.tightness(
            file,
            targets,
            list(map(Path, implementations)),
            bound=bound,
            epsilon=epsilon,
            views=full,
            seed=seed,
        )
    if implementations:
        raise InputError(
            f"{file}: error: `-i` is for `.fol` files. A Lean target's own body is mutated "
            "with `--lean-full`."
        )
    with closing(Session(Source.locate(file), time_limit, progress)) as session:
        session.start()
        from leanbridge.tightness.lean import file as lean
        from leanbridge.tightness.lean.scoring import Depth

        return lean.tightness(
            session,
            targets,
            lean.Question(
                pre, theorems, bound, Depth(epsilon, full), seed, options or PlanOptions()
            ),
        )
