"""A theorem as a `LeanBridge.Testing.Property`, and the entry points that serve such properties."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.signatures import (
    is_dependent,
    over_tuple,
    projections,
    tuple_of,
    tuple_type,
)
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, join
from leanbridge.compiler.ir.model import Atom, Observation, Premise
from leanbridge.compiler.ir.terms import Var
from leanbridge.compiler.planning.backends import Backend
from leanbridge.compiler.planning.datatypes import ARBITRARY, ENUM, OF_VALUE, TO_VALUE
from leanbridge.compiler.planning.plan import Mode, Underivable
from leanbridge.compiler.planning.theorems import Part, Probe, Theorem, mending_mode

_TESTING = "LeanBridge.Testing"
_UNKNOWN = f"{_TESTING}.unknownNumber number"


def _declared(emitter: Emitter, theorem: Theorem, name: str, structure: str) -> Unit:
    declaration = theorem.declaration
    unit = Unit((name, None), declaration.name, declaration.position, name=name)
    unit.binders = Code("(_ : Unit)")
    unit.result = apply(f"{_TESTING}.{structure}", tuple_type(theorem.variables))
    # As constants, a statement's closed terms would be worked out outside of any test.
    unit.prefix = "set_option compiler.extract_closed false in"
    emitter.units[unit.key] = unit
    return unit


def _record(fields: Mapping[str, Code]) -> Code:
    lines = [cat(f"{name} :=\n", code.indented()).indented() for name, code in fields.items()]
    return cat("{\n", join("\n", lines), " }")


def _of_input(theorem: Theorem, body: Code) -> Code:
    whole, body = over_tuple(theorem.variables, body)
    return cat("fun ", whole, " => ", body)


def _input(theorem: Theorem) -> Code:
    values = [variable.code for variable in theorem.variables]
    return tuple_of(values, dependent=is_dependent(theorem.variables))


def _or_else(emitter: Emitter, unit: Unit, make: Callable[[Unit], Code], otherwise: str) -> Code:
    """Code that the unit can do without, should something that it needs be underivable."""
    scratch = Unit(("scratch", None), unit.subject)
    try:
        code = make(scratch)
        emitter.closure([scratch])
    except Underivable:
        return Code(otherwise)
    unit.uses |= scratch.uses
    return code


def _receiving(variables: Sequence[Var], source: Code, rest: Code) -> Code:
    """Binds the variables to the parts of a tuple that comes with a proof."""
    found = Code.variable(fresh_name("found"))
    parts = projections(cat(found, ".1"), len(variables))
    rest = rest.substitute({v.name: part for v, part in zip(variables, parts, strict=True)})
    return cat(apply(".bind", source), " fun ", found, " =>\n", rest)


def _producer(
    emitter: Emitter, unit: Unit, theorem: Theorem, parts: Sequence[Part], cls: str
) -> Code:
    code = apply(".pure", _input(theorem))
    for part in reversed(parts):
        if part.mode is None or part.atom is None:
            (variable,) = part.variables
            emitter.instance(unit, cls, variable.type)
            is_sized = cls == ARBITRARY and emitter.types.is_sized(variable.type)
            source = f"({_TESTING}.part .any)" if is_sized else ".any"
            code = cat(
                f".bind {source} fun (", variable.code, " : ", variable.type.code, ") =>\n", code
            )
        elif cls == ENUM:
            code = _receiving(part.variables, emitter.as_search(unit, part.mode, part.atom), code)
        elif part.variables:
            generator = emitter.as_generator(unit, part.mode, part.atom)
            code = _receiving(part.variables, apply(f"{_TESTING}.part", generator), code)
        else:
            check = emitter.as_search(unit, part.mode, part.atom)
            code = _receiving((), apply("LeanBridge.Gen.proofOf", check), code)
    return code


def _view(emitter: Emitter, unit: Unit, theorem: Theorem) -> Code:
    statement, views = theorem.statement, []
    for variable, arity, stated in zip(
        theorem.variables, statement.arities, statement.stated.variables, strict=True
    ):
        emitter.instance(unit, TO_VALUE, variable.type)
        is_predicate = stated.name in statement.stated.predicates
        if arity:
            function = f"LeanBridge.Fun.view {arity} {str(is_predicate).lower()}"
        else:
            is_proposition = is_predicate and emitter.extract.kind_of(variable.type) != "function"
            function = "LeanBridge.Fun.proposition" if is_proposition else "LeanBridge.toValue"
        views.append(apply(function, variable.code))
    return cat("[", join(", ", views), "]")


def printable(emitter: Emitter, observed: Sequence[Observation]) -> list[Observation]:
    return [o for o in observed if emitter.types.supports(TO_VALUE, o.type)]


def _values(emitter: Emitter, unit: Unit, shown: Sequence[Observation]) -> Code:
    for observation in shown:
        emitter.instance(unit, TO_VALUE, observation.type)
    values = (cat("LeanBridge.toValue (", o.code, " : ", o.type.code, ")") for o in shown)
    return cat("[", join(", ", values), "]")


def _observe(emitter: Emitter, unit: Unit, theorem: Theorem) -> Code:
    shown = printable(emitter, theorem.statement.observed)
    return _of_input(theorem, _values(emitter, unit, shown))


def outcome(emitter: Emitter, unit: Unit, premise: Premise, atom: Atom) -> Code:
    """From the steps that a search may take to an `Outcome`. `atom` says what the premise says."""
    mode = Mode(atom.relation)
    if emitter.planner.can_decide(premise):
        return cat("fun _ => ", apply(".decide", emitter.decide(unit, premise)))
    if emitter.planner.backends.of(mode) is not Backend.EXACT:
        return apply(f"{_TESTING}.Outcome.ofSearch", emitter.as_search(unit, mode, atom))
    test = emitter.call(unit, "exact", mode, atom)
    complete = emitter.use(unit, ("complete", mode), atom.args)
    return cat("fun _ => ", apply(".ofTest", test, complete))


def _may_wait(part: Part) -> bool:
    """Whether it is unconstrained, or needs the values of another part."""
    return part.atom is None or len(part.atom.args) > len(part.variables)


def property_of(
    emitter: Emitter, theorem: Theorem, name: str, *, observes: bool = True, met: int | None = None
) -> Unit:
    """With `met`, its inputs need only meet that many hypotheses.

    If those are all that the theorem itself states, the others are checked with the conclusion.
    Otherwise it concludes nothing.
    """
    unit = _declared(emitter, theorem, name, "Property")
    # A listing can only show that a part has no value if nothing endless comes before it.
    parts = theorem.parts if met is None else sorted(theorem.prefixes[met], key=_may_wait)
    conclude = Code("fun _ => .holds")
    if met in (None, theorem.statement.own_hypotheses):
        atom = Atom(theorem.conclusion, theorem.variables)
        conclude = outcome(emitter, unit, theorem.statement.conclusion, atom)
    if met == theorem.statement.own_hypotheses:
        all_hold = Atom(theorem.hypotheses, theorem.variables)
        guard = emitter.as_search(unit, Mode(theorem.hypotheses), all_hold)
        conclude = apply(f"{_TESTING}.Outcome.given", guard, conclude)
    fields = {
        "generate": _producer(emitter, unit, theorem, parts, ARBITRARY),
        "enumerate": _or_else(
            emitter, unit, lambda u: _producer(emitter, u, theorem, parts, ENUM), ".giveUp"
        ),
        "view": _of_input(theorem, _view(emitter, unit, theorem)),
        "observe": Code("fun _ => []"),
        "conclude": _of_input(theorem, conclude),
    }
    if observes:
        fields["observe"] = _or_else(
            emitter, unit, lambda u: _observe(emitter, u, theorem), "fun _ => []"
        )
    unit.body = _record(fields)
    return unit


def _read(emitter: Emitter, unit: Unit, theorem: Theorem) -> Code:
    field, lines = Code.variable(fresh_name("field")), []
    for index, variable in enumerate(theorem.variables):
        emitter.instance(unit, OF_VALUE, variable.type)
        read = cat(
            "(LeanBridge.ofValue (",
            field,
            f" {index}) : ",
            apply("Option", variable.type.code),
            ")",
        )
        lines.append(cat(read, ".bind fun ", variable.code, " =>"))
    return join("\n", [cat("fun ", field, " =>"), *lines, apply("some", _input(theorem))])


def judge_of(emitter: Emitter, theorem: Theorem, name: str) -> Unit:
    unit = _declared(emitter, theorem, name, "Judge")

    def admitted(user: Unit, mode: Mode | None) -> Code:
        if mode is None:
            return Code(".fail")
        search = emitter.as_search(user, mode, Atom(mode.relation, theorem.variables))
        outputs = [theorem.variables[index] for index in sorted(mode.outputs)]
        return _receiving(outputs, search, apply(".pure", _input(theorem)))

    mended = _or_else(
        emitter, unit, lambda u: admitted(u, mending_mode(emitter.planner, theorem)), ".fail"
    )
    checked = (
        admitted(unit, Mode(theorem.hypotheses))
        if theorem.statement.hypotheses
        else apply(".pure", _input(theorem))
    )
    admit = _of_input(theorem, cat("\n", apply(f"{_TESTING}.orElse", checked, mended).indented()))
    unit.body = _record({"read": _read(emitter, unit, theorem), "admit": admit})
    return unit


def _entry(name: str, used: Sequence[Unit], answer: str) -> Unit:
    unit = Unit(("job", name), "the theorems", name=name, result=Code("List String → IO Unit"))
    unit.prefix = "set_option compiler.extract_closed false in"
    unit.uses = {(each.key, None): None for each in used}
    unit.body = Code(f"{_TESTING}.main fun {answer}")
    return unit


def serving(name: str, properties: Mapping[int, Unit]) -> Unit:
    """The job that answers requests about the properties, by their numbers."""
    cases = [
        f"\n  if number == {n} then {_TESTING}.serve ({unit.name} ()) request else"
        for n, unit in properties.items()
    ]
    return _entry(name, list(properties.values()), f"number request =>{''.join(cases)} {_UNKNOWN}")


def judging(name: str, property: Unit, judge: Unit) -> Unit:
    return _entry(
        name,
        [property, judge],
        f"_ => {_TESTING}.firstFailing ({property.name} ()) ({judge.name} ())",
    )


def probed(emitter: Emitter, probe: Probe) -> tuple[list[Observation], list[Observation]]:
    """The variables around a piece of a conclusion, and its terms, if they can be printed."""
    bound = [Observation(v.code, v.code, v.type) for w in probe.witnesses for v in w.variables]
    return printable(emitter, bound), printable(emitter, probe.piece.observed)


def probing(
    emitter: Emitter, name: str, theorem: Theorem, probes: Sequence[Probe], values: Sequence[Code]
) -> Unit:
    """The job that tells what each piece of the conclusion comes to at these values."""
    unit = _entry(name, [], "")

    def search(user: Unit, probe: Probe) -> Code:
        conclude = outcome(emitter, user, probe.piece.claim.premise, probe.atom)
        shown = _values(emitter, user, [o for some in probed(emitter, probe) for o in some])
        code = cat(".pure (", conclude, ", fun _ => ", shown, ")")
        for part in reversed(probe.witnesses):
            assert part.mode and part.atom
            code = _receiving(part.variables, emitter.as_search(user, part.mode, part.atom), code)
        return code

    cases = [
        cat(
            f"if number == {number} then {_TESTING}.tell (\n",
            _or_else(emitter, unit, partial(search, probe=probe), ".fail").indented(),
            ") request else",
        )
        for number, probe in enumerate(probes)
    ]
    binders = [
        cat("(", v.code, " : ", v.type.code, ") ") for v in theorem.statement.stated.variables
    ]
    body = cat("(fun (_ : Unit) ", *binders, "=>\n", join("\n", [*cases, _UNKNOWN]).indented(), ")")
    unit.body = cat(
        f"{_TESTING}.main fun number request =>\n", apply(body, Code("()"), *values).indented()
    )
    return unit
