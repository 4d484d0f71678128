"""The modes that are derived for a relation when the user names none."""

from leanbridge.compiler.ir.model import Extract
from leanbridge.compiler.ir.terms import Ctor
from leanbridge.compiler.planning.plan import Mode


def natural_modes(id: int, extract: Extract) -> list[Mode]:
    """A checker; a producer of the last argument; and one of the argument that the rules are about.

    For a typing judgment these are checking, inference and generating terms of a type. Where the
    two arguments have one type, as in a step relation, the third mode produces both.
    """
    relation = extract.relations[id]
    mentioned = frozenset().union(*(v.type.code.uses for v in relation.variables))
    data = [
        i
        for i, arg in enumerate(relation.args)
        if arg.role == "data" and arg.variable.name not in mentioned
    ]
    if not data:
        return [Mode(id)]

    def constructors(index: int) -> int:
        terms = [rule.conclusion[index] for rule in relation.rules if not rule.problem]
        return len({term.name for term in terms if isinstance(term, Ctor)})

    last, subject = data[-1], max(reversed(data), key=constructors)
    alike = relation.variables[last].type.code == relation.variables[subject].type.code
    outputs = [(), (last,), (subject, last) if alike else (subject,)]
    return list(dict.fromkeys(Mode(id, frozenset(positions)) for positions in outputs))
