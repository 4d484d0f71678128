"""Testing a score on inputs and outputs beyond the bounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from leanbridge.analyses.tightness.formulas import Join, guesses_a_range
from leanbridge.analyses.tightness.lean.cases import Case, Cases
from leanbridge.analyses.tightness.lean.conflicts import forced_outputs
from leanbridge.analyses.tightness.lean.proofs import Writer
from leanbridge.analyses.tightness.lean.scored import Scored
from leanbridge.runtime.values import Row, Value

MOST_WORK, MOST_INPUTS = 400_000, 300
RETRIED_INPUTS = 16
"""Of those within the bounds, with outputs beyond them."""
MOST_CHECKED = 5
"""Outputs at one input."""
ATTEMPTS_PER_CASE = 10
HANDFUL = 5
MOST_DEAD_ENDS = 24
"""Inputs at which a conflict is looked for."""


@dataclass(frozen=True)
class Finding:
    """An input, and outputs with which it shows that the score is not what it seemed."""

    row: Row
    outputs: Sequence[int]


def _spread(rows: Sequence[Row]) -> list[Row]:
    return list(dict.fromkeys([*rows[:4], *rows[:: len(rows) // RETRIED_INPUTS + 1]]))


def _inputs(scored: Scored) -> Iterator[Row]:
    pointwise = scored.pointwise
    limit = pointwise.work + MOST_WORK
    for count, row in enumerate(pointwise.proposals.inputs()):
        if count >= MOST_INPUTS or pointwise.work > limit:
            return
        yield row


class Completeness:
    """The search for an input with two allowed outputs, or with none."""

    def __init__(self, scored: Scored) -> None:
        self._scored, self._pointwise = scored, scored.pointwise
        self._setting, self._cases = scored.world.setting, Cases(scored.pointwise)
        self.settled: set[Row] = set()
        """The inputs beyond the bounds at which exactly one output was found."""
        self._open: list[Row] = []
        self._has_lost_a_lead = False
        self._found: set[Case] = set()

    def search(self, leads: Sequence[Value]) -> Finding | None:
        """The `leads` are inputs at which there is reason to expect a second output."""
        pointwise, own = self._pointwise, self._scored.world.inputs[0]
        for row in own:
            self._cases.reach(self._cases.at(row))
        for lead in map(pointwise.proposals.row, leads):
            self._has_lost_a_lead |= lead is None
            if lead is not None and (finding := self._try(lead, is_lead=True)):
                return finding
        rows = chain(
            _spread(own) * pointwise.is_local,
            _inputs(self._scored),
            self._in_new_combinations(),
            self._in_new_cases(),
        )
        return next(filter(None, map(self._try, rows)), None)

    def _in_new_combinations(self) -> Iterator[Row]:
        """Several theorems may each cover the others' exceptions, until all of those meet."""
        seen = set[tuple[Case, ...]]()
        for row in self._pointwise.proposals.at_several_constants():
            if (cases := self._cases.combination(row)) not in seen and self._setting.admits(row):
                seen.add(cases)
                yield row

    def _in_new_cases(self) -> Iterator[Row]:
        """A case that occurs only where the precondition fails needs no input."""
        attempts, excluded = ATTEMPTS_PER_CASE * len(self._cases.missing), []
        limit = self._pointwise.work + MOST_WORK
        for row in self._pointwise.proposals.scan() if attempts else ():
            if self._pointwise.work > limit:
                return
            if cases := self._cases.at(row):
                if self._setting.admits(row):
                    attempts -= 1
                    yield row
                else:
                    excluded += cases
            if not attempts or not self._cases.missing:
                return
        self._cases.reach([case for case in excluded if case not in self._found])

    def _try(self, row: Row, *, is_lead: bool = False) -> Finding | None:
        pointwise, cases = self._pointwise, self._cases.at(row)
        self._found.update(cases)
        is_own = row in self._scored.target.cells
        _, possible = pointwise.search(
            row, [pointwise.known[row]] if row in pointwise.known else ()
        )
        if len(possible) > 1:
            verdicts = {each: pointwise.verdict(row, each) for each in possible[:MOST_CHECKED]}
            if len(sure := [each for each, verdict in verdicts.items() if verdict]) > 1:
                return Finding(row, sure)
            possible = [each for each in possible if verdicts.get(each) is not False]
        if not possible and (forced := forced_outputs(pointwise, row)):
            possible = pointwise.possible(row, forced)
            if not possible:
                return Finding(row, forced)
        if len(possible) == 1:
            self._cases.reach(cases)
            self.settled |= set() if is_own else {row}
        elif is_lead or (possible and self._judges_alone):
            self._open.append(row)
        return None

    @property
    def _judges_alone(self) -> bool:
        """Otherwise outputs stay possible merely for want of other calls, or of a witness."""
        return self._pointwise.is_local and not any(map(guesses_a_range, self._pointwise.parts))

    @property
    def _is_blind(self) -> bool:
        """Whether something changes beyond the bounds, where the theorems cannot be read."""
        world = self._scored.world
        return (
            self._pointwise.has_hidden_calls
            and not (self.settled or world.has_all_inputs)
            and self._setting.has_landmarks_beyond(world.n)
        )

    def doubt(self) -> tuple[str, list[str]] | None:
        """After a search that found nothing: why that settles nothing, and proofs that it does."""
        world, landmarks = self._scored.world, self._setting.landmarks
        count = len(world.inputs[0]) + len(self.settled)
        if self._open:
            where = world.assignments(self._open[0])
            return f"it could not be told whether they also do at {where}", []
        if self._has_lost_a_lead:
            return "a program that differs from the target passed all their tests", []
        if self._is_blind:
            return "they call the target through other code, which was not followed beyond them", []
        if landmarks.out_of_reach:
            return (
                f"they could not be evaluated at their constant {max(landmarks.out_of_reach)}",
                [],
            )
        if count < HANDFUL and not world.has_all_inputs:
            return f"that rests on only {count} input{'s' * (count > 1)}", []
        if not self._cases.missing:
            return None
        first, *others = self._cases.missing
        denial = first.denial
        for case in others:
            denial = Join("and", denial, case.denial)
        proofs = [] if self._found & {first, *others} else [denial]
        return (
            f"no input at which {first.text} could be judged",
            [Writer(self._setting).implication([], each) for each in proofs],
        )


def something_ruled_out(scored: Scored) -> Finding | bool:
    """An input with a forbidden output and an allowed one. Otherwise False if all that was tried
    is allowed, and True if that is not certain.
    """
    pointwise = scored.pointwise
    is_uncertain = bool(scored.world.setting.landmarks.out_of_reach)
    for row in chain(_spread(scored.world.inputs[0]), _inputs(scored)):
        tried, possible = pointwise.search(row)
        forbidden = [each for each in tried if each not in possible]
        if forbidden and possible:
            return Finding(row, [possible[0], forbidden[0]])
        is_uncertain = is_uncertain or bool(forbidden) or not pointwise.verdict(row, tried[-1])
    return is_uncertain


def dead_end(scored: Scored) -> Row | None:
    """An input near a constant of the theorems at which no allowed output was found."""
    world, pointwise = scored.world, scored.pointwise
    if world.has_all_inputs or not world.setting.has_landmarks_beyond(world.n):
        return None
    rows = islice(_inputs(scored), MOST_DEAD_ENDS)
    return next((row for row in rows if not pointwise.search(row)[1]), None)
