"""Instances for the file in the editor, and their plan in the form that the user has asked for."""

from leanbridge.analyses.relations.generated import Request
from leanbridge.analyses.relations.module import Made, open_specs, select
from leanbridge.analyses.relations.results import Skipped
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.explain import SLOW, Explained, explained, explanation, spec_text
from leanbridge.compiler.emit.instances import Target, data_instance
from leanbridge.compiler.emit.module import commands
from leanbridge.compiler.emit.units import Key, Listing, Unit
from leanbridge.compiler.planning.datatypes import ARBITRARY, ENUM
from leanbridge.compiler.planning.plan import Underivable
from leanbridge.editor.messages import Derive, Outcome, Position, Remark, Severity
from leanbridge.editor.task import Task
from leanbridge.errors import Diagnostic, InputError
from leanbridge.lean.bridge.questions import Relations
from leanbridge.runtime.building import build

_CLASSES = {"Arbitrary": ARBITRARY, "Enum": ENUM}
_SUMMARY, _PROBLEMS, _WHOLE_PLAN = 1, 2, 3


def derive(task: Task, job: Derive) -> Outcome:
    session, settings = task.session, task.settings
    request = Request(False, job.specs, task.plan_options)
    extract = session.relations(Relations(open_specs(request), types=job.types, is_for_export=True))

    def attempt(emitter: Emitter) -> tuple[Outcome, Listing, list[Diagnostic]]:
        units, made, targets = select(session, emitter, request)
        if not settings.auto_derive_deps:
            _refuse_dependencies(emitter, targets)
        for name, id in zip(job.types, extract.named_types, strict=True):
            assert job.class_name
            units |= _for_type(emitter, job.class_name, str(name[-1]), id)
        visibility = None if job.is_global else "scoped"
        listing = commands(units, job.space, visibility=visibility)
        plans = explained(emitter, targets)
        remarks = [*(_skipped(task, each) for each in made.skipped), *_shown(task, made, plans)]
        remarks += [Remark("information", listing.text)] * settings.debug
        outcome = Outcome(remarks, plans if settings.rich_output else [])
        return outcome, listing, session.worker.elaborate(listing.text)

    return build(extract, request.options, attempt)


def _refuse_dependencies(emitter: Emitter, targets: list[Target]) -> None:
    named = {target.mode.relation for target in targets}
    for target in targets:
        for mode in target.planner(emitter).backends.reachable(target.mode):
            relation = emitter.extract.relations[mode.relation]
            is_given = any(each.outputs == mode.outputs for each in relation.instances)
            if relation.kind == "inductive" and mode.relation not in named and not is_given:
                raise InputError(
                    f"this needs an instance for `{spec_text(relation, mode)}`. Derive that "
                    "first, or turn `autoDeriveDeps` on."
                )


def _for_type(emitter: Emitter, class_name: str, name: str, id: int | None) -> dict[Key, Unit]:
    cls, types = _CLASSES[class_name], emitter.types
    if id not in emitter.extract.types or id is None:
        raise InputError(f"`{name}` is not a data type.")
    try:
        return {} if types.has(cls, id) else emitter.closure([data_instance(emitter, cls, id)])
    except Underivable as problem:
        raise InputError(f"no `{class_name}` for `{name}`: {problem}") from None


def _skipped(task: Task, skipped: Skipped) -> Remark:
    text = f"no {skipped.kind} for `{skipped.spec or skipped.relation}`: {skipped.reason}"
    severity: Severity = "error" if skipped.requested else "warning"
    if skipped.position:
        return Remark(severity, text, Position(*skipped.position))
    is_elsewhere = skipped.place != str(task.session.source.path)
    return Remark(severity, f"{skipped.place}: " * is_elsewhere + text)


def _shown(task: Task, made: Made, plans: list[Explained]) -> list[Remark]:
    slow = (f"{p.title}: {line.text}" for p in plans for line in p.lines if line.tag == SLOW)
    texts = {
        _SUMMARY: "\n".join(f"{each.kind}: {each.spec}" for each in made.derived),
        _PROBLEMS: "\n".join(slow),
        _WHOLE_PLAN: explanation(plans),
    }
    text = texts.get(min(task.settings.text_output, _WHOLE_PLAN))
    return [Remark("information", text)] if text else []
