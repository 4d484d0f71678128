"""First-order unification of terms."""

from collections.abc import Container, Iterable

from leanbridge.compiler.ir.terms import (
    Call,
    Ctor,
    Lit,
    Offset,
    Substitution,
    Term,
    Var,
    is_inside,
    number,
    offset,
)


class Unifier:
    """Grows a most general unifier. Variables on the right are replaced in preference."""

    def __init__(self, rigid: Container[str] = ()) -> None:
        self.bindings: dict[str, Term] = {}
        self.residue: list[tuple[Term, Term]] = []
        """Equations about function calls, which unification can neither solve nor refute."""
        self._rigid = rigid
        self._substitution: Substitution | None = None

    @property
    def substitution(self) -> Substitution:
        if self._substitution is None:
            self._substitution = Substitution(self.bindings)
        return self._substitution

    def unify_all(self, lefts: Iterable[Term], rights: Iterable[Term]) -> bool:
        return all(self.unify(left, right) for left, right in zip(lefts, rights, strict=True))

    def unify(self, left: Term, right: Term) -> bool:
        """False only if the two can never be equal."""
        if self.bindings:
            left, right = self.substitution.each((left, right))
        if left == right:
            return True
        for variable, value in ((right, left), (left, right)):
            if isinstance(variable, Var) and variable.name not in self._rigid:
                if is_inside(variable, value):
                    return False
                if variable.name not in value.code.uses:
                    self._bind(variable, value)
                    return True
        if isinstance(left, Var | Call) or isinstance(right, Var | Call):
            self.residue.append((left, right))
            return True
        return self._decompose(left, right)

    def _decompose(self, left: Term, right: Term) -> bool:
        match left, right:
            case Ctor(), Ctor():
                return left.name == right.name and self.unify_all(left.args, right.args)
            case Offset(), Offset():
                common = min(left.by, right.by)
                return self.unify(
                    offset(left.base, left.by - common), offset(right.base, right.by - common)
                )
            case (Offset() as sum, Lit(int(value))) | (Lit(int(value)), Offset() as sum):
                return value >= sum.by and self.unify(number(value - sum.by, sum.type), sum.base)
        return False

    def _bind(self, variable: Var, value: Term) -> None:
        single = Substitution({variable.name: value})
        self.bindings = {
            name: single.term(term) if variable.name in term.code.uses else term
            for name, term in self.bindings.items()
        } | {variable.name: value}
        self._substitution = None


def clash(left: Term, right: Term) -> bool:
    """A quick test that two terms cannot be equal, whatever their variables are."""
    if isinstance(left, Ctor) and isinstance(right, Ctor):
        return left.name != right.name or any(map(clash, left.args, right.args, strict=False))
    return isinstance(left, Lit) and isinstance(right, Lit) and left.value != right.value
