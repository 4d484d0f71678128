"""Choosing what laws are made of: variables, the file's functions, and some of the library's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from leanbridge.analyses.discovery.library import Uses, equal, library, negation, unequal
from leanbridge.analyses.discovery.terms import STATEMENT, Kind, Symbol, Term
from leanbridge.analyses.discovery.vocabulary import NAT, PROP, Definition, Invariant, LeanType

MOST_AUXILIARIES = 12
"""Of the file's own functions and predicates, besides the targets."""


@dataclass(frozen=True)
class Signature:
    variables: Sequence[Symbol]
    functions: Sequence[Symbol]
    invariants: Sequence[Invariant]
    observations: Mapping[Kind, Symbol]
    """Values of these kinds count as equal if they look the same."""

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Term]]:
        found: dict[Kind, list[Term]] = {}
        for variable in self.variables:
            found.setdefault(variable.output, []).append(variable())
        return found

    def on_variables(self, symbol: Symbol, others: Sequence[Symbol] = ()) -> Term | None:
        """Applied to the first distinct variables, if there are enough besides the `others`."""
        free = {
            kind: (term for term in terms if term.symbol not in others)
            for kind, terms in self._by_kind.items()
        }
        args = [next(free[kind], None) if kind in free else None for kind in symbol.inputs]
        return symbol(*filter(None, args)) if all(args) else None

    def conditions(self) -> Iterator[Term]:
        """What a law may assume of its variables, the weakest first."""
        targets = [each for each in self.functions if each.role == "target"]
        for applied in filter(None, map(self.on_variables, targets)):
            yield from applied.requirements()
        for kind in dict.fromkeys(kind for each in targets for kind in each.inputs):
            terms = self._by_kind[kind]
            if kind.type.is_atom and terms[1:] and all(each.output != kind for each in targets):
                yield unequal(kind)(*terms[:2])
            yield from (unequal(kind)(terms[0], each) for each in self._constants(kind))
        for symbol in self.functions:
            if (call := self.on_variables(symbol)) is None or not call.args or symbol.requirements:
                continue
            if call.kind == STATEMENT:
                yield call
                # The file's own membership is as worth denying as the library's.
                yield from [negation(call)] * (symbol.name == "mem")
            elif symbol.role != "library" and call.kind.type.head in ("Bool", "Option"):
                somes = (
                    self.on_variables(each, call.variables)
                    for each in self.functions
                    if each.is_librarys("some") and each.output == call.kind
                )
                results = (*self._constants(call.kind), *filter(None, somes))
                yield from (equal(call.kind)(call, result) for result in results)

    def _constants(self, kind: Kind) -> list[Term]:
        return [each() for each in self.functions if each.output == kind and not each.inputs]


def own_symbol(definition: Definition, output: Kind | None = None, *, is_target: bool) -> Symbol:
    inputs, order = tuple(map(Kind, definition.inputs)), list(range(len(definition.inputs)))
    for index, each in enumerate(definition.requirements, len(inputs)):
        order.insert(each.position, index)
    return Symbol(
        definition.short_name,
        definition.text + "".join(f" {{{index}}}" for index in order),
        inputs,
        output or Kind(definition.output),
        "target" if is_target else "own",
        parameters=definition.parameters,
        is_comparison=definition.output == PROP
        and sum(not t.is_atom for t in definition.inputs) > 1,
        is_observer=len(definition.inputs) == 1 and definition.inputs[0] != definition.output,
        requirements=tuple(
            Symbol("pre", each.template, inputs, STATEMENT, "own", level=0)
            for each in definition.requirements
        ),
    )


def auxiliaries(
    definitions: Mapping[str, Definition],
    targets: Sequence[Definition],
    invariants: Sequence[Invariant],
    preconditions: Sequence[Definition],
) -> list[Definition]:
    """The definitions that can look at the targets' values.

    A target's own helpers are left out: a law in terms of them would only restate its body.
    """
    main = {each for target in targets for each in (*target.inputs, target.output)}
    helpers = {name for target in targets for name in target.reaches}
    parts = {name for each in preconditions for name in each.reaches}
    constrained = {each.type for each in invariants}

    def is_fit(each: Definition) -> bool:
        if each.problem or each.obstacle or each in targets or each in preconditions:
            return False
        if each.requirements:
            return False
        if each.is_constructor:
            return each.output in main and not (each.inputs and each.output in constrained)
        is_part = each.name in helpers and each.output in main
        is_part |= each.name in parts and each.output == PROP
        is_client = any(target.name in each.reaches for target in targets)
        return not is_client and (each.is_mentioned or not is_part)

    fit = sorted(filter(is_fit, definitions.values()), key=lambda each: not each.is_mentioned)
    chosen = [each for each in fit if not each.inputs and each.output in main]
    known = set(main)
    for _ in range(2):
        chosen += [
            each
            for each in fit
            if each not in chosen
            and (
                each.is_constructor
                or any(t in known and not t.is_atom for t in each.inputs)
                or main.issuperset(each.inputs)
            )
            and each.inputs
            and all(t in known or t.is_atom for t in each.inputs)
        ]
        known |= {each.output for each in chosen}
    return chosen[:MOST_AUXILIARIES]


def _variables(targets: Sequence[Definition], others: Sequence[Definition]) -> list[Symbol]:
    """Enough for two calls to differ in their numbers, and for an operation to be associative."""
    counts: Counter[LeanType] = Counter()
    for target in targets:
        for type, count in Counter(target.inputs).items():
            is_key = type.is_atom and type != target.output
            more = count if is_key else int(count > 1 or not type.is_number)
            counts[type] = max(counts[type], min(4 if is_key else 3, count + more))
    main = [each for target in targets for each in (*target.inputs, target.output)]
    wanted = [type.element for type in main if type.element and type.element.is_atom]
    wanted += [type.element for type in counts if type.element]
    wanted += [type for each in others for type in each.inputs if type.is_atom]
    return [
        Symbol("", f"x{index}", (), Kind(type), "variable")
        for index, type in enumerate((counts | Counter(dict.fromkeys(wanted, 1))).elements())
    ]


def signature(
    targets: Sequence[Definition],
    others: Sequence[Definition],
    invariants: Sequence[Invariant],
    observations: Sequence[Definition],
) -> Signature:
    outputs = {Kind(target.output) for target in targets}
    outputs |= {
        Kind(t.output.args[0])
        for t in targets
        if t.output.head == "Option" and t.output.args[0] == NAT and NAT not in t.inputs
    }
    count = Kind(NAT, is_measure=Kind(NAT) not in outputs)
    own = {each.name: own_symbol(each, is_target=True) for each in targets}
    # A field, or another view of the same type, would tell apart what the observation takes as
    # equal.
    hidden = [
        other
        for other, seen in product(others, observations)
        if other.inputs == seen.inputs and (other.output == seen.output or other.is_field)
    ]
    for each in (*observations, *(other for other in others if other not in hidden)):
        output = count if each.output == NAT else None
        own.setdefault(each.name, own_symbol(each, output, is_target=False))
    variables = _variables(targets, others)
    inputs = {Kind(type) for target in targets for type in target.inputs}
    models = {Kind(each.output) for each in observations}
    uses = Uses(inputs, outputs, {variable.output for variable in variables}, models, count)
    kinds = dict.fromkeys([*(each.output for each in (*variables, *own.values())), count])
    functions = [*own.values(), *(each for kind in kinds for each in library(kind, uses))]
    seen = {Kind(each.inputs[0]): own[each.name] for each in observations}
    return Signature(variables, functions, invariants, seen)
