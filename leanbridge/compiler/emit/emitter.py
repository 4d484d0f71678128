"""Building declarations on demand, each once, with all that they use."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from leanbridge.compiler.emit import signatures
from leanbridge.compiler.emit.classes import assumption, class_name
from leanbridge.compiler.emit.naming import DeclarationNames
from leanbridge.compiler.emit.units import Key, Unit
from leanbridge.compiler.ir.code import Code, apply
from leanbridge.compiler.ir.model import Atom, Premise
from leanbridge.compiler.ir.terms import Term, Type
from leanbridge.compiler.planning.backends import Backend, Group
from leanbridge.compiler.planning.datatypes import EQUALITY
from leanbridge.compiler.planning.plan import (
    Invoke,
    Mode,
    Plan,
    Refill,
    Refute,
    Spread,
    Underivable,
)
from leanbridge.compiler.planning.planner import Planner


class Emitter(ABC):
    """What the writer of any declaration may ask for. `builders.py` says who writes which."""

    def __init__(self, planner: Planner, rejected: Mapping[Key, Underivable] | None = None) -> None:
        """`rejected` gives the declarations that Lean refused in an earlier try."""
        self.planner = planner
        self.random = planner.for_generators()
        self.extract = planner.extract
        self.types = planner.types
        self.units: dict[Key, Unit] = {}
        self.rule_names: dict[str, None] = {}
        self._rejected = rejected or {}
        self._names = DeclarationNames(self.extract.names)
        self._unbuilt: list[Unit] = []

    def use(self, user: Unit, key: Key, args: tuple[Term, ...] | None) -> Code:
        """The name of a declaration, which `user` now depends on."""
        if key not in self.units:
            self.units[key] = Unit(key, name=self._name(key))
            self._unbuilt.append(self.units[key])
        user.uses[key, args] = None
        name = self.units[key].name
        return Code(name, names=frozenset([name.partition(".")[0]]))

    def call(self, user: Unit, kind: str, mode: Mode, atom: Atom) -> Code:
        inputs = mode.inputs_of(atom.args)
        arguments = signatures.input_arguments(self.extract.relations[mode.relation], mode)
        return signatures.call(self.use(user, (kind, mode), inputs), arguments, inputs)

    def as_search(self, user: Unit, mode: Mode, atom: Atom) -> Code:
        if self.planner.backends.of(mode) is not Backend.EXACT:
            return self.call(user, "search", mode, atom)
        call = self.call(user, "exact", mode, atom)
        if mode.outputs:
            return apply("LeanBridge.Search.each", call, Code(".done"))
        return apply("LeanBridge.Search.test", call, Code(".proved"))

    def as_generator(self, user: Unit, mode: Mode, atom: Atom) -> Code:
        if not self.is_computed(mode):
            return self.call(user, "gen", mode, atom)
        return apply("LeanBridge.Gen.each", self.call(user, "exact", mode, atom), Code(".done"))

    def is_computed(self, mode: Mode) -> bool:
        """Whether a generator takes the mode's one answer from its decision procedure."""
        try:
            plan = self.planner.plan(mode)
        except Underivable:
            return False
        is_same = self.random.plan(mode) is plan or not any(
            i.outputs == mode.outputs for i in plan.relation.instances
        )
        return (
            is_same
            and plan.spread is Spread.ONE
            and self.planner.backends.of(mode) is Backend.EXACT
        )

    def is_recursive(self, plan: Plan, group: Group, call: Invoke | Refute) -> bool:
        """Whether the call produces part of the same kind of value, perhaps in another mode."""
        is_kin = self.planner.shapes.are_mutual(plan.mode.relation, call.mode.relation)
        return bool(call.mode.outputs) and (is_kin or call.mode in group.principals)

    def builds_part(self, plan: Plan, call: Invoke | Refute) -> bool:
        """Whether the call makes, out of nothing, a value of a recursive type that the plan gives
        too.
        """
        made = {term.type.id for term in call.mode.outputs_of(call.atom.args)}
        shared = made & {variable.type.id for variable in plan.outputs}
        return not self.planner.shapes.is_input_driven(call.mode) and any(
            id is not None and self.types.is_recursive(id) for id in shared
        )

    @abstractmethod
    def query(self, group: Group, mode: Mode, atom: Atom) -> Code:
        """A call from one tabled search to another of its group."""

    @abstractmethod
    def refill(self, user: Unit, step: Refill) -> Code:
        """A call that solves for the numbers in a value whose shape is given."""

    def instance(self, user: Unit, cls: str, type: Type) -> None:
        """Makes sure that Lean will find the instance of `cls` for `type`."""
        type = type.alias or type
        if type.id is None or not self.types.supports(cls, type):
            raise Underivable(
                f"`{type.code.render()}` has no `{cls}` instance, and none can be derived",
                f"Write an instance of `{class_name(cls)}` for it.",
                f"`{user.subject}`" if user.subject else "",
                user.position,
            )
        if self.types.has(cls, type.id):
            for part in self.types.parts(cls, type):
                self.instance(user, *part)
        elif self.types[type].kind == "variable":
            user.assumptions[assumption(self.types, cls, type)] = None
        else:
            self.use(user, (cls, type.id), type.args)

    def decide(self, user: Unit, premise: Premise) -> Code:
        """The premise in a form that Lean will find decidable."""
        assert premise.needs
        for type in premise.needs.equalities:
            self.instance(user, EQUALITY, type)
        for atom in premise.needs.relations:
            self.use(user, ("decidable", Mode(atom.relation)), atom.args)
        user.assumptions |= dict.fromkeys(premise.needs.assumptions)
        if not premise.needs.by_cases:
            return premise.code
        decision = Code("by first | infer_instance | (split <;> infer_instance)")
        return apply("LeanBridge.Decided", premise.code, decision)

    def closure(self, roots: Iterable[Unit]) -> dict[Key, Unit]:
        """The units with all that they use. Raises `Underivable` if one of those cannot be had."""
        found = {unit.key: unit for unit in roots}
        waiting = list(found.values())
        for unit in waiting:
            if unit in self._unbuilt:
                self._unbuilt.remove(unit)
                self.build(unit)
            if problem := unit.problem or self._rejected.get(unit.key):
                raise problem
            for key in unit.dependencies:
                if key not in found:
                    found[key] = self.units[key]
                    waiting.append(found[key])
        return found

    @abstractmethod
    def build(self, unit: Unit) -> None:
        """Fills in the declaration that its key names."""

    def _name(self, key: Key) -> str:
        kind, subject = key
        follows = {
            "menu": ("gen", "Rules"),
            "complete": ("exact", "Complete"),
            "same complete": ("same", "Complete"),
        }
        if kind in follows:
            base, suffix = follows[str(kind)]
            return self._names.claim(self.use(Unit(key), (base, subject), None).text, suffix)
        if isinstance(subject, Mode) and kind != "decidable":
            relation = self.extract.relations[subject.relation]
            verbs = (
                {"gen": "gen", "search": "enum", "exact": "compute"}
                if subject.outputs
                else {"search": "search", "exact": "test"}
            )
            hints = list(signatures.argument_hints(relation).values())
            outputs = [
                hints[i]
                for i in sorted(subject.outputs)
                if relation.kind != "data" and len(hints) > 1
            ]
            return self._names.claim(
                verbs.get(str(kind), "table"), relation.stem or relation.kind, *outputs
            )
        if kind in ("program", "replay") and isinstance(subject, int):
            return self._names.claim(str(kind), self.extract.relations[subject].stem)
        if kind in ("view", "hash", "read", "same", "encode", "decode") and isinstance(
            subject, int
        ):
            return self._names.claim(str(kind), self.extract.types[subject].shape.stem)
        return ""
