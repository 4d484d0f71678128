"""`discover` on Hughes's map, with its theorems taken away."""

import re

import pytest
import z3
from lark import Lark, Token, UnexpectedInput

from ..support import example, opened

DEFINITIONS, _, THEOREMS = example("Hughes").partition("\nvariable (k j")
STATEMENTS = Lark(
    r"""
    ?start: term | term (EQUAL | UNEQUAL | ALIKE) term -> relation
    ?term: atom | NAME atom+ -> call
    ?atom: NAME | "(" term ")"
    EQUAL: "="
    UNEQUAL: "≠"
    ALIKE: "≈ₘ"
    NAME: /[\w.']+/
    %ignore /\s+/
    """,
    parser="lalr",
)
TREE, OPTION, PAIRS, KEY = map(z3.DeclareSort, ["Tree", "Option", "Pairs", "Key"])
FUNCTIONS = {
    name: z3.Function(name, *sorts)
    for name, sorts in {
        "insert": (KEY, KEY, TREE, TREE),
        "delete": (KEY, TREE, TREE),
        "union": (TREE, TREE, TREE),
        "find": (KEY, TREE, OPTION),
        "some": (KEY, OPTION),
        "toList": (TREE, PAIRS),
        "Valid": (TREE, z3.BoolSort()),
    }.items()
}
LEAF, NONE = z3.Const("leaf", TREE), z3.Const("none", OPTION)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    with opened(tmp_path_factory, DEFINITIONS + "\nend Hughes\n") as found:
        yield found


@pytest.fixture(scope="module")
def found(file):
    return file.discover(["insert", "delete", "union", "find"], write=True)


def formula(theorem):
    """With its hypotheses of validity, and with nothing assumed about `toList`."""
    variables = {}

    def read(tree):
        if isinstance(tree, Token):
            constant = {"Tree.leaf": LEAF, ".leaf": LEAF, "none": NONE}.get(tree)
            sort = TREE if tree[0] in "tus" else KEY
            return (
                variables.setdefault(tree, z3.Const(tree, sort)) if constant is None else constant
            )
        if tree.data == "call":
            return FUNCTIONS[tree.children[0]](*map(read, tree.children[1:]))
        left, sign, right = tree.children
        seen = FUNCTIONS["toList"] if sign == "≈ₘ" else lambda value: value
        same = seen(read(left)) == seen(read(right))
        return z3.Not(same) if sign == "≠" else same

    binders, claim = re.split(r"(?<=[\w)]) :\s(?!.* :\s)", theorem, flags=re.DOTALL)
    hypotheses = re.findall(r"\((?:_|h\w*) : ([^()]*)\)", binders)
    *assumed, concluded = (read(STATEMENTS.parse(text)) for text in (*hypotheses, claim))
    body = z3.Implies(z3.And(assumed), concluded)
    return z3.ForAll(list(variables.values()), body) if variables else body


def test_the_invariant_and_the_observation_are_found(found):
    assert (found.precondition, found.observations) == ("Hughes.Valid", ("Hughes.toList",))


def test_its_laws_imply_those_of_quickspec(found):
    laws = [FUNCTIONS["Valid"](LEAF)]
    for law in found.laws:
        try:
            laws.append(formula(law.text.removesuffix(" := sorry")))
        except UnexpectedInput, KeyError:
            continue  # It is about more than QuickSpec was given.
    theirs = re.findall(r"theorem (qs_\d+.*?) := sorry", THEOREMS, re.DOTALL)

    def follows(claim):
        solver = z3.Solver()
        solver.set(mbqi=False, auto_config=False, rlimit=3_000_000)
        solver.add(*laws, z3.Not(formula(claim)))
        return solver.check() == z3.unsat

    assert len(theirs) == 31
    assert not follows("wrong (_ : Valid t) (_ : Valid u) : union t u ≈ₘ union u t")
    missed = [claim for claim in theirs if not follows(claim)]
    assert len(missed) <= 3, missed


def test_none_is_false_and_they_catch_all_eight_bugs(file, found):
    hunt = file.hunt(["insert", "delete", "union"], runs=1, count=1000, size=30, seed=99)
    assert set(hunt.theorems) == {law.name for law in found.laws}
    assert [bug.status for bug in hunt.bugs] == ["caught"] * 8
    short = {law.name for law in found.laws if law.is_in_short_set}
    assert len(short) <= 12
    assert len({cell.variant for cell in hunt.cells if cell.theorem in short}) == 8
