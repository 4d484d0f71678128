"""The values of terms on a pool of inputs, which come from the same generators as a test's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Self, cast

from leanbridge.analyses.discovery.signature import Signature
from leanbridge.analyses.discovery.statements import Hypotheses, theorem
from leanbridge.analyses.discovery.terms import Symbol, Term
from leanbridge.analyses.discovery.trials import subjects_of
from leanbridge.analyses.tightness import Program, Terms
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError, JobCrashed
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.evaluation import Evaluation, OperationCrashed
from leanbridge.runtime.runner import Runner
from leanbridge.runtime.subjects import Conditions
from leanbridge.runtime.tasks import Draw
from leanbridge.runtime.values import NUMBER, Row, Value

POOL, FIRST = 500, 48
Assignment = Mapping[Symbol, Value]
Column = list[int | None]
"""A value for each input, by its number. It is None where it is not known."""


def draw(
    session: Session, signature: Signature, conditions: Sequence[Conditions], options: PlanOptions
) -> list[Assignment]:
    """An equal share under each of the conditions, in their order."""
    names = {variable: variable.template for variable in signature.variables}
    text = theorem("inputs", names, Hypotheses(names, signature.invariants).texts, "True")
    with subjects_of(session, [text], options) as (subject,):
        problem, inputs = subject.problem if subject else "Lean rejects its types.", []
        try:
            if subject and not problem:
                share = POOL // len(conditions)
                requests = (Draw(replace(c, ranks=0).of(subject), 0, share) for c in conditions)
                inputs = [drawn.input.read() for drawn in Runner(session).ask(*requests)]
        except JobCrashed as crash:
            problem = str(crash)
    if not (subject and inputs):
        raise InputError(
            f"no inputs can be made for the targets: {problem or 'none meets the precondition.'}"
        )
    variables = [{name: each for each, name in names.items()}[name] for name in subject.variables]
    values = dict.fromkeys(each.value for each in inputs)
    return [dict(zip(variables, value.parts, strict=True)) for value in values]


class Runaway(Exception):
    """A function gave no result on some input."""

    def __init__(self, symbol: Symbol, reason: str) -> None:
        self.symbol, self.reason = symbol, reason


def _function(symbol: Symbol) -> str:
    arguments = [Symbol("", f"a{i}", (), kind, "variable") for i, kind in enumerate(symbol.inputs)]
    binders = "".join(f" ({each.template} : {each.output.type.text})" for each in arguments)
    body = f"({symbol(*(each() for each in arguments)).text({})} : {symbol.output.type.text})"
    return f"fun{binders} => {body}" if arguments else body


class Values:
    """Lean holds the values until this is closed.

    Numbers beyond `largest` are never arguments, unless they are next to one of the `extremes`.
    """

    def __init__(
        self,
        session: Session,
        signature: Signature,
        pool: Sequence[Assignment],
        extremes: Sequence[Assignment],
        largest: int,
        options: PlanOptions,
    ) -> None:
        def is_large(assignment: Assignment) -> bool:
            numbers = (each for each in assignment.values() if each.kind == NUMBER)
            return any(int(each.label) ** 2 > largest for each in numbers)

        pool = sorted(pool, key=is_large)
        self.first = min(FIRST, max(len(pool) - sum(map(is_large, pool)), min(len(pool), 8)))
        """Every term is evaluated on this many inputs, and only a likely law on all."""
        pool += extremes
        self.count, self._largest = len(pool), largest
        nodes = (node for each in extremes for value in each.values() for node in value.nodes())
        self._far = {int(n.label) + step for n in nodes if n.kind == NUMBER for step in (-1, 0, 1)}
        self._observations = signature.observations
        kinds = list(dict.fromkeys(each.output for each in signature.variables))
        asked = [each for each in signature.functions if each.meaning is None]
        asked += [required for each in asked for required in each.requirements]
        identities = [Symbol("", "{0}", (kind,), kind) for kind in kinds]
        reply = session.extract(Terms(list(map(_function, (*identities, *asked)))))
        program = Program(session, reply, options)
        numbers = dict(zip((*identities, *asked), program.reading.described.terms, strict=True))
        self._operations = {
            symbol: number
            for symbol, number in numbers.items()
            if number is not None and number not in {*program.problems, *program.open_ended}
        }
        for each in identities:
            if each not in self._operations:
                raise InputError(f"the values of `{each.output.type.text}` cannot be told apart.")
        self._evaluation = Evaluation(session)
        self._columns: dict[Term, Column] = {}
        for variable in signature.variables:
            identity = identities[kinds.index(variable.output)]
            sort = program.reading.operations[self._operations[identity]].sort
            self._columns[variable()] = self._read(sort, variable, pool)

    def _read(self, sort: int, variable: Symbol, pool: Sequence[Assignment]) -> Column:
        column: Column = [*self._evaluation.read(sort, [each[variable] for each in pool])]
        if len(column) != len(pool):
            raise InputError(f"the values of `{variable.output.type.text}` cannot be read back.")
        return column

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._evaluation.close()

    def can_evaluate(self, symbol: Symbol) -> bool:
        if symbol.role == "variable" or symbol.meaning is not None:
            return True
        return all(each in self._operations for each in (symbol, *symbol.requirements))

    def require(self, target: Symbol) -> None:
        if not all(map(self.can_evaluate, target.requirements)):
            raise InputError(f"`{target.name}` takes a proof of something that cannot be decided.")
        if not self.can_evaluate(target):
            raise InputError(f"the results of `{target.name}` cannot be told apart.")

    def observed(self, term: Term) -> Term:
        return seen(term) if (seen := self._observations.get(term.kind)) else term

    def column(self, term: Term, count: int) -> Column:
        """On at least the first `count` inputs."""
        if len(self._columns.get(term, ())) < min(count, self.count):
            self.prepare([term], count)
        return self._columns[term]

    def prepare(self, terms: Iterable[Term], count: int) -> None:
        """Asks Lean once for each function, however many terms apply it."""
        count, waiting = min(count, self.count), dict[Symbol, list[Term]]()
        for term in dict.fromkeys(terms):
            if len(self._columns.get(term, ())) < count:
                waiting.setdefault(term.symbol, []).append(term)
        if not waiting:
            return
        self.prepare((arg for group in waiting.values() for t in group for arg in t.args), count)
        for symbol, group in waiting.items():
            spans = [range(len(self._columns.setdefault(term, [])), count) for term in group]
            rows = [
                row
                for term, span in zip(group, spans, strict=True)
                for row in self._rows(term, span)
            ]
            results = iter(self._apply(symbol, rows))
            for term, span in zip(group, spans, strict=True):
                self._columns[term] += [next(results) for _ in span]

    def _rows(self, term: Term, span: range) -> Iterable[tuple[int | None, ...]]:
        columns = [self._columns[arg][span.start : span.stop] for arg in term.args]
        return zip(*columns, strict=True) if columns else [()] * len(span)

    def _is_bearable(self, number: int) -> bool:
        return abs(number) <= self._largest or number in self._far

    def _apply(self, symbol: Symbol, rows: Sequence[tuple[int | None, ...]]) -> Column:
        if meaning := symbol.meaning:
            return [None if None in row else int(meaning(*row)) for row in rows]
        numbers = [i for i, kind in enumerate(symbol.inputs) if kind.type.is_number]
        is_known = symbol.role == "library"
        wanted = [
            cast(Row, row)
            for row in dict.fromkeys(rows)
            if None not in row
            and (is_known or all(self._is_bearable(row[i] or 0) for i in numbers))
        ]
        for required in symbol.requirements:
            wanted = list(compress(wanted, self._apply(required, wanted)))
        try:
            results = self._evaluation.apply(self._operations[symbol], wanted)
        except OperationCrashed as crash:
            raise Runaway(symbol, crash.reason) from None
        known: dict[object, int | None] = dict(zip(wanted, results, strict=True))
        return list(map(known.get, rows))
