"""Random specifications, against a count over all functions that uses neither tables nor Z3."""

from itertools import product
from math import log
from random import Random
from statistics import fmean

import pytest

from leanbridge import score_tightness
from leanbridge.analyses.tightness import solving
from leanbridge.analyses.tightness.constraints import Store

SIZE = 3
ELEMENTS = range(SIZE)


def term(chance, names, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(names)
    return "f", term(chance, names, depth - 1)


def formula(chance, names, depth, nesting):
    if depth == 0:
        sides = [("f", term(chance, names, nesting)), term(chance, names, nesting + 1)]
        return ("=", *sides) if chance.random() < 0.7 else ("p", sides[0])
    kind = chance.choice(["and", "or", "or", "implies", "implies", "iff", "not", "any", "all"])
    if kind in ("any", "all"):
        name = f"v{len(names)}"
        return kind, name, formula(chance, [*names, name], depth - 1, nesting)
    parts = range(1 if kind == "not" else 2)
    return kind, *(formula(chance, names, chance.randrange(depth), nesting) for _ in parts)


def theorem(chance, constants):
    return "all", "x", formula(chance, ["x", "x", *constants], 2, chance.randrange(2))


def meaning(tree, given):
    match tree:
        case str():
            return given[tree]
        case "f" | "p", argument:
            return given[tree[0]][meaning(argument, given)]
        case "any" | "all", name, body:
            cases = (meaning(body, given | {name: value}) for value in ELEMENTS)
            return any(cases) if tree[0] == "any" else all(cases)
        case "not", inner:
            return not meaning(inner, given)
    left, right = (meaning(side, given) for side in tree[1:])
    return {"and": left and right, "or": left or right, "implies": left <= right}.get(
        tree[0], left == right
    )


def reworded(tree):
    match tree:
        case "=", left, right:
            return "=", right, left
        case "implies", left, right:
            return "or", reworded(right), ("not", reworded(left))
        case "and", left, right:
            return "not", ("implies", reworded(left), ("not", reworded(right)))
        case "iff", left, right:
            return "or", ("and", left, right), ("not", ("or", left, right))
        case "any" | "all", name, body:
            return "not", ({"any": "all", "all": "any"}[tree[0]], name, ("not", reworded(body)))
    return "not", ("not", tree)


def text(tree, is_lean):
    match tree:
        case str():
            return tree
        case "f" | "p", argument:
            inner = text(argument, is_lean)
            return f"({tree[0]} {inner})" if is_lean else f"{tree[0]}({inner})"
        case "any" | "all", name, body:
            sign = "∃" if tree[0] == "any" else "∀"
            return f"({sign} {name} : S {',' if is_lean else '.'} {text(body, is_lean)})"
        case "not", inner:
            return f"(¬ {text(inner, is_lean)})"
    sign = {"=": "=", "and": "∧", "or": "∨", "implies": "→", "iff": "↔"}[tree[0]]
    return f"({text(tree[1], is_lean)} {sign} {text(tree[2], is_lean)})"


def counted(theorems, given):
    """The score, or None if no function meets the theorems."""
    tables = product(ELEMENTS, repeat=SIZE)
    models = [f for f in tables if all(meaning(each, given | {"f": f}) for each in theorems)]
    columns = zip(*models, strict=True)
    return fmean(1 - log(len(set(each))) / log(SIZE) for each in columns) if models else None


def fol_score(folder, theorems):
    axioms = "".join(f"axiom {text(each, False)}.\n" for each in theorems)
    path = folder / "random.fol"
    path.write_text(f"sort S. const a : S. rel p : S. func f : S -> S.\n{axioms}", "utf-8")
    return score_tightness(path, "f", epsilon=0).targets[0].tightness


@pytest.mark.parametrize("seed", range(25))
def test_fol_scores_are_the_mean_over_interpretations(seed, tmp_path):
    chance = Random(seed)
    theorems = [theorem(chance, ["a"]) for _ in range(chance.randint(1, 2))]
    others = product(ELEMENTS, product((False, True), repeat=SIZE))
    scores = [s for a, p in others if (s := counted(theorems, {"a": a, "p": p})) is not None]
    expected = pytest.approx(fmean(scores)) if scores else None
    assert fol_score(tmp_path, theorems) == expected
    assert fol_score(tmp_path, list(map(reworded, theorems))) == expected


GIVEN = {"S.a": 0, "S.b": 1, "S.c": 2, "p": (True, True, False)}
PRELUDE = """\
inductive S | a | b | c
inductive p : S → Prop | a : p .a | b : p .b
opaque f : S → S := id
"""


def lean_target(folder, theorems):
    statements = "".join(
        f"theorem t{number} : {text(each, True)} := sorry\n" for number, each in enumerate(theorems)
    )
    (folder / "Random.lean").write_text(PRELUDE + statements, "utf-8")
    (target,) = score_tightness(folder / "Random.lean", "f", epsilon=0).targets
    assert target.unevaluated == ()
    return target


@pytest.mark.parametrize("seed", range(6))
def test_wording_is_irrelevant_and_a_further_theorem_never_lowers_the_score(seed, tmp_path):
    chance, theorems = Random(seed), []
    while len(theorems) < 3:
        more = [*theorems, theorem(chance, ["S.a", "S.b", "S.c"])]
        theorems = more if counted(more, GIVEN) is not None else theorems
    fewer, whole = (lean_target(tmp_path, theorems[:count]).tightness for count in (1, 3))
    assert whole == pytest.approx(counted(theorems, GIVEN))
    assert fewer == pytest.approx(counted(theorems[:1], GIVEN))
    assert fewer <= whole
    assert lean_target(tmp_path, list(map(reworded, theorems))).tightness == whole


def test_z3_agrees_with_plain_evaluation(tmp_path, monkeypatch):
    path = tmp_path / "Plain.lean"
    path.write_text(
        "opaque g : List Nat → List Nat\n"
        "theorem ordered (xs : List Nat) : (g xs).Pairwise (· ≤ ·) := sorry\n"
        "theorem as_long (xs : List Nat) : (g xs).length = xs.length := sorry\n",
        "utf-8",
    )
    questions, explore = [], solving.explore
    monkeypatch.setattr(solving, "explore", lambda *a, **k: questions.append(explore(*a, **k)))
    (plain,) = score_tightness(path, bound=2, epsilon=0).targets
    assert not questions
    # Constraints that are only kept, and narrow nothing, leave all the work to Z3.
    monkeypatch.setattr(Store, "add", lambda store, constraint, _: store.nodes.append(constraint))
    (solved,) = score_tightness(path, bound=2, epsilon=0).targets
    assert questions
    assert (solved.allowed, solved.witness) == (plain.allowed, plain.witness)
    assert 0 < plain.tightness < 1
