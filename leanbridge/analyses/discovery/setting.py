"""What a discovery is about, where the user has not said: targets, invariants and observations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from leanbridge.analyses.discovery.library import equal
from leanbridge.analyses.discovery.signature import Signature, auxiliaries, signature
from leanbridge.analyses.discovery.statements import Statement, preservation, stated
from leanbridge.analyses.discovery.terms import Conjecture, Symbol
from leanbridge.analyses.discovery.trials import seem_true
from leanbridge.analyses.discovery.vocabulary import (
    BOOL,
    PROP,
    Definition,
    Vocabulary,
    read_vocabulary,
)
from leanbridge.analyses.tightness import MOST_TARGETS, find_targets
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.errors import InputError
from leanbridge.lean.bridge.session import Session
from leanbridge.runtime.subjects import Conditions

MOST_GUESSES = 4


@dataclass(frozen=True)
class Setting:
    vocabulary: Vocabulary
    targets: Sequence[Definition]
    pre: Definition | None = None
    observations: Sequence[Definition] = ()

    def signature(self) -> Signature:
        invariants = self.pre.invariants() if self.pre else ()
        # A precondition that relates arguments can only be a condition of single laws.
        assumed = [self.pre] if self.pre and invariants else []
        # Few random values would meet what a target asks of a list or a tree. Numbers often do.
        required = (c for t in self.targets for each in t.requirements for c in each.conjuncts)
        invariants = tuple(
            {
                (each.type, each.template): each
                for each in (*(c for c in required if not c.type.is_atom), *invariants)
            }.values()
        )
        others = auxiliaries(self.vocabulary.definitions, self.targets, invariants, assumed)
        return signature(self.targets, others, invariants, self.observations)


def preservations(signature: Signature) -> Iterator[Statement]:
    """The statements that the targets keep the invariants."""
    for target in (each for each in signature.functions if each.role == "target"):
        for invariant in signature.invariants:
            if invariant.type == target.output.type and (call := signature.on_variables(target)):
                yield preservation(call, invariant, signature.invariants)


def congruences(signature: Signature) -> Iterator[Statement]:
    """That the targets do not tell apart what looks the same."""
    for target in (each for each in signature.functions if each.role == "target"):
        call = signature.on_variables(target)
        for arg in call.args if call else ():
            seen = signature.observations.get(arg.kind)
            twin = seen and call and signature.on_variables(seen, call.variables)
            if call and seen and twin and seen is not target:
                other = call.filled({arg.symbol: twin.args[0]})
                alike = equal(seen.output)(seen(arg), twin)
                law = Conjecture(call, other, alike, signature.observations.get(call.kind))
                yield stated(law, signature.invariants, f"{target.name}_congr")


def default_targets(session: Session) -> list[str]:
    definitions = read_vocabulary(session, []).definitions
    mentioned = find_targets(session)
    # What a predicate is defined by is more likely a way to look at results.
    views = {name for each in definitions.values() if each.output == PROP for name in each.reaches}
    views |= {name for name, each in definitions.items() if each.problem}
    if names := [name for name in mentioned if name not in views] or mentioned:
        return names
    functions = [
        name
        for name, each in definitions.items()
        if each.inputs and each.output != PROP and not (each.is_constructor or each.obstacle)
    ]
    functions = [name for name in functions if name not in views] or functions
    if not 0 < len(functions) <= MOST_TARGETS:
        raise InputError("name a function with `--target`.")
    return functions


def _require_usable(each: Definition) -> None:
    if each.obstacle:
        raise InputError(
            f"`{each.name}` cannot be run, since it reaches {each.obstacle}. Laws are found by "
            "running an implementation; `repair` does without one."
        )
    if each.problem:
        raise InputError(f"`{each.name}` cannot be part of a law: {each.problem}.")


def settle(
    session: Session,
    names: Sequence[str],
    pre: str | None,
    observed: Sequence[str],
    conditions: Conditions,
    options: PlanOptions,
) -> Setting:
    names = list(names) or default_targets(session)
    vocabulary = read_vocabulary(session, [*names, *filter(None, [pre]), *observed])
    for each in vocabulary.named.values():
        _require_usable(each)
    targets = list(dict.fromkeys(vocabulary.named[name] for name in names))
    given = vocabulary.named[pre] if pre else None
    observations = [vocabulary.named[name] for name in observed]
    if given and given.output not in (PROP, BOOL):
        raise InputError(f"the precondition `{given.name}` is not a predicate.")
    for each in filter(None, (given, *observations)):
        if each.requirements:
            raise InputError(f"`{each.name}` takes a proof, which only a target may.")
    for each in observations:
        if len(each.inputs) != 1:
            raise InputError(f"the observation `{each.name}` must take exactly one argument.")
    if not any(target.inputs for target in targets):
        raise InputError(f"`{targets[0].name}` takes no argument, so it has no laws.")

    def candidates(*results: str) -> list[Definition]:
        """The functions of one value of the user's own type, which some target gives."""
        made = {target.output for target in targets if target.output.is_users}
        found = [
            each
            for each in vocabulary.definitions.values()
            if len(each.inputs) == 1
            and each.inputs[0] in made
            and each.output.head in results
            and not (each.obstacle or each.requirements)
            and not any(t.name in each.reaches for t in targets)
        ]
        return sorted(found, key=lambda each: not each.is_mentioned)[:MOST_GUESSES]

    def is_borne_out(true: Sequence[Statement], false: Sequence[Statement] = ()) -> bool:
        texts = [each.typed_text for each in (*true, *false)]
        verdicts = seem_true(session, texts, conditions, options)
        return verdicts == [True] * len(true) + [False] * len(false)

    def is_kept(predicate: Definition) -> bool:
        return is_borne_out(
            list(preservations(Setting(vocabulary, targets, predicate).signature()))
        )

    def is_respected(function: Definition) -> bool:
        tried = Setting(vocabulary, targets, given, [function]).signature()
        (seen,) = tried.observations.values()
        return is_borne_out(list(congruences(tried)), list(_injectivity(tried, seen)))

    predicates = (each for each in candidates("Prop", "Bool") if each not in targets)
    given = given or next(filter(is_kept, predicates), None)
    observations = observations or list(
        islice(filter(is_respected, candidates("List", "Array")), 1)
    )
    return Setting(vocabulary, targets, given, observations)


def _injectivity(signature: Signature, seen: Symbol) -> Iterator[Statement]:
    one = signature.on_variables(seen)
    if one and (other := signature.on_variables(seen, one.variables)):
        law = Conjecture(one.args[0], other.args[0], equal(seen.output)(one, other))
        yield stated(law, signature.invariants, "injective")
