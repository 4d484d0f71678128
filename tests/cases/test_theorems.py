"""Each file in `theorems` ends with comments that say which of its theorems are true."""

import re
import subprocess
from pathlib import Path

import pytest

from ..support import opened

CLAIM = re.compile(r"^-- (true|false|vacuous|unknown): (.+)$", re.MULTILINE)
VERDICTS = {"true": "passed", "false": "falsified", "vacuous": "vacuous", "unknown": "unknown"}
TESTS = 3000

SMALLEST = {
    "truncate_toList": {
        "n": "3",
        "q": "{ front := [0, 0], frontLen := 2, rear := [0, 1], rearLen := 2 }",
    },
    "remove_canonical": {"lo": "1", "hi": "1", "s": "[(0, 2)]"},
    "contains_remove": {"lo": "1", "hi": "4", "x": "3", "s": "[(0, 2), (3, 4)]"},
    "preservation": {
        "ctx": "[Ty.unit]",
        "e": "Term.app (Term.lam Ty.unit (Term.lam (Ty.arrow Ty.unit Ty.unit) (Term.var 1))) "
        "(Term.var 0)",
        "e'": "Term.lam (Ty.arrow Ty.unit Ty.unit) (Term.var 0)",
        "t": "Ty.arrow (Ty.arrow Ty.unit Ty.unit) Ty.unit",
    },
    "merge_comm": {"key": "fun _ => 0", "xs": "[0]", "ys": "[1]"},
    "map_merge": {"f": "fun x => if x = 0 then 1 else 0", "xs": "[0]", "ys": "[1]"},
    "insert_ordered": {
        "x": "2",
        "n": "2",
        "t": "Tree.node Color.black (Tree.node Color.black Tree.leaf 0 Tree.leaf) 1 (Tree.node "
        "Color.red "
        "(Tree.node Color.black (Tree.node Color.red Tree.leaf 3 Tree.leaf) 4 Tree.leaf) 5 "
        "(Tree.node Color.black Tree.leaf 6 Tree.leaf))",
    },
    "compile_correct": {"e": "Expr.letIn (Expr.lit 0) (Expr.letIn (Expr.lit 1) (Expr.var 1))"},
}


@pytest.fixture(
    scope="module",
    params=sorted(Path(__file__).parent.glob("theorems/*.lean")),
    ids=lambda path: path.stem,
)
def case(request, tmp_path_factory):
    text = request.param.read_text(encoding="utf-8")
    with opened(tmp_path_factory, CLAIM.sub("", text), request.param.stem) as file:
        return text, file.test(seed=1, count=TESTS).theorems


def test_verdicts(case):
    text, results = case
    assert {r.name: r.verdict for r in results} == {
        name: VERDICTS[kind] for kind, name in CLAIM.findall(text)
    }
    assert all(r.tests == TESTS for r in results if r.verdict == "passed")


def test_counterexamples_are_the_smallest(case):
    for result in (result for result in case[1] if result.verdict == "falsified"):
        namespace, name = result.name.split(".")
        assert {
            v: text.replace(f"{namespace}.", "") for v, text in result.counterexample.items()
        } == SMALLEST[name]


def test_plain_lean_accepts_the_refutations(case, toolchain, tmp_path):
    text, results = case
    refutations = [result.refutation for result in results if result.verdict == "falsified"]
    named = [
        proof.replace("example", f"theorem refuted{i}") + f"#print axioms refuted{i}\n"
        for i, proof in enumerate(refutations)
    ]
    (tmp_path / "Refuted.lean").write_text(text + "".join(named), encoding="utf-8")
    output = subprocess.run(
        [toolchain.program("lean"), "Refuted.lean"],
        cwd=tmp_path,
        env=toolchain.environment(),
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout
    assert output.count("axioms") == len(refutations) > 0
    assert "sorryAx" not in output
    assert "native" not in output
