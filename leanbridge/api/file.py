"""`LeanFile`: everything that can be asked about one Lean file."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from leanbridge.analyses.relations import deriving
from leanbridge.analyses.relations.generated import Existing, Request
from leanbridge.analyses.relations.results import Derivation, Enumeration, Samples, Verdict
from leanbridge.api.arguments import listed, require_positive, require_scorable, require_within
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import NoTarget
from leanbridge.lean.bridge import Source
from leanbridge.lean.bridge.session import Progress, Session
from leanbridge.limits import (
    DEFAULT_COUNT,
    DEFAULT_EPSILON,
    DEFAULT_FUEL,
    DEFAULT_MUTANTS,
    DEFAULT_PROPOSALS,
    DEFAULT_ROUNDS,
    DEFAULT_RUNS,
    DEFAULT_SIZE,
    DEFAULT_TERM_SIZE,
    DEFAULT_TEST_FUEL,
    DEFAULT_TEST_SECONDS,
    DEFAULT_TEST_SIZE,
    DEFAULT_TESTS,
    MAX_JOBS,
    MAX_MUTANTS,
    MAX_ROUNDS,
    MAX_SECONDS,
    MAX_SEED,
    MAX_SIZE,
    MAX_TERM_SIZE,
)
lazy from leanbridge.analyses.discovery import run as discovering
lazy from leanbridge.analyses.discovery.results import Discovery
lazy from leanbridge.analyses.hunting.hunt import Hunter, Quarry
lazy from leanbridge.analyses.hunting.results import Hunt
lazy from leanbridge.analyses.relations import running
lazy from leanbridge.analyses.repair import run as repairing
lazy from leanbridge.analyses.repair.model import Model
lazy from leanbridge.analyses.repair.results import Attempt, Repair
lazy from leanbridge.analyses.testing.campaign import Campaign, Settings
lazy from leanbridge.analyses.testing.results import Testing, TheoremResult
lazy from leanbridge.analyses.tightness.lean import file as lean
lazy from leanbridge.analyses.tightness.lean.file import Question
lazy from leanbridge.analyses.tightness.lean.scoring import Depth
lazy from leanbridge.analyses.tightness.results import Tightness
lazy from leanbridge.compiler.ir.model import Declaration
lazy from leanbridge.lean.bridge import questions
lazy from leanbridge.runtime.subjects import Conditions


class LeanFile:
    """Keeps one Lean process for all calls, and loads the file again when it has changed.

    `time_limit` bounds, in seconds, each wait for Lean: loading, elaborating, and running.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        time_limit: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        require_positive(time=(time_limit, MAX_SECONDS))
        self.source = Source.locate(Path(path))
        self._session = Session(self.source, time_limit, progress)

    def derive(
        self,
        specs: Sequence[str] = (),
        *,
        check: bool = False,
        explain: bool = False,
        reset: bool = False,
        options: deriving.Choice = None,
    ) -> Derivation:
        """Write the derived module, or with `check` only say whether it is up to date.

        `specs` add to those that the module records, which `reset` forgets. Without any, each of
        the file's relations is derived in its natural modes.
        """
        return deriving.derive(
            self._session, listed(specs), options, check=check, explain=explain, reset=reset
        )

    def recorded_options(self) -> PlanOptions:
        """The options with which the derived module was written; the defaults if there is none."""
        return (Existing.read(self._session.source.derived_path).request or Request()).options

    def sample(
        self,
        spec: str,
        arguments: Sequence[str] = (),
        *,
        count: int = DEFAULT_COUNT,
        size: int = DEFAULT_SIZE,
        seed: int | None = None,
        statistics: bool = False,
        options: PlanOptions | None = None,
    ) -> Samples:
        """Random values that satisfy `spec`, each of up to about `size` constructors."""
        seed = fresh_seed() if seed is None else seed
        require_within(
            count=(count, running.UNLIMITED), size=(size, MAX_SIZE), seed=(seed, MAX_SEED)
        )
        return running.sample(
            self._session, spec, listed(arguments), options or PlanOptions(),
            count=count, size=size, seed=seed, statistics=statistics,
        )  # fmt: skip

    def enumerate(
        self,
        spec: str,
        arguments: Sequence[str] = (),
        *,
        count: int | None = None,
        size: int | None = None,
        fuel: int = DEFAULT_FUEL,
        options: PlanOptions | None = None,
    ) -> Enumeration:
        """Values from small to large, each once: the first `count`, or all up to `size`."""
        count = DEFAULT_COUNT if count is None and size is None else count
        require_within(
            count=(count, running.UNLIMITED - 1),
            size=(size, MAX_SIZE),
            fuel=(fuel, running.UNLIMITED),
        )
        return running.enumerate_values(
            self._session,
            spec,
            listed(arguments),
            options or PlanOptions(),
            count=count,
            size=size,
            fuel=fuel,
        )

    def check(
        self, props: Sequence[str], *, fuel: int = DEFAULT_FUEL, options: PlanOptions | None = None
    ) -> list[Verdict]:
        """Decide closed propositions. `fuel` bounds the steps of each search."""
        require_within(fuel=(fuel, running.UNLIMITED))
        return running.check(self._session, listed(props), options or PlanOptions(), fuel=fuel)

    def test(
        self,
        theorems: Sequence[str] = (),
        *,
        count: int | None = None,
        seconds: float | None = None,
        size: int = DEFAULT_TEST_SIZE,
        seed: int | None = None,
        fuel: int = DEFAULT_TEST_FUEL,
        jobs: int | None = None,
        use_saved: bool | None = None,
        missing_ok: bool = False,
        options: PlanOptions | None = None,
        report: Callable[[TheoremResult], None] | None = None,
    ) -> Testing:
        """Look for counterexamples to the named theorems, or to all.

        Each gets `count` tests or `seconds`, whichever ends first; `seconds` alone sets no count.
        Saved counterexamples are tried first unless there is a `seed`. A name that the file lacks
        is an error unless `missing_ok`. `report` is given each result as soon as it is known.
        """
        use_saved = seed is None if use_saved is None else use_saved
        seed = fresh_seed() if seed is None else seed
        require_within(size=(size, MAX_SIZE), seed=(seed, MAX_SEED), fuel=(fuel, running.UNLIMITED))
        require_positive(
            count=(count, running.UNLIMITED), time=(seconds, MAX_SECONDS), jobs=(jobs, MAX_JOBS)
        )
        settings = Settings(
            Conditions(seed, size, fuel),
            count or (running.UNLIMITED if seconds else DEFAULT_TESTS),
            seconds or (MAX_SECONDS if count else DEFAULT_TEST_SECONDS),
            jobs or os.cpu_count() or 1,
            use_saved,
            missing_ok,
            options or PlanOptions(),
        )
        return Campaign(self._session, listed(theorems), settings).run(report or (lambda _: None))

    def hunt(
        self,
        targets: Sequence[str],
        variants: Sequence[str] = (),
        *,
        theorems: Sequence[str] = (),
        mutate: bool = False,
        mutants: int = DEFAULT_MUTANTS,
        runs: int = DEFAULT_RUNS,
        count: int = DEFAULT_TESTS,
        size: int = DEFAULT_TEST_SIZE,
        seed: int | None = None,
        fuel: int = DEFAULT_TEST_FUEL,
        jobs: int | None = None,
        options: PlanOptions | None = None,
    ) -> Hunt:
        """Measure the mean tests to failure of each theorem against each variant of the targets.

        Without `variants`, those are the definitions named like `insertBug1`. A target that has
        none, or any target with `mutate`, gets up to `mutants` mutants of its body.
        """
        seed = fresh_seed() if seed is None else seed
        require_within(size=(size, MAX_SIZE), seed=(seed, MAX_SEED), fuel=(fuel, running.UNLIMITED))
        require_positive(
            count=(count, 10**12),
            runs=(runs, 10**6),
            mutants=(mutants, MAX_MUTANTS),
            jobs=(jobs, MAX_JOBS),
        )
        if not targets:
            raise NoTarget("name a function with `--target`.")
        self._session.start()

        quarry = Quarry(listed(targets), listed(variants), mutants, mutate)
        return Hunter(
            self._session, quarry, listed(theorems), Conditions(seed, size, fuel),
            options or PlanOptions(), runs=runs, count=count, jobs=jobs or os.cpu_count() or 1,
        ).run()  # fmt: skip

    def tightness(
        self,
        targets: Sequence[str] = (),
        *,
        pre: str | None = None,
        theorems: Sequence[str] = (),
        bound: int | None = None,
        epsilon: float = DEFAULT_EPSILON,
        full: bool = False,
        seed: int = 0,
        options: PlanOptions | None = None,
    ) -> Tightness:
        """How tightly the theorems pin the targets down.

        `full` adds the view of each theorem, and the wrong programs that pass them all.
        """
        require_scorable(bound, seed, epsilon)
        self._session.start()

        question = lean.Question(
            pre, listed(theorems), bound, Depth(epsilon, full), seed, options or PlanOptions()
        )
        return lean.tightness(self._session, listed(targets), question)

    def discover(
        self,
        targets: Sequence[str] = (),
        *,
        pre: str | None = None,
        observations: Sequence[str] = (),
        size: int = DEFAULT_TERM_SIZE,
        bound: int | None = None,
        seed: int = 0,
        short: bool = False,
        write: bool = False,
        jobs: int | None = None,
        options: PlanOptions | None = None,
    ) -> Discovery:
        """Find laws that the targets obey and the file does not state, of terms up to `size`.

        `short` keeps only the short set, and `write` adds what is kept to the end of the file.
        """
        require_scorable(bound, seed)
        require_positive(size=(size, MAX_TERM_SIZE), jobs=(jobs, MAX_JOBS))
        self._session.start()

        wishes = discovering.Wishes(
            listed(targets), pre, listed(observations), size, bound, seed,
            jobs or os.cpu_count() or 1, options or PlanOptions(),
        )  # fmt: skip
        text = self._session.source.read()
        found = discovering.discover(self._session, wishes)
        found = replace(found, laws=tuple(x for x in found.laws if x.is_in_short_set or not short))
        return discovering.written(self._session, text, found) if write else found

    def repair(
        self,
        model: Model,
        target: str | None = None,
        *,
        pre: str | None = None,
        bound: int | None = None,
        rounds: int = DEFAULT_ROUNDS,
        proposals: int = DEFAULT_PROPOSALS,
        seed: int = 0,
        write: bool = False,
        options: PlanOptions | None = None,
        report: Callable[[Attempt], None] | None = None,
    ) -> Repair:
        """Ask the model for theorems about the target, and keep those that check out.

        If the model fails or Ctrl-C is pressed, the result says so and holds what was kept until
        then. `report` is given each attempt as soon as it is judged.
        """
        require_scorable(bound, seed)
        require_positive(rounds=(rounds, MAX_ROUNDS), proposals=(proposals, MAX_ROUNDS))
        self._session.start()

        question = Question.of_the_score(pre, bound, seed, options or PlanOptions())
        text, budget = self._session.source.read(), repairing.Budget(rounds, proposals)
        found = repairing.repair(
            self._session, target, question, model, budget, report or (lambda _: None)
        )
        return repairing.written(self._session, text, found) if write else found

    def declarations(self) -> list[Declaration]:
        """The file's types, relations, definitions and theorem statements, in order."""
        self._session.start()
        return self._session.extract(questions.Declarations()).extract.outline

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(4))
