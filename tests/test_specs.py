"""Every example derives, and says what its comments claim."""

import shutil

import pytest

from leanbridge import LeanFile

from .support import REPOSITORY, verdicts

CLAIMS = {
    "Brackets": {
        "closes 0 [.opening, .closing]": "holds",
        "∃ bs, closes 0 (.closing :: bs)": "fails",
        "∃ n, ascending [3, n, 5]": "holds",
    },
    "Graph": {
        'DependsOn packages "log" "log"': "holds",
        'DependsOn packages "app" "app"': "fails",
    },
    "Maximum": {"post [1, 3] (maximum [1, 3])": "holds", "post [1, 3] 4": "fails"},
    "RedBlack": {
        "RedBlack 1 (.node .black (.node .red .leaf 1 .leaf) 2 .leaf)": "holds",
        "RedBlack 1 (.node .black (.node .red .leaf 3 .leaf) 2 .leaf)": "fails",
    },
    "Scores": {"Falling (enter 2 [3, 1])": "holds", "Falling [1, 3]": "fails"},
    "SearchTree": {
        "Bst 0 9 ((Tree.leaf.insert 4).insert 2)": "holds",
        "Bst 0 9 (Tree.leaf.insert 9)": "fails",
    },
    "Semantics": {"Outcome 1": "holds", "Outcome 2": "holds", "Outcome 3": "fails"},
    "Sorting": {"Sorted (sort [3, 1, 2])": "holds", "Sorted [2, 1]": "fails"},
    "Hughes": {"Hughes.Valid (Hughes.build [(2, 0), (1, 0)])": "holds"},
    "Typing": {
        "Typed [] (.app (.lam (.var 0)) (.lit true)) .bool": "holds",
        "Typed [] (.app (.lit true) (.lit true)) .bool": "fails",
    },
}


@pytest.mark.parametrize(
    "source", sorted(REPOSITORY.glob("specs/*.lean")), ids=lambda path: path.stem
)
def test_example(source, tmp_path):
    with LeanFile(shutil.copy(source, tmp_path)) as file:
        assert file.derive().skipped == ()
        assert verdicts(file, CLAIMS[source.stem]) == CLAIMS[source.stem]
