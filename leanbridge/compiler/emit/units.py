"""Declarations, what each depends on, and their assembly in an order that Lean accepts."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field

import networkx as nx

from leanbridge.compiler.emit.naming import name_variables
from leanbridge.compiler.ir.code import Code, cat, hint_of, join
from leanbridge.compiler.ir.model import Position
from leanbridge.compiler.ir.terms import Substitution, Term, Var
from leanbridge.compiler.planning.plan import Underivable

Key = tuple[Hashable, ...]


@dataclass(eq=False)
class Unit:
    """One declaration: `doc`, then `keyword name binders assumptions : result := body`."""

    key: Key
    subject: str = ""
    """What it was derived for, in the user's terms."""
    position: Position | None = None
    doc: Code | None = None
    keyword: str = "def"
    name: str = ""
    parameters: tuple[Var, ...] = ()
    """The variables that a use of it supplies, in terms of which it may assume instances."""
    hints: Mapping[str, str] = field(default_factory=dict)
    binders: Code = field(default_factory=lambda: Code(""))
    last_binder: Code | None = None
    """It follows the assumed instances, so that the declaration can be passed on without it."""
    result: Code = field(default_factory=lambda: Code(""))
    body: Code = field(default_factory=lambda: Code(""))
    footer: Code | None = None
    command: Code | None = None
    """A whole command, in place of all the above."""
    prefix: str = ""
    exposed: bool = False
    uses: dict[tuple[Key, tuple[Term, ...] | None], None] = field(default_factory=dict)
    """With the arguments for its parameters, unless what it assumes is no concern of this one."""
    assumptions: dict[Code, None] = field(default_factory=dict)
    problem: Underivable | None = None

    @property
    def is_empty(self) -> bool:
        """It only stands for what it uses."""
        return self.command is not None and not self.command.text

    @property
    def dependencies(self) -> list[Key]:
        return list(dict.fromkeys(key for key, _ in self.uses))


@dataclass(frozen=True)
class Listing:
    text: str
    spans: tuple[tuple[range, tuple[Unit, ...]], ...]
    units: Mapping[Key, Unit]

    def units_at(self, line: int) -> tuple[Unit, ...]:
        return next((units for lines, units in self.spans if line in lines), ())


def assemble(
    units: Mapping[Key, Unit],
    *,
    first_line: int,
    visibility: str | None,
    known: Collection[Key] = (),
) -> Listing:
    """`visibility` is `module` or `plain`; or in the user's own file None, or `scoped` instances.

    The `known` units have been elaborated already, and are left out.
    """
    graph: nx.DiGraph[Key] = nx.DiGraph()
    graph.add_nodes_from(units)
    graph.add_edges_from((key, used) for key, unit in units.items() for used in unit.dependencies)
    order = {key: index for index, key in enumerate(units)}
    private: set[Key] = set()
    blocks, spans, line = [], [], first_line
    # Components come after those that they depend on.
    for component in nx.strongly_connected_components(graph):
        group = [units[key] for key in sorted(component, key=order.__getitem__)]
        if group[0].key in known:
            continue
        _spread_assumptions(group, units)
        private.update(unit.key for unit in group if _is_private(unit, private))
        texts = [_render(unit, _modifiers(unit, private, visibility)) for unit in group]
        if not any(texts):
            continue
        block = texts[0] if len(texts) == 1 else "mutual\n" + "\n\n".join(texts) + "\nend"
        blocks.append(block)
        spans.append((range(line, line + block.count("\n") + 1), tuple(group)))
        line += block.count("\n") + 2
    return Listing("\n\n".join(blocks), tuple(spans), units)


def _spread_assumptions(group: list[Unit], units: Mapping[Key, Unit]) -> None:
    size = -1
    while size < (size := sum(len(unit.assumptions) for unit in group)):
        for unit in group:
            for key, args in unit.uses:
                used = units[key]
                if used.assumptions and args is not None:
                    by = Substitution(
                        {p.name: arg for p, arg in zip(used.parameters, args, strict=True)}
                    )
                    unit.assumptions |= dict.fromkeys([by.code(code) for code in used.assumptions])


def _is_private(unit: Unit, private: set[Key]) -> bool:
    shown = [
        unit.binders,
        unit.result,
        *unit.assumptions,
        *filter(None, [unit.last_binder, unit.command]),
    ]
    # An instance or a theorem shows the function that it is about.
    is_about = unit.keyword in ("instance", "theorem") and unit.dependencies[:1]
    return any(code.is_private for code in shown) or bool(
        is_about and unit.dependencies[0] in private
    )


def _modifiers(unit: Unit, private: set[Key], visibility: str | None) -> str:
    if visibility in (None, "scoped"):
        return "scoped " * (visibility is not None and unit.keyword.startswith("instance"))
    if unit.key in private:
        return "private "
    can_expose = not unit.body.is_private and private.isdisjoint(unit.dependencies)
    return "@[expose] " if visibility == "module" and unit.exposed and can_expose else ""


def _render(unit: Unit, modifiers: str) -> str:
    if unit.command is not None:
        return unit.command.text
    assumed = [cat("[", code, "]") for code in sorted(unit.assumptions, key=Code.render)]
    heading = join(
        " ",
        _present(
            [modifiers + unit.keyword, unit.name, unit.binders, *assumed, unit.last_binder, ":"]
        ),
    )
    gap = " " if len(heading.render()) + len(unit.result.render()) < 96 else "\n    "
    lines = [
        unit.prefix,
        unit.doc and cat("/-- ", unit.doc, " -/"),
        cat(heading, gap, unit.result, " :="),
        unit.body.indented(),
        unit.footer,
    ]
    code = join("\n", _present(lines))
    hints = {v.name: hint_of(v.name) for v in unit.parameters} | dict(unit.hints)
    return code.render(name_variables(code, hints))


def _present(parts: Iterable[Code | str | None]) -> list[Code | str]:
    return [part for part in parts if part and (isinstance(part, str) or part.text)]
