"""Which module writes each kind of declaration."""

from typing import Any

from leanbridge.compiler.emit import (
    clauses,
    data,
    encoding,
    equality,
    exact,
    functions,
    replay,
    tables,
)
from leanbridge.compiler.emit.emitter import Emitter
from leanbridge.compiler.emit.units import Unit
from leanbridge.compiler.ir.code import Code
from leanbridge.compiler.ir.model import Atom
from leanbridge.compiler.planning.backends import Backend, Group
from leanbridge.compiler.planning.datatypes import CLASSES, EQUALITY
from leanbridge.compiler.planning.plan import Mode, Refill, Underivable


class LeanEmitter(Emitter):
    def query(self, group: Group, mode: Mode, atom: Atom) -> Code:
        return tables.query(self, group, mode, atom)

    def refill(self, user: Unit, step: Refill) -> Code:
        return replay.refill(self, user, step)

    def build(self, unit: Unit) -> None:
        kind, subject = unit.key
        builders: dict[Any, Any] = {
            "gen": self._generator,
            "program": clauses.program,
            "replay": replay.replay,
            "encode": encoding.encode,
            "decode": encoding.decode,
            "menu": functions.menu,
            "search": self._search,
            "table": tables.rules,
            "exact": exact.function,
            "complete": exact.completeness,
            "decidable": exact.decidable,
            "view": data.view,
            "hash": data.digest,
            "read": data.reader,
            "same": equality.test,
            "same complete": equality.completeness,
            "deriving": equality.deriving,
            EQUALITY: equality.instance,
        }
        try:
            if kind in CLASSES and isinstance(subject, int) and self.extract.types[subject].target:
                data.bridge(self, unit, str(kind), subject)
            elif kind in CLASSES and isinstance(subject, int) and kind != EQUALITY:
                data.instance(self, unit, str(kind), subject)
            else:
                builders[kind](self, unit, subject)
        except Underivable as problem:
            unit.problem = problem

    def _search(self, _: Emitter, unit: Unit, mode: Mode) -> None:
        special = {Backend.TABLE: tables.search, Backend.UNIFY: replay.search}
        special.get(self.planner.backends.of(mode), functions.search)(self, unit, mode)

    def _generator(self, _: Emitter, unit: Unit, mode: Mode) -> None:
        is_inferred = (
            self.planner.shapes.is_input_driven(mode)
            and self.random.backends.of(mode) is Backend.UNIFY
        )
        (replay.generator if is_inferred else functions.generator)(self, unit, mode)
