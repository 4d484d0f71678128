"""`tightness` for a file of either kind."""

import os
from collections.abc import Sequence
from pathlib import Path

from leanbridge.analyses.tightness.results import Tightness
from leanbridge.api.arguments import listed, require_scorable
from leanbridge.api.file import LeanFile
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError
from leanbridge.lean.bridge.session import Progress
from leanbridge.limits import DEFAULT_EPSILON
lazy from leanbridge.analyses.tightness.fol import file as fol


def is_fol(path: Path) -> bool:
    return path.suffix.lower() == ".fol"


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
    """As `LeanFile.tightness`, or for the axioms of a `.fol` file."""
    file, targets = Path(path), listed(targets)
    require_scorable(bound, seed, epsilon)
    if is_fol(file):
        if pre or theorems:
            raise InputError("`--pre` and `--theorem` are for Lean files.", place=file)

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
            "`-i` is for `.fol` files. A Lean target's own body is mutated with `--lean-full`.",
            place=file,
        )
    with LeanFile(file, time_limit=time_limit, progress=progress) as lean:
        return lean.tightness(
            targets, pre=pre, theorems=theorems, bound=bound, epsilon=epsilon, full=full,
            seed=seed, options=options,
        )  # fmt: skip
