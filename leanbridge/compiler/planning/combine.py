"""New relations made from old ones: specialised to a pattern, or several solved as one.

`Sorted (y :: rest)` with `y` known is a relation on `y` and `rest`, whose rules are those of
`Sorted` that fit the pattern. `P t ∧ Q t` is a relation on `t`, with a rule for each pair of rules
that agree.
"""

from collections.abc import Callable, Sequence
from copy import replace
from itertools import count

from leanbridge.compiler.ir.code import Code, apply, cat, fresh_name, hint_of, join
from leanbridge.compiler.ir.model import (
    RULE_SEPARATOR,
    Argument,
    Atom,
    Extract,
    Needs,
    Premise,
    Relation,
    Rule,
    Shape,
)
from leanbridge.compiler.ir.terms import Call, Ctor, Offset, Substitution, Term, Var, typed
from leanbridge.compiler.ir.unify import Unifier, clash

MAX_PARTS = 4
MAX_PATTERN_DEPTH = 2
MAX_RULES = 200
MAX_VARIANTS = 6
"""Of the same relations. Each variant's rules suggest more, without end."""


def equation(left: Term, right: Term, *, hint: bool = False, spelled_out: bool = False) -> Premise:
    """It is `spelled_out` with its type where the sides may know that type by different names."""
    code = cat(typed(left), " = ", right.code.atomic())
    if spelled_out:
        code = apply("@Eq", left.type.code, left.code, right.code)
    return Premise(
        fresh_name("e"), code, Needs((left.type,)), Shape("equal", left, right), hint=hint
    )


def graph_premise(call: Call, result: Term) -> Premise:
    assert call.graph is not None
    atom = Atom(call.graph, (*call.args, result))
    return replace(equation(call, result, hint=True), shape=None, atom=atom)


class Combiner:
    def __init__(self, extract: Extract) -> None:
        self._extract = extract
        self._made: dict[tuple[Atom, ...], int | None] = {}

    def outline(
        self, atoms: Sequence[Atom], is_known: Callable[[Term], bool]
    ) -> tuple[tuple[Atom, ...], list[Argument], list[Term]] | None:
        """The atoms over canonical arguments, those arguments, and the terms they stand for."""
        holes: dict[Term, Argument] = {}
        serial = count()

        def abstract(term: Term, argument: Argument, hint: str, depth: int) -> Term:
            if isinstance(term, Ctor | Offset) and depth < MAX_PATTERN_DEPTH and not is_known(term):
                if isinstance(term, Offset):
                    return replace(term, base=abstract(term.base, argument, hint, depth + 1))
                fields = zip(term.args, term.fields, strict=True)
                args = tuple(abstract(arg, argument, name, depth + 1) for arg, name in fields)
                return replace(term, args=args, type=canonical().type(term.type))
            if term not in holes:
                name = f"{hint if hint.isidentifier() else 'x'}#c{next(serial)}"
                holes[term] = Argument(Var(name, canonical().type(term.type)), argument.role)
            return holes[term].variable

        def canonical() -> Substitution:
            return Substitution(
                {t.name: a.variable for t, a in holes.items() if isinstance(t, Var)}
            )

        parts = []
        for atom in atoms:
            relation = self._extract.relations[atom.relation]
            pairs = zip(atom.args, relation.args, strict=True)
            args = (abstract(term, arg, hint_of(arg.variable.name), 0) for term, arg in pairs)
            parts.append(Atom(atom.relation, tuple(args)))
        statics = {a.variable.name for a in holes.values() if a.role != "data"}
        if any(a.variable.type.code.uses - statics for a in holes.values()):
            return None
        return tuple(parts), list(holes.values()), list(holes)

    def has_room_for(self, parts: tuple[Atom, ...], caller: int) -> bool:
        """A conjunction that grew inside its own rules would go on growing."""
        if parts in self._made:
            return True
        relations = {part.relation for part in parts}
        alike = sum({part.relation for part in made} == relations for made in self._made)
        own = next((len(made) for made, id in self._made.items() if id == caller), MAX_PARTS)
        return alike < MAX_VARIANTS and (len(parts) <= max(own, 2) or len(relations) == len(parts))

    def relation(self, parts: tuple[Atom, ...], args: list[Argument]) -> int | None:
        if parts not in self._made:
            relation = self._build(parts, tuple(args))
            self._made[parts] = self._extract.add(relation, parts) if relation else None
        return self._made[parts]

    def _build(self, parts: tuple[Atom, ...], args: tuple[Argument, ...]) -> Relation | None:
        relations = [self._extract.relations[part.relation] for part in parts]
        if any(r.problem or any(rule.problem for rule in r.rules) for r in relations):
            return None
        statics = {arg.variable.name for arg in args if arg.role != "data"}
        variables = tuple(arg.variable for arg in args)
        start = Rule("", None, tuple(v for v in variables if v.name not in statics), (), variables)
        # Each partial rule carries the parts as it has refined them, and the proofs so far.
        partial: list[tuple[Rule, tuple[Atom, ...], list[Code | None]]] = [(start, parts, [])]
        for index, relation in enumerate(relations):
            extended = []
            for rule, atoms, proofs in partial:
                for case in relation.rules_at(atoms[index].args):
                    unifier = Unifier(rigid=statics)
                    if any(map(clash, case.conclusion, atoms[index].args, strict=False)):
                        continue
                    if unifier.unify_all(case.conclusion, atoms[index].args):
                        by = unifier.substitution
                        proof = None if unifier.residue else case.proof
                        extended.append((
                            _joined(rule, case, relation, unifier).substitute(by),
                            tuple(atom.substitute(by) for atom in atoms),
                            [p and by.code(p) for p in [*proofs, proof]],
                        ))  # fmt: skip
            if len(extended) > MAX_RULES:
                return None
            partial = extended
        codes = [r.at(part.args).code(r.code) for r, part in zip(relations, parts, strict=True)]
        return Relation(
            "combined",
            " and ".join(dict.fromkeys(r.label for r in relations)),
            "".join(r.stem[:1].upper() + r.stem[1:] for r in relations),
            relations[0].position,
            args,
            codes[0] if len(codes) == 1 else join(" ∧ ", (code.atomic() for code in codes)),
            tuple(
                replace(rule, proof=_conjunction(proofs)).renamed() for rule, _, proofs in partial
            ),
            (),
        )


def _joined(rule: Rule, case: Rule, relation: Relation, unifier: Unifier) -> Rule:
    residue = tuple(equation(left, right, hint=True) for left, right in unifier.residue)
    name = f"{relation.name}.{case.name}" if relation.kind == "inductive" else ""
    return replace(
        rule,
        name=RULE_SEPARATOR.join(filter(None, [rule.name, name])),
        position=rule.position or case.position,
        variables=case.variables + rule.variables,
        premises=rule.premises + case.premises + residue,
    )


def _conjunction(proofs: list[Code | None]) -> Code | None:
    present = [proof for proof in proofs if proof]
    if len(present) < len(proofs):
        return None
    return present[0] if len(present) == 1 else cat("⟨", join(", ", present), "⟩")
