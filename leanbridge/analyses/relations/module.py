"""The text of a file's derived module, elaborated by Lean before anyone writes it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import cast, get_args

from leanbridge.analyses.relations.generated import Request, sealed
from leanbridge.analyses.relations.results import Derived, Skipped
from leanbridge.compiler.emit import instances
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.explain import explained, explanation, spec_text
from leanbridge.compiler.emit.instances import Kind, Target
from leanbridge.compiler.emit.module import commands, module
from leanbridge.compiler.emit.units import Key, Listing, Unit
from leanbridge.compiler.ir.model import Extract, Position
from leanbridge.compiler.planning.backends import Backend
from leanbridge.compiler.planning.modes import natural_modes
from leanbridge.compiler.planning.options import PlanOptions
from leanbridge.compiler.planning.plan import Mode, Underivable
from leanbridge.errors import Diagnostic, InputError, suggestion
from leanbridge.lean.bridge import Worker
from leanbridge.lean.bridge.questions import Relations, Spec
from leanbridge.lean.bridge.session import Session, abridged
from leanbridge.runtime.building import build


@dataclass(frozen=True)
class Made:
    text: str
    derived: tuple[Derived, ...]
    skipped: tuple[Skipped, ...]
    explanation: str | None


@dataclass(frozen=True)
class Wish:
    target: Target
    relation: str
    spec: str
    recorded_as: str | None = None
    """The spec as the user gave it, unless this is a natural mode."""


def split_kind(spec: str) -> tuple[Kind | None, str]:
    word, *rest = spec.split(maxsplit=1) or [""]
    return (cast(Kind, word), rest[0]) if rest and word in get_args(Kind) else (None, spec)


def open_specs(request: Request) -> list[Spec]:
    return [
        Spec(text, None, produces=kind != "checker")
        for kind, text in map(split_kind, request.specs)
    ]


def make_module(
    session: Session, request: Request, new: Collection[str] = (), *, explain: bool
) -> Made:
    """`new` holds those of the request's specs that the module does not record yet."""
    extract = session.relations(Relations(open_specs(request), request.natural, is_for_export=True))
    loaded = session.load()

    def attempt(emitter: Emitter) -> tuple[Made, Listing, list[Diagnostic]]:
        session.progress("Planning", 0, None)
        units, made, targets = select(session, emitter, request)
        if not made.derived:
            session.raise_errors()
        refuse_unknown_weights(emitter, request.options)
        private_names = emitter.extract.private_names
        imports, listing = module(
            units, loaded.module, loaded.runtime_module, private_names, is_module=loaded.is_module
        )
        session.progress("Checking the derived code", 0, None)
        if loaded.is_module or private_names:
            assert isinstance(session.worker, Worker)
            diagnostics = session.worker.check_module(imports + listing.text, lint=False)
        else:
            # Nothing is hidden from an importing module, so the loaded file can stand in for it.
            listing = commands(units, f"Derived.{loaded.module}")
            diagnostics = session.worker.elaborate(listing.text)
        # A new spec that cannot be derived is reported now, and not again at every later run.
        failed = {s.spec for s in made.skipped} - {d.spec for d in made.derived}
        dropped = {spec for spec in new if split_kind(spec)[1] in failed}
        kept = replace(request, specs=tuple(s for s in request.specs if s not in dropped))
        text = sealed(imports + listing.text, kept.record())
        return (
            replace(
                made,
                text=text,
                explanation=explanation(explained(emitter, targets)) if explain else None,
            ),
            listing,
            diagnostics,
        )

    return build(extract, request.options, attempt)


def _wishes(extract: Extract, request: Request) -> Iterator[Wish]:
    for declaration in extract.outline:
        for mode in (
            natural_modes(declaration.entry, extract) if declaration.entry is not None else ()
        ):
            text = spec_text(extract.relations[mode.relation], mode)
            yield from (
                Wish(Target(kind, mode), declaration.name, text) for kind in _kinds(None, mode)
            )
    for spec, goal in zip(request.specs, extract.goals, strict=True):
        kind, text = split_kind(spec)
        arity = len(extract.relations[goal.relation].args)
        mode = instances.simplified(
            Mode(goal.relation, frozenset(range(arity - goal.outputs, arity))), extract
        )
        if kind in ("generator", "enumerator") and not goal.outputs:
            raise InputError(
                f"`{abridged(spec)}` has no output. Bind one with `∃`, as in `fun n => ∃ t, P n t`."
            )
        name = _relation_name(extract, mode.relation) or text
        yield from (Wish(Target(each, mode), name, text, spec) for each in _kinds(kind, mode))


def _kinds(named: Kind | None, mode: Mode) -> list[Kind]:
    return [named] if named else ["generator", "enumerator"] if mode.outputs else ["checker"]


def _relation_name(extract: Extract, id: int) -> str | None:
    relation = extract.relations[id]
    if relation.kind not in ("spec", "connective"):
        return relation.name
    atoms = (
        p.atom for rule in relation.rules for p in rule.premises if p.atom and p.atom.relation > id
    )
    return next(filter(None, (_relation_name(extract, atom.relation) for atom in atoms)), None)


def select(
    session: Session, emitter: Emitter, request: Request
) -> tuple[dict[Key, Unit], Made, list[Target]]:
    """The declarations for every wish that can be met, and what became of each."""
    extract = emitter.extract
    units: dict[Key, Unit] = {}
    derived: dict[Target, Derived] = {}
    skipped = [
        _skipped(session, d.name, "all", d.problem or "it is not a relation on data", d.position)
        for d in extract.outline
        if d.entry is None
    ]
    for wish in _wishes(extract, request):
        target, relation = wish.target, extract.relations[wish.target.mode.relation]
        entry = Derived(wish.relation, target.kind, wish.spec)
        try:
            if instances.existing_author(target, relation):
                entry = replace(entry, existing=True)
            else:
                units |= emitter.closure([instances.instance(emitter, target)])
                is_exact = (
                    target.kind == "checker"
                    and emitter.planner.backends.of(target.mode) is Backend.EXACT
                )
                entry = replace(
                    entry, proved=instances.is_proved(emitter, target), decidable=is_exact
                )
        except Underivable as problem:
            where = problem.position or relation.position
            skip = _skipped(session, wish.relation, target.kind, str(problem), where)
            skipped.append(replace(skip, spec=wish.spec, requested=bool(wish.recorded_as)))
        else:
            derived[target] = entry
    about = [target.mode.relation for target in derived] if request.options.data_instances else []
    for id in dict.fromkeys(about):
        for unit in instances.data_instances(emitter, extract.relations[id]):
            try:
                units |= emitter.closure([unit])
            except Underivable as problem:
                kind = str(unit.key[0])
                skipped.append(_skipped(session, unit.subject, kind, str(problem), unit.position))
    planned = [target for target, entry in derived.items() if not entry.existing]
    return units, Made("", tuple(derived.values()), tuple(skipped), None), planned


def _skipped(
    session: Session, relation: str, kind: str, reason: str, position: Position | None
) -> Skipped:
    own = (position.line, position.column) if position and position.module is None else None
    return Skipped(relation, kind, "", reason, place(session, position), False, own)


def place(session: Session, position: Position | None) -> str:
    if position is None:
        return str(session.source.path)
    if position.module is None:
        return f"{session.source.path}:{position.line}:{position.column}"
    return f"{position.module.replace('.', '/')}.lean:{position.line}:{position.column}"


def refuse_unknown_weights(emitter: Emitter, options: PlanOptions) -> None:
    known = [
        f"{relation.name}.{rule.name}"
        for relation in emitter.extract.relations.values()
        if relation.kind == "inductive"
        for rule in relation.rules
    ]
    for name in options.weights:
        if name not in known:
            raise InputError(
                f"there is no rule `{name}` to give a weight to.{suggestion(name, known)}"
            )
