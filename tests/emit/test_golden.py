"""The emitted text, word for word. `UPDATE_GOLDEN=1` records it again."""

import os
import shutil
from pathlib import Path

import pytest

from leanbridge import LeanFile

from ..support import example, run

GOLDEN = Path(__file__).parent / "golden"


@pytest.mark.parametrize("source", sorted(GOLDEN.glob("*.lean")), ids=lambda path: path.stem)
def test_emitted_text(source, tmp_path):
    with LeanFile(shutil.copy(source, tmp_path)) as file:
        text = file.derive().text
    recorded = source.with_suffix(".golden")
    if os.environ.get("UPDATE_GOLDEN"):
        recorded.write_text(text, encoding="utf-8")
    assert text == recorded.read_text(encoding="utf-8")


def test_text_depends_on_neither_the_hash_seed_nor_the_folder(folder):
    texts = set()
    for seed in "12":
        path = folder.write(f"{seed}/Both.lean", example("Graph") + example("RedBlack"))
        environment = os.environ | {"PYTHONHASHSEED": seed}
        for specs in ([], ["--spec", "fun h => ∃ t, RedBlack h t"]):
            assert run("derive", path, *specs, env=environment).returncode == 0
        texts.add((path.parent / "Both/Derived.lean").read_bytes())
    assert len(texts) == 1
