"""Why tests that found no counterexample may still not have tried the theorem."""

from dataclasses import replace
from itertools import islice

from leanbridge.runtime.trial import Trial

FEWEST_TESTS = 20
MOST_UNDECIDED = 0.5
"""As a share of the inputs."""
SECOND_LOOKS, MORE_FUEL = 8, 30
_OPEN_PROOF = "PANIC for want of a proof: "
"""As `withClaimsChecked` writes it."""


def second_looks(trial: Trial) -> list[Trial]:
    """A few undecided tests again with more fuel, until it is clear what most of them come to.

    Where a search can only say yes, as for `∃ k : Nat`, every counterexample looks undecided.
    """
    looks: list[Trial] = []
    if trial.failure or trial.small_undecided or trial.is_broken:
        return looks
    wanted = min(SECOND_LOOKS, len(trial.doubts))
    for index, conditions in islice(trial.doubts.items(), wanted):
        fuel = min(MORE_FUEL * conditions.fuel, 2**62)
        looks.append(trial.again(index, replace(conditions, fuel=fuel)))
        held = sum(look.passed for look in looks)
        if looks[-1].failure or 2 * held > wanted or 2 * (len(looks) - held) >= wanted:
            break
    return looks


def false_open_proof(trial: Trial) -> str | None:
    """The code went on with a value that no definition gives."""
    panic = trial.incidents.get("panic")
    if panic and panic.message.startswith(_OPEN_PROOF):
        return "a proof that its code leaves open cannot be given, so the code has no meaning."
    return None


def shortfall(trial: Trial) -> str | None:
    if trial.is_exhaustive or trial.tests >= trial.count:
        return trial.subject.gap and f"some inputs could not be made: {trial.subject.gap}"
    if trial.is_out_of_time:
        return "its time ran out; `--time` raises it." if trial.count < 2**60 else None
    return f"only {trial.tests:,} of {trial.index:,} attempts met its hypotheses."


def doubt(trial: Trial, looks: list[Trial]) -> str | None:
    """For a trial that had inputs, and no failure."""
    subject, fewest = trial.subject, min(trial.count, FEWEST_TESTS)
    has_recovered = (
        trial.passed - trial.passed_at_last_crash >= fewest or trial.tests >= trial.count
    )
    if trial.is_broken or (trial.crashes and (trial.is_exhaustive or not has_recovered)):
        return "its code does not give a result on every input."
    if trial.undecided and (
        trial.undecided > MOST_UNDECIDED * trial.tests
        or 2 * sum(look.passed for look in looks) <= len(looks)
    ):
        share = f"{trial.undecided:,} of {trial.tests:,}"
        return f"its conclusion could not be decided for {share} inputs."
    if reason := false_open_proof(trial):
        return reason
    if subject.degenerate:
        name = subject.degenerate[0]
        return (
            f"it held, but only `{subject.types[name]}` was found to stand for `{name}`, and that "
            "has at most one value. Declare the instances that it asks for on a larger type."
        )
    if trial.is_exhaustive:
        return None
    if trial.passed < fewest:
        return f"too few inputs were tried ({trial.passed}): " + (
            shortfall(trial) or "its time ran out; `--time` raises it."
        )
    if trial.count > 1 and not trial.is_varied:
        others = (
            f"Others could not be made: {subject.gap}" if subject.gap else "There may be others."
        )
        return f"it held, but every test had the same input. {others}"
    return None
