"""Makes random relations whose meaning is finite."""

import operator as op
from itertools import count, product

from .model import Binder, Relation, Rule, Term, apply, call, constant, declare, excerpt, variable
from .operations import CASES, CONNECTIVES, OPERATIONS, PATTERNS, PROP, TEST, depth
from .oracle import TooLarge, assignments, consequences, solve
from .values import (
    BOOL,
    FINITE,
    INT,
    LIST,
    NAT,
    OPTION,
    PAIR,
    POINT,
    SMALL,
    TREE,
    lists,
    parts,
    trees,
)

KINDS = [*SMALL, NAT, NAT, NAT, NAT, NAT, INT, LIST, LIST]

MAX_CALLEE_TEXT = 600
"""Longer relations are not called, since each question compiles all that it depends on."""

# Ways to bound a variable `{0}` by a number `{1}`: the premises, and exactly the values they allow.
BOUNDS = {
    NAT: [
        (["{0} < {1}"], range),
        (["{0} ≤ {1}"], lambda n: range(n + 1)),
        (["{1} ≥ {0} + 1"], range),
        (["¬ {1} < {0}"], lambda n: range(n + 1)),
        (["{0} - 1 < {1}"], lambda n: range(n + 1) if n else []),
        (["2 * {0} ≤ {1} + 3"], lambda n: range((n + 3) // 2 + 1)),
        (["{1} < {0}", "{0} < {1} + 4"], lambda n: range(n + 1, n + 4)),
        (["{0} = {1} ∨ {0} = 1"], lambda n: [n, 1]),
        (["{0} ∈ List.range {1}"], range),
        (["Between 1 {0} {1}"], lambda n: range(1, n)),
    ],
    INT: [
        (["-2 ≤ {0}", "{0} < Int.ofNat {1}"], lambda n: range(-2, n)),
        (["-3 < {0} ∧ {0} + (({1} : Nat) : Int) ≤ 2"], lambda n: range(-2, 3 - n)),
        (["-3 ≤ 2 * {0}", "3 * {0} < (({1} : Nat) : Int)"], lambda n: range(-1, (n + 2) // 3)),
        (["{0}.natAbs < {1}"], lambda n: range(1 - n, n)),
    ],
    OPTION: [
        (["∀ e ∈ {0}, e < {1}"], lambda n: [None, *product(range(n))]),
        (
            ["match (generalizing := false) {0} with | none => False | some e => e < {1}"],
            lambda n: product(range(n)),
        ),
    ],
    PAIR: [(["{0}.1 < {1}"], lambda n: product(range(n), FINITE[BOOL]))],
    POINT: [
        (["{0}.x < {1}", "{0}.y ≤ 1"], lambda n: product(range(n), range(2))),
        (["{0}.x + {0}.y = {1}"], lambda n: [(x, n - x) for x in range(n + 1)]),
    ],
    LIST: [
        (["{0}.length ≤ 2", "∀ e ∈ {0}, e < {1}"], lambda n: lists(2, n)),
        (["{0}.length = 2", "∀ e ∈ {0}, e < {1}"], lambda n: product(range(n), repeat=2)),
        (["List.Perm {0} [{1}, 1]"], lambda n: [(n, 1), (1, n)]),
    ],
    TREE: [
        (["{0}.depth ≤ 1", "Below {1} {0}"], lambda n: trees(1, n)),
        (["{0}.keys = [{1}]"], lambda n: [(None, n, None)]),
        (["{0}.depth < 3", "∀ e ∈ {0}.keys, e < 1"], lambda n: trees(2, 1)),
    ],
}

MEASURES = {
    NAT: ("{} < 5", lambda n: n < 5),
    INT: ("Int.natAbs {} < 4", lambda n: abs(n) < 4),
    LIST: ("List.length {} < 3", lambda xs: len(xs) < 3),
    TREE: ("Tree.depth {} < 2", lambda t: depth(t) < 2),
}
"""Premises that stop a recursive rule from growing its arguments for ever."""


class Maker:
    """`groups` holds the relations made so far, and `tables` the rows of each."""

    def __init__(self, random):
        self.random = random
        self.groups = []
        self.tables = {}
        self.relations = []
        self.callees = []
        self._numbers = count()

    def add_group(self):
        """Tries until the meaning is finite and most rules add to it."""
        recursive = self.chance(0.55)
        size = 2 if recursive and self.chance(0.25) else 1
        while True:
            first = len(self.relations)
            group = [Relation(f"R{first + i}", self.signature(), []) for i in range(size)]
            for relation in group:
                relation.rules.extend(self.rule(relation, []) for _ in range(self.pick([1, 1, 2])))
                for _ in range(self.pick([1, 1, 2]) if recursive else 0):
                    relation.rules.append(self.recursive_rule(relation, group))
                self.random.shuffle(relation.rules)
            try:
                tables = solve(group, self.tables)
                idle = sum(not consequences(rule, tables) for r in group for rule in r.rules)
            except TooLarge:
                continue
            if self.chance(0.2**idle) and (len(tables[group[0].name]) > 2 or self.chance(0.2)):
                self.groups.append(group)
                self.relations += group
                self.tables = tables
                if len(excerpt(self.groups, group[0].name)) < MAX_CALLEE_TEXT:
                    self.callees += group
                return

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices)

    def fresh(self, kind):
        return variable(kind, f"v{next(self._numbers)}")

    def signature(self):
        if self.chance(0.2):
            return [self.pick(KINDS)] * 2
        return [self.pick(KINDS) for _ in range(self.pick([1, 1, 2, 2, 2, 3]))]

    def recursive_rule(self, relation, group):
        kinds = relation.kinds
        if len(kinds) == 2 and kinds[0] == kinds[1] and self.chance(0.7):
            a, b, c = (self.fresh(kinds[0]) for _ in range(3))
            binders = [self.matching(relation, [a, b], [[a], [b]])]
            if self.chance(0.4):
                return Rule(binders, binders[0].premises, [b, a])
            binders.append(self.matching(relation, [b, c], [[], [c]]))
            return Rule(binders, [p for binder in binders for p in binder.premises], [a, c])
        return self.rule(relation, group)

    def rule(self, relation, group):
        """A rule that calls `group`, positively, unless that is empty."""
        self._numbers = count()
        binders, scope, premises = [], [], []

        def bind(binder):
            binders.append(binder)
            scope.extend(binder.variables)
            premises.extend(binder.premises)

        for _ in range(self.pick([1, 1, 1, 2]) if group else 0):
            bind(self.calling(self.pick(group), scope))
        if group and self.chance(0.5):
            growing = [v for v in scope if v.kind in MEASURES]
            premises += [apply(TEST, *MEASURES[v.kind], v) for v in growing]
        for _ in range(self.pick([0, 0, 1] if group else [0, 1, 1, 2, 2, 3])):
            bind(self.binder(self.pick([*relation.kinds, NAT, self.pick(KINDS)]), scope))
        for _ in range(self.pick([0, 1, 1, 2]) if scope else 0):
            premises.append(self.prop(scope, self.pick([0, 1, 1, 2])))
        if group and scope and self.chance(0.15):
            element = self.fresh(NAT)
            body = self.call(self.pick(group), [*scope, element])
            premises.append(self.quantify("∀", self.member(element, scope), body))
        if self.chance(0.5):
            self.random.shuffle(premises)
        conclusion = [self.term(kind, scope, self.pick([0, 1, 1, 2])) for kind in relation.kinds]
        return Rule(binders, premises, conclusion)

    def binder(self, kind, scope):
        if self.callees and self.chance(0.35):
            return self.calling(self.pick(self.callees), scope)
        if scope and self.chance(0.25):
            return self.equation(kind, scope)
        new = self.fresh(kind)
        if kind in FINITE:
            return Binder([new], [], lambda env: product(FINITE[kind]))
        if kind == NAT and self.chance(0.15):
            return self.member(new, scope)
        texts, allowed = self.pick(BOUNDS[kind])
        limit = constant(NAT, self.pick([2, 3, 4]))
        if scope and self.chance(0.4):
            limit = self.term(NAT, scope, 1)

        def candidates(env):
            if limit.value(env) > 12:
                raise TooLarge
            return product(allowed(limit.value(env)))

        # The candidates are exact, so the premises have nothing left to reject.
        premises = [
            Term(PROP, f"({text.format(new.text, limit.text)})", lambda env: True) for text in texts
        ]
        return Binder([new], premises, candidates)

    def member(self, new, scope):
        items = self.term(LIST, scope, 1)
        premise = apply(TEST, "{} ∈ {}", lambda x, xs: x in xs, new, items)
        return Binder([new], [premise], lambda env: product(set(items.value(env))))

    def equation(self, kind, scope):
        known, new = self.term(kind, scope, 2), []
        sides = [self.pattern(kind, [], new, 1), known]
        self.random.shuffle(sides)
        premise = apply(TEST, "{} = {}", op.eq, *sides)
        return Binder(new, [premise], lambda env: fillings(new, kind, known.value(env)))

    def calling(self, relation, scope):
        columns = [[] for _ in relation.kinds]
        arguments = []
        for kind, new in zip(relation.kinds, columns, strict=True):
            repeated = [v for column in columns for v in column if v.kind == kind]
            if repeated and self.chance(0.15):
                arguments.append(self.pick(repeated))
            elif scope and self.chance(0.3):
                arguments.append(self.term(kind, scope, 1))
            else:
                arguments.append(self.pattern(kind, scope, new, self.pick([0, 0, 0, 1, 1, 2])))
        return self.matching(relation, arguments, columns)

    def matching(self, relation, arguments, columns):
        """`columns` has the variables that each argument brings in."""

        def candidates(env):
            return {
                sum(filled, ())
                for row in env[relation.name]
                for filled in product(*map(fillings, columns, relation.kinds, row, strict=False))
            }

        new = [v for column in columns for v in column]
        return Binder(new, [call(relation, arguments)], candidates)

    def pattern(self, kind, scope, new, height):
        if height and kind in PATTERNS and len(new) < 2:
            template, kinds, meaning = self.pick(PATTERNS[kind])
            fields = [self.pattern(k, scope, new, height - 1) for k in kinds]
            return apply(kind, template, meaning, *fields)
        if new and self.chance(0.3):
            return self.term(kind, [*scope, *new], 0)
        new.append(self.fresh(kind))
        return new[-1]

    def term(self, kind, scope, height):
        if kind == PROP:
            return self.prop(scope, height)
        own = [v for v in scope if v.kind == kind]
        if kind == TEST or (scope and (self.chance(0.6) if own else True) and height > 0):
            return self.operation(kind, OPERATIONS[kind], scope, height - 1)
        if own and self.chance(0.85):
            return self.pick(own)
        return constant(kind, self.pick(SMALL[kind]))

    def operation(self, kind, rows, scope, height):
        """Prefers an operation that can take a variable in scope."""
        present = {v.kind for v in scope}
        fitting = [row for row in rows if present & set(row[1])]
        template, kinds, meaning = self.pick(fitting if fitting and self.chance(0.9) else rows)
        arguments = [self.term(k, scope, height) for k in kinds]
        if len(arguments) == 2 and arguments[0].text == arguments[1].text:
            arguments[1] = self.term(kinds[1], scope[:-1], height)
        return apply(kind, template, meaning, *arguments)

    def call(self, relation, scope):
        return call(relation, [self.term(k, scope, self.pick([0, 0, 1])) for k in relation.kinds])

    def prop(self, scope, height):
        roll = self.random.random()
        if height <= 0:
            if roll < 0.3 and self.callees:
                return self.call(self.pick(self.callees), scope)
            if roll > 0.85:
                return self.operation(PROP, OPERATIONS[PROP], scope, self.pick([0, 1]))
            return self.term(TEST, scope, self.pick([1, 2]))
        if roll < 0.55:
            return self.operation(PROP, CONNECTIVES, scope, height - 1)
        if roll < 0.8:
            binder = self.binder(self.pick([NAT, self.pick(KINDS)]), scope)
            body = self.prop([*scope, *binder.variables], height - 1)
            return self.quantify(self.pick("∀∃"), binder, body) if binder.variables else body
        if roll < 0.9:
            return self.match(scope, height - 1)
        new = self.fresh(self.pick(KINDS))
        bound, body = self.term(new.kind, scope, 1), self.prop([*scope, new], height - 1)
        return Term(
            PROP,
            f"(let {new.text} : {new.kind} := {bound.text}; {body.text})",
            lambda env: body.value(env | {new.text: bound.value(env)}),
        )

    def quantify(self, symbol, binder, body):
        joint, combine = (" → ", all) if symbol == "∀" else (" ∧ ", any)
        chain = joint.join(p.text for p in [*binder.premises, body])
        return Term(
            PROP,
            f"({symbol}{declare(binder.variables)}, {chain})",
            lambda env: combine(body.value(inner) for inner in assignments(binder, env)),
        )

    def match(self, scope, height):
        kind = self.pick([v.kind for v in scope if v.kind in CASES] or list(CASES))
        subject, (shapes, split) = self.term(kind, scope, 1), CASES[kind]
        arms, text = [], f"match (generalizing := false) ({subject.text} : {kind}) with"
        for template, kinds in shapes:
            new = [self.fresh(k) for k in kinds]
            names, body = [v.text for v in new], self.prop([*scope, *new], height)
            arms.append((names, body))
            text += f" | {template.format(*names)} => {body.text}"

        def value(env):
            index, fields = split(subject.value(env))
            names, body = arms[index]
            return body.value(env | dict(zip(names, fields, strict=True)))

        return Term(PROP, f"({text})", value)


def fillings(variables, kind, value):
    """Every way that a pattern's variables might be filled for it to equal `value`."""
    found = parts(kind, value) if variables else ()
    return product(*([part for k, part in found if k == v.kind] for v in variables))
