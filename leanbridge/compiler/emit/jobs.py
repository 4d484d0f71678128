"""The entry points of the programs behind `sample`, `enumerate` and `check`."""

from collections.abc import Sequence

from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.signatures import tuple_of
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code, apply, cat, join
from leanbridge.compiler.ir.model import Atom
from leanbridge.compiler.planning.backends import Backend
from leanbridge.compiler.planning.datatypes import TO_VALUE
from leanbridge.compiler.planning.plan import Mode

NAMESPACE = "LeanBridgeJob"


def _entry(subject: str) -> Unit:
    return Unit(("job", subject), subject, name="run", result=Code("List String → IO Unit"))


def _view(emitter: Emitter, unit: Unit, mode: Mode) -> Code:
    outputs = emitter.extract.relations[mode.relation].variables
    for variable in outputs:
        emitter.instance(unit, TO_VALUE, variable.type)
    values = [apply("LeanBridge.toValue", variable.code) for variable in outputs]
    value = values[0] if len(values) == 1 else cat(".tuple [", join(", ", values), "]")
    found = tuple_of([variable.code for variable in outputs], dependent=True)
    return cat("fun ⟨", found, ", _⟩ => ", value)


def _atom(emitter: Emitter, mode: Mode) -> Atom:
    return Atom(mode.relation, emitter.extract.relations[mode.relation].variables)


def sample(emitter: Emitter, mode: Mode) -> Unit:
    unit = _entry("the spec")
    generator = emitter.as_generator(unit, mode, _atom(emitter, mode))
    unit.body = apply("LeanBridge.Job.sample", generator, _view(emitter, unit, mode))
    return unit


def enumeration(emitter: Emitter, mode: Mode) -> Unit:
    unit = _entry("the spec")
    search = emitter.as_search(unit, mode, _atom(emitter, mode))
    unambiguous = Code(str(emitter.planner.backends.is_unambiguous(mode)).lower())
    unit.body = apply("LeanBridge.Job.enumerate", search, _view(emitter, unit, mode), unambiguous)
    return unit


def question(emitter: Emitter, mode: Mode, index: int) -> Unit:
    """How to decide one closed proposition."""
    unit = Unit(("question", index), "the proposition", name=f"question{index}")
    unit.result = Code("LeanBridge.Job.Question")
    is_exact = emitter.planner.backends.of(mode) is Backend.EXACT
    # As constants, the parts of every proposition would be worked out before the first answer.
    key = ("exact" if is_exact else "search", mode)
    emitter.use(unit, key, ())
    emitter.units[key].prefix = "set_option compiler.extract_closed false in"
    if is_exact:
        test, complete = (emitter.use(unit, (kind, mode), ()) for kind in ("exact", "complete"))
        unit.body = apply("LeanBridge.Job.byTest", test, complete)
    else:
        unit.body = apply("LeanBridge.Job.bySearch", emitter.use(unit, ("search", mode), ()))
    return unit


def check(emitter: Emitter, questions: Sequence[Unit]) -> Unit:
    unit = _entry("the propositions")
    emitter.units |= {question.key: question for question in questions}
    unit.uses = {(question.key, None): None for question in questions}
    unit.body = Code(f"LeanBridge.Job.check [{', '.join(question.name for question in questions)}]")
    return unit
