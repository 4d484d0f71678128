"""The functions and connectives that rules use, each in Lean and in Python."""

import operator as op
from itertools import pairwise

from .values import BOOL, COLOR, COLORS, FIN, INT, LIST, NAT, OPTION, PAIR, POINT, SMALL, TREE, keys

TEST = "a proposition with a Decidable instance"
PROP = "Prop"

PRELUDE = """\
set_option linter.unusedVariables false
inductive Color | red | green | blue deriving DecidableEq
inductive Tree | leaf | node (left : Tree) (key : Nat) (right : Tree) deriving DecidableEq
structure Point where
  x : Nat
  y : Nat
  deriving DecidableEq
def Color.next : Color → Color | .red => .green | .green => .blue | .blue => .red
def Tree.keys : Tree → List Nat | .leaf => [] | .node l k r => l.keys ++ k :: r.keys
def Tree.depth : Tree → Nat | .leaf => 0 | .node l _ r => max l.depth r.depth + 1
def Tree.mirror : Tree → Tree | .leaf => .leaf | .node l k r => .node r.mirror k l.mirror
def double : Nat → Nat | 0 => 0 | n + 1 => double n + 2
def total : List Nat → Nat | [] => 0 | x :: xs => x + total xs
def isEven : Nat → Bool | 0 => true | 1 => false | n + 2 => isEven n
def sorted : List Nat → Bool | x :: y :: ys => x ≤ y && sorted (y :: ys) | _ => true
def Near (a b : Nat) : Prop := a ≤ b + 1 ∧ b ≤ a + 1
def Divides (a b : Nat) : Prop := ∃ k, k ≤ b ∧ b = a * k
def Below (n : Nat) : Tree → Prop | .leaf => True | .node l k r => k < n ∧ Below n l ∧ Below n r
structure Between (lo x hi : Nat) : Prop where
  above : lo ≤ x
  below : x < hi
"""


def depth(tree):
    return 0 if tree is None else max(depth(tree[0]), depth(tree[2])) + 1


def mirror(tree):
    return tree and (mirror(tree[2]), tree[1], mirror(tree[0]))


# Each row is (Lean text, argument types, meaning), under the type of its result.

PATTERNS = {
    NAT: [
        ("{} + 1", [NAT], lambda a: a + 1),
        ("{} + 2", [NAT], lambda a: a + 2),
        ("Nat.succ {}", [NAT], lambda a: a + 1),
        ("2 * {}", [NAT], lambda a: 2 * a),
        ("{} + {}", [NAT, NAT], op.add),
        ("double {}", [NAT], lambda a: 2 * a),
    ],
    INT: [
        ("{} + 1", [INT], lambda a: a + 1),
        ("{} - 2", [INT], lambda a: a - 2),
        ("-{}", [INT], op.neg),
        ("(({} : Nat) : Int)", [NAT], lambda a: a),
    ],
    OPTION: [("some {}", [NAT], lambda a: (a,))],
    PAIR: [("{}, {}", [NAT, BOOL], lambda a, b: (a, b))],
    POINT: [("Point.mk {} {}", [NAT, NAT], lambda a, b: (a, b))],
    LIST: [
        ("{} :: {}", [NAT, LIST], lambda x, xs: (x, *xs)),
        ("[{}]", [NAT], lambda x: (x,)),
        ("{} ++ {}", [LIST, LIST], op.add),
        ("List.reverse {}", [LIST], lambda xs: xs[::-1]),
    ],
    TREE: [("Tree.node {} {} {}", [TREE, NAT, TREE], lambda *fields: fields)],
}
"""Operations whose arguments are among the `parts` of their result."""

_OTHERS = {
    NAT: [
        ("{} * {}", [NAT, NAT], op.mul),
        ("{} - {}", [NAT, NAT], lambda a, b: max(a - b, 0)),
        ("{} - 1", [NAT], lambda a: max(a - 1, 0)),
        ("{} % {}", [NAT, NAT], lambda a, b: a % b if b else a),
        ("{} % 2", [NAT], lambda a: a % 2),
        ("{} / 2", [NAT], lambda a: a // 2),
        ("max {} {}", [NAT, NAT], max),
        ("min {} {}", [NAT, NAT], min),
        ("Int.toNat {}", [INT], lambda a: max(a, 0)),
        ("Int.natAbs {}", [INT], abs),
        ("{}.val", [FIN], lambda a: a),
        ("Option.getD {} {}", [OPTION, NAT], lambda o, a: o[0] if o else a),
        ("{}.1", [PAIR], lambda p: p[0]),
        ("{}.x", [POINT], lambda p: p[0]),
        ("{}.y", [POINT], lambda p: p[1]),
        ("{}.length", [LIST], len),
        ("total {}", [LIST], sum),
        ("Tree.depth {}", [TREE], depth),
    ],
    INT: [
        ("{} + {}", [INT, INT], op.add),
        ("{} - {}", [INT, INT], op.sub),
        ("{} * {}", [INT, INT], op.mul),
        ("{} % 2", [INT], lambda a: a % 2),
        ("{} / 2", [INT], lambda a: a // 2),
    ],
    BOOL: [
        ("!{}", [BOOL], op.not_),
        ("{} && {}", [BOOL, BOOL], op.and_),
        ("{} || {}", [BOOL, BOOL], op.or_),
        ("{} == {}", [NAT, NAT], op.eq),
        ("{} != {}", [COLOR, COLOR], op.ne),
        ("decide {}", [TEST], bool),
        ("isEven {}", [NAT], lambda a: a % 2 == 0),
        ("sorted {}", [LIST], lambda xs: all(a <= b for a, b in pairwise(xs))),
        ("List.contains {} {}", [LIST, NAT], op.contains),
        ("Option.isSome {}", [OPTION], bool),
        ("{}.2", [PAIR], lambda p: p[1]),
    ],
    FIN: [("{} + {}", [FIN, FIN], lambda a, b: (a + b) % 3)],
    COLOR: [("Color.next {}", [COLOR], lambda c: COLORS[(COLORS.index(c) + 1) % 3])],
    OPTION: [
        ("List.head? {}", [LIST], lambda xs: xs[:1] or None),
        ("{}[({} : Nat)]?", [LIST, NAT], lambda xs, i: xs[i : i + 1] or None),
    ],
    POINT: [("{{ {} with y := {} : Point }}", [POINT, NAT], lambda p, y: (p[0], y))],
    LIST: [
        ("List.tail {}", [LIST], lambda xs: xs[1:]),
        ("List.take {} {}", [NAT, LIST], lambda n, xs: xs[:n]),
        ("Tree.keys {}", [TREE], keys),
    ],
    TREE: [("Tree.mirror {}", [TREE], mirror)],
}

_ORDER = {"<": op.lt, "≤": op.le, ">": op.gt, "≥": op.ge}
_EQUALITY = {"=": op.eq, "≠": op.ne}

OPERATIONS = {
    **{
        kind: [
            *PATTERNS.get(kind, []),
            *_OTHERS.get(kind, []),
            ("if {} then {} else {}", [TEST, kind, kind], lambda c, a, b: a if c else b),
        ]
        for kind in SMALL
    },
    TEST: [
        *((f"{{}} {s} {{}}", [k, k], f) for s, f in _ORDER.items() for k in (NAT, INT, FIN)),
        *((f"{{}} {s} {{}}", [k, k], f) for s, f in _EQUALITY.items() for k in SMALL),
        ("{} ∈ {}", [NAT, LIST], lambda x, xs: x in xs),
        ("{} ∉ {}", [NAT, LIST], lambda x, xs: x not in xs),
        ("{} = true", [BOOL], bool),
        ("{} = false", [BOOL], op.not_),
        ("List.Nodup {}", [LIST], lambda xs: len(set(xs)) == len(xs)),
        ("List.Pairwise (· < ·) {}", [LIST], lambda xs: all(a < b for a, b in pairwise(xs))),
        ("List.Perm {} {}", [LIST, LIST], lambda xs, ys: sorted(xs) == sorted(ys)),
    ],
    PROP: [
        ("Near {} {}", [NAT, NAT], lambda a, b: abs(a - b) <= 1),
        ("Divides {} {}", [NAT, NAT], lambda a, b: b % a == 0 if a else b == 0),
        ("Below {} {}", [NAT, TREE], lambda n, t: all(k < n for k in keys(t))),
        ("Between {} {} {}", [NAT, NAT, NAT], lambda lo, x, hi: lo <= x < hi),
    ],
}

CONNECTIVES = [
    ("{} ∨ {}", [PROP, PROP], op.or_),
    ("{} ∧ {}", [PROP, PROP], op.and_),
    ("¬ {}", [PROP], op.not_),
    ("{} ↔ {}", [PROP, PROP], op.eq),
    ("{} → {}", [PROP, PROP], lambda p, q: q or not p),
    ("if {} then {} else {}", [TEST, PROP, PROP], lambda c, p, q: p if c else q),
]

CASES = {
    NAT: ([("0", []), ("{} + 1", [NAT])], lambda n: (1, [n - 1]) if n else (0, [])),
    OPTION: ([("none", []), ("some {}", [NAT])], lambda o: (1, o) if o else (0, [])),
    COLOR: ([("Color.red", []), ("_", [])], lambda c: (int(c != "red"), [])),
    PAIR: ([("({}, {})", [NAT, BOOL])], lambda p: (0, p)),
    LIST: (
        [("[]", []), ("{} :: {}", [NAT, LIST])],
        lambda xs: (1, [xs[0], xs[1:]]) if xs else (0, []),
    ),
    TREE: (
        [("Tree.leaf", []), ("Tree.node {} {} {}", [TREE, NAT, TREE])],
        lambda t: (1, t) if t else (0, []),
    ),
}
"""The arms of a `match`, and a function from a value to its arm's index and fields."""
