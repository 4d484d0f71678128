"""What relations mean: a naive least fixed point, which shares no code with leanbridge.

Nothing is cut off. A variable ranges over every value that its binder's premises allow, and a
result is given only once no rule adds a row, so a row that is absent has no derivation.
"""

from .values import weight

MAX_ROWS = 60
MAX_WEIGHT = 30
MAX_ASSIGNMENTS = 5000


class TooLarge(Exception):
    """The relation may be infinite, and is of no use to the test."""


def assignments(binder, env):
    names = [variable.text for variable in binder.variables]
    for values in binder.candidates(env):
        extended = env | dict(zip(names, values, strict=True))
        if all(premise.value(extended) for premise in binder.premises):
            yield extended


def consequences(rule, tables):
    envs = [tables]
    for binder in rule.binders:
        envs = [extended for env in envs for extended in assignments(binder, env)]
        if len(envs) > MAX_ASSIGNMENTS:
            raise TooLarge
    return {
        tuple(term.value(env) for term in rule.conclusion)
        for env in envs
        if all(premise.value(env) for premise in rule.premises)
    }


def solve(group, earlier):
    """`earlier`, with the rows of each relation of a group whose own calls are all positive."""
    tables = earlier | {relation.name: set() for relation in group}
    while True:
        found = {
            relation.name: set().union(*(consequences(rule, tables) for rule in relation.rules))
            for relation in group
        }
        if any(len(r) > MAX_ROWS or any(weight(x) > MAX_WEIGHT for x in r) for r in found.values()):
            raise TooLarge
        if all(rows == tables[name] for name, rows in found.items()):
            return tables
        tables = tables | found
